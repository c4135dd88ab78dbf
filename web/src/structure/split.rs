//! A copy of an aggregate, as far as a step has split it.

use crate::widgets::counted;
use structurizer::story::{Event, Story};
use structurizer::transform::aggregates::{Part, Split};
use yew::prelude::*;

/// The most parts that are listed.
const SHOWN: usize = 300;

pub fn view(story: &Story, event: Event) -> Option<Html> {
    let (copy, round) = match event {
        Event::Split { copy, round } => (copy, Some(round.into())),
        Event::Offsets { copy } => (copy, None),
        _ => return None,
    };
    let split = Split::new(&story.function, copy);
    let parts = split.parts(round.unwrap_or(split.rounds()));
    let line = |text: String, address: String, is_new: bool| {
        html! { <p class={is_new.then_some("focus")}><span>{ text }</span><span class="address">{ address }</span></p> }
    };
    let saved = split
        .saved
        .iter()
        .map(|(name, index)| line(format!("{name} = {index}"), String::new(), false));
    let part = |part: &Part| {
        let registers = split.locations(part).filter(|_| round.is_none());
        line(part.code(), registers.unwrap_or_else(|| part.paths()), round == Some(part.round))
    };
    let title = if round.is_some() { "index paths" } else { "registers" };
    Some(html! {
        <div class="values split" role="group" aria-label="Split copy" tabindex="0">
            <h3>{ format!("The copy in {}", story.names().block(split.block)) }</h3>
            <p>{ &*split.statement }</p>
            <h3>{ format!("{}, with {title}", counted(parts.len(), "part")) }</h3>
            { for saved.chain(parts.iter().take(SHOWN).map(part)) }
            if parts.len() > SHOWN { <p class="muted">{ format!("… and {} more", parts.len() - SHOWN) }</p> }
        </div>
    })
}
