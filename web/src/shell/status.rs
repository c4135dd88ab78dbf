//! The line at the bottom: legend, sizes, the work under way and the checker's verdict.

use crate::components::{legend, sentence};
use crate::keep::url_of;
use crate::state::{Action, ByAddress, Dispatcher, WorkPhase, use_dispatcher, use_selector};
use crate::widgets::{self, Icon, counted};
use structurizer::story::Story;
use structurizer::verify::Verdict;
use yew::prelude::*;

#[component]
pub fn Status() -> Html {
    let analysis = use_selector(|state| {
        state.analysis.clone().filter(|_| !state.is_concealed()).map(ByAddress)
    });
    let full_page = use_selector(|state| state.views.embedded.then(|| url_of(state, false)));
    let size = use_memo(analysis, |analysis| analysis.as_ref().map(|it| size(&it.story)));
    html! {
        <footer class="status">
            { legend() }
            <span class="spacer" />
            if let Some(size) = &*size { { size.clone() } }
            <div role="status"><WorkStatus /></div>
            if let Some(href) = full_page {
                <a class="button" {href} target="_blank" rel="noopener">{ "Open in Structurizer" }</a>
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
            if let Some(warning) = story.structure.program.depth_warning() { <span class="too-deep">{ "⚠ The program " }{ warning }</span> }
            <span class="size">{ parts.join(" · ") }</span>
        </>
    }
}

/// The work under way, or else how it ended.
#[component]
fn WorkStatus() -> Html {
    let dispatcher = use_dispatcher();
    let phase = use_selector(|state| state.request.as_ref().map(|_| state.phase));
    let (analysis, checked) = use_selector(|state| {
        (state.analysis.clone().map(ByAddress), state.verdict.clone().map(ByAddress))
    });
    let (has_fault, is_empty, is_outdated) = use_selector(|state| {
        (state.fault().is_some(), state.input.files.is_empty(), state.outdated)
    });
    match (phase, analysis, checked) {
        (Some(phase), ..) => work(&dispatcher, phase),
        (_, Some(_), _) if has_fault => "Showing the last graph that could be read".into(),
        _ if has_fault || is_empty => Html::default(),
        (_, Some(analysis), Some(checked)) if !is_outdated => verdict(&analysis.story, &checked),
        _ => html! {
            <span class="halted">
                { if is_outdated { "Not analysed" } else { "Not checked" } }
                <button class="outlined" onclick={dispatcher.callback(|_| Action::Retry)}>{ "Analyse again" }</button>
            </span>
        },
    }
}

fn work(dispatcher: &Dispatcher, phase: WorkPhase) -> Html {
    let label = match phase {
        WorkPhase::Reading => "Reading",
        WorkPhase::Structurizing => "Structurizing",
        WorkPhase::Drawing => "Laying out",
        WorkPhase::Checking => "Checking",
    };
    let done = (2 * phase as usize + 1, 8);
    widgets::progress(label, Some(done), dispatcher.callback(|_| Action::Cancel))
}

fn verdict(story: &Story, verdict: &Verdict) -> Html {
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
            <div class="verdict different">{ Icon::CLOSE.view() }{ "Not equivalent." }{ sentence(&words) }</div>
        },
    }
}
