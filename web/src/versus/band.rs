//! The band: the table, beside what the right strategy makes of a trampoline picked on the left.

use super::table::CostTable;
use super::{Versus, VersusMessage};
use crate::components;
use crate::state::{Reducer, Store};
use structurizer::trace::Phrase;
use yew::prelude::*;

pub fn view(versus: &Versus, store: &Store) -> Html {
    let words = match versus.fate(store) {
        Some(fate) => html! { <p>{ for fate.sentence.0.iter().map(|it| phrase(store, it)) }</p> },
        None => html! { <p>{ hint(versus) }</p> },
    };
    html! {
        <div class="versus">
            <CostTable strategies={versus.strategies} />
            <div class="narration" tabindex="0">
                <div data-narration="" aria-live="polite" aria-atomic="true">{ words }</div>
            </div>
        </div>
    }
}

fn hint(versus: &Versus) -> String {
    let [left, right] = versus.strategies.map(|strategy| strategy.name());
    let start = "Overhead is added loops, stores and tests together.";
    match versus.left.as_ref().filter(|it| !it.structure.crossings.trampolines().is_empty()) {
        Some(_) => {
            format!("{start} Pick one of {left}'s trampolines to see what {right} does there.")
        }
        None => format!("{start} Select anything to find it in both programs."),
    }
}

/// Subjects are those of the left run, so a click picks them in its program.
fn phrase(store: &Store, phrase: &Phrase) -> Html {
    match *phrase {
        Phrase::Text(_) | Phrase::Code(_) => components::phrase(phrase),
        Phrase::Subject(ref text, subject) => {
            let onclick =
                store.callback(move |_| Versus::action(VersusMessage::Pick(Some(subject))));
            html! { <button class="mention name" {onclick}>{ text }</button> }
        }
    }
}
