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
use std::rc::Rc;
use structurizer::view::draw::GraphOptions;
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
    let content = use_content(pane, options.clone());
    let Some(content) = content else {
        return frame(pane, Html::default(), refusal.map(not_drawn).unwrap_or_default());
    };
    let hint = content.is_early().then_some(match pane {
        Pane::Dominators => "The tree grows as dominators are found.",
        _ => "Blocks are placed once the loops are known.",
    });
    let tools = options
        .map(|options| tools::graph_tools(&dispatcher, &options, scope, &content))
        .unwrap_or_default();
    let body = html! {
        <>
            <Canvas {content} {function}
                on_select={dispatcher.callback(Action::Select)} on_pick={dispatcher.callback(Action::Pick)}
                on_fold={dispatcher.callback(|block| Action::Fold(FoldCommand::Toggle(block)))} />
            if let Some(hint) = hint { <p class="canvas-hint">{ hint }</p> }
        </>
    };
    frame(pane, tools, body)
}

fn not_drawn(reason: impl std::fmt::Display) -> Html {
    html! { <p class="placeholder">{ format!("Not drawn: {reason}.") }</p> }
}

#[hook]
fn use_content(pane: Pane, options: Option<Rc<GraphOptions>>) -> Option<PaneContent> {
    let plain = use_selector(move |state| {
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
    });
    let options = options.filter(|options| **options != GraphOptions::default());
    let wanted = plain.as_ref().zip(options).map(|(it, options)| {
        (it.analysis.clone(), it.diagrams.graph(&it.moment).is_prepared(), options)
    });
    let custom = layout::use_layout(wanted);
    Some(PaneContent { custom, ..plain? })
}
