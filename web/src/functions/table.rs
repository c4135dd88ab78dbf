//! The list as a table.

use super::survey::{SurveyResults, use_survey};
use crate::browser;
use crate::components::{tally, with_code};
use crate::state::{Action, Store, use_store};
use crate::widgets::{counted, grouped, query_field, use_list_window};
use crate::worker::{MEASURES, SurveyRow};
use std::cmp::Reverse;
use std::rc::Rc;
use structurizer::debug::findings::Tally;
use yew::prelude::*;

const ROW: u32 = 30;

#[derive(Clone, Copy, Default, PartialEq)]
enum Column {
    /// The input's order.
    Function,
    #[default]
    Findings,
    Measure(usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sort {
    column: Column,
    is_reversed: bool,
}

#[derive(Properties, PartialEq)]
pub struct FunctionsProps {
    /// It outlasts the list.
    pub sort: UseStateHandle<Sort>,
}

#[component]
pub fn Functions(FunctionsProps { sort }: &FunctionsProps) -> Html {
    let (store, node, survey) = (use_store(), use_node_ref(), use_survey());
    let query = use_state(String::new);
    let rows = use_memo((survey.entries.len(), (*query).clone(), **sort), |(_, query, sort)| {
        arrange(&store, &survey.entries, query, *sort)
    });
    let window = use_list_window(rows.len(), ROW);
    use_effect_with(survey.is_done, {
        // Findings stand at the top, and must stay in sight.
        let is_clean = rows.first().is_some_and(|entry| entry.fault.is_none());
        let current = rows.iter().position(|entry| is_clean && is_current(&store, entry));
        let window = window.clone();
        move |_| current.into_iter().for_each(|row| window.reveal(row..row + 1))
    });
    let shown = rows[window.rows()].iter().map(|entry| row(&store, entry)).collect();
    let onenter = rows.first().map(|entry| opener(&store, entry));
    html! {
        <div ref={&node} class="contents" onkeydown={browser::arrows_move_focus(&node, ".field, button.entry")}>
            { query_field("Filter by name", &query, onenter) }
            <div class="table" style={format!("--count:{}", survey.entries.len().min(100))}>
                { headings(sort) }
                { window.view("entries", "Functions", shown, Html::default()) }
            </div>
            <p class="muted" role="status">{ summary(&survey, store.input.files.len()) }</p>
        </div>
    }
}

fn arrange(
    store: &Store,
    entries: &[Rc<SurveyRow>],
    query: &str,
    sort: Sort,
) -> Vec<Rc<SurveyRow>> {
    let query = query.to_lowercase();
    let matches = |entry: &&Rc<SurveyRow>| {
        [&entry.name, file_name(store, entry)]
            .iter()
            .any(|name| name.to_lowercase().contains(&query))
    };
    let mut rows: Vec<_> = entries.iter().filter(matches).cloned().collect();
    match sort.column {
        Column::Function => {}
        Column::Findings => rows.sort_by_key(|entry| Reverse(entry.tally.faults())),
        Column::Measure(measure) => {
            rows.sort_by_key(|entry| Reverse(entry.measures.as_ref().ok().map(|all| all[measure])));
        }
    }
    if sort.is_reversed {
        rows.reverse();
    }
    rows
}

/// Empty where there is only one file, or the entry is left over from an earlier input.
fn file_name<'a>(store: &'a Store, entry: &SurveyRow) -> &'a str {
    let files = &store.input.files;
    files.get(entry.choice.file).filter(|_| files.len() > 1).map_or("", |file| &file.name)
}

fn headings(sort: &UseStateHandle<Sort>) -> Html {
    let titles =
        MEASURES.into_iter().enumerate().map(|(measure, title)| (Column::Measure(measure), title));
    let first = [(Column::Function, "Function"), (Column::Findings, "Findings")];
    let buttons = first.into_iter().chain(titles).map(|(column, title)| {
        let (is_chosen, sort) = (sort.column == column, sort.clone());
        let arrow = if sort.is_reversed { " ↑" } else { " ↓" };
        let next = Sort { column, is_reversed: is_chosen && !sort.is_reversed };
        html! {
            <button aria-pressed={is_chosen.to_string()} onclick={move |_| sort.set(next)}>
                { title }if is_chosen { { arrow } }
            </button>
        }
    });
    html! { <div class="entry headings" role="group" aria-label="Sort by">{ for buttons }</div> }
}

fn is_current(store: &Store, entry: &SurveyRow) -> bool {
    entry.choice == store.choice && entry.problem.is_none()
}

fn opener<T>(store: &Store, &SurveyRow { choice, problem, .. }: &SurveyRow) -> Callback<T> {
    store.callback(move |_| match problem {
        Some(problem) => Action::ShowProblem { file: choice.file, problem },
        None => Action::Choose(choice),
    })
}

fn row(store: &Store, entry: &SurveyRow) -> Html {
    let (choice, file) = (entry.choice, file_name(store, entry));
    let cell = |(&value, title): (&usize, &str)| {
        html! {
            <span class={(value == 0).then_some("muted")}>
                { grouped(value) }<span class="unseen">{ " " }{ title }</span>
            </span>
        }
    };
    html! {
        <button key={format!("{} {} {:?}", choice.file, choice.function, entry.problem)} class="entry"
            aria-current={is_current(store, entry).then_some("true")}
            onclick={opener(store, entry)}>
            <span title={format!("{} {file}", entry.name)}>{ &entry.name }{ " " }<span class="muted">{ file }</span></span>
            { match &entry.measures {
                Ok(measures) => html! { <>{ findings(entry) }{ for measures.iter().zip(MEASURES).map(cell) }</> },
                Err(fault) => html! { <span class="fault" title={fault.replace('`', "")}>{ with_code(fault) }</span> },
            } }
        </button>
    }
}

/// How many errors and warnings there are, and the first of them.
fn findings(entry: &SurveyRow) -> Html {
    let words = entry.fault.as_ref().map(|fault| fault.sentence.to_string().replace('`', ""));
    html! {
        <span class="found" data-finding={entry.fault.as_ref().map(|fault| fault.kind.name())} title={words.clone()}>
            { tally(entry.tally.faults()) }{ " " }{ words }
        </span>
    }
}

fn summary(survey: &SurveyResults, files: usize) -> Html {
    let refused = survey.entries.iter().filter(|entry| entry.problem.is_some()).count();
    let unread = survey.entries.iter().filter(|entry| entry.measures.is_err()).count() - refused;
    let faults = survey.entries.iter().map(|entry| entry.tally.faults()).sum::<Tally>();
    let done = survey.entries.last().map_or(0, |entry| entry.choice.file);
    html! {
        <>
            { counted(survey.entries.len() - unread - refused, "function") }{ " in " }{ counted(files, "file") }
            if unread > 0 { { format!(", {} of them not read", grouped(unread)) } }
            if refused > 0 { { format!(", and {} refused", counted(refused, "function")) } }
            if faults.has_fault() { { ": " }{ tally(faults) } } else if survey.is_done { { ", with no error or warning" } }
            if let Some(reason) = &survey.failure { { format!(". The list is cut short: {reason}") } }
            if !survey.is_done {
                { " so far " }
                <progress aria-label="Files read" max={files.to_string()} value={(files > 1).then(|| done.to_string())} />
            }
        </>
    }
}
