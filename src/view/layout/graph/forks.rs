//! The tree of stems, with every other edge hanging from it as a leaf, and only two-way forks.

use super::rows::{LinkId, Rows};
use crate::analysis::{LoopId, Loops};
use crate::ir::{BlockId, Id, IdVec, Lists, id};
use std::cmp::Reverse;
use std::ops::Range;

id!(
    /// A line of the tree, and the fork that it runs into. Each comes after its parent.
    LineId
);

/// A line that leaves a block downwards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    Link(LinkId),
    /// The line that the back edges of the block's loop share.
    Climb(LoopId),
}

#[derive(Clone, Copy)]
pub struct Line {
    /// The fork that this line leaves.
    pub parent: LineId,
    /// The line that goes left unless the fork is flipped, as opposed to right.
    pub is_first: bool,
    pub sibling: LineId,
    pub depth: u32,
    /// The row in which the last line at or below this one ends.
    pub end: u32,
    first_leaf: u32,
    leaf_count: u32,
}

impl Line {
    /// The leaves at or below it, numbered from the left while no fork is flipped.
    pub fn leaves(self) -> Range<u32> {
        self.first_leaf..self.first_leaf + self.leaf_count
    }
}

pub struct Forks {
    pub lines: IdVec<LineId, Line>,
    pub of_block: IdVec<BlockId, LineId>,
    pub of_link: IdVec<LinkId, LineId>,
    pub of_loop: IdVec<LoopId, LineId>,
    /// Each block's branches, which fork off one at a time in this order.
    pub branches: Lists<BlockId, Branch>,
}

impl Forks {
    /// `downwards` lists the blocks row by row.
    pub fn grow(loops: &Loops, rows: &Rows, downwards: &[BlockId]) -> Self {
        let root = Self::root();
        let line = Line {
            parent: root,
            is_first: true,
            sibling: root,
            depth: 0,
            end: 0,
            first_leaf: 0,
            leaf_count: 0,
        };
        let mut forks = Self {
            lines: vec![line].into(),
            of_block: IdVec::filled(root, rows.of.len()),
            of_link: IdVec::filled(root, rows.links.len()),
            of_loop: IdVec::filled(root, loops.len()),
            branches: branches(loops, rows),
        };
        let mut rest = forks.fork(root).1;
        for block in rows.roots() {
            (forks.of_block[block], rest) = forks.fork(rest);
        }
        downwards.iter().for_each(|&block| forks.branch_out(loops, rows, block));
        forks.measure();
        forks
    }

    /// A fork that no edge passes, so that it can stand for "not flipped".
    pub fn root() -> LineId {
        LineId::new(0)
    }

    pub fn of_branch(&self, branch: Branch) -> LineId {
        match branch {
            Branch::Link(link) => self.of_link[link],
            Branch::Climb(id) => self.of_loop[id],
        }
    }

    fn branch_out(&mut self, loops: &Loops, rows: &Rows, block: BlockId) {
        let mut rest = self.of_block[block];
        let range = self.branches.range(block);
        for index in range.clone() {
            let line;
            (line, rest) = if index + 1 < range.end { self.fork(rest) } else { (rest, rest) };
            self.lines[line].end = match self.branches.items()[index] {
                Branch::Link(link) => {
                    self.of_link[link] = line;
                    if rows.is_stem(link) {
                        self.of_block[rows.links[link].lower] = line;
                    }
                    rows.of[rows.links[link].lower]
                }
                Branch::Climb(id) => {
                    self.of_loop[id] = line;
                    loops.latches(id).iter().map(|&latch| rows.of[latch]).max().unwrap_or_default()
                }
            };
        }
    }

    fn fork(&mut self, parent: LineId) -> (LineId, LineId) {
        let (first, second) = (self.lines.next_id(), LineId::new(self.lines.len() + 1));
        let line = Line { parent, depth: self.lines[parent].depth + 1, ..self.lines[Self::root()] };
        self.lines.push(Line { is_first: true, sibling: second, ..line });
        self.lines.push(Line { is_first: false, sibling: first, ..line });
        (first, second)
    }

    /// Finds each line's end and leaves from those below it.
    fn measure(&mut self) {
        let lines = &mut self.lines;
        for id in lines.ids().skip(1).rev() {
            lines[id].leaf_count = lines[id].leaf_count.max(1);
            let Line { parent, end, leaf_count, .. } = lines[id];
            lines[parent].end = lines[parent].end.max(end);
            lines[parent].leaf_count += leaf_count;
        }
        for id in lines.ids().skip(1) {
            let Line { parent, sibling, is_first, .. } = lines[id];
            lines[id].first_leaf =
                if is_first { lines[parent].first_leaf } else { lines[sibling].leaves().end };
        }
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
