//! The stages of the run, each a button over its share of the progress.

use crate::state::{Action, ByAddress, use_dispatcher, use_selector};
use crate::widgets::{Tab, TabBar, counted};
use yew::prelude::*;

#[component]
pub fn StageBar() -> Html {
    let dispatcher = use_dispatcher();
    let (analysis, step) =
        use_selector(|state| (state.analysis.clone().map(ByAddress), state.step));
    let story = analysis.as_ref().map(|analysis| &analysis.story);
    let stages = story.iter().flat_map(|story| story.stages().map(|it| (it, story.steps_of(it))));
    let tabs = stages.map(|(stage, steps)| Tab {
        name: stage.name().into(),
        tooltip: Some(counted(steps.len(), "step").into()),
        is_current: steps.contains(&step),
        percent_done: 100 * ((step + 1).clamp(steps.start, steps.end) - steps.start) / steps.len(),
        onclick: dispatcher.callback(move |_| Action::SeekStage(stage)),
    });
    html! { <TabBar label="Stages" tabs={Vec::from_iter(tabs)} /> }
}
