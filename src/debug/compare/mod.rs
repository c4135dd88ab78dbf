//! Holds the results in a vkd3d log against our own, stage by stage.

mod excerpt;
mod logged;
mod narrate;
mod ours;
mod program;

pub use excerpt::ExcerptLine;

use crate::ir::{Function, LogEnd, Span};
use crate::strategy::Method;
use crate::strategy::vkd3d::{INTERVALS, OPTIMISE, Vkd3d};
use crate::trace::{Stage, StageKind, Subject};
use crate::verify::pair;
use logged::Logged;
use ours::Ours;
use serde::{Deserialize, Serialize};

/// The stages that a log shows, which are all of vkd3d's after `Prepare`. The last three are read
/// from its second program.
pub const STAGES: [Stage; Vkd3d::ABOUT.stages.len() - 1] =
    *Vkd3d::ABOUT.stages.last_chunk().unwrap();

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    /// One for each of [`STAGES`].
    pub outcomes: Vec<Outcome>,
    pub refusal: Option<Refusal>,
    /// Whether the log's last program is right for its graph, if it is whole and is not ours.
    pub program: Option<pair::Outcome>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Outcome {
    Agrees,
    /// The log stops inside the stage, and agrees up to there.
    Cut,
    Differs(Difference),
    /// The log does not have the stage, or has marks on a program that is not ours.
    Unknown,
    /// It differs, but has lines that may be another thread's.
    Torn,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    /// The log's first line that differs, or its last before a missing one.
    pub span: Span,
    /// What that line is about, in the run of the `vkd3d` strategy.
    pub subject: Option<Subject>,
    /// The lines around it on each side.
    pub logged: Vec<ExcerptLine>,
    pub ours: Vec<ExcerptLine>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Refusal {
    pub reason: String,
    pub span: Span,
    /// Whether the graph needs a repair, which vkd3d cannot make.
    pub is_right: bool,
    /// What is wrong with the graph, or that nothing is.
    pub finding: String,
}

/// None unless the function comes from a log.
pub fn compare(function: &Function) -> Option<Comparison> {
    let log = function.log.as_ref()?;
    let ours = Ours::new(function);
    let logged = Logged::sort(log, &ours);
    let (mut outcomes, mut has_other_program) = (Vec::new(), false);
    for stage in STAGES {
        let outcome =
            if has_other_program { Outcome::Unknown } else { hold(stage, &logged, &ours) };
        has_other_program |= stage == OPTIMISE && matches!(outcome, Outcome::Differs(_));
        outcomes.push(outcome);
    }
    // An error after the last stage is another pass's.
    let refusal = match (&log.end, outcomes.last()) {
        (LogEnd::Refused { reason, span }, Some(Outcome::Cut | Outcome::Unknown)) => {
            let repairs = ours.story.structure.prepared.repairs;
            let finding = narrate::finding(function, repairs, reason);
            let is_right = repairs.count() > 0;
            Some(Refusal { reason: reason.clone(), span: *span, is_right, finding })
        }
        _ => None,
    };
    let is_other = outcomes.iter().rev().take(3).any(|it| matches!(it, Outcome::Differs(_)));
    let program = (is_other && !logged.is_torn(OPTIMISE)).then(|| {
        let blocks = ours.story.chart.order.blocks().len();
        let least = if logged.may_stop_in(OPTIMISE) { blocks } else { 0 };
        program::check(function, &logged.last_program(), |word| ours.block(word), least)
    });
    Some(Comparison { outcomes, refusal, program: program.flatten() })
}

fn hold(stage: Stage, logged: &Logged, ours: &Ours) -> Outcome {
    let (lines, spans) = logged.lines(stage);
    let may_stop = logged.may_stop_in(stage);
    if lines.is_empty() && (may_stop || !matches!(stage, Stage::Loops | INTERVALS)) {
        return Outcome::Unknown;
    }
    // Ours can be far longer than a log that is cut short.
    let (own, subjects) = ours.lines(stage, lines.len() + excerpt::MOST_CHANGED);
    let same = lines.iter().zip(&own).take_while(|(logged, own)| logged == own).count();
    let is_cut = match (&lines[same..], own.get(same)) {
        ([], None) => return Outcome::Agrees,
        ([], Some(_)) => true,
        ([last], Some(own)) => own.starts_with(last.trim_end_matches(['.', ' '])),
        _ => false,
    };
    if is_cut && may_stop {
        return Outcome::Cut;
    }
    if logged.is_torn(stage) {
        return Outcome::Torn;
    }
    let span = spans.get(same).or(spans.last()).copied().unwrap_or(logged.before(stage));
    let listed = lines.get(same).zip(own.get(same)).and_then(|(a, b)| ours.odd_block(stage, a, b));
    let subject = listed.or(subjects.get(same).or(subjects.last()).copied());
    let [logged, ours] = excerpt::around([&lines, &own], same, stage.kind() >= StageKind::Writing);
    Outcome::Differs(Difference { span, subject, logged, ours })
}

impl Comparison {
    pub fn differences(&self) -> impl Iterator<Item = (Stage, &Difference)> {
        STAGES.into_iter().zip(&self.outcomes).filter_map(|(stage, outcome)| match outcome {
            Outcome::Differs(difference) => Some((stage, difference)),
            _ => None,
        })
    }

    /// The last stage of a log that does not have all.
    pub fn stops_at(&self) -> Option<Stage> {
        let last = self.outcomes.iter().rposition(|it| !matches!(it, Outcome::Unknown))?;
        let is_whole = matches!(self.outcomes.last(), Some(Outcome::Agrees | Outcome::Torn));
        (!is_whole).then_some(STAGES[last])
    }

    /// Whether nothing that the log has is at odds with us. It may still be cut short.
    pub fn agrees(&self) -> bool {
        self.differences().next().is_none() && self.refusal.as_ref().is_none_or(|it| it.is_right)
    }
}
