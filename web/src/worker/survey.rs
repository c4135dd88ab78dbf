//! The job that measures every function of every file.

use super::{Files, Job};
use crate::input::Choice;
use serde::{Deserialize, Serialize};
use structurizer::debug::findings::{Finding, Tally};
use structurizer::ir::{Diagnostic, Function};
use structurizer::{Options, Story};

/// How long entries gather before they are sent, in milliseconds.
const BATCH_MS: f64 = 120.0;

#[derive(Serialize, Deserialize)]
pub struct Survey(pub Options);

/// A function, one that was refused, or a file that has none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SurveyRow {
    pub choice: Choice,
    pub name: String,
    /// For a refused function, its index among the problems of its file.
    pub problem: Option<usize>,
    /// One for each of [`MEASURES`], or why it was not read.
    pub measures: Result<[usize; MEASURES.len()], String>,
    pub tally: Tally,
    /// The gravest of its errors and warnings.
    pub fault: Option<Finding>,
}

pub const MEASURES: [&str; 5] = ["Blocks", "Loops", "Trampolines", "Depth", "Repairs"];

/// A function's name, with its part in a hull shader if it has one.
pub fn title(function: &Function) -> String {
    let untold = function.phase.filter(|phase| !function.name.contains(phase.name()));
    let phase = untold.map(|phase| format!(" ({} phase)", phase.name()));
    function.name.clone() + &phase.unwrap_or_default()
}

fn measure(Story { function, structure, .. }: &Story) -> [usize; MEASURES.len()] {
    let (counts, repairs) = (structure.counts(), structure.prepared.repairs.count());
    [function.graph.len(), counts.natural_loops, counts.trampolines, counts.depth, repairs]
}

impl SurveyRow {
    fn of(choice: Choice, story: &Story, findings: Vec<Finding>) -> Self {
        Self {
            choice,
            name: title(&story.function),
            problem: None,
            measures: Ok(measure(story)),
            tally: Tally::of(&findings),
            fault: findings.into_iter().find(Finding::is_fault),
        }
    }

    fn unread(file: usize, problem: Option<usize>, reason: &Diagnostic) -> Self {
        Self {
            choice: Choice { file, function: 0 },
            name: reason.function.clone().unwrap_or_default(),
            problem,
            measures: Err(reason.message.clone()),
            tally: Tally::default(),
            fault: None,
        }
    }
}

impl Job for Survey {
    const NAME: &str = "survey";
    type Reply = Vec<SurveyRow>;

    fn run(self, files: &mut Files, reply: &dyn Fn(&Vec<SurveyRow>)) {
        let (mut batch, mut sent_at) = (Vec::new(), js_sys::Date::now());
        let mut add = |row| {
            batch.push(row);
            if js_sys::Date::now() - sent_at > BATCH_MS {
                reply(&std::mem::take(&mut batch));
                sent_at = js_sys::Date::now();
            }
        };
        for file in 0..files.count() {
            match files
                .read(file)
                .and_then(|read| Ok((read.module.as_ref()?, read.linter(self.0.strategy))))
            {
                Ok((module, linter)) => {
                    for (index, function) in module.functions.iter().enumerate() {
                        let story = Story::record(function.clone(), self.0.clone());
                        let choice = Choice { file, function: index };
                        add(SurveyRow::of(choice, &story, linter.check_story(&story)));
                    }
                    let problems = module.problems.iter().enumerate();
                    for (index, problem) in problems.filter(|(_, it)| it.function.is_some()) {
                        add(SurveyRow::unread(file, Some(index), problem));
                    }
                }
                Err(fault) => add(SurveyRow::unread(file, None, fault)),
            }
        }
        reply(&batch);
    }
}
