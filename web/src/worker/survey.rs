//! The job that measures every function of every file.

use super::{Files, Job};
use crate::input::Choice;
use serde::{Deserialize, Serialize};
use structurizer::debug::findings::{Finding, Tally};
use structurizer::ir::Function;
use structurizer::{Story, Strategy};

/// How long entries gather before they are sent, in milliseconds.
const BATCH_MS: f64 = 120.0;

#[derive(Serialize, Deserialize)]
pub struct Survey(pub Strategy);

/// A function, or a file that has none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SurveyRow {
    pub choice: Choice,
    pub name: String,
    /// One for each of [`MEASURES`], or why the file was not read.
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

impl Job for Survey {
    const NAME: &str = "survey";
    type Reply = Vec<SurveyRow>;

    fn run(self, files: &mut Files, reply: &dyn Fn(&Vec<SurveyRow>)) {
        let (mut batch, mut sent_at) = (Vec::new(), js_sys::Date::now());
        let mut add = |file, function, name: &str, measures, findings: Vec<Finding>| {
            batch.push(SurveyRow {
                choice: Choice { file, function },
                name: name.into(),
                measures,
                tally: Tally::of(&findings),
                fault: findings.into_iter().find(Finding::is_fault),
            });
            if js_sys::Date::now() - sent_at > BATCH_MS {
                reply(&std::mem::take(&mut batch));
                sent_at = js_sys::Date::now();
            }
        };
        for file in 0..files.count() {
            match files.read(file).and_then(|read| Ok((read.module.as_ref()?, read.linter(self.0))))
            {
                Ok((module, linter)) => {
                    for (index, function) in module.functions.iter().enumerate() {
                        let story = Story::record(function.clone(), self.0);
                        add(
                            file,
                            index,
                            &title(function),
                            Ok(measure(&story)),
                            linter.check_story(&story),
                        );
                    }
                }
                Err(fault) => add(file, 0, "", Err(fault.message.clone()), Vec::new()),
            }
        }
        reply(&batch);
    }
}
