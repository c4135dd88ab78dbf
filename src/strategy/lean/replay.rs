//! The state after some of the events: the sketch, written with only the flattening done so far.

use super::emit::{Part, emit};
use super::flatten::flatten;
use super::sketch::Mark;
use super::{BUILD, Event, Lean, OPTIMISE};
use crate::ir::IdVec;
use crate::program::{ControlFlow, LabelKind, Program, StatementId};
use crate::strategy::{ChartState, Context, Edit, Frame, Method};
use crate::trace::StageKind;

pub fn frame(lean: &Lean, run: Context, events: &[Event], done: usize) -> Frame {
    let (past, future) = events.split_at(done);
    let Some(&last) = past.last().filter(|&&it| Lean::stage(it).kind() > StageKind::Planning)
    else {
        return Frame::planning(chart_state(run, past));
    };
    let decisions = past.iter().rev().take_while(|&&it| Lean::stage(it) == OPTIMISE).count();
    let frame = Frame::of(run, write(lean, run, decisions));
    let Some(earlier) = decisions.checked_sub(1) else {
        return Frame { shown: Some(shown(lean, past, future)), ..frame };
    };
    let statement = |at| lean.numbering.statement(at, Part::First);
    let before = write(lean, run, earlier);
    let (touched, context) = match last {
        Event::Flattened(opener) => {
            let (start, flow) = (statement(opener), ControlFlow::new(&before));
            let at = before.position(start).expect("it has two arms");
            let id = |at: usize| before.provenance(at).statement;
            let [divider, closer] = [flow.partner(at), flow.end(at)];
            (
                vec![start, id(divider), id(closer)],
                vec![id(at + 1), id(divider - 1), id(closer - 1)],
            )
        }
        Event::Dropped(slot) => {
            let jump = lean.numbering.statement(slot, Part::Second);
            let around = before.position(jump).into_iter().flat_map(|at| [at - 1, at + 1]);
            (vec![jump], around.map(|at| before.provenance(at).statement).collect())
        }
        _ => unreachable!("flattening has no other event"),
    };
    Frame { edit: Some(Edit { before, touched, context, label: None }), ..frame }
}

/// The program after so many of flattening's decisions.
fn write(lean: &Lean, run: Context, decisions: usize) -> Program {
    let (mut marks, mut left) = (lean.marks.clone(), 0..decisions);
    flatten(&mut marks, |_| left.next().is_some());
    let graph = (&run.structure.prepared, &run.structure.loops);
    emit(&marks, &lean.switches, graph, &mut lean.numbering.clone())
}

fn chart_state(run: Context, past: &[Event]) -> ChartState {
    let (mut state, chart) = (ChartState::empty(run.chart), run.chart);
    for &event in past {
        match event {
            Event::Placed(block) => state.place(chart, block),
            Event::NaturalInterval(id) => {
                run.structure.label_of(id).into_iter().for_each(|label| state.open(chart, label));
            }
            Event::Compared { .. } => {
                let wraps = chart.intervals.iter().filter(|it| it.1.kind == LabelKind::Synthetic);
                wraps.for_each(|(label, _)| state.open(chart, label));
            }
            _ => {}
        }
    }
    state
}

/// The statements that the sweep has passed, less the jumps and stores that it has yet to decide.
fn shown(lean: &Lean, past: &[Event], future: &[Event]) -> IdVec<StatementId, bool> {
    let mut is_shown = IdVec::filled(true, lean.numbering.count());
    let mut hide = |at, part| is_shown[lean.numbering.statement(at, part)] = false;
    if future.first().is_some_and(|&next| Lean::stage(next) == BUILD) {
        let next = past.iter().filter_map(|event| event.mark()).max().map_or(0, |last| last + 1);
        let next = next + u32::from(lean.marks.get(next as usize) == Some(&Mark::Return));
        for at in next..lean.marks.len() as u32 {
            [Part::First, Part::Second].into_iter().for_each(|part| hide(at, part));
        }
    }
    for &event in future {
        match event {
            Event::Jumped(at) => hide(at, Part::Second),
            Event::Stored(at) => hide(at, Part::First),
            _ => {}
        }
    }
    is_shown
}
