//! Compares every function of an open log, in a worker that lasts only as long as that takes.

use super::Compare;
use crate::state::{Action, LogReport, Reducer, use_selector, use_store};
use crate::worker::{Files, Job, JobEvent, use_job};
use serde::{Deserialize, Serialize};
use structurizer::debug::compare::{Comparison, compare};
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

/// Makes the report once Compare is on and [wants one](LogReport::is_wanted).
#[component]
pub fn LogWatcher() -> Html {
    let is_wanted =
        use_selector(|state| state.mode::<Compare>().is_some() && LogReport::is_wanted(state));
    html! { if is_wanted { <LogComparer /> } }
}

#[component]
fn LogComparer() -> Html {
    let store = use_store();
    let key = LogReport::key(&store);
    let hear = store.callback(move |event| {
        let comparisons = match event {
            JobEvent::Reply(comparisons) => comparisons,
            JobEvent::Failed(_) => Vec::new(),
            JobEvent::Done => return Action::Pass,
        };
        Action::Sequence(vec![
            Action::Compared(LogReport { key, comparisons }),
            Compare::action(None),
        ])
    });
    use_job(Some(CompareAll(key.1)), &store.input, hear);
    Html::default()
}
