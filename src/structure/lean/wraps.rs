//! Chooses the one-shot loops that cost less than the selector tests that they replace.
//!
//! Such a loop runs from a meeting block's parent to the end of the blocks under that block, so
//! that control for anything further can `break`. It also catches the jumps to other places, which
//! then need a test after all. Outer loops are weighed first, as one can serve many meetings.

use super::outline::Outline;
use super::sketch::{Meeting, Sketch};
use crate::ir::{BlockId, IdVec, Lists};

/// A second sweep takes as long as the first, so it must promise to save one part in this many.
const LEAST_SAVING: usize = 16;

/// For each block, whether a loop ends after those under it. `None` if loops are not worth it.
pub fn choose(outline: &Outline, sketch: &mut Sketch) -> Option<IdVec<BlockId, bool>> {
    if sketch.meetings.is_empty() {
        return None;
    }
    let costs = Costs::new(outline, &sketch.meetings);
    let range = |last| (outline.places[outline.parent(last)].position, outline.places[last].end);
    sketch.meetings.sort_by_key(|meeting| (range(meeting.near).0, !range(meeting.near).1));
    let (mut is_wrapped, mut open, mut saving) =
        (IdVec::filled(false, outline.graph.len()), Vec::new(), 0);
    for &Meeting { near, far: (goal, far), .. } in &sketch.meetings {
        let home = outline.loops.around(near);
        while open.pop_if(|&mut (end, _)| end <= range(near).0).is_some() {}
        if open.last().is_some_and(|&(end, outer)| outer == home && end <= goal.position()) {
            continue;
        }
        // What a loop saves, less an estimate of its price: itself, and for the jumps that it
        // catches a test and the stores of one side.
        let weigh = |last| {
            let (begin, end) = range(last);
            let served = outline.edges_to(far, begin, end);
            let caught = outline.edges_leaving(outline.parent(last), end).saturating_sub(served);
            (costs.of(far, begin, end).saturating_sub(1 + caught.min(1) + caught.min(served)), last)
        };
        // A loop that runs right up to the far block serves all meetings on the way there.
        let widest = outline.previous_sibling(far).filter(|&last| {
            last != near
                && goal.is_block()
                && [far, last].map(|block| outline.loops.around(block)) == [home; 2]
        });
        let tight = weigh(near);
        let (gain, last) = widest.map(weigh).filter(|wide| wide.0 > tight.0).unwrap_or(tight);
        if gain > 0 {
            (is_wrapped[last], saving) = (true, saving + gain as usize);
            open.push((range(last).1, home));
        }
    }
    (saving * LEAST_SAVING >= sketch.overhead).then_some(is_wrapped)
}

/// For each far block, the positions of the meetings that control for it passes, in order, each
/// with the cost of those so far.
struct Costs(Lists<BlockId, (u32, u32)>);

impl Costs {
    fn new(outline: &Outline, meetings: &[Meeting]) -> Self {
        let mut totals = IdVec::filled(0, outline.graph.len());
        let running = meetings.iter().map(|&Meeting { near, far: (_, far), cost }| {
            totals[far] += cost;
            (far, (outline.places[near].position, totals[far]))
        });
        Self(Lists::grouped(outline.graph.len(), running.collect::<Vec<_>>().iter().copied()))
    }

    /// What control for `far` pays to pass the meetings at `begin..end`.
    fn of(&self, far: BlockId, begin: u32, end: u32) -> u32 {
        let passed = &self.0[far];
        let before = |limit| {
            passed[..passed.partition_point(|&(at, _)| at < limit)].last().map_or(0, |last| last.1)
        };
        before(end) - before(begin)
    }
}
