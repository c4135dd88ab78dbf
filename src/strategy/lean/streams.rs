//! A forward data-flow analysis of what the selector holds, and the stores that put it there.
//!
//! Its nodes are streams, and its facts are [`Held`]. A store is the transfer function (`after`),
//! and `join` is the meet: it keeps what holds for all its inputs. One pass is enough, because the
//! top of a loop's body assumes nothing about that body's earlier rounds.

use super::Event;
use super::placement::Goal;
use super::sketch::{Mark, Store};
use crate::analysis::{LoopId, Loops};
use crate::ir::{BlockId, Edge, Id, IdVec, id};
use crate::trace::Observer;

id!(
    /// Control that is all headed for one block, up to where it lands or joins other control.
    StreamId
);

/// A loop's body, or the function's.
type Body = Option<LoopId>;

/// What is known of the selector at a point.
#[derive(Clone, Copy)]
pub struct Held {
    /// The number of bodies around, outermost first, in whose current round it has been stored.
    fresh_levels: u32,
    /// The earliest stream from which every path comes here with no store in between.
    anchor: StreamId,
    /// Whether it names the block that control is headed for.
    is_tag: bool,
}

pub struct Stream {
    /// One of the edges that it carries.
    pub edge: Edge,
    /// Its first slot, where its store goes, and its last, where its jump goes.
    pub slots: Option<[u32; 2]>,
    pub store: Option<Store>,
    /// The body whose earlier rounds could fool the first test that it passes.
    pub must_be_fresh: Option<Body>,
    held: Held,
}

pub struct Streams<'a> {
    loops: &'a Loops,
    pub all: IdVec<StreamId, Stream>,
    /// The streams at the top of the loops' bodies and of the function's, where a reset may go.
    loop_tops: IdVec<LoopId, StreamId>,
    function_top: StreamId,
    pub stored: Vec<StreamId>,
}

impl<'a> Streams<'a> {
    pub fn new(loops: &'a Loops, capacity: usize) -> Self {
        let function_top = StreamId::new(0);
        let (all, loop_tops) =
            (IdVec::with_capacity(capacity), IdVec::filled(function_top, loops.len()));
        Self { loops, all, loop_tops, function_top, stored: Vec::new() }
    }

    #[inline]
    pub fn start(&mut self, edge: Edge, held: Held) -> StreamId {
        self.all.push(Stream { edge, slots: None, store: None, must_be_fresh: None, held })
    }

    /// Starts the stream at the top of a body, which `before` leads into.
    pub fn top(&mut self, body: Body, first: BlockId, before: Option<Held>) -> StreamId {
        let fresh_levels = before.map_or(0, |held| held.fresh_levels.min(self.level(body)));
        let top = self.all.next_id();
        *body.map_or(&mut self.function_top, |id| &mut self.loop_tops[id]) = top;
        self.start(
            Edge { from: first, to: first },
            Held { fresh_levels, anchor: top, is_tag: false },
        )
    }

    #[inline]
    pub fn join(&mut self, inputs: &[StreamId]) -> StreamId {
        let mut joined = self.after(inputs[0]);
        for &input in inputs {
            let held = self.after(input);
            joined.fresh_levels = joined.fresh_levels.min(held.fresh_levels);
            joined.is_tag &= held.is_tag;
            if held.is_tag || held.anchor != joined.anchor {
                joined.anchor = self.all.next_id();
            }
        }
        self.start(self.all[inputs[0]].edge, joined)
    }

    pub fn anchor(&self, id: StreamId) -> StreamId {
        self.all[id].held.anchor
    }

    pub fn is_tagged(&self, id: StreamId) -> bool {
        self.after(id).is_tag
    }

    /// What a block starts with when a stream lands in it.
    #[inline]
    pub fn land(&self, id: StreamId) -> Held {
        Held { is_tag: false, ..self.after(id) }
    }

    /// Puts the stores into their slots.
    pub fn fill(&self, marks: &mut [Mark], observer: &mut impl Observer<Event>) {
        for stream in self.stored.iter().map(|&id| &self.all[id]) {
            let [first, _] = stream.slots.expect("a stream that can store has a slot");
            if let Mark::Slot { store, .. } = &mut marks[first as usize] {
                *store = stream.store;
                observer.record(Event::Stored(first));
            }
        }
    }

    #[inline]
    fn after(&self, id: StreamId) -> Held {
        let Stream { mut held, store, .. } = self.all[id];
        if store.is_some() || self.all[held.anchor].store.is_some() {
            held.fresh_levels = u32::MAX;
        }
        held.is_tag = store.map_or(held.is_tag, |store| store == Store::Tag);
        held
    }

    /// The body that must go round again before a stream's tag could be seen stale.
    pub fn body_of(&self, goal: Goal, stream: StreamId) -> Body {
        let to = self.all[stream].edge.to;
        if goal.is_block() { self.loops.around(to) } else { self.loops.innermost(to) }
    }

    fn level(&self, body: Body) -> u32 {
        body.map_or(0, |id| self.loops[id].depth + 1)
    }

    pub fn untagged(&self, group: &[StreamId]) -> usize {
        group.iter().filter(|&&id| !self.is_tagged(id)).count()
    }

    pub fn store(&mut self, id: StreamId, store: Store) {
        if self.all[id].store.replace(store).is_none() {
            self.stored.push(id);
        }
    }

    pub fn tag(&mut self, id: StreamId) {
        if !self.is_tagged(id) {
            self.store(id, Store::Tag);
        }
    }

    /// The top that needs a reset if a stream stays untagged, and passes a test for `body` too.
    pub fn stale_top(&self, id: StreamId, body: Body) -> Option<StreamId> {
        let body = self.all[id].must_be_fresh.unwrap_or(body);
        let top = body.map_or(self.function_top, |id| self.loop_tops[id]);
        let is_fresh =
            self.after(id).fresh_levels > self.level(body) || self.all[top].store.is_some();
        (!is_fresh).then_some(top)
    }
}
