//! The state after some of the events: the built tree with the rewrites so far applied again.

use super::build::build;
use super::intervals::Service;
use super::rewrite::Rewrite;
use super::tree::{Item, Tree};
use super::{Event, Vkd3d};
use crate::ir::Id;
use crate::program::{Program, StatementId};
use crate::strategy::{ChartState, Context, Edit, Frame, Method};
use crate::trace::StageKind;

pub fn frame(run: Context, done: &[Event]) -> Frame {
    let Some((&last, earlier)) =
        done.split_last().filter(|&(&last, _)| Vkd3d::stage(last).kind() > StageKind::Planning)
    else {
        return Frame::planning(chart_state(run, done));
    };
    let prepared = &run.structure.prepared;
    let (mut tree, mut last_written) = (build(prepared, run.chart, &mut ()), None);
    let to_program = |tree: &Tree| tree.to_program(prepared, &run.chart.intervals);
    for &event in earlier.iter().chain(Some(&last).filter(|it| !matches!(it, Event::Rewrote(_)))) {
        match event {
            Event::Written(item) | Event::Jumped(item) => last_written = Some(item),
            Event::Rewrote(rewrite) => tree.apply(rewrite),
            _ => {}
        }
    }
    if let Event::Rewrote(rewrite) = last {
        let before = to_program(&tree);
        let edit = apply(&mut tree, rewrite, before);
        return Frame { edit: Some(edit), ..Frame::of(run, to_program(&tree)) };
    }
    let last_written = last_written.filter(|_| Vkd3d::stage(last) == super::BUILD);
    let shown = last_written.map(|item| {
        let last = tree.with_its_return(item);
        StatementId::all(tree.id_count()).map(|id| id <= last).collect()
    });
    Frame { shown, ..Frame::of(run, to_program(&tree)) }
}

fn chart_state(run: Context, done: &[Event]) -> ChartState {
    let (mut state, chart) = (ChartState::empty(run.chart), run.chart);
    let mut served = foldhash::HashSet::default();
    for &event in done {
        match event {
            Event::Placed(block) => state.place(chart, block),
            Event::NaturalInterval(id) => {
                run.structure.label_of(id).into_iter().for_each(|label| state.open(chart, label));
            }
            Event::Skip(edge, service) => {
                served.insert(edge);
                if let Service::Created { begin } | Service::Grown { begin } = service {
                    state.begins[super::intervals::serving(chart, edge)] = Some(begin);
                }
            }
            _ => {}
        }
    }
    if let Some(Event::Placed(_)) = done.last() {
        state.ready = Some(chart.order.ready(&run.structure.prepared.graph, done.len()));
    }
    ChartState { served: Some(served), ..state }
}

/// Applies a rewrite, and tells what it is about.
fn apply(tree: &mut Tree, rewrite: Rewrite, before: Program) -> Edit {
    let brackets = |tree: &Tree, end_if| {
        let (opener, divider) = tree.if_brackets(end_if);
        vec![opener, divider, end_if]
    };
    let loop_brackets = |end_loop| match tree[end_loop] {
        Item::EndLoop { opener, .. } => vec![opener, tree.previous(end_loop), end_loop],
        _ => unreachable!("not an EndLoop"),
    };
    // The item that names the loop, the others that are touched, and the ends of the excerpt.
    let (key, mut touched, context) = match rewrite {
        Rewrite::DropContinue { jump } => (jump, loop_brackets(tree.next(jump)), Vec::new()),
        Rewrite::MakeSelection { jump, closer } => (jump, Vec::new(), vec![tree.previous(closer)]),
        Rewrite::Hoist { end_if } => {
            let (moved, twin) = tree.hoistable(end_if).expect("it was hoisted");
            (moved, brackets(tree, end_if).into_iter().chain(twin).collect(), Vec::new())
        }
        Rewrite::RemoveLoop { end_loop } => {
            let touched = loop_brackets(end_loop);
            let body = vec![tree.next(touched[0]), tree.previous(touched[1])];
            (end_loop, touched, body)
        }
        Rewrite::Absorb { end_if, arm, closer } => {
            let jump = tree.previous(tree.arm_closer(end_if, arm.other()));
            (jump, brackets(tree, end_if), vec![tree.previous(closer)])
        }
    };
    tree.apply(rewrite);
    if let Rewrite::MakeSelection { closer, .. } = rewrite {
        touched = brackets(tree, tree.previous(closer));
    }
    touched.push(key);
    let label = match tree[key] {
        Item::Jump(jump) => Some(jump.target),
        Item::EndLoop { id, .. } => Some(id),
        _ => None,
    };
    Edit { before, touched, context, label }
}
