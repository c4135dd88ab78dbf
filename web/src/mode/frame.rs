//! The places on the page that a mode can take.

use crate::shell::{StageBar, Stepper};
use crate::state::{Action, use_store};
use crate::widgets::{Icon, icon_button};
use yew::prelude::*;

/// What stands between the top bar and the panes.
#[component]
pub fn Band() -> Html {
    let store = use_store();
    let own = store.mode.as_ref().and_then(|mode| mode.band(&store));
    html! {
        <section class="band" aria-label="Steps">
            <div class="band-body">
                if let Some(own) = own { { own } } else { <StageBar /><Stepper /> }
            </div>
            if store.mode.is_some() {
                { icon_button(Icon::CLOSE, "Leave this mode (Esc)", Some(store.callback(|_| Action::Leave))) }
            }
        </section>
    }
}

/// A title bar with `tools`, over a `body` that is a column and does not scroll by itself.
pub fn panel(title: &str, tools: Html, body: Html) -> Html {
    html! {
        <section class="pane panel" aria-label={title.to_owned()}>
            <header><h2>{ title }</h2>{ tools }</header>
            <div class="pane-body">{ body }</div>
        </section>
    }
}
