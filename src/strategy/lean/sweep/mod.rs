//! Writes the blocks in placement order, and routes every edge to its target.
//!
//! Control falls out of `if`s for as long as it can, and jumps only when it would otherwise meet
//! control with another goal. Where it cannot jump it mixes, and a test parts it again at the
//! nearest goal. Synthetic loops give more of it a `break` to take.

mod branches;
mod scopes;

use super::Event;
use super::control::{Control, Mixes};
use super::parting::Parting;
use super::placement::{Goal, Placement};
use super::sketch::{Mark, Sketch};
use super::streams::{Held, Streams};
use super::successors::Successors;
use crate::ir::{BlockId, Edge, IdVec};
use crate::trace::Observer;
use branches::Branch;
use scopes::Scope;

/// After this many blocks, a function's reset is no longer shared. That keeps the selector's life
/// short, and with it the number of states that a checker has to visit.
const RESET_REACH: u32 = 128;

struct Sweep<'a, O> {
    observer: &'a mut O,
    placement: &'a Placement<'a>,
    is_wrapped: &'a IdVec<BlockId, bool>,
    successors: &'a mut Successors,
    sketch: Sketch,
    streams: Streams<'a>,
    mixes: Mixes,
    parting: Parting,
    control: Control,
    branches: Vec<Branch>,
    scopes: Vec<Scope>,
    /// What has broken out of the open loops so far.
    exits: Vec<Control>,
    held: IdVec<BlockId, Option<Held>>,
    /// The first position at which the function's reset may move on.
    next_top: u32,
    cuts: Vec<u32>,
}

/// A block that `is_wrapped` ends a synthetic loop, with those under it. The loop opens at its parent.
pub fn sweep(
    placement: &Placement,
    successors: &mut Successors,
    is_wrapped: &IdVec<BlockId, bool>,
    mut marks: Vec<Mark>,
    observer: &mut impl Observer<Event>,
) -> Sketch {
    let (blocks, edges) = (placement.blocks.len(), placement.graph.target_count());
    marks.clear();
    marks.reserve(2 * blocks + 3 * edges);
    let mut sweep = Sweep {
        observer,
        placement,
        successors,
        is_wrapped,
        sketch: Sketch { marks, meetings: Vec::new(), overhead: 0 },
        streams: Streams::new(placement.loops, 2 * edges),
        mixes: Mixes::default(),
        parting: Parting::default(),
        control: Control::None,
        branches: Vec::new(),
        scopes: Vec::new(),
        exits: Vec::new(),
        held: IdVec::filled(None, placement.graph.len()),
        next_top: RESET_REACH,
        cuts: Vec::new(),
    };
    sweep.control = Control::Pure(Goal::block_at(0), sweep.streams.top(None, BlockId::ENTRY, None));
    for (&block, position) in placement.blocks.iter().zip(0..) {
        if !placement.is_new_latch(block) {
            sweep.write(block, position);
        }
        while sweep.scopes.last().is_some_and(|scope| scope.end == position + 1) {
            sweep.close_scope();
        }
    }
    sweep.close_branches(0);
    sweep.streams.fill(&mut sweep.sketch.marks, sweep.observer);
    Sketch { overhead: sweep.sketch.overhead + sweep.streams.stored.len(), ..sweep.sketch }
}

impl<O: Observer<Event>> Sweep<'_, O> {
    fn write(&mut self, block: BlockId, position: u32) {
        let (placement, is_wrapped) = (self.placement, self.is_wrapped);
        let mut held = self.reach(Goal::block_at(position));
        self.control = Control::None;
        if position >= self.next_top && self.scopes.is_empty() && self.waiting() == Goal::NEVER {
            self.next_top = position + RESET_REACH;
            held = self.begin_body(None, block, None);
        }
        let mut unopened = placement.loops.headed_by(block);
        for &child in placement.children[block].iter().rev().filter(|&&child| is_wrapped[child]) {
            if let Some(id) = unopened.take_if(|_| !placement.nodes[child].is_exit) {
                held = self.open_natural(id, held);
            }
            self.observer.record(Event::Wrapped(self.next_mark()));
            self.open_scope(None, placement.nodes[child].end);
        }
        if let Some(id) = unopened {
            held = self.open_natural(id, held);
        }
        self.observer.record(Event::Written(self.next_mark()));
        self.sketch.marks.push(Mark::Block(block));
        self.held[block] = Some(held);
        let range = self.successors.whole(placement, position);
        match range.len() {
            0 => self.sketch.marks.push(Mark::Return),
            1 | 2 => self.control = self.successors.control(range),
            _ => {
                let inside = self.break_as_one(block, range);
                self.control = self.successors.control(inside);
            }
        }
    }

    fn next_mark(&self) -> u32 {
        self.sketch.marks.len() as u32
    }

    /// An edge that some control carries to its nearest goal.
    fn edge(&self, control: Control) -> Edge {
        match control {
            Control::Pure(_, stream) => self.streams.all[stream].edge,
            Control::Mixed(_, mix) => self.streams.all[self.mixes.all[mix].nearest().1].edge,
            Control::None | Control::Direct(..) => unreachable!("only streams carry edges"),
        }
    }

    /// Gives the control a slot here.
    #[inline]
    fn seal(&mut self) {
        let slot = self.next_mark();
        match self.control {
            Control::Pure(_, stream) => {
                self.streams.all[stream].slots.get_or_insert([slot; 2])[1] = slot
            }
            Control::Mixed(_, mix) => self.mixes.all[mix].slot = slot,
            Control::None | Control::Direct(..) => return,
        }
        self.sketch.marks.push(Mark::Slot {
            edge: self.edge(self.control),
            store: None,
            jump: None,
        });
    }
}
