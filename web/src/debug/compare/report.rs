//! Compares every function of an open log, in a worker that lasts only as long as that takes.

use super::Compare;
use crate::mode::Reducer;
use crate::state::{Action, State, use_store};
use crate::worker::{Event, Files, Job, use_job};
use serde::{Deserialize, Serialize};
use structurizer::debug::compare::{Comparison, compare};
use structurizer::read::Format;
use yew::prelude::*;

/// Takes the file's index.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct CompareAll(usize);

impl Job for CompareAll {
    const NAME: &str = "compare";
    type Reply = Vec<Comparison>;

    fn run(self, files: &mut Files, reply: &dyn Fn(&Self::Reply)) {
        let module = files.read(self.0).ok().and_then(|read| read.module.as_ref().ok());
        reply(&module.iter().flat_map(|module| &module.functions).filter_map(compare).collect());
    }
}

pub struct Report {
    /// The input's revision and the file's index.
    key: (u32, usize),
    /// One for each function, or none if the worker broke down.
    pub comparisons: Vec<Comparison>,
}

impl Report {
    /// That of the file on screen.
    pub fn of(state: &State) -> Option<&Self> {
        state.report.as_deref().filter(|report| report.key == key(state) && !state.outdated)
    }

    pub fn of_function(state: &State) -> Option<&Comparison> {
        Self::of(state)?.comparisons.get(state.choice.function)
    }

    pub fn is_wanted(state: &State) -> bool {
        let is_known = state.report.as_ref().is_some_and(|report| report.key == key(state));
        state.listing.format == Some(Format::Log) && !is_known && !state.outdated
    }

    /// The functions that are at odds with us.
    pub fn disagreeing(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.comparisons.len()).filter(|&function| !self.comparisons[function].agrees())
    }
}

fn key(state: &State) -> (u32, usize) {
    (state.input.revision, state.choice.file)
}

/// Makes the report while one [is wanted](Report::is_wanted).
#[component]
pub fn Checker() -> Html {
    let store = use_store();
    let key = key(&store);
    let hear = store.callback(move |event| {
        let comparisons = match event {
            Event::Reply(comparisons) => comparisons,
            Event::Failed(_) => Vec::new(),
            Event::Done => return Action::Pass,
        };
        Action::InMode(Box::new(move |state| {
            state.report = Some(Report { key, comparisons }.into());
            state.apply(Compare::action(None));
        }))
    });
    use_job(Some(CompareAll(key.1)), &store.input, hear);
    Html::default()
}
