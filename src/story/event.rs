//! What happens at one step.

use crate::ir::{BlockId, CopyId, Edge, ValueId};
use crate::program::{Launcher, Trampoline};
use crate::transform::prepare;
use crate::transform::values::{Hazard, Undominated};

/// It holds only what was decided or found. Reasons and witnesses are derived when it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Event {
    /// Stands in for a stage that has no other step.
    Idle,
    Read,
    /// One round of splitting a copy, counted from 1.
    Split {
        copy: CopyId,
        round: u8,
    },
    /// The paths of a split copy become registers.
    Offsets {
        copy: CopyId,
    },
    Phi {
        value: ValueId,
    },
    Hazard(Hazard),
    /// The strategy's own program has this much overhead and another's has less, so it takes that
    /// one's steps.
    Deferred {
        overhead: u32,
    },
    Prepared(prepare::Change),
    Dominator(BlockId),
    BackEdge(Edge),
    /// A decision of the strategy, by its number among those.
    Own(u32),
    Trampoline(Trampoline),
    Launcher(Launcher),
    Lowered,
    Undominated(Undominated),
}
