//! Runs vkd3d's passes only as far as it takes to see whether their program costs less.

use crate::analysis::{Loops, Order};
use crate::ir::Exit;
use crate::strategy::vkd3d::{Event, Vkd3d};
use crate::trace::Observer;
use crate::transform::prepare::{Prepared, prepare};

/// Without a switch, vkd3d starts from lean's analyses.
pub fn is_cheaper(
    overhead: usize,
    start: impl FnOnce() -> Prepared,
    leans: (&Prepared, &Loops, Order),
) -> bool {
    if overhead == 0 {
        return false;
    }
    let graph = &leans.0.graph;
    let has_switch = graph.blocks().any(|block| graph.exit(block) == Exit::Switch);
    let own = has_switch.then(|| prepare(start()));
    let (prepared, loops, order) = match &own {
        Some((prepared, loops)) => (prepared, loops, Order::find(&prepared.graph, loops)),
        None => leans,
    };
    let mut kept = KeptLoops(0);
    let vkd3d = Vkd3d::nest(prepared, loops, order, &mut kept);
    let before_lowering = kept.0 - loops.len() + prepared.overhead();
    before_lowering < overhead && vkd3d.program(prepared).lower().counts().overhead() < overhead
}

/// Counts the loops that survive optimising, natural ones too.
struct KeptLoops(usize);

impl Observer<Event> for KeptLoops {
    #[inline]
    fn record(&mut self, event: Event) {
        self.0 += usize::from(matches!(event, Event::KeptLoop { .. }));
    }
}
