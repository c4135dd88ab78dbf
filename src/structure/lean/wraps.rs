//! Chooses the one-shot loops that cost less than the selector tests that they replace.
//!
//! Such a loop runs from a meeting block's parent to the end of the blocks under that block, so
//! that control for anything further can `break`. It also catches the jumps to other places, which
//! then need a test after all. Outer loops are weighed first, as one can serve many meetings.

use super::outline::{Goal, Outline};
use super::sketch::Meeting;
use crate::ir::{BlockId, IdVec};
use crate::sort::Sort as _;
use std::cmp::Reverse;

/// For each block, whether a loop ends after those under it. `None` if no loop is worth it.
pub fn choose(outline: &Outline, meetings: &mut [Meeting]) -> Option<IdVec<BlockId, bool>> {
    let costs = Costs::new(outline, meetings);
    let range = |last| (outline.places[outline.parent(last)].position, outline.places[last].end);
    meetings.order_by_cached(|meeting| (range(meeting.near).0, Reverse(range(meeting.near).1)));
    let (mut is_wrapped, mut open) = (None, Vec::new());
    for &mut Meeting { near, far: (goal, far), .. } in meetings {
        let home = outline.loops.around(near);
        while open.pop_if(|&mut (end, _)| end <= range(near).0).is_some() {}
        if open
            .last()
            .is_some_and(|&(end, outer_home)| outer_home == home && end <= goal.position())
        {
            continue;
        }
        // What a loop saves, less an estimate of its price: itself, and for the jumps that it
        // catches a test and the stores of one side.
        let gain = |last| {
            let (begin, end) = range(last);
            let served = outline.edges_to(far, begin, end);
            let caught = outline.edges_leaving(outline.parent(last), end).saturating_sub(served);
            costs.of(goal, begin, end).saturating_sub(1 + caught.min(1) + caught.min(served))
        };
        // A loop that runs right up to the far block serves all meetings on the way there.
        let is_beside = goal.is_block() && outline.loops.around(far) == home;
        let widest = outline
            .previous_sibling(far)
            .filter(|&last| is_beside && outline.loops.around(last) == home);
        let last = widest.filter(|&last| gain(last) > gain(near)).unwrap_or(near);
        if gain(last) > 0 {
            is_wrapped.get_or_insert_with(|| IdVec::filled(false, outline.graph.len()))[last] =
                true;
            open.push((range(last).1, home));
        }
    }
    is_wrapped
}

/// The meetings by far goal and position, each with the cost of those before it.
struct Costs(Vec<((Goal, u32), u32)>);

impl Costs {
    fn new(outline: &Outline, meetings: &[Meeting]) -> Self {
        let key = |meeting: &Meeting| (meeting.far.0, outline.places[meeting.near].position);
        let mut sums: Vec<_> =
            meetings.iter().map(|meeting| (key(meeting), meeting.cost)).collect();
        sums.order();
        sums.push(((Goal::NEVER, 0), 0));
        let mut total = 0;
        sums.iter_mut().for_each(|(_, cost)| total += std::mem::replace(cost, total));
        Self(sums)
    }

    /// What control for `goal` pays to pass the meetings at `begin..end`.
    fn of(&self, goal: Goal, begin: u32, end: u32) -> u32 {
        let before =
            |position| self.0[self.0.partition_point(|&(key, _)| key < (goal, position))].1;
        before(end) - before(begin)
    }
}
