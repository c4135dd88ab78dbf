//! The words for the Relooper's steps.

use super::{Decision, Event, Relooper};
use crate::ir::Edge;
use crate::program::{JumpKind, Op, Selector};
use crate::strategy::Context;
use crate::trace::sentence::{JumpName, code, count, say};
use crate::trace::{Narration, Sentence, Subject};

pub fn event(relooper: &Relooper, run: Context, Event(statement, decision): Event) -> Narration {
    let (names, variable) = (run.names, || code(run.names.selector(Selector::LABEL)));
    let (sentence, inside) = match decision {
        Decision::Simple(block, label) => {
            let rest = label.map(|label| {
                say!(names, " What only one of its branches leads to stands in that branch. The rest is its next shape, which follows ", label, ".")
            });
            let natural = run.structure.loops.headed_by(block);
            let reason = match natural.and_then(|id| run.structure.label_of(id)) {
                Some(_) => {
                    " is the only entry. Inside its loop shape the branches back to it no longer count, so it makes a simple shape."
                }
                None => {
                    " is the only entry, and nothing here branches back to it. So it makes a simple shape."
                }
            };
            (say!(names, block, reason, rest), None)
        }
        Decision::Loop(entries, label) => {
            let reason = match &relooper.entries[entries] {
                &[entry] => say!(names, "Control can get back to the entry ", entry),
                entries => {
                    say!(names, "The entries ", entries, " can all be reached from each other")
                }
            };
            let rest = ". The blocks that can get back go inside, and the rest is its next shape.";
            (say!(names, reason, ", so this is a loop shape, ", label, rest), Some(label))
        }
        Decision::Multiple { handled, label, waiting } => {
            let (start, arms) = match &relooper.entries[handled] {
                &[entry] => {
                    (say!(names, "Of several entries, no other reaches ", entry), "an arm for it")
                }
                entries => (
                    say!(names, "Here none of the entries ", entries, " reaches another"),
                    "an arm for each",
                ),
            };
            let rest = (waiting > 0).then(|| {
                format!(" That leaves {} to its next shape.", count(waiting as usize, "other"))
            });
            let middle = format!(". So this is a multiple shape with {arms}, and ");
            (
                say!(names, start, middle, variable(), " says whether an arm runs.", rest),
                Some(label),
            )
        }
        Decision::Branch(edge) => {
            (branch(relooper, run, relooper.written.position(statement), edge), None)
        }
        Decision::Dropped => return relooper.written.narrate_drop(run, statement),
    };
    let inside = inside.map_or(&[][..], |label| run.chart.blocks_in(run.chart.intervals[label]));
    (sentence, inside.iter().copied().map(Subject::Block).collect())
}

/// `at` is the index of the branch's store, or of its jump if it has none.
fn branch(relooper: &Relooper, run: Context, at: usize, edge: Edge) -> Sentence {
    let (names, program) = (run.names, &relooper.written.0);
    let store = match program.ops[at] {
        Op::Set(selector, value) => Some(code(names.store(selector, value))),
        _ => None,
    };
    let jump =
        JumpName::of(program, at + usize::from(store.is_some())).expect("a branch has a jump");
    let reason = match jump.1 {
        JumpKind::Continue => " goes back to an entry of its loop shape, so it becomes ",
        JumpKind::Break => " leaves its shape for a later one, so it becomes ",
    };
    let store = store.map(|store| {
        say!(
            names,
            " There are several entries where it lands, so ",
            store,
            " says which it means."
        )
    });
    say!(names, edge, reason, jump, ".", store)
}
