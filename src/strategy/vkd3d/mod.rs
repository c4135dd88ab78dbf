//! The algorithm of vkd3d 1.17, ties and quirks included.
//!
//! The blocks are put in an [`Order`]. Every edge that skips a position or goes back gets an
//! interval (`intervals`). Each interval becomes a loop and each edge a `break` or a `continue`
//! (`build`). Rewrites then turn what they can into `if`s (`optimise`).

mod build;
mod intervals;
mod narrate;
mod optimise;
mod replay;
mod rewrite;
mod tree;

use super::{About, Chart, Context, Deferral, Draft, Frame, Method, Options, Structure};
use crate::analysis::{LoopId, Loops, Order};
use crate::ir::{BlockId, Edge, Graph};
use crate::program::{Program, StatementId};
use crate::trace::{Narration, Observer, Stage, StageKind, Subject};
use crate::transform::prepare::{Prepared, prepare};
use intervals::Service;
use rewrite::Rewrite;
use tree::Tree;

pub(crate) const ORDER: Stage = Stage::Own("Order", StageKind::Planning);
pub(crate) const INTERVALS: Stage = Stage::Own("Intervals", StageKind::Planning);
pub(crate) const BUILD: Stage = Stage::Own("Build", StageKind::Writing);
pub(crate) const OPTIMISE: Stage = Stage::Own("Optimise", StageKind::Rewriting);

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Vkd3d {
    chart: Chart,
    /// After all rewrites. It still knows the items that they removed.
    tree: Tree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Event {
    Placed(BlockId),
    NaturalInterval(LoopId),
    /// A forward edge skips a position.
    Skip(Edge, Service),
    /// A block is written, after the loops that open at it.
    Written(StatementId),
    Jumped(StatementId),
    FellThrough(Edge),
    Rewrote(Rewrite),
    KeptLoop {
        end_loop: StatementId,
    },
}

impl Vkd3d {
    /// The passes from the order on.
    pub(super) fn nest(
        prepared: &Prepared,
        loops: &Loops,
        order: Order,
        observer: &mut impl Observer<Event>,
    ) -> Self {
        order.blocks().iter().for_each(|&block| observer.record(Event::Placed(block)));
        let intervals = intervals::find(&prepared.graph, loops, &order, observer);
        let chart = Chart { order, intervals };
        let mut tree = build::build(prepared, &chart, observer);
        optimise::optimise(&mut tree, observer);
        Self { chart, tree }
    }

    pub(super) fn program(&self, prepared: &Prepared) -> Program {
        self.tree.to_program(prepared, &self.chart.intervals)
    }
}

impl Method for Vkd3d {
    type Event = Event;

    const ABOUT: About = About {
        name: "vkd3d",
        summary: "What Wine's Direct3D 12 library does: a loop for every jump, then rewrites",
        stages: &[
            Stage::Prepare,
            Stage::Dominators,
            Stage::Loops,
            ORDER,
            INTERVALS,
            BUILD,
            OPTIMISE,
            Stage::Trampolines,
            Stage::Launchers,
        ],
    };

    fn run(
        graph: &Graph,
        options: &Options,
        observer: &mut impl Observer<Event>,
    ) -> Result<(Draft, Self), Deferral> {
        let (prepared, loops) = prepare(options.start(graph));
        let kept = Self::nest(&prepared, &loops, Order::find(&prepared.graph, &loops), observer);
        Ok((Draft { program: kept.program(&prepared), prepared, loops }, kept))
    }

    fn stage(event: Event) -> Stage {
        match event {
            Event::Placed(_) => ORDER,
            Event::NaturalInterval(_) | Event::Skip(..) => INTERVALS,
            Event::Written(_) | Event::Jumped(_) | Event::FellThrough(_) => BUILD,
            Event::Rewrote(_) | Event::KeptLoop { .. } => OPTIMISE,
        }
    }

    fn is_quiet(event: Event) -> bool {
        matches!(
            event,
            Event::Skip(_, Service::Served) | Event::FellThrough(_) | Event::KeptLoop { .. }
        )
    }

    fn idle(stage: Stage) -> Option<&'static str> {
        Some(match stage {
            Stage::Prepare => "The graph has no switch and needs no repair, so it stays as it is.",
            INTERVALS => {
                "Every edge leads to the next block in the order, so no interval is needed."
            }
            OPTIMISE => "The program has no loop, so there is nothing to rewrite.",
            _ => return None,
        })
    }

    fn chart(&self, _: &Structure) -> Chart {
        self.chart.clone()
    }

    fn statement_count(&self) -> usize {
        self.tree.id_count()
    }

    fn subjects(&self, run: Context, event: Event) -> Vec<Subject> {
        narrate::Narrator { run, tree: &self.tree }.subjects(event)
    }

    fn replay(&self, run: Context, events: &[Event], done: usize) -> Frame {
        replay::frame(run, &events[..done])
    }

    fn narrate(&self, run: Context, event: Event, frame: &Frame) -> Narration {
        narrate::Narrator { run, tree: &self.tree }.event(event, frame)
    }

    fn explain(&self, run: Context, _: &[Event], subject: Subject) -> Option<Narration> {
        narrate::Narrator { run, tree: &self.tree }.explain(subject)
    }
}
