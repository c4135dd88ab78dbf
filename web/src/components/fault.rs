//! Diagnostics as prose.

use crate::input::IndexedText;
use structurizer::ir::Diagnostic;
use structurizer::trace::{Phrase, Sentence};
use yew::prelude::*;

/// A diagnostic as a sentence or two, after its `place` unless that is empty.
pub fn fault(place: &str, Diagnostic { message, help, .. }: &Diagnostic) -> Html {
    let message = match place {
        "" => as_sentence(message),
        _ => format!("{place}: {message}."),
    };
    html! { <p class="fault"><strong>{ with_code(&message) }</strong>{ " " }{ with_code(&as_sentence(help)) }</p> }
}

/// A message in which code stands between backticks.
pub fn with_code(text: &str) -> Html {
    plain(&Sentence::with_code(text))
}

/// A sentence with nothing to click in it.
pub fn plain(sentence: &Sentence) -> Html {
    let phrase = |phrase: &Phrase| match phrase {
        Phrase::Text(text) => Html::from(text),
        Phrase::Code(text) | Phrase::Subject(text, _) => html! { <code>{ text }</code> },
    };
    sentence.0.iter().map(phrase).collect()
}

fn as_sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    let first = letters.next().map(|first| first.to_ascii_uppercase());
    first.map_or(String::new(), |first| format!("{first}{}.", letters.as_str()))
}

/// A diagnostic of the text on screen, with its line and column.
pub fn located(text: &IndexedText, diagnostic: &Diagnostic) -> Html {
    let place = diagnostic.span.map(|span| {
        let (line, column) = text.line_and_column(span);
        format!("Line {line}, column {column}")
    });
    fault(&place.unwrap_or_default(), diagnostic)
}
