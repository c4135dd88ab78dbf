//! The two graphs, and beside them the path to a difference or what AFTER has added.

use super::band::glyph;
use super::job::{CheckJob, Checking, Shown};
use super::{Check, CheckMessage, step};
use crate::canvas::GraphView;
use crate::components::{LegendEntry, panel, with_code};
use crate::debug::parts::{Timeline, section};
use crate::state::{Action, ByAddress, Reducer, Store};
use crate::widgets::{counted, grouped, progress};
use structurizer::trace::Subject;
use structurizer::verify::pair::{Overhead, Side, Visit, Witness};
use yew::prelude::*;

pub fn workspace(check: &Check, store: &Store) -> Html {
    let columns = check.result.as_deref().map(|result| {
        let graphs = result.shown.iter().flat_map(|shown| Side::BOTH.map(|side| graph(check, result, shown, side, store)));
        html! { <>{ for graphs }<div class="column findings-of-pair">{ details(check, result, store) }</div></> }
    });
    let waiting = || progress("Checking", None, store.callback(|_| Action::Leave));
    html! {
        <main class="panes pair" aria-busy={columns.is_none().to_string()}>{ columns.unwrap_or_else(waiting) }</main>
    }
}

fn graph(check: &Check, result: &Checking, shown: &Shown, side: Side, store: &Store) -> Html {
    let on_pick = store.callback(move |subject| {
        let block =
            if let Some(Subject::Block(block)) = subject { Some((side, block)) } else { None };
        Check::action(CheckMessage::Pick(block))
    });
    let (analysis, overlay) = (ByAddress(shown.analyses[side].clone()), check.overlay_of(side));
    let name = html! { <span class="muted file-of-pair">{ &result.names[side] }</span> };
    html! {
        <div class="column" data-side={side.name().to_lowercase()}>
            { panel(side.name(), name, html! { <GraphView {analysis} {overlay} {on_pick} /> }) }
        </div>
    }
}

fn details(check: &Check, result: &Checking, store: &Store) -> Html {
    let doubts = result.doubts.iter().map(|doubt| html! { <p>{ with_code(doubt) }</p> });
    let body = html! {
        <>
            if result.verdicts.len() > 1 { { section("functions-of-pair", "Functions", functions(result, store)) } }
            if !result.doubts.is_empty() { { section("doubts", "Why the files are not called alike", doubts.collect()) } }
            if let Some(witness) = check.witness() { { path(check, witness, store) } }
            if let Some((likeness, shown)) = check.likeness().zip(check.shown()) { { overheads(likeness.overhead, shown) } }
        </>
    };
    panel(
        if check.witness().is_some() { "Counter-example" } else { "Result" },
        Html::default(),
        body,
    )
}

fn functions(result: &Checking, store: &Store) -> Html {
    let buttons = result.verdicts.iter().enumerate().map(|(index, (name, conclusion))| {
        let job = CheckJob { before: Some(result.before), function: Some(index) };
        let is_shown = result.shown.as_ref().is_some_and(|shown| shown.index == index);
        html! {
            <button class="toggle" aria-pressed={is_shown.to_string()} title={conclusion.name()}
                onclick={store.callback(move |_| Check::action(CheckMessage::Ask(job)))}>
                { glyph(*conclusion) }{ name }
            </button>
        }
    });
    html! { <div class="choices">{ for buttons }</div> }
}

fn path(check: &Check, witness: &Witness, store: &Store) -> Html {
    let cells = |row: [Option<&Visit>; 2]| {
        Side::BOTH.map(|side| {
            row[side].map(|visit| (check.name(side, visit.block).to_owned(), visit.reason.clone()))
        })
    };
    let rows = Vec::from_iter(witness.rows().map(cells));
    let (count, now) = (rows.len(), check.cursor.now);
    let row = Callback::from(move |index: usize| {
        let cell = |cell: Option<(String, Option<String>)>| {
            let (name, reason) = cell.unwrap_or_default();
            html! { <span class="visit" title={reason.clone()}>{ name }<span class="muted">{ reason }</span></span> }
        };
        rows[index].clone().into_iter().map(cell).collect()
    });
    let title =
        if witness.is_shortest { "A shortest path" } else { "A path, perhaps not the shortest" };
    let heading = html! { <div class="moment muted">{ for Side::BOTH.map(|side| html! { <span class="visit">{ side.name() }</span> }) }</div> };
    section(
        "grows",
        title,
        html! { <>{ heading }<Timeline label="The path" {count} {now} {row} onmove={store.callback(step)} /></> },
    )
}

fn overheads(overhead: Overhead, shown: &Shown) -> Html {
    let row = |name: &str, Overhead { flags, stores, tests, loops, .. }| {
        html! { <tr><th scope="row">{ name }</th>{ for [flags, stores, tests, loops].map(|it| html! { <td>{ grouped(it) }</td> }) }</tr> }
    };
    let table = html! {
        <table class="overheads">
            <tr><td />{ for ["Flags", "Stores", "Tests", "Loops"].map(|it| html! { <th scope="col">{ it }</th> }) }</tr>
            { row("AFTER", overhead) }
            { for shown.ours.iter().map(|&(strategy, overhead)| row(strategy.name(), overhead)) }
        </table>
    };
    let more = format!(
        "AFTER also adds {} and {} to carry values, and repeats {}.",
        counted(overhead.blocks, "block"),
        counted(overhead.copies, "phi"),
        counted(overhead.duplicates, "block"),
    );
    let legend = html! {
        <>
            <p>{ LegendEntry::LAUNCHER.glyph() }{ " A launcher sets a flag." }</p>
            <p>{ LegendEntry::TRAMPOLINE.glyph() }{ " A trampoline branches on one." }</p>
            <p>{ "An added block has a dashed outline." }</p>
        </>
    };
    html! {
        <>
            { section("overhead", "Overhead, beside our strategies'", html! { <>{ table }<p>{ more }</p></> }) }
            { section("key", "Marks on AFTER", legend) }
        </>
    }
}
