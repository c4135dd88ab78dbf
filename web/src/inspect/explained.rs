//! The step that explains the chosen finding.

use crate::components::sentence;
use crate::state::{Action, ByAddress, use_dispatcher, use_selector};
use crate::widgets::{Icon, grouped};
use yew::prelude::*;

/// It is there even with nothing to say, because a live region must exist before it speaks.
#[component]
pub fn Explained() -> Html {
    let dispatcher = use_dispatcher();
    let chosen = use_selector(|state| {
        let step = state.findings()[state.chosen_finding()?].step?;
        Some((ByAddress(state.analysis.clone()?), step))
    });
    let moment =
        use_memo(chosen, |chosen| chosen.as_ref().map(|(it, step)| it.story.moment(*step)));
    html! {
        <section class={if moment.is_some() { "pane why explained" } else { "unseen" }} aria-label="The step behind it">
            <header>
                if let Some(moment) = &*moment {
                    <h2>{ format!("{}, step {}", moment.stage().name(), grouped(moment.step + 1)) }</h2>
                    <button title="Show it in the four views (→)" onclick={dispatcher.callback(|_| Action::Inspect(false))}>
                        { "Go to the step" }{ Icon::FORWARD.view() }
                    </button>
                }
            </header>
            <div class="why-body" data-narration="" aria-live="polite" aria-atomic="true">
                if let Some(moment) = &*moment { { sentence(&moment.sentence) } }
            </div>
        </section>
    }
}
