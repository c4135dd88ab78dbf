//! The dialog that is open, if any.

use super::help::Help;
use super::search::Search;
use crate::keep::Share;
use crate::library::{Functions, use_survey};
use crate::state::{Action, Dialog, use_store};
use crate::teach::Glossary;
use crate::widgets;
use yew::prelude::*;

#[component]
pub fn Dialogs() -> Html {
    let store = use_store();
    let survey = use_survey(&store.input, store.strategy, store.dialog == Some(Dialog::Functions));
    let (title, class, body) = match store.dialog {
        None => return Html::default(),
        Some(Dialog::Functions) => ("Functions", "functions", html! { <Functions {survey} /> }),
        Some(Dialog::Search) => ("Find a block", "search", html! { <Search /> }),
        Some(Dialog::Share) => ("Share", "share", html! { <Share /> }),
        Some(Dialog::Glossary) => ("Glossary", "glossary", html! { <Glossary /> }),
        Some(Dialog::Help) => ("Help", "help", html! { <Help /> }),
    };
    let onclose = store.callback(|()| Action::Show(None));
    html! { <widgets::Dialog key={class} {title} {class} {onclose}>{ body }</widgets::Dialog> }
}
