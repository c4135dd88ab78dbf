//! The bare control-flow graph: no names, no instructions.

use super::{Id, IdVec, Lists, id};

id!(
    /// A block, by its place in the input. Blocks that the structurizer invents come after those.
    BlockId
);

impl BlockId {
    /// The block that a function starts with.
    pub const ENTRY: Self = Self(std::num::NonZeroU32::MIN);

    /// The block's number as vkd3d counts, from 1.
    pub fn number(self) -> u32 {
        self.0.get()
    }

    /// The block with that [number](Self::number). None has 0.
    pub fn numbered(number: u32) -> Option<Self> {
        std::num::NonZeroU32::new(number).map(Self)
    }
}

/// A pair of blocks with at least one jump from the first to the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Edge {
    /// The source.
    pub from: BlockId,
    /// The target.
    pub to: BlockId,
}

/// How a block ends, which gives its targets their meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Exit {
    /// No target.
    Return,
    /// One target.
    Jump,
    /// The true target, then the false one.
    Branch,
    /// The default, then the cases.
    Switch,
}

impl Exit {
    /// The exit that a number of targets implies.
    pub fn with_targets(count: usize) -> Self {
        match count {
            0 => Self::Return,
            1 => Self::Jump,
            2 => Self::Branch,
            _ => Self::Switch,
        }
    }
}

/// Blocks and their targets. The first block is the entry, and a target may be listed twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Graph {
    exits: IdVec<BlockId, Exit>,
    targets: Lists<BlockId, BlockId>,
}

impl Graph {
    /// An empty graph with room for so many blocks, and so many targets in all.
    pub fn with_capacity(blocks: usize, targets: usize) -> Self {
        Self { exits: IdVec::with_capacity(blocks), targets: Lists::with_capacity(blocks, targets) }
    }

    /// Adds a block. Its targets may be added later, and must suit its exit.
    pub fn push(&mut self, exit: Exit, targets: impl IntoIterator<Item = BlockId>) -> BlockId {
        self.targets.push(targets);
        self.exits.push(exit)
    }

    /// The number of blocks.
    pub fn len(&self) -> usize {
        self.exits.len()
    }

    /// Whether it lacks even an entry.
    pub fn is_empty(&self) -> bool {
        self.exits.is_empty()
    }

    /// All blocks in order, reachable or not.
    pub fn blocks(
        &self,
    ) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + Clone + use<> {
        BlockId::all(self.len())
    }

    /// How a block ends.
    #[inline]
    pub fn exit(&self, block: BlockId) -> Exit {
        self.exits[block]
    }

    /// A block's targets, in the order that its [`Exit`] gives.
    #[inline]
    pub fn targets(&self, block: BlockId) -> &[BlockId] {
        &self.targets[block]
    }

    /// The same, to redirect them.
    pub fn targets_mut(&mut self, block: BlockId) -> &mut [BlockId] {
        &mut self.targets[block]
    }

    /// The number of targets of all blocks together.
    pub fn target_count(&self) -> usize {
        self.targets.items().len()
    }

    /// One edge per target, so with repeats, by source and then target order.
    pub fn edges(&self) -> impl Iterator<Item = Edge> + Clone {
        self.blocks().flat_map(|from| self.targets(from).iter().map(move |&to| Edge { from, to }))
    }

    /// Each block's targets in order, with repeats dropped.
    pub fn successors(&self) -> Lists<BlockId, BlockId> {
        let mut last_source = IdVec::filled(None, self.len());
        let mut successors = Lists::with_capacity(self.len(), self.target_count());
        for block in self.blocks() {
            let targets = self.targets(block).iter().copied();
            successors.push(targets.filter(|&to| last_source[to].replace(block) != Some(block)));
        }
        successors
    }

    /// Each block's sources in block order, once per target.
    pub fn predecessors(&self) -> Lists<BlockId, BlockId> {
        Lists::grouped(self.len(), self.edges().map(|edge| (edge.to, edge.from)))
    }
}
