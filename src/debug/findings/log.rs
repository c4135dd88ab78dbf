//! A vkd3d log that differs from our results.

use super::{Finding, Kind, Severity};
use crate::debug::compare::compare;
use crate::story::Story;
use crate::strategy::Strategy;
use crate::trace::Subject;
use crate::trace::sentence::say;

/// A refusal that the graph earns is a [`Kind::Refusal`]. Any other is a difference.
pub(super) fn find(story: &Story) -> Option<Finding> {
    let comparison = compare(&story.function).filter(|comparison| !comparison.agrees())?;
    let finding =
        Finding::new(Kind::Log, Severity::Error, say!(story.names(), comparison.verdict()));
    let Some((stage, difference)) = comparison.differences().next() else {
        return Some(Finding { span: comparison.refusal.map(|refusal| refusal.span), ..finding });
    };
    // Another strategy has other labels and steps.
    let is_same_run = story.structure.method == Strategy::Vkd3d;
    let block = match difference.subject {
        Some(Subject::Block(block)) => {
            Some(block).filter(|&it| story.function.blocks.get(it).is_some())
        }
        _ => None,
    };
    let subject = difference.subject.filter(|_| is_same_run).or(block.map(Subject::Block));
    let step = is_same_run.then(|| difference.step(stage, story));
    let (span, subjects) = (Some(difference.span), Vec::from_iter(subject));
    Some(Finding { span, block, subjects, step, ..finding })
}
