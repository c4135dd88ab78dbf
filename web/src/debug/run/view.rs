//! What Run shows beside the ordinary views.

use super::{Run, RunMessage};
use crate::components::{self, LegendEntry, Move, sentence};
use crate::debug::parts::{self, Timeline, button, section, toolbar};
use crate::state::{Reducer, Store};
use crate::structure::words;
use crate::widgets::grouped;
use structurizer::debug::run::{End, Stored};
use structurizer::ir::{BlockId, Exit, Id};
use structurizer::program::Op;
use structurizer::trace::Subject;
use structurizer::view::listing::{Line, Mark, Row};
use yew::prelude::*;

/// The most edges or trampolines that get a button. The others can be clicked where they are drawn.
const BUTTONS: usize = 12;

fn onmove(store: &Store) -> Callback<Move> {
    store.callback(|motion| Run::action(RunMessage::Move(motion)))
}

pub fn band(run: &Run, store: &Store) -> Html {
    let (story, now) = (&run.story, run.cursor.now);
    let tools = html! {
        <>
            { button("outlined", "Start again", store.callback(|_| Run::action(RunMessage::Restart))) }
            { parts::seed(run.seed, store.callback(|seed| Run::action(RunMessage::Roll(seed)))) }
            <span class="hint">{ "Click a block, an edge or a statement to run to it." }</span>
        </>
    };
    let words = html! {
        <>
            if run.unreached.is_some() {
                <p class="fault"><strong>{ "No path was found that gets there." }</strong></p>
            } else {
                { sentence(&story.tell(&story.machine(), &run.walk, now, run.row(now))) }
            }
            if let Some(block) = run.branch() { { ways(run, block, store) } }
        </>
    };
    let (count, has_more) = (run.walk.stops.len(), run.walk.end == End::Waiting);
    html! { <>{ toolbar("Run", tools) }{ run.cursor.view(count, has_more, onmove(store), words) }</> }
}

fn ways(run: &Run, block: BlockId, store: &Store) -> Html {
    let function = &run.story.function;
    let (targets, taken) = (function.graph.targets(block), run.walk.stops[run.cursor.now].edge);
    let buttons = (0..targets.len().min(BUTTONS) as u32).map(|edge| {
        let name = match (function.graph.exit(block), edge as usize) {
            (Exit::Branch, edge) => ["true", "false"][edge].into(),
            (_, 0) => "default".into(),
            (_, edge) => match function.blocks[block].cases.get(edge - 1) {
                Some(&value) => format!("case {}", function.text(value)),
                None => format!("case {}", edge - 1),
            },
        };
        html! {
            <button class="outlined toggle" aria-pressed={(taken == Some(edge)).to_string()}
                onclick={store.callback(move |_| Run::action(RunMessage::Take(edge)))}>
                if edge < 9 { <kbd aria-hidden="true">{ grouped(edge as usize + 1) }</kbd> }
                { name }{ " → " }<code>{ function.block_name(targets[edge as usize]) }</code>
            </button>
        }
    });
    let more = (targets.len() > BUTTONS).then_some("or click any other target");
    html! { <div class="choices">{ for buttons }{ more }</div> }
}

pub fn panel(run: &Run, store: &Store) -> Html {
    let row = Callback::from({
        let run = run.clone();
        move |stop| trail_row(&run, stop)
    });
    let (count, now) = (run.walk.stops.len(), run.cursor.now);
    let timeline = html! { <Timeline label="Path" {count} {now} {row} onmove={onmove(store)} /> };
    let body = html! {
        <>{ selectors(run) }{ trampolines(run, store) }{ section("grows", "Path", timeline) }</>
    };
    components::panel("This run", Html::default(), body)
}

fn selectors(run: &Run) -> Html {
    let (story, now) = (&run.story, run.cursor.now);
    let mut set = story.selectors(&run.walk, now);
    set.drain(..set.len().saturating_sub(BUTTONS));
    let line = |&Stored { selector, value, stop }: &Stored| {
        html! {
            <div class={classes!("stored", (stop == now).then_some("fresh"))}>
                <output>{ story.names().store(selector, value) }</output>
                { sentence(&story.meaning(run.walk.stops[stop])) }
            </div>
        }
    };
    let has_any = story.structure.program.ops.iter().any(|op| matches!(op, Op::Set { .. }));
    let body = match (&set[..], has_any) {
        ([], true) => html! { <p class="muted">{ "Not set yet." }</p> },
        ([], false) => html! { <p class="muted">{ "This program needs none." }</p> },
        _ => set.iter().map(line).collect(),
    };
    section("selectors", "Selector", body)
}

fn trampolines(run: &Run, store: &Store) -> Html {
    // Each trampoline's first row, and the row before that.
    let pairs = run.rows.windows(2).map(|pair| [pair[0].1, pair[1].1]);
    let is_first = |[before, row]: &[Row; 2]| {
        row.mark == Some(Mark::Trampoline) && row.subject != before.subject
    };
    let rows: Vec<_> = pairs.filter(is_first).take(BUTTONS).collect();
    let buttons = rows.iter().map(|&[_, Row { subject, line, .. }]| {
        let label = match (subject, line) {
            (Subject::Trampoline(id), _) => format!("of loop {}", id.index()),
            (_, Line::If(test)) => run.story.names().test(test),
            _ => String::new(),
        };
        let onclick = store.callback(move |_| Run::action(RunMessage::Reach(subject)));
        html! { <button class="outlined" {onclick}>{ LegendEntry::TRAMPOLINE.glyph() }{ label }</button> }
    });
    let body = html! { <div class="choices">{ for buttons }</div> };
    if rows.is_empty() { Html::default() } else { section("", "Fire a trampoline", body) }
}

fn trail_row(run: &Run, stop: usize) -> Html {
    let (row, holds) = (run.row(stop), run.walk.stops[stop].holds);
    let outcome = match row.line {
        Line::If(_) | Line::Jump { test: Some(_), .. } => Some(if holds { "yes" } else { "no" }),
        Line::End => Some("again"),
        _ => None,
    };
    html! {
        <>
            if !matches!(row.line, Line::Block(_)) { <span class="indent" /> }
            { words(&run.story, &row) }<span class="outcome">{ outcome }</span>
        </>
    }
}
