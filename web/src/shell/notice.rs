//! Messages about what went wrong.

use crate::components::fault;
use crate::keep::save_text;
use crate::state::{Action, use_dispatcher, use_selector};
use crate::widgets::{Icon, icon_button};
use yew::prelude::*;

#[component]
pub fn NoticeBar() -> Html {
    let (dispatcher, notice) = (use_dispatcher(), use_selector(|state| state.notice.clone()));
    let Some(notice) = notice else { return Html::default() };
    html! {
        <div class="notice" role="alert">
            { fault(&notice.place, &notice.fault) }
            if notice.file.is_some() {
                <button class="outlined" onclick={dispatcher.callback(|_| Action::OpenRefused)}>
                    { "Show its text" }
                </button>
            }
            { icon_button(Icon::CLOSE, "Dismiss", Some(dispatcher.callback(|_| Action::Notify(None)))) }
        </div>
    }
}

/// Stays for as long as the browser does not keep what the user types.
#[component]
pub fn UnsavedBar() -> Html {
    let (dispatcher, is_unsaved) = (use_dispatcher(), use_selector(|state| state.is_unsaved));
    html! {
        if is_unsaved {
            <div class="notice alert" role="status">
                <p>{ "This text goes when its tab closes: the browser's storage is full or off. Examples can forget older edits." }</p>
                <button class="outlined" onclick={move |_| save_text(&dispatcher.current())}>{ "Save as a file" }</button>
            </div>
        }
    }
}
