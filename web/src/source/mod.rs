//! The source pane: the editor, and what the reader has to say.

mod editor;
mod text;

pub use text::{MAX_EDITABLE, Text};

use crate::shell::{fault, frame};
use crate::state::{Pane, State, use_store};
use crate::widgets::counted;
use editor::Editor;
use structurizer::ir::Diagnostic;
use yew::prelude::*;

/// The most problems that are listed.
const MAX_PROBLEMS: usize = 50;

#[component]
pub fn SourcePane() -> Html {
    let store = use_store();
    let format = store.listing.format.map_or("", |format| format.name());
    let tools = html! { <span>{ format }if !store.text.is_editable() { { ", read-only" } }</span> };
    frame(&store, Pane::Source, tools, html! { <><Editor />{ notes(&store) }</> })
}

/// A diagnostic of the text on screen, with its line and column.
pub fn located(text: &Text, diagnostic: &Diagnostic) -> Html {
    let place = diagnostic.span.map(|span| {
        let (line, column) = text.line_and_column(span);
        format!("Line {line}, column {column}")
    });
    fault(&place.unwrap_or_default(), diagnostic)
}

fn notes(state: &State) -> Html {
    let notes = state.story().map_or(&[][..], |story| &story.function.notes);
    let problems = if state.fault().is_some() { &[][..] } else { &state.listing.problems };
    let summary = [(problems.len(), "problem"), (notes.len(), "note")];
    let summary: Vec<_> = summary
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|&(count, noun)| counted(count, noun))
        .collect();
    let problems = problems.iter().take(MAX_PROBLEMS).map(|problem| located(&state.text, problem));
    let items = problems.chain(notes.iter().map(Html::from));
    html! {
        if !summary.is_empty() {
            <details class="notes" open=true>
                <summary>{ summary.join(" and ") }{ " from the reader" }</summary>
                <ul tabindex="0">{ for items.map(|item| html! { <li>{ item }</li> }) }</ul>
            </details>
        }
    }
}
