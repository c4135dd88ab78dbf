//! Picks the link that each block hangs from.
//!
//! Where a block's links come from both sides of other lines, its stem decides on which side it
//! stands. It had best stand by the lines that it will meet again.

use super::rows::{LinkId, Rows};
use crate::analysis::Loops;
use crate::ir::{BlockId, IdVec};
use std::cmp::Reverse;

/// `order` lists the blocks by their [places](Rows::places).
pub fn pick(loops: &Loops, rows: &Rows, order: &[BlockId]) -> IdVec<BlockId, Option<LinkId>> {
    let reach = Reach::of(rows, order);
    let stem = |block: BlockId| {
        rows.above[block].iter().copied().max_by_key(|&link| {
            let upper = rows.links[link].upper;
            let is_inside = loops.around(block).is_none_or(|id| loops.holds(id, upper));
            (is_inside, loops.reaches(upper), Reverse(reach.reunion(link)), rows.of[upper])
        })
    };
    rows.of.ids().map(stem).collect()
}

struct Reach<'a> {
    rows: &'a Rows,
    /// A bit for a block's place and each of the next, set if the block leads there.
    ahead: IdVec<BlockId, u64>,
}

impl<'a> Reach<'a> {
    fn of(rows: &'a Rows, order: &[BlockId]) -> Self {
        let mut reach = Self { rows, ahead: IdVec::filled(1, order.len()) };
        for &block in order.iter().rev() {
            for &link in &rows.below[block] {
                reach.ahead[block] |= reach.seen_from(block, rows.links[link].lower);
            }
        }
        reach
    }

    /// Where `block` leads, with the bits counted from the place of `origin`.
    fn seen_from(&self, origin: BlockId, block: BlockId) -> u64 {
        let [origin, place] = [origin, block].map(|block| self.rows.places[block]);
        let later = self.ahead[block].unbounded_shl(place.saturating_sub(origin));
        later.unbounded_shr(origin.saturating_sub(place))
    }

    /// How many places past a link's end it meets the other arm of its branch, or 64.
    ///
    /// An arm that leads to that very end is used up there, and so does not count.
    fn reunion(&self, link: LinkId) -> u32 {
        let (links, lower) = (&self.rows.links, self.rows.links[link].lower);
        let [a, b] = self.rows.below[links[link].upper] else { return u64::BITS };
        let other = self.seen_from(lower, links[if a == link { b } else { a }].lower);
        if other & 1 == 1 { u64::BITS } else { (other & self.ahead[lower]).trailing_zeros() }
    }
}
