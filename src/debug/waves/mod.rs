//! Which lanes of a wave run a block together, and where the graph leaves that open.

mod ambiguities;
mod dxc;
mod narrate;
mod operations;
mod reconvergence;
mod rules;
mod wave;

pub use ambiguities::{Ambiguity, Reason, ambiguities};
pub use dxc::without_dxc_edges;
pub use operations::{Operation, OperationKind, operations};
pub use reconvergence::Reconvergence;
pub use rules::LaneRule;
pub use wave::{MAX_LANES, Mask, Visit, Wave};

pub(crate) use ambiguities::{is_declared, ways_out};
pub(crate) use operations::is_vote;
