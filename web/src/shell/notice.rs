//! Messages about what went wrong.

use crate::components::fault;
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
