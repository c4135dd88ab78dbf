//! From a graph to nested `if`s and `loop`s.

mod build;
mod lower;
mod optimise;
mod program;
mod rewrite;
mod trampolines;
mod tree;

pub use build::build;
pub use lower::lower;
pub use program::{Condition, Counts, Op, Program, Selector, Test};
pub use rewrite::{Arm, Rewrite};
pub use trampolines::mark_trampolines;
pub use tree::{Item, ItemId, Jump, JumpKind, Tree};

use crate::analysis::{Intervals, LoopId, Loops, Order};
use crate::ir::{Edge, Graph};
use crate::prepare::{Prepared, prepare};
use crate::sort::Sort as _;
use crate::steps::Observer;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    /// What vkd3d 1.17 computes, ties and quirks included.
    #[default]
    Vkd3d,
}

impl Strategy {
    pub const ALL: [Self; 1] = [Self::Vkd3d];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vkd3d => "vkd3d",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|strategy| strategy.name() == name)
    }
}

/// The result of every pass. All of it speaks of the prepared graph.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Structure {
    pub prepared: Prepared,
    pub loops: Loops,
    pub order: Order,
    pub intervals: Intervals,
    pub tree: Tree,
    pub program: Program,
}

/// Structurizes any graph that has an entry. Pass `&mut ()` to record nothing.
pub fn structurize(graph: &Graph, strategy: Strategy, observer: &mut impl Observer) -> Structure {
    let Strategy::Vkd3d = strategy;
    let (prepared, loops) = prepare(graph, observer);
    let order = Order::find(&prepared.graph, &loops, observer);
    let intervals = Intervals::find(&prepared.graph, &loops, &order, observer);
    let mut tree = build(&prepared, &order, &intervals, observer);
    optimise::optimise(&mut tree, observer);
    mark_trampolines(&mut tree, observer);
    let program = lower(&tree, &prepared);
    Structure { prepared, loops, order, intervals, tree, program }
}

impl Structure {
    /// The tree as it was before any rewrite.
    pub fn built(&self) -> Tree {
        build(&self.prepared, &self.order, &self.intervals, &mut ())
    }

    pub fn back_edge(&self, id: LoopId) -> Edge {
        Edge { from: self.loops.latches(id)[0], to: self.loops[id].header }
    }

    /// The natural loops in vkd3d's order: by latch, then by the latch's targets.
    pub fn loops_by_latch(&self) -> Vec<LoopId> {
        let mut ids: Vec<_> = self.loops.iter().map(|(id, _)| id).collect();
        ids.order_by_cached(|&id| {
            let Edge { from, to } = self.back_edge(id);
            (from, self.prepared.graph.targets(from).iter().position(|&target| target == to))
        });
        ids
    }

    pub fn counts(&self) -> Counts {
        self.program.counts(self.loops.len())
    }
}
