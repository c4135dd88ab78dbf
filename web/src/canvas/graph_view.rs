//! A graph that is not the page's own, for a mode that shows more than one.

use super::content::PaneContent;
use super::not_drawn;
use super::view::Canvas;
use crate::input::Choice;
use crate::state::{ByAddress, Pane};
use crate::worker::Analysis;
use std::rc::Rc;
use structurizer::trace::Subject;
use structurizer::view::draw::{Light, Overlay};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct GraphViewProps {
    pub analysis: ByAddress<Analysis>,
    pub overlay: Overlay,
    pub on_pick: Callback<Option<Subject>>,
}

/// Draws the graph as it was read.
#[component]
pub fn GraphView(GraphViewProps { analysis, overlay, on_pick }: &GraphViewProps) -> Html {
    let moment = use_memo(analysis.clone(), |analysis| analysis.story.moment(0));
    let diagrams = match &analysis.diagrams {
        Ok(diagrams) => ByAddress(diagrams.clone()),
        Err(reason) => return not_drawn(reason),
    };
    let content = PaneContent {
        pane: Pane::Graph,
        analysis: analysis.clone(),
        diagrams,
        light: ByAddress(Rc::new(Light::of_overlay(overlay, &moment, None))),
        moment: ByAddress(moment),
        custom: None,
        is_presented: false,
        selection: None,
        overlay: Some(ByAddress(Rc::new(overlay.clone()))),
    };
    html! {
        <Canvas {content} function={(0, Choice::default())} on_select={on_pick} {on_pick} on_fold={Callback::noop()} />
    }
}
