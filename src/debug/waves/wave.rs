//! Runs a lowered program for many lanes at once, as a GPU does.
//!
//! Lanes part at a test and meet again at the end of its `if` or `switch`. Those that continue wait at the end
//! of the loop's body, and those that break wait behind the loop.

use crate::ir::{BlockId, IdVec};
use crate::program::{ControlFlow, Lane, Op, Program};

pub const MAX_LANES: usize = Mask::BITS as usize;

/// The most ops that one wave runs.
const BUDGET: usize = 2_000_000;

/// Bit `n` stands for lane `n`.
pub type Mask = u32;

/// A block, run by some lanes together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    /// The block of the input.
    pub block: BlockId,
    /// The block as drawn: the same, or one of its copies.
    pub drawn: BlockId,
    pub mask: Mask,
}

impl Visit {
    /// The lowest of its lanes.
    pub fn first_lane(self) -> usize {
        self.mask.trailing_zeros() as usize
    }
}

#[derive(Clone, Debug, Default)]
pub struct Wave {
    pub visits: Vec<Visit>,
    /// For each lane, the edge that it takes at each of its visits.
    pub edges: Vec<Vec<u32>>,
    /// Some lanes never returned: they had no choice left, or the wave ran too long.
    pub is_cut: bool,
}

/// The lanes that wait in an open construct.
#[derive(Clone, Copy)]
struct Waiting {
    /// The index of the next bracket of the construct.
    closer: usize,
    /// Those that have finished their arm or have broken out.
    done: Mask,
    /// Those that wait for a later arm, or for the loop's next round.
    pending: Mask,
}

impl Wave {
    /// `choose` gets each lane of a visit, from the lowest. A lane that gets no edge is dropped.
    pub fn run(
        program: &Program,
        lanes: usize,
        choose: &mut dyn FnMut(usize, Visit) -> Option<u32>,
    ) -> Self {
        assert!((1..=MAX_LANES).contains(&lanes));
        let mut wave = Self { edges: vec![Vec::new(); lanes], ..Self::default() };
        let (mut states, flow) = (vec![Lane::default(); lanes], ControlFlow::new(program));
        let mut open = Vec::<Waiting>::new();
        // For each open label, its place among the open constructs.
        let mut depths = IdVec::filled(0, program.labels().len());
        let (mut active, mut at) = (Mask::MAX >> (MAX_LANES - lanes), 0);
        for _ in 0..BUDGET {
            let Some(&op) = program.ops.get(at) else { return wave };
            let top = open.len().wrapping_sub(1);
            match op {
                Op::Block(block @ drawn) | Op::Copy { of: block, block: drawn } => {
                    let visit = Visit { block, drawn, mask: active };
                    wave.visits.push(visit);
                    for lane in lanes_of(active) {
                        let edge = choose(lane, visit);
                        wave.edges[lane].extend(edge);
                        states[lane].edge = edge.unwrap_or(0);
                        if edge.is_none() {
                            (active, wave.is_cut) = (active & !(1 << lane), true);
                        }
                    }
                }
                Op::Set(selector, value) => {
                    lanes_of(active).for_each(|lane| states[lane].set(selector, value));
                }
                Op::If(_) | Op::Switch(_) => {
                    open.push(Waiting { closer: flow.partner(at), done: 0, pending: active });
                    active = entering(&flow, [at, at], active, &mut states);
                    open[top.wrapping_add(1)].pending &= !active;
                }
                Op::Else | Op::Case(_) => {
                    let (opener, waiting) = (flow.partner(flow.end(at)), &mut open[top]);
                    (waiting.closer, waiting.done) = (flow.partner(at), waiting.done | active);
                    active = entering(&flow, [opener, at], waiting.pending, &mut states);
                    waiting.pending &= !active;
                }
                Op::Loop(label) | Op::Labelled(label) => {
                    depths[label] = open.len();
                    open.push(Waiting { closer: flow.end(at), done: 0, pending: 0 });
                }
                Op::End if flow.successor(at, None) <= at && active | open[top].pending != 0 => {
                    active |= std::mem::take(&mut open[top].pending);
                    at = flow.partner(at);
                }
                Op::End => {
                    active |= open[top].done | open[top].pending;
                    open.pop();
                }
                Op::Break(label) => open[depths[label]].done |= std::mem::take(&mut active),
                Op::Continue(label) => open[depths[label]].pending |= std::mem::take(&mut active),
                Op::Invented(_) => {}
                Op::Return => active = 0,
            }
            at = match open.last() {
                _ if active != 0 => at + 1,
                Some(waiting) => waiting.closer,
                None => return wave,
            };
        }
        Self { is_cut: true, ..wave }
    }

    /// How many blocks a lane has run before a visit.
    pub fn step_of(&self, lane: usize, visit: usize) -> usize {
        self.visits[..visit].iter().filter(|earlier| earlier.mask >> lane & 1 == 1).count()
    }

    /// The edge that a lane takes at a visit, if it takes part.
    pub fn edge_of(&self, lane: usize, visit: usize) -> Option<u32> {
        let edge = self.edges[lane].get(self.step_of(lane, visit));
        edge.copied().filter(|_| self.visits[visit].mask >> lane & 1 == 1)
    }

    /// Splits a visit's lanes by the run of `header` that each last took part in, earliest first.
    pub fn by_round(&self, visit: usize, header: BlockId) -> Vec<Mask> {
        let (mut left, mut groups) = (self.visits[visit].mask, Vec::new());
        for round in self.visits[..visit].iter().rev().filter(|round| round.drawn == header) {
            groups.extend(Some(round.mask & left).filter(|&group| group != 0));
            left &= !round.mask;
        }
        groups.reverse();
        groups
    }
}

/// Those of some lanes that the `if` or `switch` at `opener` sends into the arm after `bracket`.
fn entering(
    flow: &ControlFlow,
    [opener, bracket]: [usize; 2],
    lanes: Mask,
    states: &mut [Lane],
) -> Mask {
    let enters = |&lane: &usize| flow.step(opener, &mut states[lane]) == bracket + 1;
    lanes_of(lanes).filter(enters).fold(0, |mask, lane| mask | 1 << lane)
}

fn lanes_of(mask: Mask) -> impl Iterator<Item = usize> {
    let masks = std::iter::successors(Some(mask), |mask| Some(mask & mask.checked_sub(1)?));
    masks.take_while(|&mask| mask != 0).map(|mask| mask.trailing_zeros() as usize)
}
