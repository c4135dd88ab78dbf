//! What the mouse, fingers and keys ask of a view.

use super::camera::Pair;
use crate::browser::ResizeListener;
use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::prelude::*;

/// The keys of a focused drawing, for the help sheet. Left and Right alone stay with the steps.
pub const KEYS: &[(&[&str], &str)] = &[
    (&["ArrowUp", "ArrowDown"], "Move the drawing; with Shift, ← and → do too"),
    (&["+", "-", "0"], "Zoom in, zoom out, or fit"),
    (&["e", "Enter"], "Select the block's next edge, or travel along the edge"),
    (&["z"], "Fold or unfold the selected loop or arm"),
];

/// The class of a drawing that is all in sight. It leaves scrolling to the page around it.
pub const WHOLE: &str = "whole";
const KEY_PAN: f64 = 80.0;
pub const ZOOM_STEP: f64 = 1.35;

#[derive(Clone, Copy)]
pub enum Gesture {
    Resize(Pair),
    /// A pointer's id, and where it is.
    Press(i32, Pair),
    Move(i32, Pair),
    Release(i32),
    Cancel(i32),
    Leave,
    DoubleClick(Pair),
    Pan(Pair),
    /// By a factor, around a point of the pane or else its middle.
    Zoom(f64, Option<Pair>),
    Fit,
    /// At a point of the diagram.
    Look(Pair),
    NextEdge,
    Travel,
    Fold,
    /// It is time for the next picture of an animation.
    Frame(f64),
}

/// Reports what happens on an element until it is dropped.
pub struct Listeners {
    _resize: ResizeListener,
    _events: Vec<EventListener>,
}

impl Listeners {
    pub fn new(element: &Element, report: &Callback<Gesture>) -> Self {
        let resize = ResizeListener::new(element, {
            let (element, report) = (element.clone(), report.clone());
            move || report.emit(Gesture::Resize(size(&element)))
        });
        let listen = |kind| {
            let (target, report) = (element.clone(), report.clone());
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(element, kind, options, move |event| {
                translate(kind, event, &target).into_iter().for_each(|input| report.emit(input));
            })
        };
        let pointer = ["pointerdown", "pointermove", "pointerup", "pointercancel", "pointerleave"];
        let kinds = pointer.into_iter().chain(["dblclick", "wheel", "keydown"]);
        Self { _resize: resize, _events: kinds.map(listen).collect() }
    }
}

pub fn size(element: &Element) -> Pair {
    [element.client_width(), element.client_height()].map(f64::from)
}

fn translate(kind: &str, event: &Event, element: &Element) -> Option<Gesture> {
    if kind == "keydown" {
        let gesture = key(event.unchecked_ref())?;
        // A mode may have a use for Enter too.
        if !matches!(gesture, Gesture::Travel) {
            event.prevent_default();
        }
        return Some(gesture);
    }
    let (pointer, frame) =
        (event.unchecked_ref::<PointerEvent>(), element.get_bounding_client_rect());
    let at = [f64::from(pointer.client_x()) - frame.x(), f64::from(pointer.client_y()) - frame.y()];
    // While presenting, the page is zoomed.
    let at = at.map(|pixels| pixels * size(element)[0] / frame.width());
    Some(match kind {
        "pointerdown" if pointer.button() <= 1 => {
            element.set_pointer_capture(pointer.pointer_id()).ok();
            Gesture::Press(pointer.pointer_id(), at)
        }
        "pointermove" => Gesture::Move(pointer.pointer_id(), at),
        "pointerup" => Gesture::Release(pointer.pointer_id()),
        "pointercancel" => Gesture::Cancel(pointer.pointer_id()),
        "pointerleave" => Gesture::Leave,
        "dblclick" => Gesture::DoubleClick(at),
        "wheel" => wheel(event.unchecked_ref(), at, element.class_list().contains(WHOLE))?,
        _ => return None,
    })
}

/// The wheel scrolls, as in code. With Ctrl it zooms, which is also how a trackpad reports a pinch.
fn wheel(event: &WheelEvent, at: Pair, is_whole: bool) -> Option<Gesture> {
    let zooms = event.ctrl_key() || event.meta_key();
    if is_whole && !zooms {
        return None;
    }
    event.prevent_default();
    let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 20.0 };
    let [x, y] = [event.delta_x(), event.delta_y()].map(|delta| -delta * unit);
    Some(if zooms {
        // A turn back undoes a turn forth.
        let turn = y.clamp(-30.0, 30.0);
        Gesture::Zoom((200.0 + turn) / (200.0 - turn), Some(at))
    } else {
        Gesture::Pan(if event.shift_key() && x == 0.0 { [y, 0.0] } else { [x, y] })
    })
}

fn key(event: &KeyboardEvent) -> Option<Gesture> {
    Some(match event.key().as_str() {
        _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return None,
        "ArrowUp" => Gesture::Pan([0.0, KEY_PAN]),
        "ArrowDown" => Gesture::Pan([0.0, -KEY_PAN]),
        "ArrowLeft" if event.shift_key() => Gesture::Pan([KEY_PAN, 0.0]),
        "ArrowRight" if event.shift_key() => Gesture::Pan([-KEY_PAN, 0.0]),
        "PageUp" => Gesture::Pan([0.0, 5.0 * KEY_PAN]),
        "PageDown" => Gesture::Pan([0.0, -5.0 * KEY_PAN]),
        "+" | "=" => Gesture::Zoom(ZOOM_STEP, None),
        "-" => Gesture::Zoom(1.0 / ZOOM_STEP, None),
        "0" => Gesture::Fit,
        "e" => Gesture::NextEdge,
        "Enter" => Gesture::Travel,
        "z" => Gesture::Fold,
        _ => return None,
    })
}
