//! A drawing as SVG elements.

use crate::state::Same;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use structurizer::draw::{Drawing, Figure, Form, PathData, Shape};
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub drawing: Same<Drawing>,
}

#[component]
pub fn Figures(Props { drawing }: &Props) -> Html {
    let mut seen = HashSet::new();
    let figures = drawing.figures.iter().map(|figure| (key(figure), figure));
    let view = |(key, figure): (u64, &Figure)| {
        html! {
            <g {key} class={figure.class()} data-block={figure.name.clone()}
                data-figure={figure.subject.map(|_| key.to_string())}>
                { shapes(figure) }
            </g>
        }
    };
    html! { <g>{ for figures.filter(|&(key, _)| seen.insert(key)).map(view) }</g> }
}

pub fn shapes(figure: &Figure) -> Html {
    let view = |Shape { class, form }: &Shape| match form {
        Form::Outlines(outlines) => {
            html! { <path class={*class} d={PathData(outlines).to_string()} /> }
        }
        Form::Text(at, text) => {
            html! { <text class={*class} x={at.x.to_string()} y={at.y.to_string()}>{ text }</text> }
        }
    };
    figure.shapes.iter().map(view).collect()
}

/// Stays the same from step to step, so that a figure keeps its elements.
pub fn key(figure: &Figure) -> u64 {
    let mut hasher = DefaultHasher::new();
    (figure.subject, figure.shapes.first()).hash(&mut hasher);
    hasher.finish()
}

/// The key of the figure at which an event began.
pub fn pointed_at(event: &Event) -> Option<u64> {
    let target: Element = event.target()?.dyn_into().ok()?;
    target.closest("[data-figure]").ok()??.get_attribute("data-figure")?.parse().ok()
}
