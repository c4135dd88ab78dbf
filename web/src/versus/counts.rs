//! The band: what each strategy spends, and why lean does or does not need the picked trampoline.

use super::{Versus, VersusMessage};
use crate::state::{Reducer, Store};
use crate::widgets::grouped;
use structurizer::story::Story;
use structurizer::trace::Phrase;
use yew::prelude::*;

const COLUMNS: [&str; 6] = ["Strategy", "Synthetic loops", "Stores", "Tests", "Overhead", "Depth"];

pub fn band(versus: &Versus, store: &Store) -> Html {
    let stories = versus.vkd3d.as_deref().zip(store.story());
    let rows = stories.into_iter().flat_map(|(vkd3d, lean)| [row(vkd3d), row(lean)]);
    let words = match (versus.fate(store), stories) {
        (Some(fate), _) => fate.sentence.0.iter().map(|part| phrase(store, part)).collect(),
        (None, Some((vkd3d, lean))) => summary(vkd3d, lean).into(),
        (None, None) => Html::default(),
    };
    html! {
        <div class="versus">
            <table>
                <tr>{ for COLUMNS.map(|title| html! { <th scope="col">{ title }</th> }) }</tr>
                { for rows }
            </table>
            <div class="narration" tabindex="0">
                <div data-narration="" aria-live="polite" aria-atomic="true"><p>{ words }</p></div>
            </div>
        </div>
    }
}

fn row(story: &Story) -> Html {
    let counts = story.structure.counts();
    let numbers =
        [counts.synthetic_loops, counts.stores, counts.tests, counts.overhead(), counts.depth];
    html! {
        <tr>
            <th scope="row">{ story.strategy.name() }</th>
            { for numbers.map(|number| html! { <td>{ grouped(number) }</td> }) }
        </tr>
    }
}

fn summary(vkd3d: &Story, lean: &Story) -> String {
    let (theirs, ours) = (vkd3d.structure.counts(), lean.structure.counts().overhead());
    let verdict = match theirs.overhead() {
        0 => "Neither strategy adds any here.".into(),
        all if all == ours => "Both strategies add the same here.".into(),
        all => format!("Lean saves {} of vkd3d's {}.", grouped(all - ours), grouped(all)),
    };
    let next = match theirs.trampolines {
        0 => "Select anything to find it in both programs.",
        _ => "Pick one of vkd3d's trampolines to see why lean does or does not need it.",
    };
    format!("Overhead is synthetic loops, stores and tests together. {verdict} {next}")
}

/// Subjects are vkd3d's here, so a click picks them in its program.
fn phrase(store: &Store, phrase: &Phrase) -> Html {
    match *phrase {
        Phrase::Text(ref text) => text.into(),
        Phrase::Code(ref code) => html! { <code>{ code }</code> },
        Phrase::Subject(ref text, subject) => {
            let onclick =
                store.callback(move |_| Versus::action(VersusMessage::Pick(Some(subject))));
            html! { <button class="mention name" {onclick}>{ text }</button> }
        }
    }
}
