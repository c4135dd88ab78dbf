//! Walks that get somewhere: to a block, or to any statement of the program.

use super::{End, Machine, Walk};
use crate::analysis::NextEdges;
use crate::ir::{BlockId, IdVec};
use std::collections::VecDeque;

/// The most statements that one search runs. Every case of a switch climbs its ladder anew.
const BUDGET: usize = 20_000_000;

impl Machine<'_> {
    /// A shortest walk on from stop `now` that runs `block`, with the stop at which it does.
    /// If there is none from there, it is one from the entry.
    pub fn reach_block(&self, walk: &Walk, now: usize, block: BlockId) -> Option<(Walk, usize)> {
        let toward = NextEdges::to(self.graph, [block]);
        let is_goal = |at: usize, _| self.program.ops[at].runs() == Some(block);
        self.reach_by(walk, now, &is_goal, &|start| {
            let first = start.stops[start.last()].block?;
            let edge = toward.edge(first)?;
            let (mut edges, mut at) = (vec![edge], self.graph.targets(first)[edge as usize]);
            while at != block {
                let (edge, targets) = (toward.edge(at)?, self.graph.targets(at));
                edges.extend((targets.len() > 1).then_some(edge));
                at = targets[edge as usize];
            }
            Some(edges)
        })
    }

    /// The same for a statement. `is_goal` gets an op's index, and whether it is a test that holds.
    pub fn reach(
        &self,
        walk: &Walk,
        now: usize,
        is_goal: &dyn Fn(usize, bool) -> bool,
    ) -> Option<(Walk, usize)> {
        self.reach_by(walk, now, is_goal, &|start| self.search(start, is_goal))
    }

    /// `search` gives the choices that lead on to the goal from a walk that waits.
    fn reach_by(
        &self,
        walk: &Walk,
        now: usize,
        is_goal: &dyn Fn(usize, bool) -> bool,
        search: &dyn Fn(&Walk) -> Option<Vec<u32>>,
    ) -> Option<(Walk, usize)> {
        let attempt = |mut edges: Vec<u32>, first: usize| {
            let find = |walk: &Walk| {
                (first..walk.stops.len())
                    .find(|&it| is_goal(walk.stops[it].at, walk.stops[it].holds))
            };
            let mut walk = self.walk(&edges, &mut |_| None);
            if find(&walk).is_none() && walk.end == End::Waiting {
                edges.extend(search(&walk)?);
                walk = self.walk(&edges, &mut |_| None);
            }
            find(&walk).map(|stop| (walk, stop))
        };
        attempt(walk.edges_before(now), now + 1).or_else(|| attempt(Vec::new(), 0))
    }

    /// Goes breadth first over the blocks, each with the selectors that it is first reached with.
    fn search(&self, start: &Walk, is_goal: &dyn Fn(usize, bool) -> bool) -> Option<Vec<u32>> {
        let stop = start.stops[start.last()];
        let (first, mut fuel) = (stop.block?, BUDGET);
        let mut arrivals = IdVec::<BlockId, Option<(BlockId, u32)>>::filled(None, self.graph.len());
        let mut todo = VecDeque::from([(first, stop.at, start.lane.clone())]);
        while let Some((block, block_at, arrived)) = todo.pop_front() {
            for edge in 0..self.graph.targets(block).len().max(1) as u32 {
                let mut lane = arrived.clone();
                lane.edge = edge;
                let mut at = self.execute(block_at, &mut lane).1;
                while let Some(&op) = self.program.ops.get(at) {
                    fuel = fuel.checked_sub(1)?;
                    let (holds, next) = self.execute(at, &mut lane);
                    if is_goal(at, holds) {
                        let way = std::iter::successors(Some((block, edge)), |way| arrivals[way.0]);
                        let way = way.filter(|&(from, _)| self.graph.targets(from).len() > 1);
                        let mut edges: Vec<_> = way.map(|(_, edge)| edge).collect();
                        edges.reverse();
                        return Some(edges);
                    }
                    if let Some(to) = op.runs() {
                        if to != first && arrivals[to].is_none() {
                            arrivals[to] = Some((block, edge));
                            todo.push_back((to, at, lane));
                        }
                        break;
                    }
                    at = next;
                }
            }
        }
        None
    }
}
