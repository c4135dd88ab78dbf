//! From a graph to nested `if`s and `loop`s.

mod build;
mod lean;
mod lower;
mod optimise;
mod program;
mod rewrite;
mod trampolines;
mod tree;

pub use build::build;
pub use lower::lower;
pub use program::{Condition, Counts, EdgeSet, Op, Program, Selector, Test};
pub use rewrite::{Arm, Rewrite};
pub use trampolines::mark_trampolines;
pub use tree::{Item, ItemId, Jump, JumpKind, Tree};

use crate::analysis::{Intervals, LoopId, Loops, Order};
use crate::ir::{Edge, Graph, Lists};
use crate::steps::{Event, Observer};
use crate::transform::prepare::{Prepared, prepare};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    /// What vkd3d 1.17 computes, ties and quirks included.
    #[default]
    Vkd3d,
    /// The least overhead that we can find, and never more than vkd3d's.
    Lean,
}

impl Strategy {
    pub const ALL: [Self; 2] = [Self::Vkd3d, Self::Lean];

    pub fn name(self) -> &'static str {
        match self {
            Self::Vkd3d => "vkd3d",
            Self::Lean => "lean",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|strategy| strategy.name() == name)
    }
}

/// The result of every pass. All of it speaks of the prepared graph.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Structure {
    /// Whose passes made it. Lean takes vkd3d's result in the rare case that it is the better one.
    pub method: Strategy,
    pub prepared: Prepared,
    pub loops: Loops,
    pub order: Order,
    pub intervals: Intervals,
    pub tree: Tree,
    pub program: Program,
}

/// Structurizes any graph that has an entry. Pass `&mut ()` to record nothing.
pub fn structurize(graph: &Graph, strategy: Strategy, observer: &mut impl Observer) -> Structure {
    if strategy == Strategy::Lean {
        match lean::structurize(graph, observer) {
            Ok(structure) => return structure,
            Err(lean::Outdone { overhead }) => {
                observer.forget();
                observer.record(Event::Outdone { overhead: overhead as u32 });
            }
        }
    }
    let (prepared, loops) = prepare(graph, observer);
    let order = Order::find(&prepared.graph, &loops, observer);
    let (intervals, mut tree) = nest_as_vkd3d(&prepared, &loops, &order, observer);
    mark_trampolines(&mut tree, observer);
    let program = lower(&tree, &prepared, Lists::default());
    Structure { method: Strategy::Vkd3d, prepared, loops, order, intervals, tree, program }
}

fn nest_as_vkd3d(
    prepared: &Prepared,
    loops: &Loops,
    order: &Order,
    observer: &mut impl Observer,
) -> (Intervals, Tree) {
    let intervals = Intervals::find(&prepared.graph, loops, order, observer);
    let mut tree = build(prepared, order, &intervals, observer);
    optimise::optimise(&mut tree, observer);
    (intervals, tree)
}

impl Structure {
    /// The tree as it was before any rewrite, trampoline or launcher.
    pub fn built(&self) -> Tree {
        match self.method {
            Strategy::Vkd3d => build(&self.prepared, &self.order, &self.intervals, &mut ()),
            Strategy::Lean => self.tree.without_stores(),
        }
    }

    pub fn back_edge(&self, id: LoopId) -> Edge {
        Edge { from: self.loops.latches(id)[0], to: self.loops[id].header }
    }

    /// The natural loops in vkd3d's order: by latch, then by the latch's targets.
    pub fn loops_by_latch(&self) -> Vec<LoopId> {
        let mut ids: Vec<_> = self.loops.iter().map(|(id, _)| id).collect();
        ids.sort_by_cached_key(|&id| {
            let Edge { from, to } = self.back_edge(id);
            (from, self.prepared.graph.targets(from).iter().position(|&target| target == to))
        });
        ids
    }

    pub fn counts(&self) -> Counts {
        let counts = self.program.counts(self.loops.len());
        // Each of lean's tests passes control on, which is a trampoline's job.
        let own_tests = || counts.tests - self.prepared.dispatch_tests();
        if self.method == Strategy::Lean {
            Counts { trampolines: own_tests(), ..counts }
        } else {
            counts
        }
    }
}
