//! Runs a lowered program for many lanes at once, as a GPU does.
//!
//! Lanes part at a test and meet again at the end of its `if`. Those that continue wait at the end
//! of the loop's body, and those that break wait behind the loop.

use crate::debug::run::Lane;
use crate::ir::BlockId;
use crate::structure::{Op, Program};

pub const MAX_LANES: usize = Mask::BITS as usize;

/// The most ops that one wave runs.
const BUDGET: usize = 2_000_000;

/// Bit `n` stands for lane `n`.
pub type Mask = u32;

/// A block, run by some lanes together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    pub block: BlockId,
    pub mask: Mask,
}

#[derive(Clone, Debug, Default)]
pub struct Wave {
    pub visits: Vec<Visit>,
    /// For each lane, the edge that it takes at each of its visits.
    pub edges: Vec<Vec<u32>>,
    /// Some lanes never returned: they had no choice left, or the wave ran too long.
    pub is_cut: bool,
}

/// The lanes that wait in an open `if` or loop.
#[derive(Clone, Copy)]
struct Waiting {
    /// The index of the next bracket of the construct.
    closer: usize,
    /// In an `if`, the lanes outside the running arm. In a loop, those that have broken out.
    parked: Mask,
    continued: Mask,
}

impl Wave {
    /// `choose` gets a lane and the block that it runs. A lane that gets no edge is dropped.
    pub fn run(
        program: &Program,
        lanes: usize,
        choose: &mut dyn FnMut(usize, BlockId) -> Option<u32>,
    ) -> Self {
        assert!((1..=MAX_LANES).contains(&lanes));
        let mut wave = Self { edges: vec![Vec::new(); lanes], ..Self::default() };
        let (mut states, links) = (vec![Lane::default(); lanes], program.links());
        let (mut open, mut loops) = (Vec::<Waiting>::new(), Vec::new());
        let (mut active, mut at) = (Mask::MAX >> (MAX_LANES - lanes), 0);
        for _ in 0..BUDGET {
            let Some(&op) = program.ops.get(at) else { return wave };
            let top = open.len().wrapping_sub(1);
            match op {
                Op::Block(block) => {
                    wave.visits.push(Visit { block, mask: active });
                    for lane in lanes_of(active) {
                        let edge = choose(lane, block);
                        wave.edges[lane].extend(edge);
                        states[lane].edge = edge.unwrap_or(0);
                        if edge.is_none() {
                            (active, wave.is_cut) = (active & !(1 << lane), true);
                        }
                    }
                }
                Op::Set { selector, value } => {
                    lanes_of(active).for_each(|lane| states[lane].set(selector, value));
                }
                Op::If(test) => {
                    let failing =
                        lanes_of(active).filter(|&lane| !states[lane].passes(test, program));
                    let parked = failing.fold(0, |mask, lane| mask | 1 << lane);
                    open.push(Waiting { closer: links[at], parked, continued: 0 });
                    active &= !parked;
                }
                Op::Else => {
                    open[top].closer = links[at];
                    std::mem::swap(&mut active, &mut open[top].parked);
                }
                Op::Loop(_) => {
                    loops.push(open.len());
                    open.push(Waiting { closer: links[at], parked: 0, continued: 0 });
                }
                Op::EndLoop if active | open[top].continued != 0 => {
                    active |= std::mem::take(&mut open[top].continued);
                    at = links[at];
                }
                Op::EndIf | Op::EndLoop => {
                    active |= open[top].parked;
                    open.pop();
                    loops.pop_if(|innermost| *innermost == top);
                }
                Op::Break => open[loops[loops.len() - 1]].parked |= std::mem::take(&mut active),
                Op::Continue => {
                    open[loops[loops.len() - 1]].continued |= std::mem::take(&mut active);
                }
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
        for round in self.visits[..visit].iter().rev().filter(|round| round.block == header) {
            groups.extend(Some(round.mask & left).filter(|&group| group != 0));
            left &= !round.mask;
        }
        groups.reverse();
        groups
    }
}

fn lanes_of(mask: Mask) -> impl Iterator<Item = usize> {
    let masks = std::iter::successors(Some(mask), |mask| Some(mask & mask.checked_sub(1)?));
    masks.take_while(|&mask| mask != 0).map(|mask| mask.trailing_zeros() as usize)
}
