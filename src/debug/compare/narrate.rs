//! A comparison in words, and its place among the steps.

use super::{Comparison, Difference, Outcome, STAGES};
use crate::ir::Function;
use crate::story::Story;
use crate::trace::Stage;
use crate::trace::sentence::count;
use crate::transform::prepare::Repairs;
use crate::verify::pair;

/// What the log has of each of [`STAGES`].
const RESULTS: [&str; STAGES.len()] = [
    "the dominators",
    "the loops",
    "the block order",
    "the intervals",
    "the program as built",
    "the optimised program",
    "the trampolines",
    "the launchers",
];

impl Comparison {
    /// How far the log agrees and whether its refusal was right, in a sentence or two.
    pub fn summary(&self) -> String {
        let find = |is_wanted: fn(&Outcome) -> bool| self.outcomes.iter().position(is_wanted);
        let last_known = self.outcomes.iter().rposition(|it| !matches!(it, Outcome::Unknown));
        let torn = find(|it| matches!(it, Outcome::Torn)).map_or("", |stage| RESULTS[stage]);
        let stops = if self.refusal.is_some() { "" } else { ", where it stops" };
        let extent = match (find(|it| matches!(it, Outcome::Differs(_))), last_known) {
            (Some(first), _) => format!("The log first differs in {}.", RESULTS[first]),
            (_, None) => "The log has nothing after the graph.".into(),
            _ if find(|it| !matches!(it, Outcome::Agrees)).is_none() => {
                "The log agrees in every stage.".into()
            }
            _ if !torn.is_empty() => {
                format!(
                    "No difference is found, but in {torn} its lines cannot be told from another thread's."
                )
            }
            (_, Some(last)) => match find(|it| matches!(it, Outcome::Cut)) {
                Some(cut) => {
                    format!("The log agrees part of the way into {}{stops}.", RESULTS[cut])
                }
                None if last + 1 < STAGES.len() => {
                    format!("The log agrees as far as {}{stops}.", RESULTS[last])
                }
                None => "The log agrees in the stages that it has.".into(),
            },
        };
        let extent = extent + &self.program.as_ref().map(rightness).unwrap_or_default();
        let Some(refusal) = &self.refusal else { return extent };
        let verdict = if refusal.is_right { "rightly" } else { "wrongly" };
        let (reason, finding) = (refusal.reason.trim_end_matches('.'), &refusal.finding);
        format!("{extent} vkd3d then {verdict} refuses the function (“{reason}”): {finding}")
    }

    /// What is at odds with us in a log that does not agree, in one sentence.
    pub(crate) fn verdict(&self) -> String {
        let first = self.outcomes.iter().position(|it| matches!(it, Outcome::Differs(_)));
        match (first, &self.refusal) {
            (Some(first), _) => {
                format!("The log differs from our results, first in {}.", RESULTS[first])
            }
            (None, Some(refusal)) => format!(
                "In this log, vkd3d wrongly refuses a sound graph (“{}”).",
                refusal.reason.trim_end_matches('.')
            ),
            (None, None) => self.summary(),
        }
    }
}

fn rightness(outcome: &pair::Outcome) -> String {
    match outcome {
        pair::Outcome::Alike(_) => " Its program is still right for its graph.".into(),
        pair::Outcome::Different(witness) => {
            format!(" Its program is wrong for its graph: {}", witness.difference)
        }
        pair::Outcome::Undecided(reason) => {
            format!(" Whether its program is right is undecided: {reason}.")
        }
    }
}

/// What vkd3d could not have repaired in a graph that it refused for `reason`.
pub(super) fn finding(function: &Function, repairs: Repairs, reason: &str) -> String {
    let faults = [
        (repairs.unreachable_blocks, "unreachable block", ""),
        (repairs.dispatchers, "cycle", " with several entries"),
        // A dispatcher brings latches of its own.
        (
            repairs.merged_latches.saturating_sub(repairs.dispatchers),
            "header",
            " with several latches",
        ),
    ];
    let faults = faults.into_iter().filter(|&(number, ..)| number > 0);
    let faults: Vec<_> = faults.map(|(number, noun, rest)| count(number, noun) + rest).collect();
    if !faults.is_empty() {
        return format!("the graph has {}.", faults.join(" and "));
    }
    let is_known = function.phase.is_some() && reason.contains("reducible");
    let cause = " vkd3d 1.17 holds the blocks that it placed in one phase against the block count \
                 of the largest phase.";
    let sound = "the graph is reducible, every block is reachable, and each loop has one latch.";
    sound.to_owned() + if is_known { cause } else { "" }
}

impl Difference {
    /// The step of `stage` that settles what the sides differ on. `story` is the `vkd3d` strategy's.
    pub fn step(&self, stage: Stage, story: &Story) -> usize {
        let steps = story.steps_of(stage);
        let found = self.subject.and_then(|subject| {
            let leads = |&step: &usize| story.subjects(step).first() == Some(&subject);
            let changes = |&step: &usize| !story.is_quiet(step) && story.touches(step, subject);
            steps.clone().find(leads).or_else(|| steps.clone().rfind(changes))
        });
        found.unwrap_or(steps.end - 1)
    }
}
