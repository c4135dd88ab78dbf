//! Facts about a graph: dominators, loops, an order for its blocks and the intervals over it.

mod depth_first;
mod dominators;
mod frontiers;
mod intervals;
mod loops;
mod order;
mod paths;

pub use depth_first::DepthFirst;
pub use dominators::Dominators;
pub use frontiers::Frontiers;
pub use intervals::{Interval, IntervalId, Intervals, Service};
pub use loops::{Loop, LoopId, Loops};
pub use order::Order;
pub use paths::Paths;
