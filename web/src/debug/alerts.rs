//! Says unasked what an engineer would want to know: a log that disagrees, and lanes in doubt.

use super::compare::{Checker, Report};
use super::parts::button;
use super::{enter, entrance};
use crate::input::Choice;
use crate::state::{Action, Same, Store, use_store};
use crate::widgets::{Icon, counted, icon_button};
use structurizer::debug::waves::{doubts, operations};
use structurizer::steps::Story;
use yew::prelude::*;

#[component]
pub fn Alerts() -> Html {
    let store = use_store();
    let lanes = use_memo(store.analysis.clone().map(Same), |_| lanes_in_doubt(store.story()?));
    // The input for which each alert was dismissed.
    let dismissed = use_state(|| [None; 2]);
    let alerts = [
        log_at_odds(&store),
        (*lanes).clone().map(|words| (words, "Show the lanes", entrance(&store, "waves"))),
    ];
    let is_quiet = store.mode.is_some() || store.views.embedded;
    let alerts = alerts.into_iter().enumerate().map(|(index, alert)| {
        let (words, label, show) =
            alert.filter(|_| !is_quiet && dismissed[index] != Some(store.opened))?;
        let (dismissed, mut next) = (dismissed.setter(), *dismissed);
        next[index] = Some(store.opened);
        Some(html! {
            <div class="notice alert" role="status">
                <p><span class="doubtful">{ "⚠ " }</span>{ words }</p>
                { button("outlined", label, show) }
                { icon_button(Icon::CLOSE, "Dismiss", Some((move |_| dismissed.set(next)).into())) }
            </div>
        })
    });
    html! { <>{ Report::is_wanted(&store).then(|| html! { <Checker /> }) }{ for alerts.flatten() }</> }
}

fn log_at_odds(store: &Store) -> Option<(String, &'static str, Callback<MouseEvent>)> {
    let (report, Choice { file, function: now }) = (Report::of(store)?, store.choice);
    let function = report.disagreeing().find(|&it| it == now).or(report.disagreeing().next())?;
    let comparison = &report.comparisons[function];
    let whom = if function == now { "this function" } else { "another function" };
    let words = match comparison.differences().next() {
        Some((stage, _)) => {
            format!("The log differs from our results for {whom}, first at {}.", stage.name())
        }
        None => format!("In this log, vkd3d wrongly refuses {whom}."),
    };
    let show = store.callback(move |_| {
        Action::InMode(Box::new(move |state| {
            state.apply(enter("compare".into()));
            if function != now {
                state.apply(Action::Choose(Choice { file, function }));
            }
        }))
    });
    Some((words, "Compare", show))
}

fn lanes_in_doubt(story: &Story) -> Option<String> {
    let function = &story.function;
    if function.instructions.items().is_empty() || story.structure.loops.is_empty() {
        return None;
    }
    let doubts = doubts(story);
    let blocks: Vec<_> = function.graph.blocks().filter(|&block| doubts[block].is_some()).collect();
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
