//! The buttons in the graph's title bar.

use super::content::PaneContent;
use crate::state::{Action, Dispatcher};
use crate::widgets::{Icon, icon_button};
use structurizer::view::draw::GraphOptions;
use yew::prelude::*;

const FOLD: Icon = Icon("M5 2.5 8 5.5l3-3M5 13.5l3-3 3 3M3 8h10");
const UNFOLD: Icon = Icon("M5 5 8 2l3 3M5 11l3 3 3-3M3 8h10");

pub fn graph_tools(dispatcher: &Dispatcher, options: &GraphOptions, content: &PaneContent) -> Html {
    let folds = &options.folds;
    let head = content.selection.and_then(|subject| content.fold_at(subject));
    let loops = &content.story().structure.loops;
    let (icon, label) = match head {
        Some(head) if folds.contains(&head) => (UNFOLD, "Unfold the selection"),
        Some(_) => (FOLD, "Fold the selected loop or arm"),
        None if !folds.is_empty() => (UNFOLD, "Unfold everything"),
        None if loops.is_empty() => (FOLD, "Select a block to fold its arm"),
        None => (FOLD, "Fold all loops"),
    };
    let can_fold = head.is_some() || !folds.is_empty() || !loops.is_empty();
    let all = if folds.is_empty() { || Action::FoldLoops } else { || Action::UnfoldAll };
    let fold = dispatcher.callback(move |_| head.map_or_else(all, Action::Fold));
    html! {
        <>
            { icon_button(icon, label, can_fold.then_some(fold)) }
            if !content.story().function.instructions.items().is_empty() {
                <button class="square toggle" title="Show instructions in blocks"
                    aria-label="Show instructions in blocks"
                    aria-pressed={options.has_instructions.to_string()}
                    onclick={dispatcher.callback(|_| Action::ToggleGraphInstructions)}>
                    { Icon::LINES.view() }
                </button>
            }
        </>
    }
}
