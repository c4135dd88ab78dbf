//! The line at the bottom: legend, sizes, the work under way and the checker's verdict.

use super::legend::legend;
use super::sentence;
use crate::keep::url_of;
use crate::state::{Action, Phase, Same, Store, use_store};
use crate::widgets::{self, Icon, counted};
use structurizer::steps::Story;
use structurizer::verify::Verdict;
use yew::prelude::*;

#[component]
pub fn Status() -> Html {
    let store = use_store();
    let size = use_memo(store.analysis.clone().map(Same), |_| store.story().map(size));
    html! {
        <footer class="status">
            { legend() }
            <span class="spacer" />
            if let Some(size) = size.as_ref().as_ref().filter(|_| !store.is_concealed()) { { size.clone() } }
            <div role="status">{ progress(&store) }</div>
            if store.views.embedded {
                <a class="button" href={url_of(&store, false)} target="_blank" rel="noopener">{ "Open in Structurizer" }</a>
            }
        </footer>
    }
}

fn size(story: &Story) -> Html {
    let counts = story.structure.counts();
    let parts = [
        counted(story.function.graph.len(), "block"),
        counted(counts.natural_loops, "loop"),
        counted(counts.trampolines, "trampoline"),
    ];
    html! {
        <>
            if let Some(warning) = counts.depth_warning() { <span class="too-deep">{ "⚠ The program " }{ warning }</span> }
            <span class="size">{ parts.join(" · ") }</span>
        </>
    }
}

fn progress(store: &Store) -> Html {
    match (store.story().zip(store.verdict.as_ref()), &store.request) {
        (_, Some(_)) => work(store),
        _ if store.fault().is_some() && store.story().is_some() => {
            "Showing the last graph that could be read".into()
        }
        _ if store.fault().is_some() || store.input.files.is_empty() => Html::default(),
        (Some((story, verdict)), _) if !store.outdated => self::verdict(store, story, verdict),
        _ => html! {
            <span class="halted">
                { if store.outdated { "Not analysed" } else { "Not checked" } }
                <button class="outlined" onclick={store.callback(|_| Action::Retry)}>{ "Analyse again" }</button>
            </span>
        },
    }
}

fn work(store: &Store) -> Html {
    let label = match store.phase {
        Phase::Reading => "Reading",
        Phase::Structurizing => "Structurizing",
        Phase::Drawing => "Laying out",
        Phase::Checking => "Checking",
    };
    let done = (2 * store.phase as usize + 1, 8);
    widgets::progress(label, Some(done), store.callback(|_| Action::Cancel))
}

fn verdict(store: &Store, story: &Story, verdict: &Verdict) -> Html {
    let words = story.describe(verdict);
    match verdict {
        Verdict::Equivalent => html! {
            <span class="verdict equivalent" title={words.to_string()}>
                { Icon::CHECK.view() }{ "Equivalent to the graph, for one lane" }
            </span>
        },
        Verdict::NotChecked => html! {
            <span class="verdict" title={words.to_string()}>{ "Not checked: too many states" }</span>
        },
        Verdict::Differs(_) => html! {
            <div class="verdict different">{ Icon::CLOSE.view() }{ "Not equivalent." }{ sentence(store, &words) }</div>
        },
    }
}
