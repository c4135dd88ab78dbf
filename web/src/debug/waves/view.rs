//! What Waves shows beside the ordinary views.

use super::{Waves, WavesMessage};
use crate::components::{self, Move, mention, sentence, severity_glyph};
use crate::debug::parts::{self, Timeline, button, number, section, toolbar};
use crate::state::{Reducer, Store};
use crate::widgets::{counted, grouped};
use structurizer::debug::findings::Severity;
use structurizer::debug::waves::{MAX_LANES, Mask, Operation, Reason};
use structurizer::ir::{BlockId, Exit};
use structurizer::trace::Subject;
use yew::prelude::*;

/// The most operations that are listed.
const LISTED: usize = 100;

fn onmove(store: &Store) -> Callback<Move> {
    store.callback(|motion| Waves::action(WavesMessage::Move(motion)))
}

pub fn band(waves: &Waves, store: &Store) -> Html {
    let set_lanes = store.callback(|lanes| Waves::action(WavesMessage::Lanes(lanes)));
    let tools = html! {
        <>
            { number("Lanes", waves.lanes, [1, MAX_LANES as u32], set_lanes) }
            { parts::seed(waves.seed, store.callback(|seed| Waves::action(WavesMessage::Roll(seed)))) }
            <span class="hint">{ "Click a block for its next run, or a lane to send it the other way." }</span>
        </>
    };
    let words = match waves.unvisited {
        Some(block) if waves.story.structure.loops.reaches(block) => html! {
            <div class="choices">
                { "No lane of this wave runs" }{ name(waves, block) }
                { button("outlined", "Send lanes there", store.callback(move |_| Waves::action(WavesMessage::Send(block)))) }
            </div>
        },
        Some(block) => html! { <p>{ "No path reaches " }{ name(waves, block) }{ "." }</p> },
        None => html! {
            <>{ sentence(&waves.story.tell_visit(&waves.wave, waves.cursor.now)) }{ lanes(waves, store) }</>
        },
    };
    let stepper = waves.cursor.view(waves.wave.visits.len(), false, onmove(store), words);
    html! { <>{ toolbar("Waves", tools) }{ stepper }</> }
}

fn name(waves: &Waves, block: BlockId) -> Html {
    mention(&waves.story.names().block(block), Subject::Block(block))
}

/// A button for each lane, which shows the edge that it takes now.
fn lanes(waves: &Waves, store: &Store) -> Html {
    let (function, block) = (&waves.story.function, waves.visit().block);
    let targets = function.graph.targets(block);
    let buttons = (0..waves.lanes as usize).map(|lane| {
        let edge = waves.wave.edge_of(lane, waves.cursor.now);
        let (way, fate) = match (edge, edge.and_then(|edge| targets.get(edge as usize))) {
            (Some(edge), Some(&to)) => {
                let way = match (function.graph.exit(block), edge as usize) {
                    (Exit::Branch, edge) => ["T", "F"][edge].into(),
                    (_, 0) if targets.len() == 1 => "↓".into(),
                    (_, 0) => "d".into(),
                    (_, edge) => grouped(edge - 1),
                };
                (way, format!("goes to {}", function.block_name(to)))
            }
            (Some(_), None) => (String::new(), "returns".into()),
            _ => (String::new(), "is inactive".into()),
        };
        let rule = edge.and_then(|_| waves.binding_rule(lane));
        let can_turn = edge.is_some() && targets.len() > 1 && rule.is_none();
        let reason = rule.map(|rule| format!(": {}", rule.reason())).unwrap_or_default();
        let label = AttrValue::from(format!("Lane {lane} {fate}{reason}"));
        html! {
            <button class={classes!("lane", edge.map(|_| "on"))} title={&label} aria-label={&label}
                aria-disabled={(!can_turn).then_some("true")}
                onclick={can_turn.then(|| store.callback(move |_| Waves::action(WavesMessage::Turn(lane))))}>
                <small>{ grouped(lane) }</small>{ way }
            </button>
        }
    });
    html! { <div class="lanes" aria-live="off">{ for buttons }</div> }
}

pub fn panel(waves: &Waves, store: &Store) -> Html {
    let row = Callback::from({
        let waves = waves.clone();
        move |step: usize| {
            let visit = waves.wave.visits[step];
            masked(&waves, &waves.story.names().block(visit.drawn), visit.mask)
        }
    });
    let (count, now) = (waves.wave.visits.len(), waves.cursor.now);
    let timeline = html! { <Timeline label="Masks" {count} {now} {row} onmove={onmove(store)} /> };
    let body = html! {
        <>{ operations(waves) }{ section("grows", "Blocks as they run", timeline) }{ ambiguity(waves) }</>
    };
    components::panel("Active lanes", Html::default(), body)
}

fn masked(waves: &Waves, label: &str, mask: Mask) -> Html {
    let cells = (0..waves.lanes)
        .map(|lane| html! { <i class={(mask >> lane & 1 == 1).then_some("on")} /> });
    html! {
        <>
            <span class="name">{ label }</span>
            <span class="mask" role="img" aria-label={waves.spell(mask)}>{ for cells }</span>
            <span class="outcome">{ grouped(mask.count_ones() as usize) }</span>
        </>
    }
}

fn operations(waves: &Waves) -> Html {
    let line = |Operation { block, name: called, .. }: &Operation| {
        html! {
            <li>
                <span><code>{ called }</code>{ " in " }{ name(waves, *block) }</span>
                if waves.ambiguities[*block].is_some() { <span class="ambiguous">{ severity_glyph(Severity::Warning) }{ "ambiguous" }</span> }
            </li>
        }
    };
    let (all, more) = (&waves.operations, waves.operations.len().checked_sub(LISTED + 1));
    let list = html! {
        <ul>{ for all.iter().take(LISTED).map(line) }{ more.map(|more| format!("and {} more", more + 1)) }</ul>
    };
    if all.is_empty() {
        Html::default()
    } else {
        section("operations", "Wave and derivative operations", list)
    }
}

/// Why the current block's lanes are ambiguous, and what they would be inside the loop.
fn ambiguity(waves: &Waves) -> Html {
    let (story, visit) = (&waves.story, waves.visit());
    let Some(ambiguity) = waves.ambiguities[visit.drawn] else { return Html::default() };
    let (loops, natural) = (&story.structure.loops, story.structure.loop_of(ambiguity.label));
    // A block that the graph has in no loop runs once, for all lanes that get there.
    let once_if = |is_in_no_loop: bool| {
        let runs = waves.wave.visits.iter().filter(|other| other.block == visit.block);
        Vec::from_iter(is_in_no_loop.then(|| runs.fold(0, |all, run| all | run.mask)))
    };
    let (title, groups) = match (ambiguity.reason, natural) {
        (Reason::OnTheWayOut | Reason::MovedOut, Some(id)) => {
            ("Inside the loop", waves.wave.by_round(waves.cursor.now, loops[id].header))
        }
        (Reason::HeldIn, Some(id)) => ("After the loop", once_if(loops[id].parent.is_none())),
        (Reason::KeptIn | Reason::Scattered, _) => (
            "By the graph",
            once_if(loops.is_reducible() && loops.innermost(visit.block).is_none()),
        ),
        _ => ("", Vec::new()),
    };
    let rows = groups.iter().enumerate().map(|(index, &mask)| {
        html! { <div class="moment">{ masked(waves, &format!("run {}", index + 1), mask) }</div> }
    });
    let body = html! {
        <>
            { sentence(&story.tell_ambiguity(visit.drawn, ambiguity)) }
            if !groups.is_empty() {
                <p class="muted">{ format!("{title}, that would be {}:", counted(groups.len(), "run")) }</p>
                <div>{ for rows }</div>
            }
        </>
    };
    let heading = match ambiguity.reason {
        Reason::KeptIn | Reason::Scattered => "The program can keep these lanes apart",
        _ => "The graph does not settle these lanes",
    };
    section("ambiguity", heading, body)
}
