//! Helge Bahmann, Nico Reissmann, Magnus Jahre and Jan Christian Meyer, "Perfect Reconstructability
//! of Control Flow from Demand Dependence Graphs" (ACM TACO, 2015).
//!
//! It leaves only sequences, branches whose arms all meet at one point, and loops that test at
//! their end. Predicates take the place of jumps, and no block is copied.
//!
//! - **Loops** become tail-controlled. Each *repetition arc* sets `r = 1` and each *exit arc* `r = 0`,
//!   and all lead to one tail that tests `r`. If there are several exits, `q` picks one after the
//!   loop. A cycle with several entries first gets one, which is the shared dispatcher.
//! - **Branches** get one join. An arm holds what its arc dominates, and the blocks that the arms
//!   lead on to are *continuation points*. If there are several, each arm sets `p`, and the join
//!   branches on that.
//!
//! The paper adds vertices to the graph and searches each subgraph again. Here the program is
//! written in one walk, which counts the arcs that have arrived at each block. A predicate holds its
//! target's number, so it is set once however many joins it passes.

mod narrate;
mod restructure;
mod tails;

use super::{About, Context, Deferral, Draft, Frame, Method, Options, Written};
use crate::analysis::LoopId;
use crate::ir::{BlockId, Edge, Graph, Lists, id};
use crate::program::StatementId;
use crate::trace::{Narration, Observer, Stage, StageKind, Subject};
use crate::transform::prepare::make_reducible;
use tails::Tails;

const TAILS: Stage = Stage::Own("Tails", StageKind::Planning);
const BRANCHES: Stage = Stage::Own("Branches", StageKind::Writing);

id!(
    /// The blocks that one branch on a predicate chooses between.
    TargetList
);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Bahmann {
    written: Written,
    tails: Tails,
    targets: Lists<TargetList, BlockId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Event {
    /// A loop is found to be tail-controlled, or to need a tail.
    Classified(LoopId),
    /// With the first statement that it takes.
    Wrote(StatementId, Part),
}

/// A part of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Part {
    Block(BlockId),
    /// The predicates of a repetition arc or an exit arc.
    Arc(Edge, LoopId),
    Tail(LoopId),
    /// The branch on `q` after a loop.
    Exits(LoopId, TargetList),
    /// A branch on `p` to some continuation points, and the number of others.
    Join(TargetList, u32),
    Return,
}

impl Method for Bahmann {
    type Event = Event;

    const ABOUT: About = About {
        name: "bahmann",
        summary: "Bahmann et al. 2015: loops test at their end, arms meet once, predicates replace jumps",
        stages: &[Stage::Prepare, Stage::Loops, TAILS, BRANCHES],
    };

    fn run(
        graph: &Graph,
        options: &Options,
        observer: &mut impl Observer<Event>,
    ) -> Result<(Draft, Self), Deferral> {
        let (prepared, loops) = make_reducible(options.start(graph));
        let tails = Tails::find(&prepared.graph, &loops);
        loops.iter().rev().for_each(|(id, _)| observer.record(Event::Classified(id)));
        let (program, targets) = restructure::restructure(&prepared, &loops, &tails, observer);
        let kept = Self { written: Written(program.clone()), tails, targets };
        Ok((Draft { prepared, loops, program }, kept))
    }

    fn stage(event: Event) -> Stage {
        if let Event::Classified(_) = event { TAILS } else { BRANCHES }
    }

    fn idle(stage: Stage) -> Option<&'static str> {
        match stage {
            Stage::Prepare => Some(
                "Every block is reachable and every cycle has one entry, so the graph stays as it is.",
            ),
            TAILS => Some("The graph has no loop, so only its branches need restructuring."),
            _ => None,
        }
    }

    fn statement_count(&self) -> usize {
        self.written.statement_count()
    }

    fn subjects(&self, run: Context, event: Event) -> Vec<Subject> {
        match event {
            Event::Classified(id) => Vec::from_iter(run.structure.label_of(id).map(Subject::Label)),
            Event::Wrote(_, Part::Block(block)) => vec![Subject::Block(block)],
            Event::Wrote(statement, part) => {
                let mut subjects = self.written.subjects(statement);
                if let Part::Exits(_, targets) | Part::Join(targets, _) = part {
                    subjects.extend(self.targets[targets].iter().copied().map(Subject::Block));
                }
                subjects
            }
        }
    }

    fn replay(&self, run: Context, events: &[Event], done: usize) -> Frame {
        let next = events[done..].iter().find_map(|&event| match event {
            Event::Wrote(statement, _) => Some(statement),
            Event::Classified(_) => None,
        });
        let mut frame = self.written.up_to(run, next);
        for &event in &events[..done] {
            let Event::Classified(id) = event else { return frame };
            run.structure
                .label_of(id)
                .into_iter()
                .for_each(|label| frame.chart.open(run.chart, label));
            // An inner loop's blocks are placed with the outermost.
            if run.structure.loops[id].parent.is_none() {
                run.structure
                    .loops
                    .blocks(id)
                    .iter()
                    .for_each(|&it| frame.chart.place(run.chart, it));
            }
        }
        Frame::planning(frame.chart)
    }

    fn narrate(&self, run: Context, event: Event, _: &Frame) -> Narration {
        narrate::Narrator { run, bahmann: self }.event(event)
    }

    fn explain(&self, run: Context, events: &[Event], subject: Subject) -> Option<Narration> {
        let narrator = narrate::Narrator { run, bahmann: self };
        match subject {
            Subject::Label(label) => {
                Some(narrator.event(Event::Classified(run.structure.loop_of(label)?)))
            }
            Subject::Statement(id) => narrator.statement(events, id),
            _ => None,
        }
    }
}
