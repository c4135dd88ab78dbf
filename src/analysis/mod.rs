//! Facts about a graph: dominators, loops, paths and an order for its blocks.

mod ancestors;
mod components;
mod declared;
mod depth_first;
mod dominators;
mod frontiers;
mod loops;
mod next_edges;
mod order;
mod parents;
mod paths;

pub(crate) use ancestors::Ancestors;
pub use components::cyclic_components;
pub use declared::{DeclaredLoop, LoopEnd, declared_members};
pub use depth_first::{DepthFirst, reverse_postorder};
pub use dominators::Dominators;
pub use frontiers::Frontiers;
pub use loops::{Loop, LoopId, Loops};
pub use next_edges::NextEdges;
pub use order::Order;
pub use parents::parents;
pub use paths::Paths;
