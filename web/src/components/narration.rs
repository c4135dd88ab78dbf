//! The sentence of the current step, beside the transport.

use super::transport::Transport;
use super::{LegendEntry, located, with_terms};
use crate::state::{Action, ByAddress, use_dispatcher, use_selector};
use crate::widgets::grouped;
use structurizer::story::{Moment, Story};
use structurizer::trace::{Phrase, Sentence, Subject};
use yew::prelude::*;

/// The most blocks of the ready list that are named: those that arrived last.
const READY_SHOWN: usize = 10;

#[component]
pub fn Stepper() -> Html {
    let fault = use_selector(|state| Some((ByAddress(state.text.clone()), state.fault()?.clone())));
    let now = use_selector(|state| {
        let now = (ByAddress(state.analysis.clone()?), ByAddress(state.moment.clone()?));
        (state.fault().is_none() && !state.is_concealed()).then_some(now)
    });
    let now = now.as_ref().map(|(analysis, moment)| (&analysis.story, moment));
    html! {
        <div class="stepper">
            <Transport />
            <div class="narration" tabindex="0">
                <div data-narration="" aria-live="polite" aria-atomic="true">
                    if let Some((text, fault)) = &fault {
                        { located(text, fault) }
                    } else if let Some((_, moment)) = now {
                        { sentence(&moment.sentence) }
                    }
                </div>
                if let Some((story, moment)) = now.filter(|(_, moment)| moment.chart.ready.is_some()) {
                    { ready_list(story, moment) }
                }
            </div>
        </div>
    }
}

/// Prose about the story on screen, in which a click on a subject selects it.
pub fn sentence(sentence: &Sentence) -> Html {
    html! { <p>{ for sentence.0.iter().map(phrase) }</p> }
}

pub fn phrase(phrase: &Phrase) -> Html {
    match phrase {
        Phrase::Text(text) => with_terms(text),
        Phrase::Code(code) => html! { <code>{ code }</code> },
        Phrase::Subject(text, subject) => mention(text, *subject),
    }
}

/// A subject's name in prose, which a click selects.
pub fn mention(text: &str, subject: Subject) -> Html {
    html! { <Mention text={text.to_owned()} {subject} /> }
}

#[derive(Properties, PartialEq)]
struct MentionProps {
    text: AttrValue,
    subject: Subject,
}

#[component]
fn Mention(&MentionProps { ref text, subject }: &MentionProps) -> Html {
    let class = use_selector(move |state| match (subject, state.story()) {
        (Subject::Label(id), Some(story)) if story.has(subject) => {
            LegendEntry::of_loop(story, id).class
        }
        (Subject::Trampoline(_), _) => LegendEntry::TRAMPOLINE.class,
        _ => "name",
    });
    let onclick = use_dispatcher().callback(move |_| Action::Pick(Some(subject)));
    html! { <button class={classes!("mention", class)} {onclick}>{ text }</button> }
}

fn ready_list(story: &Story, moment: &Moment) -> Html {
    let ready = moment.chart.ready.as_deref().unwrap_or_default();
    let (earlier, shown) = ready.split_at(ready.len().saturating_sub(READY_SHOWN));
    let names = story.names();
    html! {
        <p class="ready">
            { if shown.is_empty() { "No block is left to place." } else { "Ready, the latest last:" } }
            if !earlier.is_empty() { { format!(" {} others,", grouped(earlier.len())) } }
            { for shown.iter().map(|&block| mention(&names.block(block), Subject::Block(block))) }
        </p>
    }
}
