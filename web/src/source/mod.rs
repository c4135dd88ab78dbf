//! The source pane: the editor, and what the reader has to say.

mod colours;
mod editor;
mod original;
mod preprocessor;
mod typing;

use crate::components::{frame, located, with_code};
use crate::state::{ByAddress, Pane, use_selector};
use crate::widgets::{counted, segments};
use editor::Editor;
use original::Original;
use preprocessor::PreprocessorSettings;
use structurizer::read::Format;
use yew::prelude::*;

/// The most problems that are listed.
const MAX_PROBLEMS: usize = 50;

#[component]
pub fn SourcePane() -> Html {
    let (format, is_editable) =
        use_selector(|state| (state.summary.format, state.text.is_editable()));
    let opened = use_selector(|state| state.opened);
    let is_code = format == Some(Format::Code);
    let format = format.map_or("", |format| format.name());
    let (story, prefers_original) = use_selector(|state| {
        let analysis = state.analysis.as_ref().filter(|_| !state.outdated);
        (analysis.map(|it| ByAddress(it.story.value.clone())), state.views.inspecting)
    });
    let embedded = story.and_then(|story| Some((original::main_file(&story.function)?, story)));
    // The steps speak of instructions, and Inspect of the shader, until the user chooses.
    let choice = use_state_eq(|| None);
    let is_original = embedded.is_some() && choice.unwrap_or(prefers_original);
    let tools = match embedded {
        Some(_) => {
            let choose = Callback::from(move |index| choice.set(Some(index == 1)));
            segments("Text", &[format, "Original"], is_original.into(), choose)
        }
        None => html! { <span>{ format }if !is_editable { { ", read-only" } }</span> },
    };
    let text = match embedded.filter(|_| is_original) {
        Some((main_file, story)) => html! { <Original {story} {main_file} /> },
        None => html! { <Editor /> },
    };
    frame(
        Pane::Source,
        tools,
        html! { <>{ text }<Notes />if is_code { <PreprocessorSettings key={opened} /> }</> },
    )
}

#[component]
fn Notes() -> Html {
    let (text, summary, analysis) = use_selector(|state| {
        (
            ByAddress(state.text.clone()),
            ByAddress(state.summary.clone()),
            state.analysis.clone().map(ByAddress),
        )
    });
    let notes = analysis.as_ref().map_or(&[][..], |analysis| &analysis.story.function.notes);
    let problems = if summary.fault().is_some() { &[][..] } else { &summary.problems };
    let counts = [(problems.len(), "problem"), (notes.len(), "note")];
    let counts: Vec<_> = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|&(count, noun)| counted(count, noun))
        .collect();
    let problems = problems.iter().take(MAX_PROBLEMS).map(|problem| located(&text, problem));
    let items = problems.chain(notes.iter().map(|note| with_code(note)));
    let fallback = analysis.as_ref().and_then(|it| it.story.structure.prepared.splitting_note());
    html! {<>
        if let Some(fallback) = fallback { <p class="notes fallback">{ fallback }</p> }
        if !counts.is_empty() {
            <details class="notes" open=true>
                <summary>{ counts.join(" and ") }{ " from the reader" }</summary>
                <ul tabindex="0">{ for items.map(|item| html! { <li>{ item }</li> }) }</ul>
            </details>
        }
    </>}
}
