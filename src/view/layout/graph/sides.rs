//! Decides, for each block, the left-to-right order of the lines below it.
//!
//! The stems form a tree, which has no crossings however its [`Forks`] are flipped. The crossings of
//! the other edges are a sum of [`ties`] between pairs of forks, which [`max_cut`] makes small. Taste
//! settles the forks left free.

use super::forks::{Branch, Forks, Line, LineId};
use super::parity::Parities;
use super::rows::{LinkId, RowId, Rows};
use super::{max_cut, ties};
use crate::analysis::{Dominators, Loops};
use crate::ir::{BlockId, Graph, Id, Lists};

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
    let forks = Forks::grow(loops, rows, by_row.items());
    // A limit to the work for each cycle and each fork keeps the whole linear.
    let patience = 24 + 100_000 / rows.of.len();
    let ties = ties::find(loops, rows, &by_row, &forks, patience);
    let mut flips = max_cut::solve(forks.lines.len(), ties, patience);
    for (id, goes_left) in tastes(rows, weights, &forks, by_row.items()) {
        let Line { parent, is_first, .. } = forks.lines[id];
        flips.tie(parent, Forks::root(), is_first != goes_left);
    }
    left_to_right(&forks, flips)
}

/// Whether each line should go left: back edges do, turnings do not, and otherwise the earlier target.
fn tastes(
    rows: &Rows,
    weights: &Weights,
    forks: &Forks,
    downwards: &[BlockId],
) -> impl Iterator<Item = (LineId, bool)> {
    let climbs = forks.of_loop.values().iter().rev().map(|&id| (id, true));
    let arms = downwards.iter().filter_map(|&block| {
        let [a, b] = rows.below[block] else { return None };
        Some((forks.of_link[a], !weights.outweighs(rows, b, a)))
    });
    let firsts = forks.lines.ids().skip(1).step_by(2).map(|first| (first, true));
    climbs.chain(arms).chain(firsts)
}

fn left_to_right(forks: &Forks, mut flips: Parities<LineId>) -> Lists<BlockId, Branch> {
    let mut sorted = Lists::with_capacity(forks.branches.len(), forks.branches.items().len());
    let (mut left, mut right) = (Vec::new(), Vec::new());
    for block in forks.of_block.ids() {
        for &branch in &forks.branches[block] {
            let is_flipped = flips.differs(forks.lines[forks.of_branch(branch)].parent);
            if is_flipped { &mut right } else { &mut left }.push(branch);
        }
        sorted.push(left.drain(..).chain(right.drain(..).rev()));
    }
    sorted
}
