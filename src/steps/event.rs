//! The decisions that the passes report.

use crate::analysis::{IntervalId, LoopId, Service};
use crate::ir::{BlockId, CopyId, Edge, ValueId};
use crate::structure::{ItemId, Rewrite};
use crate::transform::values::{Hazard, Undominated};
use serde::{Deserialize, Serialize};

/// Hears each decision as it is made. `()` hears nothing, and compiles away.
pub trait Observer {
    fn record(&mut self, event: Event);

    /// Drops all that it has heard, because the run starts over.
    fn forget(&mut self);
}

impl Observer for () {
    #[inline]
    fn record(&mut self, _: Event) {}

    fn forget(&mut self) {}
}

impl Observer for Vec<Event> {
    fn record(&mut self, event: Event) {
        self.push(event);
    }

    fn forget(&mut self) {
        self.clear();
    }
}

/// The parts of a run, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Stage {
    Read,
    /// Only source code that copies a struct, an array or a matrix has this stage.
    Copies,
    /// Only a function with values has this stage, and `Temporaries`.
    Phis,
    Prepare,
    Dominators,
    Loops,
    Order,
    Intervals,
    Build,
    Optimise,
    Trampolines,
    Launchers,
    Lower,
    Temporaries,
}

impl Stage {
    pub const ALL: [Self; 14] = [
        Self::Read,
        Self::Copies,
        Self::Phis,
        Self::Prepare,
        Self::Dominators,
        Self::Loops,
        Self::Order,
        Self::Intervals,
        Self::Build,
        Self::Optimise,
        Self::Trampolines,
        Self::Launchers,
        Self::Lower,
        Self::Temporaries,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "Read",
            Self::Copies => "Copies",
            Self::Phis => "Phis",
            Self::Prepare => "Prepare",
            Self::Dominators => "Dominators",
            Self::Loops => "Loops",
            Self::Order => "Order",
            Self::Intervals => "Intervals",
            Self::Build => "Build",
            Self::Optimise => "Optimise",
            Self::Trampolines => "Trampolines",
            Self::Launchers => "Launchers",
            Self::Lower => "Lower",
            Self::Temporaries => "Temporaries",
        }
    }
}

/// One step. It holds only what was decided; reasons and witnesses are derived when it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    /// Stands in for a stage that has no other step.
    Idle(Stage),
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
    Ladder {
        switch: BlockId,
    },
    /// Lean's own program has this much overhead and vkd3d's has less, so it takes vkd3d's steps.
    Outdone {
        overhead: u32,
    },
    Unreachable,
    Dispatcher {
        header: BlockId,
    },
    MergedLatches {
        latch: BlockId,
    },
    Dominator {
        block: BlockId,
    },
    /// A loop's back edge, and so its blocks.
    BackEdge {
        natural: LoopId,
    },
    Placed {
        block: BlockId,
    },
    NaturalInterval {
        natural: LoopId,
    },
    /// A forward edge skips a position.
    Skip {
        edge: Edge,
        service: Service,
    },
    /// Lean spends a loop that never repeats.
    Wrapped {
        id: IntervalId,
    },
    /// Lean opens an `if` on the edges of a block.
    Branched {
        item: ItemId,
    },
    /// Lean tests the selector, to part the control for `near` from that for later blocks.
    Tested {
        item: ItemId,
        near: BlockId,
    },
    /// Lean stores to the selector.
    Stored {
        item: ItemId,
    },
    /// A block is written, after the loops that open at it.
    Written {
        item: ItemId,
    },
    Jumped {
        item: ItemId,
    },
    FellThrough {
        edge: Edge,
    },
    Rewrote(Rewrite),
    KeptLoop {
        end_loop: ItemId,
    },
    /// `jump` is the one that leaves `crossed` for the outermost loop.
    Trampoline {
        crossed: IntervalId,
        jump: ItemId,
    },
    Launcher {
        jump: ItemId,
        innermost: IntervalId,
    },
    Lowered,
    Undominated(Undominated),
}

impl Event {
    pub fn stage(self) -> Stage {
        match self {
            Self::Idle(stage) => stage,
            Self::Read => Stage::Read,
            Self::Split { .. } | Self::Offsets { .. } => Stage::Copies,
            Self::Phi { .. } | Self::Hazard(_) => Stage::Phis,
            Self::Wrapped { .. } => Stage::Intervals,
            Self::Branched { .. } => Stage::Build,
            Self::Tested { .. } => Stage::Trampolines,
            Self::Stored { .. } => Stage::Launchers,
            Self::Ladder { .. }
            | Self::Outdone { .. }
            | Self::Unreachable
            | Self::Dispatcher { .. }
            | Self::MergedLatches { .. } => Stage::Prepare,
            Self::Dominator { .. } => Stage::Dominators,
            Self::BackEdge { .. } => Stage::Loops,
            Self::Placed { .. } => Stage::Order,
            Self::NaturalInterval { .. } | Self::Skip { .. } => Stage::Intervals,
            Self::Written { .. } | Self::Jumped { .. } | Self::FellThrough { .. } => Stage::Build,
            Self::Rewrote(_) | Self::KeptLoop { .. } => Stage::Optimise,
            Self::Trampoline { .. } => Stage::Trampolines,
            Self::Launcher { .. } => Stage::Launchers,
            Self::Lowered => Stage::Lower,
            Self::Undominated(_) => Stage::Temporaries,
        }
    }

    /// Whether the step changes nothing, so that a reader may skip it.
    pub fn is_quiet(self) -> bool {
        matches!(
            self,
            Self::Idle(_)
                | Self::Skip { service: Service::Served, .. }
                | Self::FellThrough { .. }
                | Self::KeptLoop { .. }
        )
    }
}
