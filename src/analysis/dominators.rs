//! The dominator tree, by Lengauer and Tarjan's method with path compression.
//!
//! The iterative method is shorter, but takes quadratic time on deep nests and long ladders.

use super::DepthFirst;
use crate::ir::{BlockId, Graph, IdVec, Lists};

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Node {
    parent: Option<BlockId>,
    depth: u32,
    /// The blocks that this one dominates are `preorder[start..start + size]`.
    start: u32,
    size: u32,
}

/// Unreachable blocks are not in the tree: they dominate nothing, and nothing dominates them.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Dominators {
    nodes: IdVec<BlockId, Node>,
    children: Lists<BlockId, BlockId>,
    preorder: Vec<BlockId>,
}

impl Dominators {
    pub fn find(graph: &Graph) -> Self {
        let walk = DepthFirst::walk(graph);
        let blocks = walk.preorder();
        let parents = immediate_dominators(graph, &walk);
        let links = (1..blocks.len()).map(|index| (blocks[parents[index] as usize], blocks[index]));
        let mut nodes = IdVec::filled(Node::default(), graph.len());
        blocks.iter().for_each(|&block| nodes[block].size = 1);
        for (parent, child) in links.clone().rev() {
            nodes[child].parent = Some(parent);
            nodes[parent].size += nodes[child].size;
        }
        let children = Lists::grouped(graph.len(), links);
        let mut preorder = blocks.to_vec();
        for &block in blocks {
            let Node { mut start, depth, .. } = nodes[block];
            preorder[start as usize] = block;
            start += 1;
            for &child in &children[block] {
                (nodes[child].start, nodes[child].depth) = (start, depth + 1);
                start += nodes[child].size;
            }
        }
        Self { nodes, children, preorder }
    }

    /// The immediate dominator.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.nodes[block].parent
    }

    /// The blocks that this one immediately dominates, in depth-first order of the graph.
    pub fn children(&self, block: BlockId) -> &[BlockId] {
        &self.children[block]
    }

    pub fn depth(&self, block: BlockId) -> usize {
        self.nodes[block].depth as usize
    }

    /// The reachable blocks, each before those that it dominates.
    pub fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }

    /// A reachable block's index in [`Self::preorder`].
    pub fn index(&self, block: BlockId) -> usize {
        self.nodes[block].start as usize
    }

    /// The blocks that this one dominates, itself first.
    pub fn dominated(&self, block: BlockId) -> &[BlockId] {
        &self.preorder[self.index(block)..][..self.nodes[block].size as usize]
    }

    pub fn reaches(&self, block: BlockId) -> bool {
        self.nodes[block].size != 0
    }

    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let Node { start, size, .. } = self.nodes[dominator];
        self.reaches(block) && (start..start + size).contains(&self.nodes[block].start)
    }

    /// The child of `dominator` that dominates `block`, which must lie strictly below it.
    pub fn child_towards(&self, dominator: BlockId, block: BlockId) -> BlockId {
        let children = self.children(dominator);
        children[children.partition_point(|&child| self.index(child) <= self.index(block)) - 1]
    }
}

/// Each block's immediate dominator, with blocks given by their depth-first index.
fn immediate_dominators(graph: &Graph, walk: &DepthFirst) -> Vec<u32> {
    let blocks = walk.preorder();
    let predecessors = graph.predecessors();
    let indexes: Vec<u32> = (0..blocks.len() as u32).collect();
    let parent =
        |&block: &BlockId| walk.parent(block).map_or(0, |parent| walk.index(parent) as u32);
    let mut forest = Forest {
        ancestor: blocks.iter().map(parent).collect(),
        semidominator: indexes.clone(),
        best: indexes,
        path: Vec::new(),
    };
    let mut dominator = vec![0; blocks.len()];
    // Blocks wait in a linked list at their semidominator. The entry never waits, so 0 ends a list.
    let (mut first_waiting, mut next_waiting) = (vec![0; blocks.len()], vec![0; blocks.len()]);
    for (index, &block) in blocks.iter().enumerate().rev() {
        let mut waiting = first_waiting[index];
        while waiting != 0 {
            let best = forest.best_above(waiting, index);
            let is_settled = forest.semidominator[best] as usize == index;
            dominator[waiting] = if is_settled { index } else { best } as u32;
            waiting = next_waiting[waiting];
        }
        let mut semidominator = index as u32;
        for &source in predecessors[block].iter().filter(|&&source| walk.reaches(source)) {
            let best = forest.best_above(walk.index(source), index);
            semidominator = semidominator.min(forest.semidominator[best]);
        }
        forest.semidominator[index] = semidominator;
        next_waiting[index] = std::mem::replace(&mut first_waiting[semidominator as usize], index);
    }
    for index in 1..blocks.len() {
        if dominator[index] != forest.semidominator[index] {
            dominator[index] = dominator[dominator[index] as usize];
        }
    }
    dominator
}

struct Forest {
    ancestor: Vec<u32>,
    semidominator: Vec<u32>,
    /// The block with the least semidominator from here up to, but without, `ancestor`.
    best: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    /// The block with the least semidominator among `block` and its ancestors above `floor`.
    fn best_above(&mut self, block: usize, floor: usize) -> usize {
        let mut top = block;
        while self.ancestor[top] as usize > floor {
            self.path.push(top);
            top = self.ancestor[top] as usize;
        }
        while let Some(below) = self.path.pop() {
            let rank = |block: usize| self.semidominator[self.best[block] as usize];
            if rank(top) < rank(below) {
                self.best[below] = self.best[top];
            }
            self.ancestor[below] = self.ancestor[top];
            top = below;
        }
        self.best[block] as usize
    }
}
