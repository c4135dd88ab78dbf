//! Counts the crossings that hang on each pair of forks.
//!
//! An edge that is no stem turns towards its target at the last moment, and so closes a cycle in the
//! tree. It crosses all that has forked off that cycle inwards and has not yet ended. Whether a fork
//! points inwards depends only on its own flip and on that of the cycle's top.

use super::forks::{Branch, Forks, Line, LineId};
use super::max_cut::Tie;
use super::range_sums::RangeSums;
use super::rows::{RowId, Rows};
use crate::analysis::{LoopId, Loops};
use crate::ir::{BlockId, Id, IdVec, Lists};

/// A crossing costs the product of its edges' weights. In a draw, a loop's outline stays whole.
const LINK: i32 = 8;
const BACK_EDGE: i32 = 9;

/// A cycle of more than `patience` forks is left to chance.
pub fn find(
    loops: &Loops,
    rows: &Rows,
    by_row: &Lists<RowId, BlockId>,
    forks: &Forks,
    patience: usize,
) -> Vec<Tie<LineId>> {
    let latches = LoopId::all(loops.len())
        .flat_map(|id| loops.latches(id).iter().map(move |&latch| (latch, id)));
    let latched = Lists::grouped(rows.of.len(), latches);
    let mut sweep = Sweep {
        rows,
        forks,
        patience,
        open: RangeSums::new(forks.lines[Forks::root()].leaves().len()),
        shortcuts: forks.lines.ids().collect(),
        passed: Vec::new(),
        ties: Vec::new(),
    };
    for row in RowId::all(rows.count).map(|row| &by_row[row]) {
        row.iter().for_each(|&block| sweep.arrive(block));
        row.iter().for_each(|&block| sweep.leave(loops, block));
        for &latch in row {
            for &id in &latched[latch] {
                sweep.close(forks.of_loop[id], latch, BACK_EDGE);
                sweep.add(forks.of_loop[id], -BACK_EDGE);
            }
        }
    }
    sweep.ties
}

/// Goes down the rows.
struct Sweep<'a> {
    rows: &'a Rows,
    forks: &'a Forks,
    patience: usize,
    /// The weight of the edges that run along each line at this height, kept at its first leaf.
    open: RangeSums,
    /// For each line, an ancestor such that all siblings on the way there have ended.
    shortcuts: IdVec<LineId, LineId>,
    /// The lines of the current cycle, each with its side of it.
    passed: Vec<(LineId, usize)>,
    ties: Vec<Tie<LineId>>,
}

impl Sweep<'_> {
    fn add(&mut self, line: LineId, weight: i32) {
        self.open.add(self.forks.lines[line].leaves().start, weight);
    }

    fn arrive(&mut self, block: BlockId) {
        let Self { rows, forks, .. } = *self;
        let joining = rows.above[block].iter().filter(|&&link| !rows.is_stem(link));
        let joining = joining.map(|&link| forks.of_link[link]);
        // Edges to one block merge, so none of them is in another's way.
        for line in joining.clone() {
            self.add(line, -LINK);
            self.add(forks.of_block[block], LINK);
        }
        joining.for_each(|line| self.close(line, block, LINK));
    }

    fn leave(&mut self, loops: &Loops, block: BlockId) {
        self.add(self.forks.of_block[block], -LINK * self.rows.above[block].len() as i32);
        for &branch in &self.forks.branches[block] {
            let weight = match branch {
                Branch::Link(_) => LINK,
                Branch::Climb(id) => BACK_EDGE * loops.latches(id).len() as i32,
            };
            self.add(self.forks.of_branch(branch), weight);
        }
    }

    /// Ties the forks on the way from a leaf to the block that it joins.
    fn close(&mut self, leaf: LineId, block: BlockId, weight: i32) {
        let (lines, row) = (&self.forks.lines, self.rows.of[block]);
        let mut ends = [leaf, self.forks.of_block[block]].map(|end| self.contested(end, row));
        self.passed.clear();
        for _ in 0..self.patience {
            let [a, b] = ends.map(|id| &lines[id]);
            if ends[0] == ends[1] {
                return;
            }
            if a.parent == b.parent {
                return self.tie_passed([b, a], weight);
            }
            let side = usize::from(b.depth > a.depth);
            self.passed.push((ends[side], side));
            ends[side] = self.contested(lines[ends[side]].parent, row);
        }
    }

    /// `facing` has, for each side of the cycle, the line that leaves its top for the other side.
    fn tie_passed(&mut self, facing: [&Line; 2], weight: i32) {
        let lines = &self.forks.lines;
        for &(id, side) in &self.passed {
            let Line { parent, is_first, sibling, .. } = lines[id];
            let cost = i64::from(weight * self.open.sum(lines[sibling].leaves()));
            let worth = if is_first == facing[side].is_first { cost } else { -cost };
            self.ties.extend((worth != 0).then_some(Tie::new(parent, facing[side].parent, worth)));
        }
    }

    /// The nearest line at or above `id` whose sibling has not ended above `row`.
    fn contested(&mut self, mut id: LineId, row: u32) -> LineId {
        let (lines, shortcuts) = (&self.forks.lines, &mut self.shortcuts);
        loop {
            if shortcuts[id] != id {
                shortcuts[id] = shortcuts[shortcuts[id]];
                id = shortcuts[id];
            } else if lines[lines[id].sibling].end < row {
                shortcuts[id] = lines[id].parent;
            } else {
                return id;
            }
        }
    }
}
