//! Finds the cycles with several entries, and those left inside each without its entries. This is
//! Steensgaard's loop forest.
//!
//! Such a cycle always runs between the subtrees of siblings in the dominator tree. So the search
//! looks only at a graph of siblings, in which natural loops, however deep, cost nothing.
//!
//! Searching all that is left at each level would be quadratic. So, as in Roditty and Zwick's
//! decremental algorithm, each cycle keeps a tree of paths from a random root and one of paths to
//! it. Only the blocks whose path is cut are looked at again.

use crate::analysis::{Dominators, cyclic_components};
use crate::ir::{BlockId, Edge, Graph, IdVec, Lists};
use std::collections::VecDeque;

const FORWARDS: usize = 0;
const BACKWARDS: usize = 1;

/// The entries of each cycle that has several, outer cycles first.
pub fn entries_of_cycles(graph: &Graph, dominators: &Dominators) -> Vec<Vec<BlockId>> {
    let between_siblings = graph.edges().filter_map(|Edge { from, to }| {
        let parent = dominators.parent(to)?;
        let enters = dominators.reaches(from) && !dominators.dominates(to, from);
        enters.then(|| {
            (if from == parent { from } else { dominators.child_towards(parent, from) }, to)
        })
    });
    let edges: Vec<_> = between_siblings.collect();
    let mut search = Search {
        neighbours: [
            Lists::grouped(graph.len(), edges.iter().copied()),
            Lists::grouped(graph.len(), edges.iter().map(|&(from, to)| (to, from))),
        ],
        roots: IdVec::filled(None, graph.len()),
        parents: [(); 2].map(|()| IdVec::filled(None, graph.len())),
        random: fastrand::Rng::with_seed(0),
    };
    let (mut cycles, mut found) = (search.cycles(dominators.preorder()), Vec::new());
    while let Some(cycle) = cycles.pop() {
        let mut inner = search.cycles_inside(&cycle);
        // The choice of roots must not show in the result.
        inner.sort_by_key(|cycle| std::cmp::Reverse(cycle.entries[0]));
        cycles.extend(inner);
        found.push(cycle.entries);
    }
    found
}

struct Cycle {
    root: BlockId,
    size: usize,
    /// In block order.
    entries: Vec<BlockId>,
}

/// Its pairs of tables are by direction.
struct Search {
    neighbours: [Lists<BlockId, BlockId>; 2],
    /// The root of the cycle that each block is in.
    roots: IdVec<BlockId, Option<BlockId>>,
    /// The trees. A root is its own parent.
    parents: [IdVec<BlockId, Option<BlockId>>; 2],
    random: fastrand::Rng,
}

impl Search {
    /// The strongly connected components of `blocks`, which are in no cycle yet.
    fn cycles(&mut self, blocks: &[BlockId]) -> Vec<Cycle> {
        let cycles = cyclic_components(blocks, |block| &self.neighbours[BACKWARDS][block]);
        cycles.into_iter().rev().map(|blocks| self.plant(blocks)).collect()
    }

    fn plant(&mut self, mut blocks: Vec<BlockId>) -> Cycle {
        let (root, size) = (blocks[self.random.u32(..blocks.len() as u32) as usize], blocks.len());
        blocks.iter().for_each(|&block| self.roots[block] = Some(root));
        for direction in [FORWARDS, BACKWARDS] {
            blocks.iter().for_each(|&block| self.parents[direction][block] = None);
            self.attach(direction, root, root);
        }
        let is_outside = |&from: &BlockId| self.roots[from] != Some(root);
        blocks.retain(|&block| self.neighbours[BACKWARDS][block].iter().any(is_outside));
        blocks.sort_unstable();
        Cycle { root, size, entries: blocks }
    }

    /// Hangs `block` below `parent`, and below it all of its cycle that it reaches and no tree holds.
    fn attach(&mut self, direction: usize, block: BlockId, parent: BlockId) {
        let parents = &mut self.parents[direction];
        parents[block] = Some(parent);
        let mut queue = VecDeque::from([block]);
        while let Some(parent) = queue.pop_front() {
            for &child in &self.neighbours[direction][parent] {
                if self.roots[child] == self.roots[block] && parents[child].is_none() {
                    parents[child] = Some(parent);
                    queue.push_back(child);
                }
            }
        }
    }

    /// Takes a cycle's entries out, and gives the cycles that are left.
    fn cycles_inside(&mut self, &Cycle { root, size, ref entries }: &Cycle) -> Vec<Cycle> {
        entries.iter().for_each(|&entry| self.roots[entry] = None);
        let mut lost = [FORWARDS, BACKWARDS].map(|way| self.repair(way, root, entries)).concat();
        lost.retain(|&block| self.roots[block].take().is_some());
        let targets =
            entries.iter().chain(&lost).flat_map(|&gone| &self.neighbours[FORWARDS][gone]);
        let mut inner: Vec<_> =
            targets.copied().filter(|&to| self.roots[to] == Some(root)).collect();
        inner.sort_unstable();
        inner.dedup();
        let rest = Cycle { root, size: size - entries.len() - lost.len(), entries: inner };
        let mut cycles = self.cycles(&lost);
        cycles.extend((rest.size > 1).then_some(rest));
        cycles
    }

    /// Finds new paths for the blocks that hung below `removed`, and gives those that have none.
    fn repair(&mut self, direction: usize, root: BlockId, removed: &[BlockId]) -> Vec<BlockId> {
        let (mut orphans, mut todo) = (Vec::new(), removed.to_vec());
        while let Some(parent) = todo.pop() {
            for &child in &self.neighbours[direction][parent] {
                if self.roots[child] == Some(root) && self.parents[direction][child] == Some(parent)
                {
                    self.parents[direction][child] = None;
                    orphans.push(child);
                    todo.push(child);
                }
            }
        }
        for &orphan in &orphans {
            let is_held =
                |block| self.roots[block] == Some(root) && self.parents[direction][block].is_some();
            let mut others = self.neighbours[1 - direction][orphan].iter().copied();
            if !is_held(orphan)
                && let Some(parent) = others.find(|&other| is_held(other))
            {
                self.attach(direction, orphan, parent);
            }
        }
        orphans.retain(|&orphan| self.parents[direction][orphan].is_none());
        orphans
    }
}
