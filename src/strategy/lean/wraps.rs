//! Chooses the one-shot loops that cost less than the selector tests that they replace.
//!
//! Such a loop runs from a meeting block's parent to the end of the blocks under that block, so
//! that control for anything further can `break`. It also catches the jumps to other places, which
//! then need a test after all. Outer loops are weighed first, as one can serve many meetings.

use super::Event;
use super::placement::Placement;
use super::sketch::{Meeting, Sketch};
use crate::ir::{BlockId, IdVec, Lists};
use crate::trace::Observer;

/// A second sweep takes as long as the first, so it must promise to save one part in this many.
const LEAST_SAVING: usize = 16;

/// For each block, whether a loop ends after those under it. `None` if loops are not worth it.
pub fn choose(
    placement: &Placement,
    sketch: &mut Sketch,
    observer: &mut impl Observer<Event>,
) -> Option<IdVec<BlockId, bool>> {
    if sketch.meetings.is_empty() {
        return None;
    }
    let costs = Costs::new(placement, &sketch.meetings);
    let range =
        |last| (placement.nodes[placement.parent(last)].position, placement.nodes[last].end);
    sketch.meetings.sort_by_key(|meeting| (range(meeting.near).0, !range(meeting.near).1));
    let (mut is_wrapped, mut open, mut saving) =
        (IdVec::filled(false, placement.graph.len()), Vec::new(), 0);
    for &Meeting { near, far: (goal, far), .. } in &sketch.meetings {
        let home = placement.loops.around(near);
        while open.pop_if(|&mut (end, _)| end <= range(near).0).is_some() {}
        if open.last().is_some_and(|&(end, outer)| outer == home && end <= goal.position()) {
            continue;
        }
        // What a loop saves, less an estimate of its price: itself, and for the jumps that it
        // catches a test and the stores of one side.
        let weigh = |last| {
            let (begin, end) = range(last);
            let served = placement.edges_to(far, begin, end);
            let caught =
                placement.edges_leaving(placement.parent(last), end).saturating_sub(served);
            let (saving, price) =
                (costs.of(far, begin, end), 1 + caught.min(1) + caught.min(served));
            (saving.saturating_sub(price), last, Event::Weighed { near, far, saving, price })
        };
        // A loop that runs right up to the far block serves all meetings on the way there.
        let widest = placement.previous_sibling(far).filter(|&last| {
            last != near
                && goal.is_block()
                && [far, last].map(|block| placement.loops.around(block)) == [home; 2]
        });
        let tight = weigh(near);
        let (gain, last, event) =
            widest.map(weigh).filter(|wide| wide.0 > tight.0).unwrap_or(tight);
        observer.record(event);
        if gain > 0 {
            (is_wrapped[last], saving) = (true, saving + gain as usize);
            open.push((range(last).1, home));
        }
    }
    let is_worth_a_sweep = saving * LEAST_SAVING >= sketch.overhead;
    if saving > 0 && !is_worth_a_sweep {
        observer.record(Event::Compared { bare: sketch.overhead as u32, wrapped: None });
    }
    is_worth_a_sweep.then_some(is_wrapped)
}

/// For each far block, the positions of the meetings that control for it passes, in order, each
/// with the cost of those so far.
struct Costs(Lists<BlockId, (u32, u32)>);

impl Costs {
    fn new(placement: &Placement, meetings: &[Meeting]) -> Self {
        let mut totals = IdVec::filled(0, placement.graph.len());
        let running = meetings.iter().map(|&Meeting { near, far: (_, far), cost }| {
            totals[far] += cost;
            (far, (placement.nodes[near].position, totals[far]))
        });
        Self(Lists::grouped(placement.graph.len(), running.collect::<Vec<_>>().iter().copied()))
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
