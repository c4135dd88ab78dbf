//! The lean strategy: the least overhead, and then the least nesting.
//!
//! Blocks are placed by the dominator tree (`outline`). One `sweep` routes every edge to its
//! target, and spends a selector only where control cannot get there by falling or by one jump.
//! Its costs show where one-shot loops would be cheaper (`wraps`), and a second sweep tries those.
//! The cheaper sketch is flattened and written.

mod emit;
mod fans;
mod flatten;
mod flow;
mod outline;
mod siblings;
mod sketch;
mod streams;
mod sweep;
mod wraps;

use super::{Strategy, Structure, lower};
use crate::ir::{Graph, IdVec};
use crate::prepare::{Prepared, repair};
use crate::steps::Observer;
use outline::Outline;
use sweep::sweep;

pub fn structurize(graph: &Graph, observer: &mut impl Observer) -> Structure {
    let (prepared, loops) = repair(Prepared::unchanged(graph), observer);
    let outline = Outline::new(&prepared, &loops);
    let mut sketch = sweep(&outline, &IdVec::filled(false, prepared.graph.len()));
    if let Some(is_wrapped) = wraps::choose(&outline, &mut sketch.meetings) {
        let wrapped = sweep(&outline, &is_wrapped);
        if wrapped.overhead <= sketch.overhead {
            sketch = wrapped;
        }
    }
    flatten::flatten(&mut sketch.marks);
    let emit::Written { tree, order, intervals, edge_sets } =
        emit::emit(&sketch, &outline, observer);
    let program = lower(&tree, &prepared, edge_sets);
    Structure { method: Strategy::Lean, prepared, loops, order, intervals, tree, program }
}
