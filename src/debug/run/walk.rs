//! One lane's way through a program. It follows from the choices alone, so any stop can be shown.

use crate::ir::{BlockId, Graph};
use crate::program::{ControlFlow, Lane, Op, Program};

/// The most stops of one walk.
const MAX_STOPS: usize = 1_000_000;

/// A statement that has run. A test and the lone jump that it guards are one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop {
    /// The index of its op.
    pub at: usize,
    /// The last block run, which may be this statement.
    pub block: Option<BlockId>,
    /// The edge that the block takes. None if it has none, or if that is still to be chosen.
    pub edge: Option<u32>,
    /// For an `if`, whether its test holds.
    pub holds: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Returned,
    /// The last stop is a block whose edge is still to be chosen.
    Waiting,
    /// The lane is in a loop with no branch, or has made too many stops.
    Abandoned,
}

#[derive(Clone, Debug)]
pub struct Walk {
    /// There is at least one.
    pub stops: Vec<Stop>,
    /// For each block run that has several targets, its stop's index and its edge.
    pub choices: Vec<(usize, u32)>,
    pub end: End,
    pub(super) lane: Lane,
}

impl Walk {
    pub fn last(&self) -> usize {
        self.stops.len() - 1
    }

    /// The edges that were chosen before a stop.
    pub fn edges_before(&self, stop: usize) -> Vec<u32> {
        self.choices.iter().take_while(|choice| choice.0 < stop).map(|choice| choice.1).collect()
    }
}

/// A program that is equivalent to its graph, ready to run.
pub struct Machine<'a> {
    pub graph: &'a Graph,
    pub program: &'a Program,
    pub(super) flow: ControlFlow<'a>,
}

impl<'a> Machine<'a> {
    pub fn new(graph: &'a Graph, program: &'a Program) -> Self {
        Self { graph, program, flow: ControlFlow::new(program) }
    }

    /// Takes `edges` at the first branches, and then asks `choose` until it has no answer.
    /// An edge that its block does not have is no answer.
    pub fn walk(&self, edges: &[u32], choose: &mut dyn FnMut(BlockId) -> Option<u32>) -> Walk {
        let (stops, choices) = (Vec::new(), Vec::new());
        let mut walk = Walk { stops, choices, end: End::Abandoned, lane: Lane::default() };
        let (mut at, mut block, mut edge, mut unbranched) = (self.settle(0), None, None, 0);
        while walk.stops.len() < MAX_STOPS && unbranched <= self.graph.len() {
            let op = self.program.ops.get(at).copied();
            if let Some(running) = op.and_then(Op::runs) {
                let count = self.graph.targets(running).len() as u32;
                (block, edge, unbranched) =
                    (Some(running), (count == 1).then_some(0), unbranched + 1);
                if count > 1 {
                    let given = edges.get(walk.choices.len()).copied();
                    edge = given.or_else(|| choose(running)).filter(|&edge| edge < count);
                    let Some(edge) = edge else {
                        walk.stops.push(Stop { at, block, edge, holds: false });
                        return Walk { end: End::Waiting, ..walk };
                    };
                    walk.choices.push((walk.stops.len(), edge));
                    unbranched = 0;
                }
                walk.lane.edge = edge.unwrap_or(0);
            }
            if op.is_none() {
                return Walk { end: End::Returned, ..walk };
            }
            let (holds, next) = self.execute(at, &mut walk.lane);
            walk.stops.push(Stop { at, block, edge, holds });
            at = next;
        }
        walk
    }

    /// Runs a statement, and returns whether it is a test that holds, and the next statement.
    pub(super) fn execute(&self, at: usize, lane: &mut Lane) -> (bool, usize) {
        let mut next = self.flow.step(at, lane);
        let holds = matches!(self.program.ops[at], Op::If(_)) && next == at + 1;
        if let Some(jump) = self.guarded_jump(at).filter(|_| holds) {
            next = self.flow.step(jump, lane);
        }
        (holds, self.settle(next))
    }

    /// The `break` or `continue` that is all that the `If` at an index holds.
    pub fn guarded_jump(&self, at: usize) -> Option<usize> {
        let ops = &self.program.ops[at..];
        matches!(ops, [Op::If(_), Op::Break(_) | Op::Continue(_), Op::End, ..]).then_some(at + 1)
    }

    /// Passes over the brackets that decide nothing. The end of a loop repeats it, so it counts.
    fn settle(&self, mut at: usize) -> usize {
        let is_idle = |op| matches!(op, Op::Else | Op::Case(_) | Op::End | Op::Loop(_));
        while self.program.ops.get(at).copied().is_some_and(is_idle) {
            match self.flow.successor(at, None) {
                next if next > at => at = next,
                _ => break,
            }
        }
        at
    }
}
