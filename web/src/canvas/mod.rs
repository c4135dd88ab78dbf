//! The three drawn panes: the graph, the dominator tree, and the order with its intervals.

mod animation;
mod camera;
mod content;
mod control;
mod figures;
mod gestures;
mod graph_view;
mod layout;
mod minimap;
mod pointers;
mod tools;
mod view;

pub use gestures::KEYS;
pub use graph_view::GraphView;

use crate::components::frame;
use crate::state::{Action, ByAddress, FoldCommand, Pane, use_dispatcher, use_selector};
use content::PaneContent;
use layout::{Layout, use_layout};
use view::Canvas;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct DrawnPaneProps {
    pub pane: Pane,
}

#[component]
pub fn DrawnPane(&DrawnPaneProps { pane }: &DrawnPaneProps) -> Html {
    let dispatcher = use_dispatcher();
    let (function, options) = use_selector(move |state| {
        ((state.opened, state.choice), (pane == Pane::Graph).then(|| state.graph.clone()))
    });
    let refusal = use_selector(|state| state.analysis.as_ref()?.diagrams.clone().err());
    let scope = use_selector(|state| state.fold_scope);
    let plain = use_content(pane);
    let layout = use_layout(plain.as_ref(), options.clone());
    let waiting = html! {
        if !matches!(layout, Layout::Ready(_)) {
            <div class="laying-out" role="status"><span class="work">{ "Laying out…" }</span></div>
        }
    };
    // Until a new graph is laid out, the last one stays. What is clicked in that is gone.
    let (shown, is_gone) = (use_mut_ref(|| None), matches!(layout, Layout::Awaited));
    if let Layout::Ready(custom) | Layout::Outdated(custom) = layout {
        shown.replace(plain.map(|plain| (PaneContent { custom, ..plain }, function)));
    }
    let Some((content, function)) = shown.borrow().clone() else {
        return frame(pane, Html::default(), refusal.map_or(waiting, not_drawn));
    };
    let on_action = dispatcher.callback(move |action| if is_gone { Action::Pass } else { action });
    let hint = content.is_early().then_some(match pane {
        Pane::Dominators => "The tree grows as dominators are found.",
        _ => "Blocks are placed once the loops are known.",
    });
    let tools = options
        .map(|options| tools::graph_tools(&on_action, &options, scope, &content))
        .unwrap_or_default();
    let body = html! {
        <>
            <Canvas {content} {function}
                on_select={on_action.reform(Action::Select)} on_pick={on_action.reform(Action::Pick)}
                on_fold={on_action.reform(|block| Action::Fold(FoldCommand::Toggle(block)))} />
            if let Some(hint) = hint { <p class="canvas-hint">{ hint }</p> }
            { waiting }
        </>
    };
    frame(pane, tools, body)
}

fn not_drawn(reason: impl std::fmt::Display) -> Html {
    html! { <p class="placeholder">{ format!("Not drawn: {reason}.") }</p> }
}

#[hook]
fn use_content(pane: Pane) -> Option<PaneContent> {
    use_selector(move |state| {
        Some(PaneContent {
            pane,
            analysis: ByAddress(state.analysis.clone()?),
            diagrams: ByAddress(state.analysis.as_ref()?.diagrams.clone().ok()?),
            moment: ByAddress(state.moment.clone()?),
            light: ByAddress(state.light.clone()),
            custom: None,
            is_presented: state.presenting.is_some(),
            selection: state.selection,
            overlay: state.overlay.clone().map(ByAddress),
        })
    })
}
