//! Messages about what went wrong.

use crate::state::{Action, use_store};
use crate::widgets::{Icon, icon_button};
use structurizer::ir::Diagnostic;
use yew::prelude::*;

/// A diagnostic as a sentence or two, after its `place` unless that is empty.
pub fn fault(place: &str, Diagnostic { message, help, .. }: &Diagnostic) -> Html {
    let message = match place {
        "" => as_sentence(message),
        _ => format!("{place}: {message}."),
    };
    html! { <p class="fault"><strong>{ message }</strong>{ " " }{ as_sentence(help) }</p> }
}

fn as_sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    let first = letters.next().map(|first| first.to_ascii_uppercase());
    first.map_or(String::new(), |first| format!("{first}{}.", letters.as_str()))
}

#[component]
pub fn Notice() -> Html {
    let store = use_store();
    let Some(notice) = &store.notice else { return Html::default() };
    html! {
        <div class="notice" role="alert">
            { fault(&notice.place, &notice.fault) }
            if notice.file.is_some() {
                <button class="outlined" onclick={store.callback(|_| Action::OpenRefused)}>
                    { "Show its text" }
                </button>
            }
            { icon_button(Icon::CLOSE, "Dismiss", Some(store.callback(|_| Action::Notify(None)))) }
        </div>
    }
}
