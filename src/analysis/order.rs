//! The order in which blocks are written: every forward edge goes down, and loops stay whole.
//!
//! The next block is the latest ready one in the innermost open loop. Keeping one stack of ready
//! blocks per loop finds it at once, and a loop is complete when its stack runs empty.

use super::{LoopId, Loops};
use crate::ir::{BlockId, Edge, Graph, IdVec};

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Order {
    blocks: Vec<BlockId>,
    positions: IdVec<BlockId, Option<u32>>,
}

#[derive(Clone, Copy, Default)]
struct Waiting {
    unplaced_sources: u32,
    /// The block under this one in its ready stack.
    earlier: Option<BlockId>,
}

impl Order {
    /// Orders the reachable blocks of a reducible graph.
    pub fn find(graph: &Graph, loops: &Loops) -> Self {
        let forward_targets = |from: BlockId| {
            let targets = graph.targets(from).iter().copied();
            targets.filter(move |&to| !loops.is_back_edge(Edge { from, to }))
        };
        let mut waiting = IdVec::filled(Waiting::default(), graph.len());
        for &block in loops.reachable() {
            forward_targets(block).for_each(|to| waiting[to].unplaced_sources += 1);
        }
        let mut latest_inside = IdVec::<LoopId, Option<BlockId>>::filled(None, loops.len());
        let mut latest_outside = Some(BlockId::ENTRY);
        let mut open = None;
        let mut blocks = Vec::with_capacity(loops.reachable().len());
        loop {
            let latest = open.map_or(&mut latest_outside, |id| &mut latest_inside[id]);
            let Some(block) = *latest else {
                let Some(complete) = open else { return Self::new(blocks, graph.len()) };
                open = loops[complete].parent;
                continue;
            };
            *latest = waiting[block].earlier;
            open = loops.innermost(block);
            blocks.push(block);
            for to in forward_targets(block) {
                waiting[to].unplaced_sources -= 1;
                if waiting[to].unplaced_sources == 0 {
                    let home = loops.around(to);
                    let latest = home.map_or(&mut latest_outside, |id| &mut latest_inside[id]);
                    waiting[to].earlier = latest.replace(to);
                }
            }
        }
    }

    pub(crate) fn new(blocks: Vec<BlockId>, graph_size: usize) -> Self {
        let mut positions = IdVec::filled(None, graph_size);
        for (position, &block) in blocks.iter().enumerate() {
            positions[block] = Some(position as u32);
        }
        Self { blocks, positions }
    }

    /// The blocks by position.
    pub fn blocks(&self) -> &[BlockId] {
        &self.blocks
    }

    /// The block at a position, unless that is the end.
    pub fn at(&self, position: u32) -> Option<BlockId> {
        self.blocks.get(position as usize).copied()
    }

    /// A reachable block's position, from 0.
    #[inline]
    pub fn position(&self, block: BlockId) -> u32 {
        self.positions[block].expect("only reachable blocks are asked for")
    }

    /// The blocks that are ready once the first `placed` are placed, earliest arrival first.
    pub fn ready(&self, graph: &Graph, placed: usize) -> Vec<BlockId> {
        let forward_targets = |from: BlockId| {
            let targets = graph.targets(from).iter().copied();
            targets.filter(move |&to| self.position(to) > self.position(from))
        };
        let mut unplaced_sources = IdVec::<BlockId, u32>::filled(0, graph.len());
        for &block in &self.blocks {
            forward_targets(block).for_each(|to| unplaced_sources[to] += 1);
        }
        let mut arrivals = vec![BlockId::ENTRY];
        for to in self.blocks[..placed].iter().flat_map(|&block| forward_targets(block)) {
            unplaced_sources[to] -= 1;
            if unplaced_sources[to] == 0 {
                arrivals.push(to);
            }
        }
        arrivals.retain(|&block| self.position(block) as usize >= placed);
        arrivals
    }
}
