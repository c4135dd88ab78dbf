//! The way into the lessons, beside the example that greets a visitor.

use super::lesson::LoadedLesson;
use crate::examples;
use crate::state::{use_dispatcher, use_selector};
use yew::prelude::*;

#[component]
pub fn Greeting() -> Html {
    let is_first_screen = use_selector(|state| {
        let is_plain = state.mode.is_none() && state.presenting.is_none() && !state.views.embedded;
        is_plain && state.opened == 1 && *state.text.string == *examples::SEARCH.text
    });
    let onclick = use_dispatcher().callback(|_| LoadedLesson::own(0).open(0));
    html! {
        if is_first_screen {
            <div class="greeting">
                <p>{ "This page turns a graph into nested ifs and loops. New to that?" }</p>
                <button class="outlined" title="Open the first lesson" {onclick}>{ "Start here" }</button>
            </div>
        }
    }
}
