//! The line at the bottom: legend, sizes, findings, and the work under way or the checker's verdict.

use crate::components::{legend, sentence, tally};
use crate::inspect::checked;
use crate::keep::url_of;
use crate::state::{Action, ByAddress, Dispatcher, WorkPhase, use_dispatcher, use_selector};
use crate::widgets::{self, Icon, counted};
use crate::worker::Analysis;
use structurizer::debug::findings::Tally;
use structurizer::story::Story;
use structurizer::verify::Verdict;
use yew::prelude::*;

#[component]
pub fn Status() -> Html {
    let analysis = use_selector(|state| {
        state.analysis.clone().filter(|_| !state.is_concealed()).map(ByAddress)
    });
    let full_page = use_selector(|state| state.views.embedded.then(|| url_of(state, false)));
    let dispatcher = use_dispatcher();
    let size = use_memo(analysis, |analysis| {
        analysis.as_ref().map(|it| html! { <>{ size(&it.story) }{ findings(&dispatcher, it) }</> })
    });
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
    html! { <span class="size">{ parts.join(" · ") }</span> }
}

fn findings(dispatcher: &Dispatcher, analysis: &Analysis) -> Html {
    let found = Tally::of(&analysis.findings);
    html! {
        <button class="found" title={checked(&analysis.checks)} onclick={dispatcher.callback(|_| Action::Inspect(true))}>
            if analysis.findings.is_empty() { { "No findings" } } else { { tally(found) } }
        </button>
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
        (_, Some(analysis), Some(checked)) if !is_outdated => verdict(&analysis, &checked),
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

fn verdict(analysis: &Analysis, verdict: &Verdict) -> Html {
    let words = analysis.story.describe(verdict);
    let tooltip = AttrValue::from(words.to_string().replace('`', ""));
    let is_clean = !Tally::of(&analysis.findings).has_fault();
    match verdict {
        Verdict::Equivalent => html! {
            <span class={classes!("verdict", "equivalent", is_clean.then_some("clean"))} title={&tooltip}>
                if is_clean { { Icon::CHECK.view() } }<span>{ "Equivalent control flow for one lane" }<span class="caveat">{ "; values not checked" }</span></span>
            </span>
        },
        Verdict::NotChecked => html! {
            <span class="verdict" title={&tooltip}>{ "Not checked: too many states" }</span>
        },
        Verdict::Differs(_) => html! {
            <div class="verdict different">{ Icon::CLOSE.view() }{ "Not equivalent." }{ sentence(&words) }</div>
        },
    }
}
