//! Brings any graph into the shape that structurizing needs, without copying a block.
//!
//! Ladders and dispatchers add latches, so the order of these changes matters.

mod code;
mod cycles;
mod dispatchers;
mod ladders;
mod latches;

use crate::analysis::Loops;
use crate::ir::{BlockId, Exit, Graph, Id, IdVec};
use serde::{Deserialize, Serialize};

/// Why a block of the prepared graph exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Input,
    /// Tests one case of a switch. The switch block itself is the rung of case 0.
    Rung {
        switch: BlockId,
        case: u32,
    },
    /// Stands on the edge from `from` to `entry`, and stores that entry's index.
    Store {
        from: BlockId,
        entry: BlockId,
        index: u32,
    },
    /// Tests for one entry of a cycle. The cycle's new header tests for entry 0.
    Dispatch {
        header: BlockId,
        index: u32,
    },
    /// Takes the place of a header's several latches.
    Latch {
        header: BlockId,
    },
}

/// One change to the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repairs {
    pub unreachable_blocks: usize,
    pub dispatchers: usize,
    pub merged_latches: usize,
}

impl Repairs {
    pub fn count(self) -> usize {
        usize::from(self.unreachable_blocks > 0) + self.dispatchers + self.merged_latches
    }
}

/// The graph that a strategy structurizes.
///
/// The input's blocks keep their ids and the invented ones follow. Unreachable blocks keep their
/// edges too, and [`Loops::reaches`] tells them apart.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prepared {
    pub graph: Graph,
    pub origins: IdVec<BlockId, Origin>,
    /// In the order in which they were made.
    pub changes: Vec<Change>,
    pub repairs: Repairs,
    input_blocks: usize,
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

    /// The block of the input that a block belongs to, as a rung does to its switch.
    pub fn original(&self, block: BlockId) -> Option<BlockId> {
        match self.origins[block] {
            Origin::Input => Some(block),
            Origin::Rung { switch, .. } => Some(switch),
            Origin::Store { .. } | Origin::Dispatch { .. } | Origin::Latch { .. } => None,
        }
    }

    /// The blocks that the input does not have.
    pub fn invented(&self) -> impl ExactSizeIterator<Item = BlockId> + Clone + use<> {
        (self.input_blocks..self.graph.len()).map(BlockId::new)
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
pub fn prepare(input: &Graph) -> (Prepared, Loops) {
    repair(ladders::lower_switches(input))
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
    let mut loops = Loops::find(&prepared.graph);
    if loops.reachable().len() < prepared.graph.len() {
        let dead = BlockId::all(prepared.input_blocks).filter(|&block| !loops.reaches(block));
        prepared.repairs.unreachable_blocks = dead.count();
        prepared.changes.push(Change::Unreachable);
    }
    if !loops.is_reducible() {
        dispatchers::add(&mut prepared);
        loops = Loops::find(&prepared.graph);
    }
    (prepared, loops)
}
