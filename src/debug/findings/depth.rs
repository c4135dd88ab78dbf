//! Nesting past a language's limit.

use super::{Finding, Kind, Severity};
use crate::program::DepthLimit;
use crate::story::Story;
use crate::trace::Stage;
use crate::trace::sentence::say;

/// Its place is the first block past the strictest limit. A program that `is_for_spirv` is held
/// to that limit alone, and the others are only noted.
pub(super) fn find(story: &Story, is_for_spirv: bool) -> Option<Finding> {
    let (program, prepared) = (&story.structure.program, &story.structure.prepared);
    let excess = program.excess()?;
    let (before, after) = program.ops.split_at(excess.at);
    let mut nearest = after.iter().chain(before.iter().rev());
    let block = nearest.find_map(|op| prepared.original(op.block()?))?;
    let sentence = say!(story.names(), "The program ", excess.to_string(), ".");
    let step = Some(story.steps_of(Stage::Lower).start);
    let severity = match (is_for_spirv, excess.limits.contains(&DepthLimit::SPIRV)) {
        (true, true) => Severity::Error,
        (true, false) => Severity::Note,
        (false, _) => Severity::Warning,
    };
    let finding = Finding::new(Kind::Depth, severity, sentence);
    Some(Finding { step, ..finding.at(&story.function, block) })
}
