//! Facts about a graph: dominators, loops, an order for its blocks and the intervals over it.

mod depth_first;
mod dominators;
mod loops;

pub use depth_first::DepthFirst;
pub use dominators::Dominators;
pub use loops::{Loop, LoopId, Loops};
