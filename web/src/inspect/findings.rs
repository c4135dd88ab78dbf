//! The list of findings.

use super::repair::RepairOffer;
use crate::browser;
use crate::components::{located, plain, severity_glyph, tally};
use crate::debug::entrance;
use crate::functions::use_survey;
use crate::state::{Action, ByAddress, Dialog, Dispatcher, use_dispatcher, use_selector};
use crate::widgets::counted;
use structurizer::debug::findings::{Finding, Kind, Tally};
use structurizer::story::Story;

use yew::prelude::*;

/// The most findings, and the most parts of the file that could not be read, that are listed.
const LISTED: usize = 200;

#[component]
pub fn Findings() -> Html {
    let (dispatcher, node) = (use_dispatcher(), use_node_ref());
    let (analysis, chosen) =
        use_selector(|state| (state.analysis.clone().map(ByAddress), state.chosen_finding()));
    let (text, summary) =
        use_selector(|state| (ByAddress(state.text.clone()), ByAddress(state.summary.clone())));
    let findings = analysis.as_ref().map_or(&[][..], |analysis| &analysis.findings);
    let entries = analysis.iter().flat_map(|analysis| {
        let listed = analysis.findings.iter().enumerate().take(LISTED);
        listed.map(|(at, it)| entry(&dispatcher, &analysis.story, at, it, chosen == Some(at)))
    });
    let problems = summary.problems.iter().take(LISTED).map(|problem| located(&text, problem));
    html! {
        <section class="pane findings" aria-label="Findings">
            <header><h2>{ "Findings" }</h2>{ tally(Tally::of(findings)) }</header>
            <ul ref={&node} onkeydown={browser::arrows_move_focus(&node, "[data-finding]")}>
                <Elsewhere />
                <RepairOffer />
                { for entries }
                if findings.len() > LISTED {
                    <li class="muted">{ counted(findings.len() - LISTED, "more finding") }{ "; " }<code>{ "structurize lint" }</code>{ " lists all." }</li>
                }
                { for problems.map(|problem| html! { <li class="unread">{ "Not read: " }{ problem }</li> }) }
                if let Some(analysis) = analysis.as_ref().filter(|_| !findings.iter().any(Finding::is_fault)) {
                    <li class="muted"><b>{ "Nothing wrong was found in this function. " }</b>{ checked(&analysis.checks) }</li>
                }
            </ul>
        </section>
    }
}

/// What was looked for, as a sentence.
pub fn checked(kinds: &[Kind]) -> String {
    let faults = kinds.iter().filter_map(|kind| match kind {
        Kind::Invalid => Some("breaches of SPIR-V's control-flow rules"),
        Kind::Miscompile => Some("phis that vkd3d miscompiles"),
        Kind::Refusal => Some("graphs that vkd3d refuses"),
        Kind::Log => Some("differences from the log"),
        Kind::Wave => Some("wave operations whose lanes change"),
        Kind::Depth => Some("nesting past a limit"),
        Kind::Reader => None,
    });
    format!("Checked for: {}.", Vec::from_iter(faults).join("; "))
}

fn entry(
    dispatcher: &Dispatcher,
    story: &Story,
    index: usize,
    finding: &Finding,
    is_chosen: bool,
) -> Html {
    let title = match finding.kind {
        Kind::Invalid => "Invalid SPIR-V",
        Kind::Miscompile => "Miscompiled",
        Kind::Refusal => "Refused",
        Kind::Log => "The log differs",
        Kind::Wave => "Wave lanes",
        Kind::Depth => "Deep nesting",
        Kind::Reader => "From the reader",
    };
    let tool = match finding.kind {
        Kind::Wave => Some(("Show the lanes", "waves")),
        Kind::Log => Some(("Compare", "compare")),
        _ => None,
    };
    let line = finding.line.map(|line| story.function.describe_line(line));
    let place = line.or_else(|| Some(format!("block {}", story.names().block(finding.block?))));
    html! {
        <li class={classes!("finding", is_chosen.then_some("chosen"))}>
            <button data-finding={finding.kind.name()} aria-current={is_chosen.then_some("true")}
                onclick={dispatcher.callback(move |_| Action::ChooseFinding(index))}>
                { severity_glyph(finding.severity) }
                <b><span class="unseen">{ finding.severity.name() }{ ": " }</span>{ title }</b>
                <span class="muted place">{ place }</span>
                <span class="said">{ plain(&finding.sentence) }</span>
                if let Some(fix) = &finding.fix { <span class="said muted">{ plain(fix) }</span> }
            </button>
            if let Some((label, mode)) = tool {
                <button class="outlined" onclick={entrance(dispatcher, mode)}>{ label }</button>
            }
        </li>
    }
}

/// The errors and warnings of the input's other functions.
#[component]
fn Elsewhere() -> Html {
    let (survey, choice) = (use_survey(), use_selector(|state| state.choice));
    let onclick = use_dispatcher().callback(|_| Action::Show(Some(Dialog::Functions)));
    let others = survey.entries.iter().filter(|it| it.choice != choice && it.tally.has_fault());
    let (functions, total) = (others.clone().count(), others.map(|it| it.tally.faults()).sum());
    html! {
        if functions > 0 {
            <li class="elsewhere">
                <button class="outlined" {onclick}>{ tally(total) }{ " in " }{ counted(functions, "other function") }</button>
            </li>
        }
    }
}
