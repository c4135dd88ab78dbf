//! A graph as a program that computes, so that a structurizer can get its values wrong too.
//!
//! Each block mixes a number into one of three variables, swaps two of them, or does neither.

mod bril;
mod llvm;
mod spirv;

use crate::ir::{BlockId, Exit, Graph, Id, IdVec, Lists};
use fastrand::Rng;

const VARIABLES: usize = 3;
/// After so many blocks, a SPIR-V or Bril program takes the shortest way to a return.
const FREE_STEPS: u32 = 200;
/// Makes the next pseudo-random number of the last.
const MULTIPLIER: u32 = 1_664_525;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Mix,
    Swap,
    Nothing,
}

#[derive(Clone, Copy)]
struct Effect {
    change: Change,
    /// The variable that it changes, or returns.
    target: usize,
    /// Another, which it reads.
    source: usize,
}

/// The part of a graph that can be reached, with something for each block to do. No edge leads to
/// its entry, and every block can reach a return.
pub struct Computation {
    graph: Graph,
    sources: Lists<BlockId, BlockId>,
    effects: IdVec<BlockId, Effect>,
    /// The index of the target that starts a shortest path to a return.
    ways_out: IdVec<BlockId, Option<usize>>,
}

impl Computation {
    /// `seed` gives each block of `graph` the number that decides what it does.
    pub fn new(graph: &Graph, seed: impl Fn(BlockId) -> u64) -> Self {
        // Breadth first, so that a block follows its dominators.
        let has_new_entry = graph.edges().any(|edge| edge.to == BlockId::ENTRY);
        let mut order = indexmap::IndexSet::<_, foldhash::fast::RandomState>::default();
        order.insert(BlockId::ENTRY);
        let (mut targets, mut seeds) = (Vec::new(), Vec::new());
        if has_new_entry {
            targets.push(vec![BlockId::new(1)]);
            seeds.push(0);
        }
        let first = targets.len();
        while let Some(&block) = order.get_index(targets.len() - first) {
            let place = |&to: &BlockId| BlockId::new(first + order.insert_full(to).0);
            targets.push(graph.targets(block).iter().map(place).collect());
            seeds.push(seed(block));
        }
        loop {
            let mut graph = Graph::default();
            targets
                .iter()
                .for_each(|own| _ = graph.push(Exit::with_targets(own.len()), own.iter().copied()));
            let sources = graph.predecessors();
            let ways_out = ways_out(&graph, &sources);
            let Some(stuck) = graph.blocks().rfind(|&block| ways_out[block].is_none()) else {
                return Self {
                    graph,
                    sources,
                    ways_out,
                    effects: seeds.into_iter().map(effect).collect(),
                };
            };
            targets[stuck.index()].push(BlockId::new(graph.len()));
            targets.push(Vec::new());
            seeds.push(0);
        }
    }

    /// The graph that the program has.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    fn way_out(&self, block: BlockId) -> u32 {
        self.ways_out[block].expect("every block can reach a return") as u32
    }

    fn has_phis(&self, block: BlockId) -> bool {
        self.sources[block].windows(2).any(|two| two[0] != two[1])
    }

    /// What a block finds in the variables, unless it has phis. `at_ends` has all earlier blocks'.
    fn inherited<V: Clone>(&self, block: BlockId, at_ends: &IdVec<BlockId, V>) -> Option<V> {
        let source = self.sources[block].first().filter(|_| !self.has_phis(block))?;
        Some(at_ends[*source].clone())
    }
}

fn effect(seed: u64) -> Effect {
    let mut rng = Rng::with_seed(seed);
    let change = [Change::Mix, Change::Mix, Change::Swap, Change::Nothing][rng.u8(0..4) as usize];
    let target = rng.u8(0..VARIABLES as u8) as usize;
    Effect { change, target, source: (target + 1 + usize::from(rng.bool())) % VARIABLES }
}

fn ways_out(graph: &Graph, sources: &Lists<BlockId, BlockId>) -> IdVec<BlockId, Option<usize>> {
    let returns = |&block: &BlockId| graph.exit(block) == Exit::Return;
    let mut ways = IdVec::from_iter(graph.blocks().map(|block| returns(&block).then_some(0)));
    let mut todo = std::collections::VecDeque::from_iter(graph.blocks().filter(returns));
    while let Some(block) = todo.pop_front() {
        for &source in &sources[block] {
            if ways[source].is_none() {
                ways[source] = graph.targets(source).iter().position(|&to| to == block);
                todo.push_back(source);
            }
        }
    }
    ways
}
