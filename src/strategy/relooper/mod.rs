//! The Relooper: Alon Zakai, "Emscripten: An LLVM-to-JavaScript Compiler" (2011).
//!
//! It turns a set of blocks, some of which are its *entries*, into a chain of three kinds of shape.
//!
//! - A **simple** shape is one entry that nothing branches back to.
//! - A **loop** shape holds the entries of a cycle, and all that can get back to them.
//! - A **multiple** shape has an arm for each of several entries, with the blocks that only that
//!   entry reaches. The selector `label` says which arm runs.
//!
//! The blocks that are left make the *next* shape. A branch out of a shape is a `break`, and a branch
//! back to a loop's entry a `continue`. It takes any graph, and copies no block.
//!
//! The paper searches for the blocks of each shape, which takes quadratic time. Here they are read
//! off the dominator tree and the loop forest, so a multiple shape is tried before a loop, and a
//! loop takes the entries of one cycle only. As in later Reloopers, the arms that only a simple
//! shape's own branch leads to stand in that branch, and `label` is stored only where it is tested.

mod narrate;
mod plan;
mod reloop;

use super::written::{NOTHING_TO_TIDY, TIDY};
use super::{About, Chart, Context, Deferral, Draft, Frame, Method, Options, Structure, Written};
use crate::ir::{BlockId, Edge, Graph, Lists, id};
use crate::program::{Label, StatementId};
use crate::trace::{Narration, Observer, Stage, StageKind, Subject};
use crate::transform::prepare::set_aside_unreachable;

const RELOOP: Stage = Stage::Own("Reloop", StageKind::Writing);

id!(
    /// The entries that a shape handles.
    EntryList
);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Relooper {
    written: Written,
    entries: Lists<EntryList, BlockId>,
}

/// A decision, with the first statement that it writes or the one that it drops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Event(StatementId, Decision);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Decision {
    /// The label is the one that branches to its next shape leave.
    Simple(BlockId, Option<Label>),
    Loop(EntryList, Label),
    /// `waiting` counts the entries that it leaves to the next shape.
    Multiple {
        handled: EntryList,
        label: Label,
        waiting: u32,
    },
    /// A branch becomes a jump, perhaps after a store.
    Branch(Edge),
    Dropped,
}

impl Method for Relooper {
    type Event = Event;

    const ABOUT: About = About {
        name: "relooper",
        summary: "Zakai 2011: simple, loop and multiple shapes, steered by a label variable",
        stages: &[Stage::Prepare, RELOOP, TIDY, Stage::Trampolines, Stage::Launchers],
    };

    fn run(
        graph: &Graph,
        options: &Options,
        observer: &mut impl Observer<Event>,
    ) -> Result<(Draft, Self), Deferral> {
        let mut prepared = options.start(graph);
        let loops = set_aside_unreachable(&mut prepared);
        let kept = reloop::reloop(&prepared, &plan::Plan::new(&prepared.graph, &loops), observer);
        let program = kept.written.tidy(|it| observer.record(Event(it, Decision::Dropped)));
        Ok((Draft { prepared, loops, program }, kept))
    }

    fn stage(Event(_, decision): Event) -> Stage {
        if decision == Decision::Dropped { TIDY } else { RELOOP }
    }

    fn idle(stage: Stage) -> Option<&'static str> {
        match stage {
            Stage::Prepare => Some("The Relooper takes any graph, so it stays as it is."),
            TIDY => Some(NOTHING_TO_TIDY),
            _ => None,
        }
    }

    fn chart(&self, structure: &Structure) -> Chart {
        Chart::of(&self.written.0, structure.prepared.graph.len())
    }

    fn statement_count(&self) -> usize {
        self.written.statement_count()
    }

    fn subjects(&self, _: Context, Event(statement, decision): Event) -> Vec<Subject> {
        match decision {
            Decision::Simple(block, _) => vec![Subject::Block(block)],
            Decision::Loop(entries, label) | Decision::Multiple { handled: entries, label, .. } => {
                let entries = self.entries[entries].iter().copied().map(Subject::Block);
                [Subject::Label(label)].into_iter().chain(entries).collect()
            }
            Decision::Branch(_) | Decision::Dropped => self.written.subjects(statement),
        }
    }

    fn replay(&self, run: Context, events: &[Event], done: usize) -> Frame {
        let is_drop = |event: &&Event| event.1 == Decision::Dropped;
        if events[..done].last().filter(is_drop).is_some() {
            return self.written.without(run, events[..done].iter().filter(is_drop).map(|it| it.0));
        }
        self.written.up_to(run, events.get(done).filter(|next| !is_drop(next)).map(|next| next.0))
    }

    fn narrate(&self, run: Context, event: Event, _: &Frame) -> Narration {
        narrate::event(self, run, event)
    }

    fn explain(&self, run: Context, events: &[Event], subject: Subject) -> Option<Narration> {
        let is_cause = |&&Event(statement, decision): &&Event| match (decision, subject) {
            (Decision::Branch(_), _) => subject == Subject::Statement(statement),
            (Decision::Simple(_, Some(label)), _)
            | (Decision::Loop(_, label) | Decision::Multiple { label, .. }, _) => {
                subject == Subject::Label(label)
            }
            _ => false,
        };
        events.iter().find(is_cause).map(|&event| narrate::event(self, run, event))
    }
}
