//! A drawing as SVG elements.

use crate::state::Same;
use std::collections::HashSet;
use structurizer::draw::{Drawing, Figure, Form, PathData, Shape};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub drawing: Same<Drawing>,
}

#[component]
pub fn Figures(Props { drawing }: &Props) -> Html {
    // Two shapes may coincide, but keys must differ.
    let mut seen = HashSet::new();
    let keyed = drawing.figures.iter().map(|figure| (figure.key(), figure));
    let keyed = keyed.filter(|&(key, _)| seen.insert(key));
    let view = |(key, figure): (u64, &Figure)| {
        html! { <g {key} class={figure.class()} data-block={figure.name.clone()}>{ shapes(figure) }</g> }
    };
    html! { <g>{ for keyed.map(view) }</g> }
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
