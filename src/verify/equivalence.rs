//! Decides whether every run of a program visits the blocks that its graph would.
//!
//! Branch outcomes are free choices and selectors take finitely many values, so the check visits
//! every state that can occur: a block about to run, and the selectors that may still be read.
//! A block's edges travel together until a test tells them apart, which keeps a big switch linear.

use super::flow::Flow;
use crate::ir::{BlockId, Graph};
use crate::structure::{Condition, Op, Program, Selector};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The most ops that one check runs, over all states.
pub const BUDGET: usize = 30_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// For one lane, every run of the program is a path of the graph, and the other way round.
    Equivalent,
    Differs(Difference),
    /// The check ran out of its [`BUDGET`].
    NotChecked,
}

/// A shortest path on which graph and program part ways.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The blocks that both run, from the entry.
    pub path: Vec<BlockId>,
    /// The block that the graph runs next. None if it returns.
    pub expected: Option<BlockId>,
    pub fault: Fault,
}

/// What the program does instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Fault {
    Runs(BlockId),
    Returns,
    Spins,
    ReadsUnset(Selector),
    /// It tests the outcome of a block that is not the last one run.
    TestsStale(BlockId),
    JumpsOutsideLoop,
}

pub fn check(graph: &Graph, program: &Program) -> Verdict {
    let flow = Flow::new(program);
    let mut search =
        Search { graph, program, flow, states: Vec::new(), seen: HashSet::default(), fuel: BUDGET };
    let Err(verdict) = search.run() else { return Verdict::Equivalent };
    verdict
}

/// The selectors that are set, in order.
type Values = Vec<(Selector, u32)>;

struct State {
    /// The index of an [`Op::Block`].
    at: usize,
    block: BlockId,
    values: Values,
    previous: Option<usize>,
}

/// Some edges of the last block run, on their way to the next.
struct Walk {
    at: usize,
    values: Values,
    edges: BTreeSet<u32>,
}

struct Search<'a> {
    graph: &'a Graph,
    program: &'a Program,
    flow: Flow,
    states: Vec<State>,
    seen: HashSet<(usize, Values)>,
    fuel: usize,
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Verdict> {
        let mut walks = vec![Walk { at: self.flow.entry, values: Vec::new(), edges: [0].into() }];
        let mut last = None;
        loop {
            while let Some(mut walk) = walks.pop() {
                let outcome = self.advance(&mut walk, last, &mut walks)?;
                self.arrive(walk, outcome, last)?;
            }
            let next = last.map_or(0, |index| index + 1);
            let Some(state) = self.states.get_mut(next) else { return Ok(()) };
            let edges = (0..self.graph.targets(state.block).len().max(1) as u32).collect();
            let values = std::mem::take(&mut state.values);
            walks.push(Walk { at: self.flow.next[state.at][0], values, edges });
            last = Some(next);
        }
    }

    /// Runs ops up to the next block. Edges that a test sends the other way go to `others`.
    fn advance(
        &mut self,
        walk: &mut Walk,
        last: Option<usize>,
        others: &mut Vec<Walk>,
    ) -> Result<Fault, Verdict> {
        let mut repeats = HashSet::default();
        loop {
            self.fuel = self.fuel.checked_sub(1).ok_or(Verdict::NotChecked)?;
            let mut way = 0;
            match self.program.ops.get(walk.at) {
                None | Some(Op::Return) => return Ok(Fault::Returns),
                Some(&Op::Block(block)) => return Ok(Fault::Runs(block)),
                Some(&Op::Set { selector, value }) => {
                    match walk.values.binary_search_by_key(&selector, |set| set.0) {
                        Ok(index) => walk.values[index].1 = value,
                        Err(index) => walk.values.insert(index, (selector, value)),
                    }
                }
                Some(Op::If(test)) => {
                    let [holds, fails] = [test.is_negated, !test.is_negated].map(usize::from);
                    way = fails;
                    if let Some((block, edges)) = self.program.edges_of(&test.condition) {
                        if last.map(|index| self.states[index].block) != Some(block) {
                            return Ok(Fault::TestsStale(block));
                        }
                        let edges: BTreeSet<_> =
                            edges.iter().filter_map(|edge| walk.edges.take(edge)).collect();
                        if walk.edges.is_empty() {
                            (walk.edges, way) = (edges, holds);
                        } else if !edges.is_empty() {
                            let at = self.flow.next[walk.at][holds];
                            others.push(Walk { at, values: walk.values.clone(), edges });
                        }
                    } else if let Condition::Equals { selector, value } = test.condition {
                        match walk.values.iter().find(|set| set.0 == selector) {
                            None => return Ok(Fault::ReadsUnset(selector)),
                            Some(set) if set.1 == value => way = holds,
                            Some(_) => {}
                        }
                    }
                }
                Some(_) if self.flow.is_stray[walk.at] => return Ok(Fault::JumpsOutsideLoop),
                Some(_) if !repeats.insert((walk.at, walk.values.clone())) => {
                    return Ok(Fault::Spins);
                }
                Some(_) => {}
            }
            walk.at = self.flow.next[walk.at][way];
        }
    }

    /// Holds what the program did against where each of the walk's edges leads.
    fn arrive(
        &mut self,
        mut walk: Walk,
        outcome: Fault,
        last: Option<usize>,
    ) -> Result<(), Verdict> {
        let targets = last
            .map_or(&[BlockId::ENTRY][..], |index| self.graph.targets(self.states[index].block));
        for &edge in &walk.edges {
            let expected = targets.get(edge as usize).copied();
            if outcome != expected.map_or(Fault::Returns, Fault::Runs) {
                let backwards = std::iter::successors(last, |&index| self.states[index].previous);
                let mut path: Vec<_> = backwards.map(|index| self.states[index].block).collect();
                path.reverse();
                return Err(Verdict::Differs(Difference { path, expected, fault: outcome }));
            }
        }
        if let Fault::Runs(block) = outcome {
            walk.values.retain(|&(selector, _)| self.flow.is_live(selector, walk.at));
            if self.seen.insert((walk.at, walk.values.clone())) {
                // A state holds memory, so it costs more than an op.
                self.fuel = self.fuel.saturating_sub(8);
                self.states.push(State { at: walk.at, block, values: walk.values, previous: last });
            }
        }
        Ok(())
    }
}
