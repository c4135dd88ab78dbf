//! Says unasked what an engineer would want to know: a log that disagrees, and lanes that are ambiguous.

use super::compare::LogComparer;
use super::entrance;
use super::parts::button;
use crate::input::Choice;
use crate::state::{Action, ByAddress, LogReport, State, use_dispatcher, use_selector};
use crate::widgets::{Icon, counted, icon_button};
use structurizer::debug::waves::{ambiguities, operations};
use structurizer::story::Story;
use yew::prelude::*;

#[component]
pub fn Alerts() -> Html {
    let dispatcher = use_dispatcher();
    let (analysis, opened) =
        use_selector(|state| (state.analysis.clone().map(ByAddress), state.opened));
    let (log, wants_report) =
        use_selector(|state| (log_at_odds(state), LogReport::is_wanted(state)));
    let is_quiet = use_selector(|state| state.mode.is_some() || state.views.embedded);
    let lanes = use_memo(analysis, |analysis| lanes_ambiguous(&analysis.as_ref()?.story));
    // The input for which each alert was dismissed.
    let dismissed = use_state(|| [None; 2]);
    let compare = |other: Option<Choice>| {
        dispatcher.callback(move |_| {
            let choose = other.map_or(Action::Pass, Action::Choose);
            Action::Sequence(vec![Action::EnterLinked("compare".into()), choose])
        })
    };
    let alerts = [
        log.map(|(words, other)| (words, "Compare", compare(other))),
        (*lanes).clone().map(|words| (words, "Show the lanes", entrance(&dispatcher, "waves"))),
    ];
    let alerts = alerts.into_iter().enumerate().map(|(index, alert)| {
        let (words, label, show) =
            alert.filter(|_| !is_quiet && dismissed[index] != Some(opened))?;
        let (dismissed, mut next) = (dismissed.setter(), *dismissed);
        next[index] = Some(opened);
        Some(html! {
            <div class="notice alert" role="status">
                <p><span class="ambiguous">{ "⚠ " }</span>{ words }</p>
                { button("outlined", label, show) }
                { icon_button(Icon::CLOSE, "Dismiss", Some((move |_| dismissed.set(next)).into())) }
            </div>
        })
    });
    html! { <>{ wants_report.then(|| html! { <LogComparer /> }) }{ for alerts.flatten() }</> }
}

/// What is wrong with the log, and in which function if not the one on screen.
fn log_at_odds(state: &State) -> Option<(String, Option<Choice>)> {
    let (report, Choice { file, function: now }) = (LogReport::of(state)?, state.choice);
    let function = report.disagreeing().find(|&it| it == now).or(report.disagreeing().next())?;
    let whom = if function == now { "this function" } else { "another function" };
    let words = match report.comparisons[function].differences().next() {
        Some((stage, _)) => {
            format!("The log differs from our results for {whom}, first at {}.", stage.name())
        }
        None => format!("In this log, vkd3d wrongly refuses {whom}."),
    };
    Some((words, (function != now).then_some(Choice { file, function })))
}

fn lanes_ambiguous(story: &Story) -> Option<String> {
    let function = &story.function;
    if function.instructions.items().is_empty() || story.structure.loops.is_empty() {
        return None;
    }
    let ambiguities = ambiguities(story);
    let blocks: Vec<_> =
        function.graph.blocks().filter(|&block| ambiguities[block].is_some()).collect();
    let found = operations(function, &blocks);
    let (first, others) = found.split_first()?;
    let more =
        (!others.is_empty()).then(|| format!(", and {},", counted(others.len(), "more operation")));
    Some(format!(
        "Which lanes run {} in block {}{} depends on structure that the graph does not record.",
        first.name,
        function.block_name(first.block),
        more.unwrap_or_default()
    ))
}
