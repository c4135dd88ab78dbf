//! A lesson's view of the rules of structured control flow that its module breaks.

use crate::components::{panel, sentence};
use crate::state::State;
use crate::widgets::{Icon, counted};
use structurizer::debug::findings::{Finding, Kind};
use structurizer::verify::structured::SCOPE;
use structurizer::view::draw::Overlay;
use yew::prelude::*;

fn violations(state: &State) -> impl Iterator<Item = &Finding> + Clone {
    state.findings().iter().filter(|finding| finding.kind == Kind::Invalid && finding.is_fault())
}

/// Lights the first violation and its witness path.
pub fn overlay(state: &State) -> Overlay {
    let lit = violations(state).next().zip(state.story());
    let lit = lit.map(|(finding, story)| finding.lit(story)).unwrap_or_default();
    Overlay { focus: lit.0, witnesses: lit.1, ..Overlay::default() }
}

pub fn view(state: &State) -> Html {
    let entry = |finding: &Finding| {
        html! {
            <li key={finding.sentence.to_string()} data-finding={finding.kind.name()}>
                { sentence(&finding.sentence) }
                if let Some(fix) = &finding.fix { <details><summary>{ "Hint" }</summary>{ sentence(fix) }</details> }
            </li>
        }
    };
    let verdict = match violations(state).count() {
        _ if state.outdated => html! { "Not checked yet" },
        0 => html! { <>{ Icon::CHECK.view() }{ "The structure is valid" }</> },
        count => counted(count, "violation").into(),
    };
    let body = html! {
        <div class="work-area rules">
            <h3 role="status">{ verdict }</h3>
            <ul>{ for violations(state).map(entry) }</ul>
            <p class="muted">{ SCOPE }</p>
        </div>
    };
    panel("SPIR-V's rules", Html::default(), body)
}
