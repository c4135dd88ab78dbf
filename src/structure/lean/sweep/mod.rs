//! Writes the blocks in outline order, and routes every edge to its target.
//!
//! Control falls out of `if`s for as long as it can, and jumps only when it would otherwise meet
//! control with another goal. Where it cannot jump it mixes, and a test parts it again at the
//! nearest goal. Synthetic loops give more of it a `break` to take.

mod branches;
mod scopes;

use super::fans::Fans;
use super::flow::{Flow, Mixes};
use super::outline::{Goal, Outline};
use super::parting::Parting;
use super::sketch::{Mark, Sketch};
use super::streams::{Held, Streams};
use crate::ir::{BlockId, Edge, IdVec};
use branches::Branch;
use scopes::Scope;

/// After this many blocks, a function's reset is no longer shared. That keeps the selector's life
/// short, and with it the number of states that a checker has to visit.
const RESET_REACH: u32 = 128;

struct Sweep<'a> {
    outline: &'a Outline<'a>,
    is_wrapped: &'a IdVec<BlockId, bool>,
    fans: &'a mut Fans,
    sketch: Sketch,
    streams: Streams<'a>,
    mixes: Mixes,
    parting: Parting,
    flow: Flow,
    branches: Vec<Branch>,
    scopes: Vec<Scope>,
    /// What has broken out of the open loops so far.
    exits: Vec<Flow>,
    held: IdVec<BlockId, Option<Held>>,
    /// The first position at which the function's reset may move on.
    next_top: u32,
    cuts: Vec<u32>,
}

/// A block that `is_wrapped` ends a synthetic loop, with those under it. The loop opens at its parent.
pub fn sweep(
    outline: &Outline,
    fans: &mut Fans,
    is_wrapped: &IdVec<BlockId, bool>,
    mut marks: Vec<Mark>,
) -> Sketch {
    let (blocks, edges) = (outline.blocks.len(), outline.graph.target_count());
    marks.clear();
    marks.reserve(2 * blocks + 3 * edges);
    let mut sweep = Sweep {
        outline,
        fans,
        is_wrapped,
        sketch: Sketch { marks, meetings: Vec::new(), overhead: 0 },
        streams: Streams::new(outline.loops, 2 * edges),
        mixes: Mixes::default(),
        parting: Parting::default(),
        flow: Flow::None,
        branches: Vec::new(),
        scopes: Vec::new(),
        exits: Vec::new(),
        held: IdVec::filled(None, outline.graph.len()),
        next_top: RESET_REACH,
        cuts: Vec::new(),
    };
    sweep.flow = Flow::Pure(Goal::block_at(0), sweep.streams.top(None, BlockId::ENTRY, None));
    for (&block, position) in outline.blocks.iter().zip(0..) {
        if !outline.is_new_latch(block) {
            sweep.write(block, position);
        }
        while sweep.scopes.last().is_some_and(|scope| scope.end == position + 1) {
            sweep.close_scope();
        }
    }
    sweep.close_branches(0);
    sweep.streams.fill(&mut sweep.sketch.marks);
    Sketch { overhead: sweep.sketch.overhead + sweep.streams.stored.len(), ..sweep.sketch }
}

impl Sweep<'_> {
    fn write(&mut self, block: BlockId, position: u32) {
        let (outline, is_wrapped) = (self.outline, self.is_wrapped);
        let mut held = self.reach(Goal::block_at(position));
        self.flow = Flow::None;
        if position >= self.next_top && self.scopes.is_empty() && self.waiting() == Goal::NEVER {
            self.next_top = position + RESET_REACH;
            held = self.begin_body(None, block, None);
        }
        let mut unopened = outline.loops.headed_by(block);
        for &child in outline.children[block].iter().rev().filter(|&&child| is_wrapped[child]) {
            if let Some(id) = unopened.take_if(|_| !outline.places[child].is_exit) {
                held = self.open_natural(id, held);
            }
            self.open_scope(None, outline.places[child].end);
        }
        if let Some(id) = unopened {
            held = self.open_natural(id, held);
        }
        self.sketch.marks.push(Mark::Block(block));
        self.held[block] = Some(held);
        let fan = self.fans.whole(outline, position);
        match fan.len() {
            0 => self.sketch.marks.push(Mark::Return),
            1 | 2 => self.flow = self.fans.flow(fan),
            _ => {
                let inside = self.break_as_one(block, fan);
                self.flow = self.fans.flow(inside);
            }
        }
    }

    /// An edge that a flow carries to its nearest goal.
    fn edge(&self, flow: Flow) -> Edge {
        match flow {
            Flow::Pure(_, stream) => self.streams.all[stream].edge,
            Flow::Mixed(_, mix) => self.streams.all[self.mixes.all[mix].nearest().1].edge,
            Flow::None | Flow::Fan(..) => unreachable!("only streams carry edges"),
        }
    }

    /// Gives the flow a slot here.
    #[inline]
    fn seal(&mut self) {
        let slot = self.sketch.marks.len() as u32;
        match self.flow {
            Flow::Pure(_, stream) => {
                self.streams.all[stream].slots.get_or_insert([slot; 2])[1] = slot
            }
            Flow::Mixed(_, mix) => self.mixes.all[mix].slot = slot,
            Flow::None | Flow::Fan(..) => return,
        }
        self.sketch.marks.push(Mark::Slot { edge: self.edge(self.flow), store: None, jump: None });
    }
}
