//! The lean strategy: the least overhead, and then the least nesting.
//!
//! Blocks are placed by the dominator tree (`outline`). One `sweep` routes every edge to its
//! target, and spends a selector only where control cannot get there by falling or by one jump.
//! Its costs show where one-shot loops would be cheaper (`wraps`), and a second sweep tries those.
//! The cheaper sketch is flattened and written, unless vkd3d's program is cheaper still.

mod adopt;
mod emit;
mod fans;
mod flatten;
mod flow;
mod outline;
mod parting;
mod rival;
mod siblings;
mod sketch;
mod streams;
mod sweep;
mod wraps;

use super::{Strategy, Structure, lower};
use crate::analysis::Order;
use crate::ir::{Graph, IdVec};
use crate::steps::Observer;
use crate::transform::prepare::{Prepared, repair};
use emit::{Written, emit};
use fans::Fans;
use outline::Outline;
use sketch::Sketch;
use sweep::sweep;

/// vkd3d's program has less overhead than lean's, which has this much.
pub struct Outdone {
    pub overhead: usize,
}

pub fn structurize(graph: &Graph, observer: &mut impl Observer) -> Result<Structure, Outdone> {
    let (prepared, loops) = repair(Prepared::unchanged(graph), observer);
    let order = Order::find(&prepared.graph, &loops, &mut ());
    let (written, overhead) = nest(&Outline::new(&prepared, &loops, &order), observer);
    if rival::is_cheaper(overhead, graph, (&prepared, &loops, &order)) {
        return Err(Outdone { overhead });
    }
    let Written { tree, order, intervals, edge_sets } = written;
    let program = lower(&tree, &prepared, edge_sets);
    Ok(Structure { method: Strategy::Lean, prepared, loops, order, intervals, tree, program })
}

/// Returns the overhead too.
fn nest(outline: &Outline, observer: &mut impl Observer) -> (Written, usize) {
    let mut fans = Fans::new(outline);
    let mut sketch = best_sketch(outline, &mut fans);
    flatten::flatten(&mut sketch.marks);
    (emit(&sketch.marks, &fans, outline, observer), sketch.overhead + outline.prepared.overhead())
}

/// The second sweep nearly always wins, so it takes over the first one's memory.
fn best_sketch(outline: &Outline, fans: &mut Fans) -> Sketch {
    let unwrapped = IdVec::filled(false, outline.graph.len());
    let mut bare = sweep(outline, fans, &unwrapped, Vec::new());
    let Some(is_wrapped) = wraps::choose(outline, &mut bare) else { return bare };
    let wrapped = sweep(outline, fans, &is_wrapped, bare.marks);
    if wrapped.overhead <= bare.overhead {
        wrapped
    } else {
        sweep(outline, fans, &unwrapped, wrapped.marks)
    }
}
