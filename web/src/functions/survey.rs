//! Gathers the list in a worker of its own, the first time that it is wanted.

use crate::input::Input;
use crate::worker::{JobEvent, Survey, SurveyRow, use_worker};
use std::rc::Rc;
use structurizer::strategy::Strategy;
use yew::prelude::*;

#[derive(Clone, Default)]
pub struct SurveyResults {
    pub entries: Vec<Rc<SurveyRow>>,
    pub is_done: bool,
    pub failure: Option<String>,
}

impl Reducible for SurveyResults {
    /// `None` starts afresh.
    type Action = Option<JobEvent<Vec<SurveyRow>>>;

    fn reduce(self: Rc<Self>, event: Self::Action) -> Rc<Self> {
        let mut next = Rc::unwrap_or_clone(self);
        match event {
            None => next = Self::default(),
            Some(JobEvent::Reply(entries)) => next.entries.extend(entries.into_iter().map(Rc::new)),
            Some(JobEvent::Done) => next.is_done = true,
            Some(JobEvent::Failed(reason)) => (next.is_done, next.failure) = (true, Some(reason)),
        }
        next.into()
    }
}

/// Closing the list cancels a survey that is under way, and keeps one that is done.
#[hook]
pub fn use_survey(
    input: &Input,
    strategy: Strategy,
    is_wanted: bool,
) -> UseReducerHandle<SurveyResults> {
    let (worker, surveyed) = (use_worker(), use_reducer(SurveyResults::default));
    let asked = use_mut_ref(|| None);
    use_effect_with((input.clone(), strategy, is_wanted), {
        let surveyed = surveyed.clone();
        move |(input, strategy, is_wanted)| {
            let wanted = Some((input.revision, *strategy));
            if !is_wanted {
                worker.cancel();
            } else if asked.replace(wanted) != wanted || !surveyed.is_done {
                surveyed.dispatch(None);
                worker.run(
                    &Survey(*strategy),
                    input,
                    Callback::from(move |event| surveyed.dispatch(Some(event))),
                );
            }
        }
    });
    surveyed
}
