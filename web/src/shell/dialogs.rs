//! The dialog that is open, if any.

use super::help::Help;
use super::search::Search;
use crate::components::Glossary;
use crate::functions::{Functions, Sort};
use crate::inspect::Repair;
use crate::keep::Share;
use crate::state::{Action, Dialog, use_dispatcher, use_selector};
use crate::widgets::Modal;
use yew::prelude::*;

#[component]
pub fn Dialogs() -> Html {
    let (dispatcher, dialog) = (use_dispatcher(), use_selector(|state| state.dialog));
    let sort = use_state(Sort::default);
    let (title, class, body) = match dialog {
        None => return Html::default(),
        Some(Dialog::Functions) => ("Functions", "functions", html! { <Functions {sort} /> }),
        Some(Dialog::Search) => ("Find a block", "search", html! { <Search /> }),
        Some(Dialog::Share) => ("Share", "share", html! { <Share /> }),
        Some(Dialog::Repair) => ("Repair", "repair", html! { <Repair /> }),
        Some(Dialog::Glossary) => ("Glossary", "glossary", html! { <Glossary /> }),
        Some(Dialog::Help) => ("Help", "help", html! { <Help /> }),
    };
    let onclose = dispatcher.callback(|()| Action::Show(None));
    html! { <Modal key={class} {title} {class} {onclose}>{ body }</Modal> }
}
