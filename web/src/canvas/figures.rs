//! A drawing as SVG elements.

use crate::state::ByAddress;
use std::collections::HashMap;
use structurizer::view::draw::{Drawing, Figure, Form, PathData, Shape};
use structurizer::view::layout::Point;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct FiguresProps {
    pub drawing: ByAddress<Drawing>,
}

#[component]
pub fn Figures(FiguresProps { drawing }: &FiguresProps) -> Html {
    let layers = use_mut_ref(<[FigureLayer; Figure::LAYERS]>::default);
    let mut layers = layers.borrow_mut();
    let layers = layers.iter_mut().enumerate().map(|(index, layer)| {
        layer.show(drawing.figures.iter().filter(|figure| figure.layer() == index).collect())
    });
    html! { <g>{ for layers }</g> }
}

/// The key of the figure that each element shows.
///
/// A figure that stays keeps its element, and a new one takes over the element of one that has
/// gone. Making elements, and moving them, is most of what a far step would otherwise cost.
#[derive(Default)]
struct FigureLayer(Vec<Option<u64>>);

impl FigureLayer {
    fn show(&mut self, figures: Vec<&Figure>) -> Html {
        let mut places: HashMap<u64, usize> =
            self.0.iter().zip(0..).filter_map(|(&key, at)| Some((key?, at))).collect();
        let mut slots: Vec<Option<&Figure>> = vec![None; self.0.len()];
        // Yew pairs old and new elements from the last, so that is where slots are counted from.
        let mut new = Vec::new();
        for figure in figures {
            match places.remove(&figure.key()) {
                Some(at) => slots[at] = Some(figure),
                None => new.push(figure),
            }
        }
        slots.iter_mut().filter(|slot| slot.is_none()).for_each(|slot| *slot = new.pop());
        slots.extend(new.into_iter().rev().map(Some));
        while slots.pop_if(|slot| slot.is_none()).is_some() {}
        self.0 = slots.iter().map(|slot| slot.map(Figure::key)).collect();
        let view = |figure: &Figure| {
            html! { <g class={figure.class()} data-block={figure.name.clone()} data-mark={figure.mark()}>{ shapes(figure) }</g> }
        };
        html! { <g>{ for slots.into_iter().rev().map(|slot| slot.map_or_else(empty, view)) }</g> }
    }
}

fn empty() -> Html {
    html! { <g /> }
}

pub fn shapes(figure: &Figure) -> Html {
    let view = |run: &[Shape]| match &run[0].form {
        Form::Outlines(outlines) => {
            html! { <path class={run[0].class} d={PathData(outlines).to_string()} /> }
        }
        Form::Text(..) => {
            let [mut x, mut y, mut all] = <[String; 3]>::default();
            for (at, text) in run.iter().filter_map(text) {
                x += &format!("{} ", at.x);
                y += &format!("{} ", at.y);
                all += text;
            }
            html! { <text class={run[0].class} {x} {y}>{ all }</text> }
        }
    };
    // One element can place each of its letters, and is far cheaper than one for each.
    let is_letter = |it: &Shape| text(it).is_some_and(|(_, text)| text.len() == 1 && text != " ");
    let are_letters = |a: &Shape, b: &Shape| is_letter(a) && is_letter(b) && a.class == b.class;
    figure.shapes.chunk_by(are_letters).map(view).collect()
}

fn text(shape: &Shape) -> Option<(Point, &str)> {
    if let Form::Text(at, text) = &shape.form { Some((*at, text)) } else { None }
}
