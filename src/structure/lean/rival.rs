//! Runs vkd3d's passes only as far as it takes to see whether their program costs less.

use crate::analysis::{Loops, Order};
use crate::ir::{Exit, Graph};
use crate::steps::{Event, Observer};
use crate::structure::{mark_trampolines, nest_as_vkd3d};
use crate::transform::prepare::{Prepared, prepare};

/// Without a switch, vkd3d starts from lean's analyses.
pub fn is_cheaper(overhead: usize, graph: &Graph, leans: (&Prepared, &Loops, &Order)) -> bool {
    if overhead == 0 {
        return false;
    }
    let own = graph.blocks().any(|block| graph.exit(block) == Exit::Switch).then(|| {
        let (prepared, loops) = prepare(graph, &mut ());
        (Order::find(&prepared.graph, &loops, &mut ()), prepared, loops)
    });
    let (prepared, loops, order) =
        own.as_ref().map_or(leans, |(order, prepared, loops)| (prepared, loops, order));
    // The bill lists natural loops too, which are no overhead.
    let (mut bill, limit) = (Bill(prepared.overhead()), overhead + loops.len());
    let (_, mut tree) = nest_as_vkd3d(prepared, loops, order, &mut bill);
    if bill.0 < limit {
        mark_trampolines(&mut tree, &mut bill);
    }
    bill.0 < limit
}

/// Loops, stores and tests.
struct Bill(usize);

impl Observer for Bill {
    #[inline]
    fn record(&mut self, event: Event) {
        self.0 += match event {
            Event::KeptLoop { .. } | Event::Launcher { .. } => 1,
            Event::Trampoline { .. } => 2,
            _ => 0,
        };
    }

    fn forget(&mut self) {
        self.0 = 0;
    }
}
