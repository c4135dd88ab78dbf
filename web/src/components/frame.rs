//! The frames of panes and of modes' panels.

use crate::state::{Action, Pane, use_dispatcher, use_selector};
use crate::widgets::{Icon, icon_button};
use yew::prelude::*;

/// A pane's title bar, with its own `tools`, over its `body`.
pub fn frame(pane: Pane, tools: Html, body: Html) -> Html {
    html! {
        <section class="pane" data-pane={pane.key()} aria-label={pane.title()}>
            <header>
                <Heading {pane} />
                { tools }
                <EnlargeButton {pane} />
            </header>
            <div class="pane-body">{ body }</div>
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct PaneProps {
    pane: Pane,
}

#[component]
fn Heading(&PaneProps { pane }: &PaneProps) -> Html {
    let own = use_selector(move |state| state.mode.as_ref()?.title(pane, state));
    let [full, short] = [pane.title(), pane.short_title()].map(|title| own.unwrap_or(title));
    html! { <h2><span class="full">{ full }</span><span class="short">{ short }</span></h2> }
}

#[component]
fn EnlargeButton(&PaneProps { pane }: &PaneProps) -> Html {
    let is_enlarged = use_selector(|state| state.views.enlarged.is_some());
    let (icon, label, enlarged) = match is_enlarged {
        true => (Icon::RESTORE, "Show the other panes again".into(), None),
        false => (Icon::ENLARGE, format!("Enlarge: {}", pane.title()), Some(pane)),
    };
    let onclick = use_dispatcher().callback(move |_| Action::Enlarge(enlarged));
    icon_button(icon, &label, Some(onclick))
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
