//! The buttons in the graph's title bar.

use super::content::PaneContent;
use crate::state::{Action, FoldCommand, FoldScope};
use crate::widgets::{Icon, icon_button};
use structurizer::view::draw::GraphOptions;
use yew::prelude::*;

const FOLD: Icon = Icon("M5 2.5 8 5.5l3-3M5 13.5l3-3 3 3M3 8h10");
const UNFOLD: Icon = Icon("M5 5 8 2l3 3M5 11l3 3 3-3M3 8h10");
const FOCUS: Icon =
    Icon("M8 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M8 1.5v3M8 11.5v3M1.5 8h3M11.5 8h3");

pub fn graph_tools(
    on_action: &Callback<Action>,
    options: &GraphOptions,
    scope: FoldScope,
    content: &PaneContent,
) -> Html {
    let (story, is_folded) = (content.story(), !options.folds.is_empty());
    let head = content.selection.and_then(|subject| content.fold_at(subject));
    let (is_large, has_loops) =
        (!content.analysis.overview.is_empty(), !story.structure.loops.is_empty());
    let (icon, label) = match head {
        Some(head) if options.folds.holds(story, head) => (UNFOLD, "Unfold the selection"),
        Some(_) => (FOLD, "Fold the selected loop, arm or region"),
        None if is_folded => (UNFOLD, "Unfold everything"),
        None if is_large => (FOLD, "Fold to an overview"),
        None if has_loops => (FOLD, "Fold all loops"),
        None => (FOLD, "Select a block to fold its arm"),
    };
    let can_fold = head.is_some() || is_folded || is_large || has_loops;
    let all = if is_folded { FoldCommand::Nothing } else { FoldCommand::All };
    let fold = on_action.reform(move |_| Action::Fold(head.map_or(all, FoldCommand::Toggle)));
    html! {
        <>
            <button class="square toggle" title="Focus on the selection's neighbourhood (N)"
                aria-label="Focus on the selection's neighbourhood"
                aria-pressed={(scope == FoldScope::Neighbourhood).to_string()}
                onclick={on_action.reform(|_| Action::Fold(FoldCommand::ToggleNeighbourhood))}>
                { FOCUS.view() }
            </button>
            { icon_button(icon, label, can_fold.then_some(fold)) }
            if !content.story().function.instructions.items().is_empty() {
                <button class="square toggle" title="Show instructions in blocks"
                    aria-label="Show instructions in blocks"
                    aria-pressed={options.has_instructions.to_string()}
                    onclick={on_action.reform(|_| Action::ToggleGraphInstructions)}>
                    { Icon::LINES.view() }
                </button>
            }
        </>
    }
}
