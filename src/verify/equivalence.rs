//! Decides whether every run of a program visits the blocks that its graph would.
//!
//! Branch outcomes are free choices and selectors take finitely many values, so the check visits
//! every state that can occur: a block about to run, and the selectors that may still be read.
//! A block's edges travel together until a test tells them apart, which keeps a big switch linear.

use super::selectors::LiveSelectors;
use crate::ir::{BlockId, Graph};
use crate::program::{ControlFlow, Op, Operand, Program, Selector};
use foldhash::HashSet;
use std::collections::{BTreeMap, BTreeSet};

/// The most ops that one check runs, over all states.
pub const BUDGET: usize = 30_000_000;

/// What [`check`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Verdict {
    /// For one lane, every run of the program is a path of the graph, and the other way round.
    Equivalent,
    /// Some path of the graph is no run of the program.
    Differs(Difference),
    /// The check ran out of its [`BUDGET`].
    NotChecked,
}

/// A shortest path on which graph and program part ways.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Difference {
    /// The blocks that both run, from the entry.
    pub path: Vec<BlockId>,
    /// The block that the graph runs next. None if it returns.
    pub expected: Option<BlockId>,
    /// What the program does instead.
    pub fault: Fault,
    /// The selectors that are set by then, but for some that will not be read again.
    pub selectors: Vec<(Selector, u32)>,
}

/// What the program does instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Fault {
    /// It runs this block.
    Runs(BlockId),
    /// It returns.
    Returns,
    /// It loops for ever, and runs no block.
    Spins,
    /// It tests a selector that nothing has set.
    ReadsUnset(Selector),
    /// It tests the outcome of a block that is not the last one run.
    TestsStale(BlockId),
}

/// Holds a program, lowered or not, against its graph.
pub fn check(graph: &Graph, program: &Program) -> Verdict {
    let flow = ControlFlow::new(program);
    let mut landings: Vec<_> = (0..=program.ops.len()).collect();
    for (at, op) in program.ops.iter().enumerate().rev() {
        let is_idle = op.runs().is_none() && op.operand().is_none() && !matches!(op, Op::Set(..));
        if let Some(next) = flow.successors(at).next().filter(|&next| is_idle && next > at) {
            landings[at] = landings[next];
        }
    }
    let (live, states, seen) = (LiveSelectors::find(&flow), Vec::new(), HashSet::default());
    let mut search = Search { graph, flow, landings, live, states, seen, fuel: BUDGET };
    let Err(verdict) = search.run() else { return Verdict::Equivalent };
    verdict
}

/// The selectors that are set, in order.
type Values = Vec<(Selector, u32)>;

struct State {
    /// The index of the op that runs it.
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
    flow: ControlFlow<'a>,
    /// For each op, the first from there on that does more than pass control forwards.
    landings: Vec<usize>,
    live: LiveSelectors,
    states: Vec<State>,
    seen: HashSet<(usize, Values)>,
    fuel: usize,
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Verdict> {
        let mut walks = vec![Walk { at: 0, values: Vec::new(), edges: [0].into() }];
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
            walks.push(Walk { at: state.at + 1, values, edges });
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
            walk.at = self.landings[walk.at];
            let Some(&op) = self.flow.program.ops.get(walk.at) else { return Ok(Fault::Returns) };
            let find = |selector| walk.values.binary_search_by_key(&selector, |set| set.0);
            let value = match (op, op.operand()) {
                (Op::Block(block) | Op::Copy { of: block, .. }, _) => {
                    return Ok(Fault::Runs(block));
                }
                (Op::Set(selector, value), _) => {
                    match find(selector) {
                        Ok(index) => walk.values[index].1 = value,
                        Err(index) => walk.values.insert(index, (selector, value)),
                    }
                    None
                }
                (_, Some(Operand::Selector(selector))) => match find(selector) {
                    Ok(index) => Some(walk.values[index].1),
                    Err(_) => return Ok(Fault::ReadsUnset(selector)),
                },
                (_, Some(Operand::Edge(block))) => {
                    if last.map(|index| self.states[index].block) != Some(block) {
                        return Ok(Fault::TestsStale(block));
                    }
                    self.split(walk, others);
                    walk.edges.first().copied()
                }
                _ if !repeats.insert((walk.at, walk.values.clone())) => return Ok(Fault::Spins),
                _ => None,
            };
            walk.at = self.flow.successor(walk.at, value);
        }
    }

    /// Leaves a walk only edges that go one way at its `If` or `Switch`, and starts others for the rest.
    fn split(&self, walk: &mut Walk, others: &mut Vec<Walk>) {
        let (program, mut groups) = (self.flow.program, BTreeMap::<_, BTreeSet<_>>::new());
        // A rung of a ladder must not look at all the edges that pass it.
        let moved = match &program.ops[walk.at] {
            Op::If(test) => program
                .values(&test.condition)
                .iter()
                .filter_map(|edge| walk.edges.take(edge))
                .collect(),
            _ => std::mem::take(&mut walk.edges),
        };
        for edge in moved {
            groups.entry(self.flow.successor(walk.at, Some(edge))).or_default().insert(edge);
        }
        if walk.edges.is_empty() {
            walk.edges = groups.pop_first().map(|(_, edges)| edges).unwrap_or_default();
        }
        let start = |(at, edges)| Walk { at, values: walk.values.clone(), edges };
        others.extend(groups.into_iter().map(start));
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
                let difference =
                    Difference { path, expected, fault: outcome, selectors: walk.values };
                return Err(Verdict::Differs(difference));
            }
        }
        if let Fault::Runs(block) = outcome {
            walk.values.retain(|&(selector, _)| self.live.is_live(selector, walk.at));
            if self.seen.insert((walk.at, walk.values.clone())) {
                // A state holds memory, so it costs more than an op.
                self.fuel = self.fuel.saturating_sub(8);
                self.states.push(State { at: walk.at, block, values: walk.values, previous: last });
            }
        }
        Ok(())
    }
}
