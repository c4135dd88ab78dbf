//! The left strategy's program, over the list of its trampolines.

use super::{Versus, VersusMessage};
use crate::components::{LegendEntry, panel};
use crate::input::Choice;
use crate::state::{Action, ByAddress, Reducer, Store, use_store};
use crate::structure::{CodeSource, ProgramView};
use crate::widgets::{progress, use_list_window};
use crate::worker::{Files, Job, JobEvent, use_job};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use structurizer::ir::Id;
use structurizer::program::{Label, LabelKind};
use structurizer::story::{Fate, Need, Story};
use structurizer::strategy::Options;
use structurizer::trace::{Stage, Subject};
use structurizer::view::listing::Code;
use yew::prelude::*;

/// The height of a trampoline's row, in pixels.
const ROW: u32 = 26;

/// Runs a strategy on a function.
#[derive(Serialize, Deserialize, PartialEq)]
pub struct Record(Choice, Options);

impl Job for Record {
    const NAME: &str = "record";
    type Reply = Rc<Story>;

    fn run(self, files: &mut Files, reply: &dyn Fn(&Rc<Story>)) {
        if let Some(function) = files.function(self.0) {
            reply(&Story::record(function.clone(), self.1).into());
        }
    }
}

#[component]
pub fn LeftPanel() -> Html {
    let store = use_store();
    let versus = store.mode::<Versus>();
    let (left, strategy) = versus.map(|it| (it.left.clone(), it.strategies[0])).unwrap_or_default();
    // The text on screen must be the one that the right story is of.
    let is_wanted = left.is_none() && !store.outdated;
    let hear = store.callback(|event| match event {
        JobEvent::Reply(story) => Versus::action(VersusMessage::Heard(story)),
        JobEvent::Done => Action::Pass,
        JobEvent::Failed(_) => Action::Leave,
    });
    use_job(
        is_wanted.then(|| Record(store.choice, Options { strategy, ..store.options() })),
        &store.input,
        hear,
    );
    let ending = use_memo(left.clone().map(ByAddress), |story| {
        let ending = |story: &ByAddress<Story>| {
            let ids = story.chart.intervals.iter().map(|(id, _)| id);
            let crossed: Vec<_> = ids.filter(|&id| story.has(Subject::Trampoline(id))).collect();
            (Rc::new(story.moment(story.steps_of(Stage::Lower).start)), crossed)
        };
        story.as_ref().map(ending)
    });
    let options = store.row_options();
    // As on the right: readable code, or else what the value passes made of a lowered program.
    let read = left.clone().filter(|_| options.has_instructions && store.presenting.is_none());
    let readable = use_memo((read.map(ByAddress), options.is_lowered), |(story, is_lowered)| {
        Some(ByAddress(Rc::new(Code::new(story.as_ref()?.names(), *is_lowered)?)))
    });
    let lowered = left.clone().filter(|_| options.is_lowered && readable.is_none()).map(ByAddress);
    let in_ssa = use_memo(lowered, |story| story.as_ref()?.in_ssa().map(Rc::new));
    let window =
        use_list_window(ending.as_ref().as_ref().map_or(0, |(_, crossed)| crossed.len()), ROW);
    let selection = versus.and_then(|versus| versus.selection(&store));
    let explanation = use_memo((ByAddress(ending.clone()), selection), |(ending, selection)| {
        Some(ByAddress(Rc::new(
            left.as_ref()?.explain((*selection)?, &ending.0.as_ref().as_ref()?.0),
        )))
    });
    let (code, rows) = match (left, &*ending) {
        (Some(story), Some((moment, crossed))) => {
            let rows = fates(&store, &story, &crossed[window.rows()], selection);
            let story = Option::clone(&in_ssa).unwrap_or(story);
            let onselect = store.callback(|subject| Versus::action(VersusMessage::Pick(subject)));
            let onpick = onselect.reform(|(subject, _)| Some(subject));
            let code = Option::clone(&readable).map(|code| CodeSource { code, line: None, onpick });
            let (story, moment, explanation) =
                (ByAddress(story), ByAddress(moment.clone()), (*explanation).clone());
            (
                html! { <ProgramView {story} {moment} {options} {selection} {explanation} {onselect} {code}
                is_presented={store.presenting.is_some()} /> },
                rows,
            )
        }
        _ => (progress("Structurizing", None, store.callback(|_| Action::Leave)), Html::default()),
    };
    let list = window.view("fates", "Trampolines on the left", rows, Html::default());
    panel(strategy.name(), Html::default(), html! { <>{ code }{ list }</> })
}

fn fates(store: &Store, left: &Story, crossed: &[Label], selection: Option<Subject>) -> Html {
    let Some(right) = store.story() else { return Html::default() };
    let row = |(&id, fate): (&Label, Fate)| {
        let (subject, name) = (Some(Subject::Trampoline(id)), right.strategy.name());
        let kind =
            if left.structure.labelled.labels()[id] == LabelKind::Block { "block" } else { "loop" };
        let (class, words) = match fate.need {
            Need::Nothing => ("spared", "needs none"),
            Need::Test => ("muted", "tests a selector"),
            Need::Trampoline => ("muted", "needs one too"),
        };
        let onclick = store.callback(move |_| Versus::action(VersusMessage::Pick(subject)));
        html! {
            <button class="fate" aria-pressed={(selection == subject).to_string()} {onclick}>
                { LegendEntry::TRAMPOLINE.glyph() }{ format!("After {kind} {}", id.index()) }
                <span {class}>{ name }{ " " }{ words }</span>
            </button>
        }
    };
    crossed.iter().zip(left.fates(crossed, right)).map(row).collect()
}
