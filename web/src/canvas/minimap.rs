//! The whole diagram in small, with what is in sight and what is lit. Dragging on it moves the view.

use super::camera::Pair;
use super::figures::Figures;
use crate::state::ByAddress;
use structurizer::view::draw::Drawing;
use structurizer::view::layout::Rect;
use web_sys::Element;
use yew::prelude::*;

/// Graphs are far taller than wide, so a side is stretched rather than get thinner than this.
const THINNEST: f64 = 24.0;
const LARGEST: Pair = [140.0, 320.0];
/// The most of its pane that it takes.
const SHARE: Pair = [0.16, 0.6];

#[derive(Properties, PartialEq)]
pub struct MinimapProps {
    pub overview: ByAddress<Drawing>,
    pub bounds: Rect,
    pub sight: Rect,
    pub lit: Option<Rect>,
    pub pane: Pair,
    /// Gets the point of the diagram to look at.
    pub on_look: Callback<Pair>,
}

#[component]
pub fn Minimap(props: &MinimapProps) -> Html {
    let MinimapProps { bounds, sight, lit, pane, .. } = *props;
    let node = use_node_ref();
    let (width, height) = (f64::from(bounds.width()), f64::from(bounds.height()));
    let room = [0, 1].map(|axis| LARGEST[axis].min(SHARE[axis] * pane[axis]));
    let scale = (room[0] / width).min(room[1] / height);
    let [across, down] = [width, height].map(|side| (side * scale).max(THINNEST) as i32);
    let look = Callback::from({
        let (node, on_look) = (node.clone(), props.on_look.clone());
        move |event: PointerEvent| {
            let Some(map) = node.cast::<Element>().filter(|_| event.buttons() == 1) else { return };
            if event.type_() == "pointerdown" {
                map.set_pointer_capture(event.pointer_id()).ok();
            }
            if map.has_pointer_capture(event.pointer_id()) {
                let frame = map.get_bounding_client_rect();
                let x = (f64::from(event.client_x()) - frame.x()) / frame.width();
                let y = (f64::from(event.client_y()) - frame.y()) / frame.height();
                on_look
                    .emit([f64::from(bounds.left) + x * width, f64::from(bounds.top) + y * height]);
            }
        }
    });
    let place = |rect: Rect| {
        let centre = rect.centre().moved(-bounds.left, -bounds.top);
        let [x, across] = [centre.x, rect.width()].map(|it| f64::from(it) / width * 100.0);
        let [y, down] = [centre.y, rect.height()].map(|it| f64::from(it) / height * 100.0);
        format!("left:{x}%;top:{y}%;width:{across}%;height:{down}%")
    };
    let origin = props.overview.origin;
    let view = format!(
        "{} {} {} {}",
        bounds.left - origin.x,
        bounds.top - origin.y,
        bounds.width(),
        bounds.height()
    );
    html! {
        <div ref={node} class="minimap" aria-hidden="true" style={format!("width:{across}px;height:{down}px")}
            onpointerdown={&look} onpointermove={&look}>
            <svg class="drawing" viewBox={view} preserveAspectRatio="none">
                <Figures drawing={props.overview.clone()} />
            </svg>
            <div class="in-sight" style={place(sight)} />
            if let Some(lit) = lit { <div class="lit" style={place(Rect::at(lit.centre()))} /> }
        </div>
    }
}
