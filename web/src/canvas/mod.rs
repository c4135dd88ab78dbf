//! The three drawn panes: the graph, the dominator tree, and the order with its intervals.

mod camera;
mod figures;
mod glide;
mod input;
mod minimap;
mod picture;
mod pointers;
mod steering;
mod tools;
mod view;

pub use input::KEYS;

use crate::shell::frame;
use crate::state::{Action, Pane, Same, Store, use_store};
use picture::Picture;
use std::rc::Rc;
use structurizer::view::draw::{GraphOptions, GraphSheet};
use view::View;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub pane: Pane,
}

#[component]
pub fn DrawnPane(&Props { pane }: &Props) -> Html {
    let store = use_store();
    let picture = use_picture(&store, pane);
    let Some(picture) = picture else {
        return frame(&store, pane, Html::default(), Html::default());
    };
    let hint = picture.is_early().then_some(match pane {
        Pane::Dominators => "The tree grows as dominators are found.",
        _ => "Blocks are placed once the loops are known.",
    });
    let tools = tools::graph_tools(&store, &picture);
    let body = html! {
        <>
            <View {picture} function={(store.opened, store.choice)}
                on_select={store.callback(Action::Select)} on_pick={store.callback(Action::Pick)}
                on_fold={store.callback(Action::Fold)} />
            if let Some(hint) = hint { <p class="canvas-hint">{ hint }</p> }
        </>
    };
    frame(&store, pane, tools, body)
}

#[hook]
fn use_picture(store: &Store, pane: Pane) -> Option<Picture> {
    let (analysis, moment) = (store.analysis.clone().map(Same), store.moment.clone().map(Same));
    let overlay = store.overlay.clone().map(Same);
    // The worker lays out the plain graph. Folds and instructions are laid out here, on demand.
    let is_custom = pane == Pane::Graph && *store.graph != GraphOptions::default();
    let wanted =
        analysis.clone().zip(moment.as_ref()).filter(|_| is_custom).map(|(analysis, moment)| {
            (analysis.sheets.graph(moment).is_prepared, analysis, store.graph.clone())
        });
    let custom = use_memo(wanted, |wanted| {
        let (is_prepared, analysis, options) = wanted.as_ref()?;
        Some(Same(Rc::new(GraphSheet::new(&analysis.story, *is_prepared, options))))
    });
    let (light, custom, selection) =
        (Same(store.light.clone()), (*custom).clone(), store.selection);
    Some(Picture { pane, analysis: analysis?, moment: moment?, light, custom, selection, overlay })
}
