//! Decides, for each block, the left-to-right order of the lines below it.
//!
//! The stems form a tree, which has no crossings however its forks are flipped. Every other edge
//! hangs from the tree as a leaf until it turns towards its target, and so closes a cycle. It crosses
//! nothing exactly when each line that forks off that cycle, and outlasts it, forks off outwards.
//! That ties pairs of forks as flipped alike or unlike, which [`Parities`] solves. A tie that
//! contradicts earlier ones is dropped and costs a crossing. Taste settles the forks left free.

use super::parity::Parities;
use super::rows::{LinkId, RowId, Rows};
use crate::analysis::{Dominators, LoopId, Loops};
use crate::ir::{BlockId, Graph, Id, IdVec, Lists, id};
use std::cmp::Reverse;

/// A line that leaves a block downwards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    Link(LinkId),
    /// The line that the back edges of the block's loop share.
    Climb(LoopId),
}

/// How much code each link leads to.
pub struct Weights(Dominators);

impl Weights {
    pub fn of(graph: &Graph) -> Self {
        Self(Dominators::find(graph))
    }

    /// The number of blocks that only this link leads to.
    fn weight(&self, rows: &Rows, link: LinkId) -> usize {
        let lower = rows.links[link].lower;
        if rows.above[lower].len() == 1 { self.0.dominated(lower).len() } else { 0 }
    }

    /// Whether `link` is the main road, and `other` a mere turning off it.
    pub fn outweighs(&self, rows: &Rows, link: LinkId, other: LinkId) -> bool {
        let length = |link: LinkId| rows.of[rows.links[link].lower];
        length(link) < length(other)
            || length(link) == length(other)
                && self.weight(rows, link) > 2 * self.weight(rows, other)
    }
}

pub fn choose(loops: &Loops, rows: &Rows, weights: &Weights) -> Lists<BlockId, Branch> {
    let row_of = |block| (RowId::new(rows.of[block] as usize), block);
    let by_row = Lists::grouped(rows.count, BlockId::all(rows.of.len()).map(row_of));
    let by_time = by_row.items();
    let mut tree = Tree::grow(loops, rows, by_time);
    for row in RowId::all(rows.count).map(|row| &by_row[row]) {
        for &block in row {
            for &link in rows.above[block].iter().filter(|&&link| !rows.is_stem(link)) {
                tree.close(tree.of_link[link], tree.of_block[block], arrival(rows, block));
            }
        }
        for &block in row {
            for index in tree.latched.range(block) {
                let climb = tree.of_loop[tree.latched.items()[index]];
                tree.close(climb, tree.of_block[block], departure(rows, block));
            }
        }
    }
    tree.settle(rows, weights, by_time);
    tree.into_branches()
}

/// Orders events from the top: a row, then a block's turn in it.
type Time = (u32, u32);

fn arrival(rows: &Rows, block: BlockId) -> Time {
    (rows.of[block], block.index() as u32)
}

/// After every arrival in the block's row.
fn departure(rows: &Rows, block: BlockId) -> Time {
    (rows.of[block], u32::MAX)
}

id!(NodeId);

/// A line of the tree. Where more than two leave a block, they fork off one at a time.
#[derive(Clone, Copy)]
struct Node {
    /// The fork that this line leaves. A fork is named after the line that runs into it.
    parent: NodeId,
    /// The line that goes left unless the fork is flipped, as opposed to right.
    is_first: bool,
    sibling: NodeId,
    depth: u32,
    /// When the last line at or below this one ends.
    end: Time,
    /// An ancestor such that all siblings on the way there have ended.
    shortcut: NodeId,
}

struct Tree {
    nodes: IdVec<NodeId, Node>,
    flips: Parities<NodeId>,
    of_block: IdVec<BlockId, NodeId>,
    of_link: IdVec<LinkId, NodeId>,
    of_loop: IdVec<LoopId, NodeId>,
    /// Each block's branches, in the order in which they fork off.
    branches: Lists<BlockId, Branch>,
    latched: Lists<BlockId, LoopId>,
    /// The most forks that one cycle may tie, which keeps the whole linear.
    patience: usize,
}

impl Tree {
    fn grow(loops: &Loops, rows: &Rows, by_time: &[BlockId]) -> Self {
        let (count, root) = (rows.of.len(), NodeId::new(0));
        let latches = LoopId::all(loops.len())
            .flat_map(|id| loops.latches(id).iter().map(move |&latch| (latch, id)));
        let node = Node {
            parent: root,
            is_first: true,
            sibling: root,
            depth: 0,
            end: (0, 0),
            shortcut: root,
        };
        let mut tree = Self {
            nodes: vec![node].into(),
            flips: Parities::new(0),
            of_block: IdVec::filled(root, count),
            of_link: IdVec::filled(root, rows.links.len()),
            of_loop: IdVec::filled(root, loops.len()),
            branches: branches(loops, rows),
            latched: Lists::grouped(count, latches),
            patience: 24 + 100_000 / count,
        };
        // The root is never a fork, so that it can stand for "not flipped".
        let mut rest = tree.fork(root).1;
        for block in rows.roots() {
            (tree.of_block[block], rest) = tree.fork(rest);
        }
        by_time.iter().for_each(|&block| tree.branch_out(loops, rows, block));
        for id in tree.nodes.ids().rev() {
            let Node { parent, end, .. } = tree.nodes[id];
            tree.nodes[parent].end = tree.nodes[parent].end.max(end);
        }
        tree.flips = Parities::new(tree.nodes.len());
        tree
    }

    fn branch_out(&mut self, loops: &Loops, rows: &Rows, block: BlockId) {
        let mut rest = self.of_block[block];
        self.nodes[rest].end = departure(rows, block);
        let range = self.branches.range(block);
        for index in range.clone() {
            let node;
            (node, rest) = if index + 1 < range.end { self.fork(rest) } else { (rest, rest) };
            let end = match self.branches.items()[index] {
                Branch::Link(link) => {
                    self.of_link[link] = node;
                    if rows.is_stem(link) {
                        self.of_block[rows.links[link].lower] = node;
                    }
                    arrival(rows, rows.links[link].lower)
                }
                Branch::Climb(id) => {
                    self.of_loop[id] = node;
                    let latches = loops.latches(id).iter();
                    latches.map(|&latch| departure(rows, latch)).max().unwrap_or_default()
                }
            };
            self.nodes[node].end = end;
        }
    }

    fn fork(&mut self, parent: NodeId) -> (NodeId, NodeId) {
        let (first, second) = (self.nodes.next_id(), NodeId::new(self.nodes.len() + 1));
        let depth = self.nodes[parent].depth + 1;
        for (shortcut, sibling) in [(first, second), (second, first)] {
            let is_first = shortcut == first;
            self.nodes.push(Node { parent, is_first, sibling, depth, end: (0, 0), shortcut });
        }
        (first, second)
    }

    /// The nearest line at or above `id` whose sibling has not ended before `now`.
    fn contested(&mut self, mut id: NodeId, now: Time) -> NodeId {
        loop {
            let Node { parent, sibling, shortcut, .. } = self.nodes[id];
            if shortcut != id {
                self.nodes[id].shortcut = self.nodes[shortcut].shortcut;
                id = self.nodes[id].shortcut;
            } else if self.nodes[sibling].end < now {
                self.nodes[id].shortcut = parent;
            } else {
                return id;
            }
        }
    }

    /// Ties the forks on the way from `a` to `b`, so that nothing lies between the two at `now`.
    fn close(&mut self, a: NodeId, b: NodeId, now: Time) {
        let mut ends = [self.contested(a, now), self.contested(b, now)];
        let mut passed = Vec::new();
        for _ in 0..self.patience {
            let nodes = ends.map(|id| self.nodes[id]);
            if ends[0] == ends[1] {
                return;
            }
            if nodes[0].parent == nodes[1].parent {
                for (node, side) in passed {
                    let (node, facing): (Node, Node) = (node, nodes[1 - side]);
                    self.flips.tie(node.parent, facing.parent, node.is_first != facing.is_first);
                }
                return;
            }
            let side = usize::from(nodes[1].depth > nodes[0].depth);
            if self.nodes[nodes[side].sibling].end > now {
                passed.push((nodes[side], side));
            }
            ends[side] = self.contested(nodes[side].parent, now);
        }
    }

    /// Back edges go left, turnings right, and otherwise the earlier target left.
    fn settle(&mut self, rows: &Rows, weights: &Weights, by_time: &[BlockId]) {
        let mut wishes = Vec::from_iter(self.of_loop.values().iter().rev().map(|&id| (id, true)));
        for &block in by_time {
            if let [a, b] = rows.below[block] {
                wishes.push((self.of_link[a], !weights.outweighs(rows, b, a)));
            }
        }
        wishes.extend(self.nodes.ids().skip(1).step_by(2).map(|first| (first, true)));
        for (id, goes_left) in wishes {
            let Node { parent, is_first, .. } = self.nodes[id];
            self.flips.tie(parent, NodeId::new(0), is_first != goes_left);
        }
    }

    fn into_branches(mut self) -> Lists<BlockId, Branch> {
        let mut sorted = Lists::with_capacity(self.branches.len(), self.branches.items().len());
        let (mut left, mut right) = (Vec::new(), Vec::new());
        for block in self.of_block.ids() {
            for &branch in &self.branches[block] {
                let node = match branch {
                    Branch::Link(link) => self.of_link[link],
                    Branch::Climb(id) => self.of_loop[id],
                };
                let is_flipped = self.flips.differs(self.nodes[node].parent);
                if is_flipped { &mut right } else { &mut left }.push(branch);
            }
            sorted.push(left.drain(..).chain(right.drain(..).rev()));
        }
        sorted
    }
}

/// Outermost first: the back edges, then the links that lead furthest.
fn branches(loops: &Loops, rows: &Rows) -> Lists<BlockId, Branch> {
    let mut branches = Lists::with_capacity(rows.of.len(), rows.links.len() + loops.len());
    let mut links = Vec::new();
    for block in rows.of.ids() {
        links.extend(&rows.below[block]);
        links.sort_by_key(|&link: &LinkId| Reverse(rows.places[rows.links[link].lower]));
        let climb = loops.headed_by(block).map(Branch::Climb);
        branches.push(climb.into_iter().chain(links.drain(..).map(Branch::Link)));
    }
    branches
}
