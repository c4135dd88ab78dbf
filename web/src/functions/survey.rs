//! Gathers the list in a worker of its own, the first time that it is wanted.

use crate::input::Input;
use crate::state::{ByAddress, Dialog, use_selector};
use crate::worker::{JobEvent, Survey, SurveyRow, use_worker};
use std::rc::Rc;
use structurizer::strategy::Options;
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

#[derive(Properties, PartialEq)]
pub struct SurveyorProps {
    pub children: Html,
}

/// Surveys the input while its list is open, or Inspect has other functions to speak of.
#[component]
pub fn Surveyor(SurveyorProps { children }: &SurveyorProps) -> Html {
    let (input, options, is_wanted) = use_selector(|state| {
        let has_others = state.input.files.len() > 1 || state.summary.functions > 1;
        let is_listed = state.dialog == Some(Dialog::Functions);
        (state.input.clone(), state.options(), is_listed || state.views.inspecting && has_others)
    });
    let context =
        ByAddress(Rc::new(SurveyResults::clone(&use_results(&input, options, is_wanted))));
    html! { <ContextProvider<ByAddress<SurveyResults>> {context}>{ children.clone() }</ContextProvider<ByAddress<SurveyResults>>> }
}

/// What is known so far of the input's functions.
#[hook]
pub fn use_survey() -> ByAddress<SurveyResults> {
    use_context().expect("the app provides the survey")
}

/// A survey that is no longer wanted is cancelled, unless it is done.
#[hook]
fn use_results(
    input: &Input,
    options: Options,
    is_wanted: bool,
) -> UseReducerHandle<SurveyResults> {
    let (worker, surveyed) = (use_worker(), use_reducer(SurveyResults::default));
    let asked = use_mut_ref(|| None);
    use_effect_with((input.clone(), options, is_wanted), {
        let surveyed = surveyed.clone();
        move |(input, options, is_wanted)| {
            let wanted = Some((input.revision, options.clone()));
            if !is_wanted {
                worker.cancel();
                if asked.borrow_mut().take_if(|asked| Some(&*asked) != wanted.as_ref()).is_some() {
                    surveyed.dispatch(None);
                }
            } else if asked.replace(wanted.clone()) != wanted || !surveyed.is_done {
                surveyed.dispatch(None);
                worker.run(
                    &Survey(options.clone()),
                    input,
                    Callback::from(move |event| surveyed.dispatch(Some(event))),
                );
            }
        }
    });
    surveyed
}
