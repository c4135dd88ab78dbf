//! Norman Ramsey, "Beyond Relooper: Recursive Translation of Unstructured Control Flow to Structured
//! Control Flow" (ICFP 2022).
//!
//! It translates the dominator tree of a reducible graph in one walk, and needs no selector. A
//! *merge node* has forward edges from several blocks. Its code follows a labelled block that opens
//! at its immediate dominator, so each of those edges is a `break`. A loop header's whole subtree
//! goes into a `loop`, so each back edge is a `continue`. Any other block has one edge to it, and
//! its code goes in place of that edge.
//!
//! Two things differ from the paper. A switch is a `switch` with code in its cases, not a
//! `br_table` of labels. And jumps to where control falls anyway are dropped in a pass of their own.

mod narrate;
mod translate;

use super::written::{NOTHING_TO_TIDY, TIDY};
use super::{
    About, Chart, ChartState, Context, Deferral, Draft, Frame, Method, Options, Structure, Written,
};
use crate::ir::{BlockId, Edge, Graph, IdVec};
use crate::program::{Label, StatementId};
use crate::trace::{Narration, Observer, Stage, StageKind, Subject};
use crate::transform::prepare::make_reducible;
use narrate::Narrator;

const MERGES: Stage = Stage::Own("Merges", StageKind::Planning);
const TRANSLATE: Stage = Stage::Own("Translate", StageKind::Writing);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ramsey {
    written: Written,
    /// The labelled block that each merge node follows.
    blocks: IdVec<BlockId, Option<Label>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Event {
    Merge(BlockId),
    /// A bracket, a block or a jump is written.
    Wrote(StatementId),
    /// An edge's target goes in place of the edge.
    Inlined(Edge),
    Dropped(StatementId),
}

impl Method for Ramsey {
    type Event = Event;

    const ABOUT: About = About {
        name: "ramsey",
        summary: "Ramsey 2022: the dominator tree as labelled blocks, with no selector until lowered",
        stages: &[
            Stage::Prepare,
            Stage::Dominators,
            Stage::Loops,
            MERGES,
            TRANSLATE,
            TIDY,
            Stage::Trampolines,
            Stage::Launchers,
        ],
    };

    fn run(
        graph: &Graph,
        options: &Options,
        observer: &mut impl Observer<Event>,
    ) -> Result<(Draft, Self), Deferral> {
        let (prepared, loops) = make_reducible(options.start(graph));
        let kept = translate::translate(&prepared, &loops, observer);
        let program = kept.written.tidy(|statement| observer.record(Event::Dropped(statement)));
        Ok((Draft { prepared, loops, program }, kept))
    }

    fn stage(event: Event) -> Stage {
        match event {
            Event::Merge(_) => MERGES,
            Event::Wrote(_) | Event::Inlined(_) => TRANSLATE,
            Event::Dropped(_) => TIDY,
        }
    }

    fn is_quiet(event: Event) -> bool {
        matches!(event, Event::Inlined(_))
    }

    fn idle(stage: Stage) -> Option<&'static str> {
        Some(match stage {
            Stage::Prepare => {
                "Every block is reachable and every cycle has one entry, so the graph stays as it is."
            }
            MERGES => {
                "No block has forward edges from several others, so there is no merge node and no labelled block."
            }
            TIDY => NOTHING_TO_TIDY,
            _ => return None,
        })
    }

    fn chart(&self, structure: &Structure) -> Chart {
        Chart::of(&self.written.0, structure.prepared.graph.len())
    }

    fn statement_count(&self) -> usize {
        self.written.statement_count()
    }

    fn subjects(&self, _: Context, event: Event) -> Vec<Subject> {
        match event {
            Event::Merge(block) => {
                let label = self.blocks[block].map(Subject::Label);
                [Subject::Block(block)].into_iter().chain(label).collect()
            }
            Event::Inlined(edge) => vec![Subject::Edge(edge), Subject::Block(edge.to)],
            Event::Wrote(statement) | Event::Dropped(statement) => self.written.subjects(statement),
        }
    }

    fn replay(&self, run: Context, events: &[Event], done: usize) -> Frame {
        let (past, future) = events.split_at(done);
        let wrote = |event: &Event| if let Event::Wrote(id) = *event { Some(id) } else { None };
        let dropped = |event: &Event| if let Event::Dropped(id) = *event { Some(id) } else { None };
        let mut frame = match past.last() {
            None | Some(Event::Merge(_)) => Frame::planning(ChartState::empty(run.chart)),
            Some(Event::Dropped(_)) => self.written.without(run, past.iter().filter_map(dropped)),
            Some(_) => self.written.up_to(run, future.iter().find_map(wrote)),
        };
        for &event in past {
            if let Event::Merge(block) = event {
                frame.chart.place(run.chart, block);
                self.blocks[block].into_iter().for_each(|label| frame.chart.open(run.chart, label));
            }
        }
        frame
    }

    fn narrate(&self, run: Context, event: Event, _: &Frame) -> Narration {
        Narrator { run, ramsey: self }.event(event)
    }

    fn explain(&self, run: Context, _: &[Event], subject: Subject) -> Option<Narration> {
        let program = &self.written.0;
        let at = match subject {
            Subject::Label(label) => program.ops.iter().position(|op| op.label() == Some(label)),
            Subject::Statement(id) => program.position(id),
            _ => None,
        };
        Narrator { run, ramsey: self }.wrote(at?)
    }
}
