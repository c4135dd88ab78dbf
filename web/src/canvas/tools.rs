//! The buttons in the graph's title bar.

use super::picture::Picture;
use crate::state::{Action, Pane, Store};
use crate::widgets::{Icon, icon_button};
use yew::prelude::*;

const FOLD: Icon = Icon("M5 2.5 8 5.5l3-3M5 13.5l3-3 3 3M3 8h10");
const UNFOLD: Icon = Icon("M5 5 8 2l3 3M5 11l3 3 3-3M3 8h10");

pub fn graph_tools(store: &Store, picture: &Picture) -> Html {
    if picture.pane != Pane::Graph {
        return Html::default();
    }
    let folds = &store.graph.folds;
    let head = store.selection.and_then(|subject| picture.fold_at(subject));
    let (icon, label, action) = match head {
        Some(head) if folds.contains(&head) => (UNFOLD, "Unfold the selection", true),
        Some(_) => (FOLD, "Fold the selected loop or arm", true),
        None if folds.is_empty() => (FOLD, "Select a loop or a block to fold it", false),
        None => (UNFOLD, "Unfold everything", true),
    };
    let fold = store.callback(move |_| head.map_or(Action::UnfoldAll, Action::Fold));
    html! {
        <>
            { icon_button(icon, label, action.then_some(fold)) }
            if !picture.story().function.instructions.items().is_empty() {
                <button class="square toggle" title="Show instructions in blocks"
                    aria-label="Show instructions in blocks"
                    aria-pressed={store.graph.has_instructions.to_string()}
                    onclick={store.callback(|_| Action::ToggleGraphInstructions)}>
                    { Icon::LINES.view() }
                </button>
            }
        </>
    }
}
