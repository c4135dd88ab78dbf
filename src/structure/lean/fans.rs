//! The edges of the block just run, and the order in which `if`s tell them apart.
//!
//! Such tests are free, since they read no selector. The aim is to finish with each group of cases
//! that meet or fall into each other before the next one starts, and otherwise to halve.

use super::flow::Flow;
use super::outline::{Goal, Outline};
use crate::analysis::LoopId;
use crate::ir::{BlockId, Edge};

/// All of a block's edges to one target.
pub struct Spoke {
    pub edge: Edge,
    pub goal: Goal,
    /// Where its edges start in [`Fans::indexes`].
    start: u32,
    /// The next spoke that has a higher cut after it than this one has.
    higher: u32,
}

/// A run of one block's spokes, which are sorted by goal.
#[derive(Clone, Copy)]
pub struct Fan {
    start: u32,
    end: u32,
}

impl Fan {
    pub fn len(self) -> u32 {
        self.end - self.start
    }

    pub fn split(self, cut: u32) -> (Self, Self) {
        (Self { end: cut, ..self }, Self { start: cut, ..self })
    }
}

/// Ranks the cut between two spokes. The highest is the outermost `if`.
type Rank = (u32, bool, u32);

pub struct Fans {
    spokes: Vec<Spoke>,
    indexes: Vec<u32>,
    /// Where each position's spokes start.
    starts: Vec<u32>,
}

impl Fans {
    pub fn new(outline: &Outline) -> Self {
        let edges = outline.graph.target_count();
        let (mut spokes, mut indexes) = (Vec::with_capacity(edges), Vec::with_capacity(edges));
        let (mut starts, mut sorted) = (Vec::with_capacity(outline.blocks.len() + 1), Vec::new());
        starts.push(0);
        for &from in &outline.blocks {
            let targets = outline.graph.targets(from);
            sorted.clear();
            sorted.extend(targets.iter().map(|&to| outline.goal(Edge { from, to })).zip(0..));
            sorted.sort_unstable();
            let mut previous = None;
            for &(goal, index) in &sorted {
                if previous.replace(goal) != Some(goal) {
                    let edge = Edge { from, to: targets[index as usize] };
                    spokes.push(Spoke {
                        edge,
                        goal,
                        start: indexes.len() as u32,
                        higher: u32::MAX,
                    });
                }
                indexes.push(index);
            }
            starts.push(spokes.len() as u32);
        }
        Self { spokes, indexes, starts }
    }

    #[inline]
    pub fn nearest(&self, fan: Fan) -> &Spoke {
        &self.spokes[fan.start as usize]
    }

    #[inline]
    pub fn flow(&self, fan: Fan) -> Flow {
        Flow::Fan(self.nearest(fan).goal, fan)
    }

    /// A fan's edges, as indexes into the targets of its block.
    pub fn indexes(&self, fan: Fan) -> &[u32] {
        let end = self
            .spokes
            .get(fan.end as usize)
            .map_or(self.indexes.len(), |next| next.start as usize);
        &self.indexes[self.nearest(fan).start as usize..end]
    }

    /// All the edges of the block at a position.
    #[inline]
    pub fn whole(&mut self, outline: &Outline, position: u32) -> Fan {
        let at = position as usize;
        let fan = Fan { start: self.starts[at], end: self.starts[at + 1] };
        self.rank(outline, fan, outline.blocks[at]);
        fan
    }

    /// Parts a fan into the spokes that stay in a loop and those that leave it.
    pub fn split_at_loop(&mut self, outline: &Outline, fan: Fan, id: LoopId) -> (Fan, Fan) {
        let goal = outline.end_of_body(id);
        let cut = self.spokes[fan.start as usize..fan.end as usize]
            .partition_point(|spoke| spoke.goal <= goal);
        let (near, far) = fan.split(fan.start + cut as u32);
        self.rank(outline, near, self.nearest(near).edge.from);
        self.rank(outline, far, outline.loops[id].header);
        (near, far)
    }

    /// Adds the cuts that part a fan's first spoke from the rest, the outermost last. Each is given
    /// as the spoke after it.
    #[inline]
    pub fn cuts(&self, fan: Fan, cuts: &mut Vec<u32>) {
        let mut before = fan.start;
        while before < fan.end - 1 {
            cuts.push(before + 1);
            before = self.spokes[before as usize].higher;
        }
    }

    /// The targets that the fan leads to first stand among the children of `home`, if any does.
    #[inline]
    fn rank(&mut self, outline: &Outline, fan: Fan, home: BlockId) {
        if fan.len() > 2 {
            let spokes = &mut self.spokes[fan.start as usize..fan.end as usize];
            let (ranks, mut lower) = (ranks(outline, spokes, home), Vec::<usize>::new());
            for (cut, &rank) in ranks.iter().enumerate() {
                spokes[cut].higher = u32::MAX;
                while let Some(earlier) = lower.pop_if(|&mut earlier| ranks[earlier] <= rank) {
                    spokes[earlier].higher = fan.start + cut as u32;
                }
                lower.push(cut);
            }
        }
    }
}

/// The `if` of a cut must close at the first block where its two sides meet, so that is its rank.
/// Cuts that close together are ranked like the marks on a ruler, which halves them.
fn ranks(outline: &Outline, spokes: &[Spoke], home: BlockId) -> Vec<Rank> {
    let ruler = |count: usize| (count as u32).trailing_zeros();
    let (first, end) = (spokes[0].goal, outline.places[home].end);
    let mut ranks = vec![(0, false, 0); spokes.len() - 1];
    let (mut open, mut next, mut position) = (Vec::new(), 0, first.position());
    while position < end {
        let (block, here) = (outline.blocks[position as usize], Goal::block_at(position));
        while next < ranks.len() && spokes[next + 1].goal <= here {
            open.push(next);
            next += 1;
        }
        let sources = &outline.sources[block];
        let inflow = sources.get(sources.partition_point(|&source| source < first.position()));
        if let Some(&inflow) = inflow.filter(|&&source| source < position) {
            let kept = open.partition_point(|&cut| spokes[cut + 1].goal.position() <= inflow);
            for (cut, count) in open.drain(kept..).zip(1..) {
                ranks[cut] = (position, spokes[cut + 1].goal == here, ruler(count));
            }
        }
        position = outline.places[block].end;
    }
    open.into_iter().zip(1..).for_each(|(cut, count)| ranks[cut] = (end, false, ruler(count)));
    (next..ranks.len())
        .zip(0..)
        .for_each(|(cut, count)| ranks[cut] = (u32::MAX, false, ruler(count)));
    ranks
}
