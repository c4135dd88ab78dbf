//! vkd3d's program, over the list of its trampolines.

use super::{Versus, VersusMessage};
use crate::components::{LegendEntry, panel};
use crate::input::Choice;
use crate::state::{Action, ByAddress, Reducer, Store, use_store};
use crate::structure::ProgramView;
use crate::widgets::{progress, use_list_window};
use crate::worker::{Files, Job, JobEvent, use_job};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use structurizer::ir::Id;
use structurizer::program::Label;
use structurizer::story::{Fate, Story};
use structurizer::strategy::Strategy;
use structurizer::trace::{Stage, Subject};
use structurizer::view::listing::RowOptions;
use yew::prelude::*;

/// The height of a trampoline's row, in pixels.
const ROW: u32 = 26;

/// Runs vkd3d's strategy on a function.
#[derive(Serialize, Deserialize, PartialEq)]
pub struct RecordVkd3d(Choice);

impl Job for RecordVkd3d {
    const NAME: &str = "record vkd3d";
    type Reply = Rc<Story>;

    fn run(self, files: &mut Files, reply: &dyn Fn(&Rc<Story>)) {
        if let Some(function) = files.function(self.0) {
            reply(&Story::record(function.clone(), Strategy::Vkd3d).into());
        }
    }
}

#[component]
pub fn Vkd3dPanel() -> Html {
    let store = use_store();
    let vkd3d = store.mode::<Versus>().and_then(|versus| versus.vkd3d.clone());
    // The text on screen must be the one that lean's story is of.
    let is_wanted = vkd3d.is_none() && !store.outdated && store.strategy == Strategy::Lean;
    let hear = store.callback(|event| match event {
        JobEvent::Reply(story) => Versus::action(VersusMessage::Heard(story)),
        JobEvent::Done => Action::Pass,
        JobEvent::Failed(_) => Action::Leave,
    });
    use_job(is_wanted.then_some(RecordVkd3d(store.choice)), &store.input, hear);
    let ending = use_memo(vkd3d.clone().map(ByAddress), |story| {
        let ending = |story: &ByAddress<Story>| {
            let ids = story.chart.intervals.iter().map(|(id, _)| id);
            let crossed: Vec<_> = ids.filter(|&id| story.has(Subject::Trampoline(id))).collect();
            (Rc::new(story.moment(story.steps_of(Stage::Lower).start)), crossed)
        };
        story.as_ref().map(ending)
    });
    let window =
        use_list_window(ending.as_ref().as_ref().map_or(0, |(_, crossed)| crossed.len()), ROW);
    let selection = store.mode::<Versus>().and_then(|versus| versus.selection(&store));
    let explanation = use_memo((ByAddress(ending.clone()), selection), |(ending, selection)| {
        Some(ByAddress(Rc::new(
            vkd3d.as_ref()?.explain((*selection)?, &ending.0.as_ref().as_ref()?.0),
        )))
    });
    let (code, rows) = match (vkd3d, &*ending) {
        (Some(story), Some((moment, crossed))) => {
            let rows = fates(&store, &story, &crossed[window.rows()], selection);
            let options = RowOptions {
                is_lowered: store.is_lowered(),
                has_instructions: store.views.instructions,
            };
            let onselect = store.callback(|subject| Versus::action(VersusMessage::Pick(subject)));
            let (story, moment, explanation) =
                (ByAddress(story), ByAddress(moment.clone()), (*explanation).clone());
            (
                html! { <ProgramView {story} {moment} {options} {selection} {explanation} {onselect}
                is_presented={store.presenting.is_some()} /> },
                rows,
            )
        }
        _ => (progress("Structurizing", None, store.callback(|_| Action::Leave)), Html::default()),
    };
    let list = window.view("fates", "vkd3d's trampolines", rows, Html::default());
    panel("vkd3d · structure", Html::default(), html! { <>{ code }{ list }</> })
}

fn fates(store: &Store, vkd3d: &Story, crossed: &[Label], selection: Option<Subject>) -> Html {
    let Some(lean) = store.story() else { return Html::default() };
    let row = |(&id, fate): (&Label, Fate)| {
        let (subject, is_needed) = (Some(Subject::Trampoline(id)), fate.is_needed);
        let onclick = store.callback(move |_| Versus::action(VersusMessage::Pick(subject)));
        html! {
            <button class="fate" aria-pressed={(selection == subject).to_string()} {onclick}>
                { LegendEntry::TRAMPOLINE.glyph() }{ format!("After loop {}", id.index()) }
                <span class={if is_needed { "muted" } else { "spared" }}>
                    { if is_needed { "lean needs one too" } else { "lean needs none" } }
                </span>
            </button>
        }
    };
    crossed.iter().zip(vkd3d.fates(crossed, lean)).map(row).collect()
}
