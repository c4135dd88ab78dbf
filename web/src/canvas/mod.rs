//! The three drawn panes: the graph, the dominator tree, and the order with its intervals.

mod animation;
mod camera;
mod content;
mod control;
mod figures;
mod gestures;
mod minimap;
mod pointers;
mod tools;
mod view;

pub use gestures::KEYS;

use crate::components::frame;
use crate::state::{Action, ByAddress, Pane, use_dispatcher, use_selector};
use content::PaneContent;
use std::rc::Rc;
use structurizer::view::draw::{GraphDiagram, GraphOptions};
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
    let content = use_content(pane, options.clone());
    let Some(content) = content else {
        return frame(pane, Html::default(), Html::default());
    };
    let hint = content.is_early().then_some(match pane {
        Pane::Dominators => "The tree grows as dominators are found.",
        _ => "Blocks are placed once the loops are known.",
    });
    let tools = options
        .map(|options| tools::graph_tools(&dispatcher, &options, &content))
        .unwrap_or_default();
    let body = html! {
        <>
            <Canvas {content} {function}
                on_select={dispatcher.callback(Action::Select)} on_pick={dispatcher.callback(Action::Pick)}
                on_fold={dispatcher.callback(Action::Fold)} />
            if let Some(hint) = hint { <p class="canvas-hint">{ hint }</p> }
        </>
    };
    frame(pane, tools, body)
}

#[hook]
fn use_content(pane: Pane, options: Option<Rc<GraphOptions>>) -> Option<PaneContent> {
    let plain = use_selector(move |state| {
        Some(PaneContent {
            pane,
            analysis: ByAddress(state.analysis.clone()?),
            moment: ByAddress(state.moment.clone()?),
            light: ByAddress(state.light.clone()),
            custom: None,
            is_presented: state.presenting.is_some(),
            selection: state.selection,
            overlay: state.overlay.clone().map(ByAddress),
        })
    });
    // The worker lays out the plain graph. Folds and instructions are laid out here, on demand.
    let options = options.filter(|options| **options != GraphOptions::default());
    let wanted =
        plain.as_ref().zip(options).map(|(PaneContent { analysis, moment, .. }, options)| {
            (analysis.diagrams.graph(moment).is_prepared, analysis.clone(), options)
        });
    let custom = use_memo(wanted, |wanted| {
        let (is_prepared, analysis, options) = wanted.as_ref()?;
        Some(ByAddress(Rc::new(GraphDiagram::new(&analysis.story, *is_prepared, options))))
    });
    Some(PaneContent { custom: (*custom).clone(), ..plain? })
}
