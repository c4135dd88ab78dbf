//! The edges of the block just run, and the order in which `if`s tell them apart.
//!
//! Such tests are free, since they read no selector. The aim is to finish with each group of cases
//! that meet or fall into each other before the next one starts, and otherwise to halve.

use super::control::Control;
use super::placement::{Goal, Placement};
use super::sketch::Question;
use crate::analysis::LoopId;
use crate::ir::{BlockId, Edge, Exit};
use crate::program::Test;

/// All of a block's edges to one target.
pub struct Successor {
    pub edge: Edge,
    pub goal: Goal,
    /// Where its edges start in [`Successors::indexes`].
    start: u32,
    /// The next successor that has a higher cut after it than this one has.
    higher: u32,
}

/// A run of one block's successors, which are sorted by goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SuccessorRange {
    start: u32,
    end: u32,
}

impl SuccessorRange {
    pub fn len(self) -> u32 {
        self.end - self.start
    }

    pub fn split(self, cut: u32) -> (Self, Self) {
        (Self { end: cut, ..self }, Self { start: cut, ..self })
    }
}

/// Ranks the cut between two successors. The highest is the outermost `if`.
type Rank = (u32, bool, u32);

pub struct Successors {
    all: Vec<Successor>,
    indexes: Vec<u32>,
    /// Where each position's successors start.
    starts: Vec<u32>,
}

impl Successors {
    pub fn new(placement: &Placement) -> Self {
        let edges = placement.graph.target_count();
        let (mut all, mut indexes) = (Vec::with_capacity(edges), Vec::with_capacity(edges));
        let (mut starts, mut sorted) = (Vec::with_capacity(placement.blocks.len() + 1), Vec::new());
        starts.push(0);
        for &from in &placement.blocks {
            let targets = placement.graph.targets(from);
            sorted.clear();
            sorted.extend(targets.iter().map(|&to| placement.goal(Edge { from, to })).zip(0..));
            sorted.sort_unstable();
            let mut previous = None;
            for &(goal, index) in &sorted {
                if previous.replace(goal) != Some(goal) {
                    let edge = Edge { from, to: targets[index as usize] };
                    all.push(Successor {
                        edge,
                        goal,
                        start: indexes.len() as u32,
                        higher: u32::MAX,
                    });
                }
                indexes.push(index);
            }
            starts.push(all.len() as u32);
        }
        Self { all, indexes, starts }
    }

    #[inline]
    pub fn nearest(&self, range: SuccessorRange) -> &Successor {
        &self.all[range.start as usize]
    }

    #[inline]
    pub fn control(&self, range: SuccessorRange) -> Control {
        Control::Direct(self.nearest(range).goal, range)
    }

    /// A range's edges, as indexes into the targets of its block.
    pub fn indexes(&self, range: SuccessorRange) -> &[u32] {
        let end =
            self.all.get(range.end as usize).map_or(self.indexes.len(), |next| next.start as usize);
        &self.indexes[self.nearest(range).start as usize..end]
    }

    /// What tells whether a block went to a successor of the first range or of the second.
    #[inline]
    pub fn question(&self, placement: &Placement, ranges: [SuccessorRange; 2]) -> Question {
        let block = self.nearest(ranges[0]).edge.from;
        if placement.graph.exit(block) == Exit::Switch {
            return Question::Cases { ranges, is_loop_exit: false };
        }
        let condition = placement.prepared.branch_condition(block);
        Question::Test(Test { condition, is_negated: self.indexes(ranges[0]) != [0] })
    }

    /// All the edges of the block at a position.
    #[inline]
    pub fn whole(&mut self, placement: &Placement, position: u32) -> SuccessorRange {
        let at = position as usize;
        let range = SuccessorRange { start: self.starts[at], end: self.starts[at + 1] };
        self.rank(placement, range, placement.blocks[at]);
        range
    }

    /// Parts a range into the successors that stay in a loop and those that leave it.
    pub fn split_at_loop(
        &mut self,
        placement: &Placement,
        range: SuccessorRange,
        id: LoopId,
    ) -> (SuccessorRange, SuccessorRange) {
        let goal = placement.end_of_body(id);
        let cut = self.all[range.start as usize..range.end as usize]
            .partition_point(|successor| successor.goal <= goal);
        let (near, far) = range.split(range.start + cut as u32);
        self.rank(placement, near, self.nearest(near).edge.from);
        self.rank(placement, far, placement.loops[id].header);
        (near, far)
    }

    /// Adds the cuts that part a range's first successor from the rest, the outermost last. Each is given
    /// as the successor after it.
    #[inline]
    pub fn cuts(&self, range: SuccessorRange, cuts: &mut Vec<u32>) {
        let mut before = range.start;
        while before < range.end - 1 {
            cuts.push(before + 1);
            before = self.all[before as usize].higher;
        }
    }

    /// The targets that the range leads to first stand among the children of `home`, if any does.
    #[inline]
    fn rank(&mut self, placement: &Placement, range: SuccessorRange, home: BlockId) {
        if range.len() > 2 {
            let all = &mut self.all[range.start as usize..range.end as usize];
            let (ranks, mut lower) = (ranks(placement, all, home), Vec::<usize>::new());
            for (cut, &rank) in ranks.iter().enumerate() {
                all[cut].higher = u32::MAX;
                while let Some(earlier) = lower.pop_if(|&mut earlier| ranks[earlier] <= rank) {
                    all[earlier].higher = range.start + cut as u32;
                }
                lower.push(cut);
            }
        }
    }
}

/// The `if` of a cut must close at the first block where its two sides meet, so that is its rank.
/// Cuts that close together are ranked like the marks on a ruler, which halves them.
fn ranks(placement: &Placement, all: &[Successor], home: BlockId) -> Vec<Rank> {
    let ruler = |count: usize| (count as u32).trailing_zeros();
    let (first, end) = (all[0].goal, placement.nodes[home].end);
    let mut ranks = vec![(0, false, 0); all.len() - 1];
    let (mut open, mut next, mut position) = (Vec::new(), 0, first.position());
    while position < end {
        let (block, here) = (placement.blocks[position as usize], Goal::block_at(position));
        while next < ranks.len() && all[next + 1].goal <= here {
            open.push(next);
            next += 1;
        }
        let sources = &placement.sources[block];
        let inflow = sources.get(sources.partition_point(|&source| source < first.position()));
        if let Some(&inflow) = inflow.filter(|&&source| source < position) {
            let kept = open.partition_point(|&cut| all[cut + 1].goal.position() <= inflow);
            for (cut, count) in open.drain(kept..).zip(1..) {
                ranks[cut] = (position, all[cut + 1].goal == here, ruler(count));
            }
        }
        position = placement.nodes[block].end;
    }
    open.into_iter().zip(1..).for_each(|(cut, count)| ranks[cut] = (end, false, ruler(count)));
    (next..ranks.len())
        .zip(0..)
        .for_each(|(cut, count)| ranks[cut] = (u32::MAX, false, ruler(count)));
    ranks
}
