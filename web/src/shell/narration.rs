//! The sentence of the current step, beside the transport.

use super::transport::Transport;
use crate::source::located;
use crate::state::{Action, Store, use_store};
use crate::widgets::grouped;
use structurizer::steps::{Moment, Phrase, Sentence, Stage, Story, Subject};
use yew::prelude::*;

/// The most blocks of the ready list that are named: those that arrived last.
const READY_SHOWN: usize = 10;

#[component]
pub fn Stepper() -> Html {
    let store = use_store();
    let now = store.story().zip(store.moment.as_deref());
    let now = now.filter(|_| store.fault().is_none() && !store.is_concealed());
    html! {
        <div class="stepper">
            <Transport />
            <div class="telling" tabindex="0">
                <div data-narration="" aria-live="polite" aria-atomic="true">
                    if let Some(fault) = store.fault() {
                        { located(&store.text, fault) }
                    } else if let Some((_, moment)) = now {
                        { sentence(&store, &moment.sentence) }
                    }
                </div>
                if let Some((story, moment)) = now.filter(|(_, moment)| moment.stage() == Stage::Order) {
                    { ready_list(&store, story, moment) }
                }
            </div>
        </div>
    }
}

/// Prose about the story on screen, in which a click on a subject selects it.
pub fn sentence(store: &Store, sentence: &Sentence) -> Html {
    html! { <p>{ for sentence.0.iter().map(|it| phrase(store, it)) }</p> }
}

pub fn phrase(store: &Store, phrase: &Phrase) -> Html {
    match phrase {
        Phrase::Text(text) => crate::teach::with_terms(text),
        Phrase::Code(code) => html! { <code>{ code }</code> },
        Phrase::Subject(text, subject) => mention(store, text, *subject),
    }
}

pub fn mention(store: &Store, text: &str, subject: Subject) -> Html {
    let class = match (subject, store.story()) {
        (Subject::Loop(id), Some(story)) => super::Kind::of_loop(story, id).class,
        (Subject::Trampoline(_), _) => super::Kind::TRAMPOLINE.class,
        _ => "name",
    };
    html! {
        <button class={classes!("mention", class)} onclick={store.callback(move |_| Action::Pick(Some(subject)))}>
            { text }
        </button>
    }
}

fn ready_list(store: &Store, story: &Story, moment: &Moment) -> Html {
    let (earlier, shown) = moment.ready.split_at(moment.ready.len().saturating_sub(READY_SHOWN));
    let names = story.names();
    html! {
        <p class="ready">
            { if shown.is_empty() { "No block is left to place." } else { "Ready, the latest last:" } }
            if !earlier.is_empty() { { format!(" {} others,", grouped(earlier.len())) } }
            { for shown.iter().map(|&block| mention(store, &names.block(block), Subject::Block(block))) }
        </p>
    }
}
