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
    let loops = &picture.story().structure.loops;
    let (icon, label) = match head {
        Some(head) if folds.contains(&head) => (UNFOLD, "Unfold the selection"),
        Some(_) => (FOLD, "Fold the selected loop or arm"),
        None if !folds.is_empty() => (UNFOLD, "Unfold everything"),
        None if loops.is_empty() => (FOLD, "Select a block to fold its arm"),
        None => (FOLD, "Fold all loops"),
    };
    let can_fold = head.is_some() || !folds.is_empty() || !loops.is_empty();
    let all = if folds.is_empty() { || Action::FoldLoops } else { || Action::UnfoldAll };
    let fold = store.callback(move |_| head.map_or_else(all, Action::Fold));
    html! {
        <>
            { icon_button(icon, label, can_fold.then_some(fold)) }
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
