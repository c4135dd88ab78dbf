//! The band under the top bar: the stages and the current step, unless a mode takes it.

use super::stages::StageBar;
use crate::components::Stepper;
use crate::state::{Action, use_dispatcher, use_mode};
use crate::widgets::{Icon, icon_button};
use yew::prelude::*;

#[component]
pub fn Band() -> Html {
    let (dispatcher, mode) = (use_dispatcher(), use_mode());
    let own = mode.as_ref().and_then(|(mode, store)| mode.band(store));
    html! {
        <section class="band" aria-label="Steps">
            <div class="band-body" tabindex="-1">
                if let Some(own) = own { { own } } else { <StageBar /><Stepper /> }
            </div>
            if mode.is_some() {
                { icon_button(Icon::CLOSE, "Leave this mode (Esc)", Some(dispatcher.callback(|_| Action::Leave))) }
            }
        </section>
    }
}
