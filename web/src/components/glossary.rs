//! The terms of the trade: a sheet of them all, and a note on each where the narration uses it.

use structurizer::teach::glossary::{terms, terms_in};
use yew::prelude::*;

/// Plain text in which a term tells its meaning to whoever points at it.
pub fn with_terms(text: &str) -> Html {
    let (mut parts, mut written) = (Vec::<Html>::new(), 0);
    for (place, term) in terms_in(text) {
        parts.push(text[written..place.start].into());
        written = place.end;
        parts.push(html! { <span class="term" title={term.meaning}>{ &text[place] }</span> });
    }
    parts.push(text[written..].into());
    parts.into_iter().collect()
}

#[component]
pub fn Glossary() -> Html {
    // Whatever mode is on, the words on screen are in the band.
    let band = crate::browser::document().query_selector(".narration").ok().flatten();
    let in_use = terms_in(&band.and_then(|band| band.text_content()).unwrap_or_default());
    let list = |is_in_use: bool| {
        let own = terms().filter(|term| in_use.iter().any(|(_, used)| used == term) == is_in_use);
        html! { <dl>{ for own.map(|term| html! { <><dt>{ term.name }</dt><dd>{ term.meaning }</dd></> }) }</dl> }
    };
    html! {
        <div tabindex="0">
            if !in_use.is_empty() { <h3>{ "In this step" }</h3>{ list(true) }<h3>{ "The others" }</h3> }
            { list(false) }
        </div>
    }
}
