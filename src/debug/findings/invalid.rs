//! The rules of structured control flow that a SPIR-V shader breaks.

use super::{Finding, Kind, Severity};
use crate::ir::Function;
use crate::trace::Subject;
use crate::trace::sentence::say;
use crate::verify::structured::{Constructs, Explanation};

/// A witness takes a walk of the whole function, so only the first findings of a huge one get one.
const BLOCKS_WALKED: usize = 1_000_000;

pub(super) fn find(function: &Function) -> Vec<Finding> {
    if !function.needs_structure {
        return Vec::new();
    }
    let constructs = Constructs::of(function);
    let violations = constructs.violations();
    let edit = constructs.single_edit(&violations).map(|edit| edit.describe(function));
    let findings = violations.iter().enumerate().map(|(index, &violation)| {
        let explanation = constructs.explain(violation, function);
        let sentence = say!(function, explanation.fault, " ", explanation.rule);
        let blocks = constructs.blocks_at_fault(violation).into_iter().map(Subject::Block);
        let is_affordable = index * function.graph.len() < BLOCKS_WALKED;
        Finding {
            subjects: violation.edge.map(Subject::Edge).into_iter().chain(blocks).collect(),
            witness: if is_affordable { constructs.witness(violation) } else { Vec::new() },
            fix: Some(edit.clone().unwrap_or(explanation.fix)),
            ..Finding::new(Kind::Invalid, Severity::Error, sentence).at(function, violation.block())
        }
    });
    // Among real violations these would only be echoes.
    let tolerated = if violations.is_empty() { constructs.unmerged_branches() } else { Vec::new() };
    let notes = tolerated.into_iter().map(|violation| {
        let Explanation { fault, rule, fix } = constructs.explain(violation, function);
        let sentence =
            say!(function, fault, " ", rule, " spirv-val lets it pass, but a driver may not.");
        let note = Finding::new(Kind::Invalid, Severity::Note, sentence);
        Finding { fix: Some(fix), ..note.at(function, violation.block()) }
    });
    findings.chain(notes).collect()
}
