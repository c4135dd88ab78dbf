//! The job that measures every function of every file.

use super::{Files, Job};
use crate::input::Choice;
use serde::{Deserialize, Serialize};
use structurizer::ir::Function;
use structurizer::strategy::{Strategy, Structure};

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
}

pub const MEASURES: [&str; 5] = ["Blocks", "Loops", "Trampolines", "Depth", "Repairs"];

/// A function's name, with its part in a hull shader if it has one.
pub fn title(function: &Function) -> String {
    let untold = function.phase.filter(|phase| !function.name.contains(phase.name()));
    let phase = untold.map(|phase| format!(" ({} phase)", phase.name()));
    function.name.clone() + &phase.unwrap_or_default()
}

fn measure(function: &Function, strategy: Strategy) -> [usize; MEASURES.len()] {
    let structure = Structure::of(function, strategy);
    let (counts, repairs) = (structure.counts(), structure.prepared.repairs.count());
    [function.graph.len(), counts.natural_loops, counts.trampolines, counts.depth, repairs]
}

impl Job for Survey {
    const NAME: &str = "survey";
    type Reply = Vec<SurveyRow>;

    fn run(self, files: &mut Files, reply: &dyn Fn(&Vec<SurveyRow>)) {
        let (mut batch, mut sent_at) = (Vec::new(), js_sys::Date::now());
        let mut add = |file, function, name: &str, measures| {
            batch.push(SurveyRow {
                choice: Choice { file, function },
                name: name.into(),
                measures,
            });
            if js_sys::Date::now() - sent_at > BATCH_MS {
                reply(&std::mem::take(&mut batch));
                sent_at = js_sys::Date::now();
            }
        };
        for file in 0..files.count() {
            match files.read(file).and_then(|read| read.module.as_ref()) {
                Ok(module) => {
                    for (index, function) in module.functions.iter().enumerate() {
                        add(file, index, &title(function), Ok(measure(function, self.0)));
                    }
                }
                Err(fault) => add(file, 0, "", Err(fault.message.clone())),
            }
        }
        reply(&batch);
    }
}
