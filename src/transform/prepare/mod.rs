//! Brings any graph into the shape that structurizing needs. Only `splitting` copies a block.
//!
//! Ladders and dispatchers add latches, so the order of these changes matters.

mod code;
mod cycles;
mod dispatchers;
mod ladders;
mod latches;
mod splitting;

pub(crate) use cycles::entries_of_cycles;
pub use splitting::split_nodes;

use crate::analysis::Loops;
use crate::ir::{BlockId, Exit, Graph, Id, IdVec};

/// Why a block of the prepared graph exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Origin {
    /// A block of the input, or a copy of one.
    Input,
    /// Tests one case of a switch. The switch block itself is the rung of case 0.
    Rung { switch: BlockId, case: u32 },
    /// Stands on the edge from `from` to `entry`, and stores that entry's index.
    Store { from: BlockId, entry: BlockId, index: u32 },
    /// Tests for one entry of a cycle. The cycle's new header tests for entry 0.
    Dispatch { header: BlockId, index: u32 },
    /// Takes the place of a header's several latches.
    Latch { header: BlockId },
}

/// One change to the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Change {
    /// A cycle keeps `header` as its only entry, for so many copies from `first` on.
    Split {
        header: BlockId,
        first: BlockId,
        count: u32,
    },
    /// Splitting has spent its budget, and cycles with several entries are left.
    SplittingStopped,
    Ladder {
        switch: BlockId,
    },
    /// The unreachable blocks are set aside.
    Unreachable,
    Dispatcher {
        header: BlockId,
    },
    MergedLatches {
        latch: BlockId,
    },
}

/// The changes that were made because vkd3d would have refused the graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Repairs {
    pub unreachable_blocks: usize,
    pub split_cycles: usize,
    pub dispatchers: usize,
    pub merged_latches: usize,
}

impl Repairs {
    pub fn count(self) -> usize {
        usize::from(self.unreachable_blocks > 0)
            + self.split_cycles
            + self.dispatchers
            + self.merged_latches
    }
}

/// The graph that a strategy structurizes.
///
/// The input's blocks keep their ids. Their copies follow, and then the invented blocks. Unreachable blocks keep their
/// edges too, and [`Loops::reaches`] tells them apart.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Prepared {
    pub graph: Graph,
    pub origins: IdVec<BlockId, Origin>,
    /// In the order in which they were made.
    pub changes: Vec<Change>,
    pub repairs: Repairs,
    input_blocks: usize,
    /// The original of each copy.
    copied: Vec<BlockId>,
}

impl Prepared {
    /// A graph with its switches left whole, ready for [`repair`].
    pub fn unchanged(input: &Graph) -> Self {
        let origins = IdVec::filled(Origin::Input, input.len());
        Self {
            graph: input.clone(),
            origins,
            changes: Vec::new(),
            repairs: Repairs::default(),
            input_blocks: input.len(),
            copied: Vec::new(),
        }
    }

    /// The stores and tests of all dispatchers.
    pub fn overhead(&self) -> usize {
        let origins = self.invented().map(|block| self.origins[block]);
        origins.filter(|it| matches!(it, Origin::Store { .. } | Origin::Dispatch { .. })).count()
    }

    pub fn is_input(&self, block: BlockId) -> bool {
        block.index() < self.input_blocks
    }

    pub fn is_copy(&self, block: BlockId) -> bool {
        self.uncopied(block) != block
    }

    /// Whether the block has no code of the input.
    pub fn is_invented(&self, block: BlockId) -> bool {
        block.index() >= self.input_blocks + self.copied.len()
    }

    /// The original of a copy. Any other block is its own.
    #[inline]
    pub fn uncopied(&self, block: BlockId) -> BlockId {
        self.copied.get(block.index().wrapping_sub(self.input_blocks)).copied().unwrap_or(block)
    }

    /// The block of the input that a block belongs to, as a rung does to its switch.
    pub fn original(&self, block: BlockId) -> Option<BlockId> {
        match self.origins[block] {
            Origin::Input => Some(self.uncopied(block)),
            Origin::Rung { switch, .. } => Some(self.uncopied(switch)),
            Origin::Store { .. } | Origin::Dispatch { .. } | Origin::Latch { .. } => None,
        }
    }

    /// The blocks that have no code of the input.
    pub fn invented(&self) -> impl ExactSizeIterator<Item = BlockId> + Clone + use<> {
        (self.input_blocks + self.copied.len()..self.graph.len()).map(BlockId::new)
    }

    /// The entries that a dispatcher chooses between, by index.
    pub fn entries(&self, header: BlockId) -> Vec<BlockId> {
        let (mut entries, mut next) = (Vec::new(), header);
        while matches!(self.origins[next], Origin::Dispatch { header: own, .. } if own == header) {
            entries.push(self.graph.targets(next)[0]);
            next = self.graph.targets(next)[1];
        }
        entries.push(next);
        entries
    }

    /// The dispatcher that an [`Origin::Store`] leads to, perhaps by way of a new latch.
    pub fn dispatcher_after(&self, store: BlockId) -> BlockId {
        let next = self.graph.targets(store)[0];
        if let Origin::Latch { header } = self.origins[next] { header } else { next }
    }

    fn invent(&mut self, origin: Origin, targets: &[BlockId]) -> BlockId {
        self.origins.push(origin);
        self.graph.push(Exit::with_targets(targets.len()), targets.iter().copied())
    }
}

/// Turns switches into ladders, then repairs what vkd3d would refuse.
pub fn prepare(mut prepared: Prepared) -> (Prepared, Loops) {
    ladders::lower_switches(&mut prepared);
    repair(prepared)
}

/// Repairs what vkd3d would refuse. The result is reducible, and has one latch per loop.
pub fn repair(prepared: Prepared) -> (Prepared, Loops) {
    let (mut prepared, mut loops) = make_reducible(prepared);
    if latches::merge(&mut prepared, &loops) {
        loops = Loops::find(&prepared.graph);
    }
    (prepared, loops)
}

/// Sets unreachable blocks aside, and gives each cycle one entry.
pub fn make_reducible(mut prepared: Prepared) -> (Prepared, Loops) {
    let mut loops = set_aside_unreachable(&mut prepared);
    if !loops.is_reducible() {
        dispatchers::add(&mut prepared);
        loops = Loops::find(&prepared.graph);
    }
    (prepared, loops)
}

/// Notes the blocks that no path reaches, and returns the loops of the rest.
pub fn set_aside_unreachable(prepared: &mut Prepared) -> Loops {
    let loops = Loops::find(&prepared.graph);
    if loops.reachable().len() < prepared.graph.len() {
        let dead = BlockId::all(prepared.input_blocks).filter(|&block| !loops.reaches(block));
        prepared.repairs.unreachable_blocks = dead.count();
        prepared.changes.push(Change::Unreachable);
    }
    loops
}
