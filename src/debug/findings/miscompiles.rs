//! The phis to which vkd3d gives a wrong value that the shader then uses.

use super::{Finding, Kind, Severity};
use crate::ir::{Function, IdVec, Phi, ValueId};
use crate::story::{Event, Story};
use crate::trace::sentence::{code, say};
use crate::transform::values::{self, Hazard};
use crate::view::listing::Code;
use std::cell::LazyCell;

/// One for each phi, which tells its first hazard.
pub(super) fn find(story: &Story) -> Vec<Finding> {
    let hazards = story.events().iter().enumerate().filter_map(|(step, event)| match *event {
        Event::Hazard(hazard) => Some((step, hazard)),
        _ => None,
    });
    let mut hazards: Vec<_> = hazards.collect();
    if hazards.is_empty() {
        return Vec::new();
    }
    let function = story.ssa_names().function;
    let is_needed = needed(function);
    hazards.dedup_by_key(|(_, hazard)| hazard.phi());
    hazards.retain(|&(_, hazard)| {
        let phi = function.values.phi(hazard.phi());
        is_needed[hazard.phi()] && phi.is_some_and(|phi| varies(function, phi))
    });
    // Code shows the function as read, which has no phis if they were made of its variables.
    let code = LazyCell::new(|| story.ssa.is_none().then(|| Code::new(story.names(), true))?);
    let findings = hazards.into_iter().map(|(step, hazard)| {
        finding(story, step, hazard, code.as_ref().and_then(|code| code.name(hazard.phi())))
    });
    findings.collect()
}

/// `in_code` is what readable code calls the phi.
fn finding(story: &Story, step: usize, hazard: Hazard, in_code: Option<&str>) -> Finding {
    let names = story.ssa_names();
    let (function, phi) = (names.function, names.function.values.definitions[hazard.phi()]);
    let name = values::name(function, hazard.phi());
    let alias = in_code.filter(|&alias| alias != name);
    let alias = alias.map(|alias| say!(names, " (", code(alias), " in the code)"));
    let fault = names.fault(hazard);
    let sentence = say!(names, "vkd3d 1.17 miscompiles ", code(name), alias, ": ", fault, ".");
    let witness = match hazard {
        Hazard::Lost { exit, .. } => vec![exit.from, exit.to],
        Hazard::Overwritten { block, .. } | Hazard::Tested { block, .. } => vec![block, phi.block],
    };
    Finding {
        span: Some(function.instructions[phi.block][phi.instruction as usize].span),
        block: Some(phi.block),
        subjects: story.subjects(step),
        witness,
        step: Some(step),
        ..Finding::new(Kind::Miscompile, Severity::Error, sentence)
    }
}

/// The values that an instruction or a condition reads, if only by way of phis.
fn needed(function: &Function) -> IdVec<ValueId, bool> {
    let values = &function.values;
    let instructions = function.instructions.items().iter().map(|instruction| instruction.text);
    let conditions = function.blocks.values().iter().filter_map(|block| block.condition);
    let mut todo: Vec<_> = instructions.filter(|&text| !values.is_phi(text)).collect();
    todo.extend(conditions);
    let mut is_needed = IdVec::filled(false, values.definitions.len());
    while let Some(text) = todo.pop() {
        for used in values.uses_in(text) {
            if !std::mem::replace(&mut is_needed[used.value], true) {
                let sources = values.phi(used.value).into_iter().flat_map(|phi| &phi.sources);
                todo.extend(sources.map(|source| source.operand));
            }
        }
    }
    is_needed
}

/// A phi that only ever takes one constant holds it whenever its copies run.
fn varies(function: &Function, phi: &Phi) -> bool {
    let operands = || phi.sources.iter().map(|source| source.operand);
    operands().any(|operand| !function.values.uses_in(operand).is_empty())
        || operands().zip(operands().skip(1)).any(|(a, b)| function.text(a) != function.text(b))
}
