//! Chooses the least remedy for one function, and applies it.

use super::additions::Additions;
use super::body::Body;
use super::flow::Flow;
use super::values::{Values, too_new};
use super::words::Words;
use super::{conditions, emit};
use crate::analysis::{DeclaredLoop, Dominators, LoopEnd, Loops};
use crate::ir::Diagnostic;
use crate::program::DepthLimit;
use crate::strategy::{Options, Strategy, structurize};
use crate::verify::structured::{Constructs, Edit, Rule};
use std::cell::LazyCell;

pub(super) enum Remedy {
    /// Merge instructions move to just before their branches, and at most one changes.
    Edited(Option<Edit>),
    /// Every block stays inside these loops.
    Structurized(Vec<DeclaredLoop>),
}

/// The function's new words, unless it is valid.
pub(super) fn mend<'a>(
    module: &'a Words,
    body: &Body,
    additions: &mut Additions<'a>,
) -> Result<Option<(Remedy, Vec<u32>)>, Diagnostic> {
    let constructs = Constructs::find(&body.graph, body.merges.clone());
    let violations = constructs.violations();
    if violations.is_empty() && !body.blocks.values().iter().any(|block| block.has_stray_merge) {
        return Ok(None);
    }
    let edit = constructs.single_edit(&violations);
    if violations.is_empty() || edit.is_some() {
        return Ok(Some((Remedy::Edited(edit), edited(module, body, edit))));
    }
    refuse_unknown_branches(module, body)?;
    let options = Options { declared_loops: sound_loops(body), ..Strategy::Lean.into() };
    let program = structurize(&body.graph, options.clone(), &mut ()).program;
    let flow = Flow::new(&body.graph, &program)?;
    // Values cost in proportion to the depth, so this is not left to the last check.
    if program.counts().depth > DepthLimit::SPIRV.levels as usize {
        let violations = Constructs::find(&flow.graph, flow.merges.clone()).violations();
        if violations.iter().any(|violation| violation.rule == Rule::TooDeep) {
            let message = "the repaired function would nest past SPIR-V's limit of 1,023";
            return Err(Diagnostic::new(message, "split the function into smaller ones"));
        }
    }
    let mut values = Values::new(module, body, &flow, additions)?;
    let tests = conditions::find(&mut values)?;
    values.fill_phis()?;
    Ok(Some((Remedy::Structurized(options.declared_loops), emit::function(values, &tests)?)))
}

fn edited(module: &Words, body: &Body, edit: Option<Edit>) -> Vec<u32> {
    let (mut out, mut copied) = (Vec::with_capacity(body.range.len()), body.range.start);
    for (block, place) in body.blocks.iter() {
        let edit = edit.filter(|edit| edit.header == block);
        if edit.is_none() && !place.has_stray_merge {
            continue;
        }
        out.extend(&module.words[copied..module.instruction(place.label_at).end()]);
        out.extend(place.inside(&module.words).filter(|it| !it.is_merge()).flat_map(|it| it.words));
        if let Some(merge) = edit.map_or(body.merges[block], |edit| edit.merge) {
            let labels: Vec<_> = merge.targets().map(|end| body.blocks[end].label).collect();
            body.push_merge(module, &mut out, &labels, Some(block));
        }
        copied = place.terminator_at;
    }
    out.extend(&module.words[copied..body.range.end]);
    out
}

/// An unknown instruction that ends a block is taken to return, unless it names a block.
fn refuse_unknown_branches(module: &Words, body: &Body) -> Result<(), Diagnostic> {
    let terminators = body.blocks.values().iter().map(|it| module.instruction(it.terminator_at));
    for terminator in terminators.filter(|terminator| terminator.op().is_none()) {
        if let Some(&label) =
            terminator.operands().iter().find(|&&it| body.labelled(module, it).is_ok())
        {
            return Err(too_new(terminator, label));
        }
    }
    Ok(())
}

/// The declared loops, but for those whose merge block lies on their own cycle or before them.
fn sound_loops(body: &Body) -> Vec<DeclaredLoop> {
    let declared = body.merges.iter().filter_map(|(header, merge)| {
        Some((header, merge.filter(|merge| merge.continue_target.is_some())?.block))
    });
    let facts = LazyCell::new(|| (Loops::find(&body.graph), Dominators::find(&body.graph)));
    let sound = declared.filter(|&(header, merge)| {
        let (loops, dominators) = &*facts;
        let holds =
            |header, block| loops.headed_by(header).is_some_and(|id| loops.holds(id, block));
        !holds(header, merge) && (!dominators.dominates(merge, header) || holds(merge, header))
    });
    sound.map(|(header, merge)| DeclaredLoop { header, end: LoopEnd::Merge(merge) }).collect()
}
