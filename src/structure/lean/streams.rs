//! What the selector holds as control flows, and the fewest stores that make each test right.
//!
//! A test reads `jump == n` for one side's target `n`, so only that side has to store. The other
//! side needs just to hold anything else, which one reset per loop body ensures for all its tests.
//! The side with the most edges can also be told by `jump == 0`, and ride on a reset.

use super::flow::{Flow, Mix};
use super::outline::Goal;
use super::sketch::{Mark, Question, Store};
use crate::analysis::{LoopId, Loops};
use crate::ir::{BlockId, Edge, Id, IdVec, id};
use crate::sort::Sort as _;

/// The most streams that are looked through to see whether a test for 0 saves stores.
const ZERO_TEST_REACH: usize = 32;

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
    store: Option<Store>,
    /// The body whose earlier rounds could fool the first test that it passes.
    must_be_fresh: Option<Body>,
    held: Held,
}

pub struct Streams<'a> {
    loops: &'a Loops,
    pub all: IdVec<StreamId, Stream>,
    /// The streams at the top of the loops' bodies and of the function's, where a reset may go.
    loop_tops: IdVec<LoopId, StreamId>,
    function_top: StreamId,
    pub stored: Vec<StreamId>,
    /// The two sides of the test at hand.
    near: Vec<StreamId>,
    far: Vec<StreamId>,
}

impl<'a> Streams<'a> {
    pub fn new(loops: &'a Loops, capacity: usize) -> Self {
        let function_top = StreamId::new(0);
        let (all, loop_tops) =
            (IdVec::with_capacity(capacity), IdVec::filled(function_top, loops.len()));
        Self {
            loops,
            all,
            loop_tops,
            function_top,
            stored: Vec::new(),
            near: Vec::new(),
            far: Vec::new(),
        }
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
        self.start(self.all[inputs[0]].edge, self.joined(inputs))
    }

    /// Joins the streams of a mix that has one goal.
    pub fn join_all(&mut self, mix: &mut Mix) -> Flow {
        let goal = mix.take_nearest(&mut self.far);
        Flow::Pure(goal, self.start(self.all[self.far[0]].edge, self.joined(&self.far)))
    }

    #[inline]
    fn joined(&self, inputs: &[StreamId]) -> Held {
        let mut joined = self.after(inputs[0]);
        for &input in inputs {
            let held = self.after(input);
            joined.fresh_levels = joined.fresh_levels.min(held.fresh_levels);
            joined.is_tag &= held.is_tag;
            if held.is_tag || held.anchor != joined.anchor {
                joined.anchor = self.all.next_id();
            }
        }
        joined
    }

    pub fn is_anchor(&self, id: StreamId) -> bool {
        self.all[id].held.anchor == id
    }

    /// What a block starts with when a stream lands in it.
    #[inline]
    pub fn land(&self, id: StreamId) -> Held {
        Held { is_tag: false, ..self.after(id) }
    }

    /// Parts the nearest goal from a mix. Returns the test, that goal's flow and the rest.
    pub fn part(&mut self, mut mix: Box<Mix>) -> (Question, Flow, Flow) {
        let (mut near, mut far) = (std::mem::take(&mut self.near), std::mem::take(&mut self.far));
        let goal = mix.take_nearest(&mut near);
        let to = self.all[near[0]].edge.to;
        let (value, is_negated, rest) = if mix.has_one_goal() {
            let far_goal = mix.take_nearest(&mut far);
            let mut sides = [(goal, &near[..]), (far_goal, &far[..])];
            let tags_far =
                self.cost_of_tagging(sides[1], &near) <= self.cost_of_tagging(sides[0], &far);
            sides.swap(0, usize::from(tags_far));
            let [(tagged_goal, tagged), (_, other)] = sides;
            tagged.iter().for_each(|&id| self.tag(id));
            let body = self.body_of(tagged_goal, tagged[0]);
            for &id in other {
                self.stale_top(id, body).inspect(|&top| self.store(top, Store::Reset));
            }
            (self.all[tagged[0]].edge.to.number(), tags_far, Flow::Pure(far_goal, self.join(&far)))
        } else if self.zero_test_is_cheaper(goal, &near, &mix, &mut far) {
            far.iter().for_each(|&anchor| self.store(anchor, Store::Reset));
            mix.streams().for_each(|(_, id)| self.tag(id));
            (0, false, Flow::Mixed(mix))
        } else {
            near.iter().for_each(|&id| self.tag(id));
            let body = self.body_of(goal, near[0]);
            mix.untested
                .drain(..)
                .for_each(|id| _ = self.all[id].must_be_fresh.get_or_insert(body));
            (to.number(), false, Flow::Mixed(mix))
        };
        let flow = Flow::Pure(goal, self.join(&near));
        (self.near, self.far) = (near, far);
        (Question::Selector { near: to, value, is_negated }, flow, rest)
    }

    /// Puts the stores into their slots.
    pub fn fill(&self, marks: &mut [Mark]) {
        for stream in self.stored.iter().map(|&id| &self.all[id]) {
            let [first, _] = stream.slots.expect("a stream that can store has a slot");
            if let Mark::Slot { store, .. } = &mut marks[first as usize] {
                *store = stream.store;
            }
        }
    }

    /// A reset may serve other tests too, so it counts for half a store.
    fn cost_of_tagging(&self, (goal, tagged): (Goal, &[StreamId]), other: &[StreamId]) -> usize {
        let body = self.body_of(goal, tagged[0]);
        2 * self.untagged(tagged)
            + usize::from(other.iter().any(|&id| self.stale_top(id, body).is_some()))
    }

    /// Whether `near` is best told by `jump == 0`. If so, `resets` are the stores that it takes.
    fn zero_test_is_cheaper(
        &self,
        goal: Goal,
        near: &[StreamId],
        rest: &Mix,
        resets: &mut Vec<StreamId>,
    ) -> bool {
        if rest.streams().len() > ZERO_TEST_REACH || self.untagged(near) < near.len() {
            return false;
        }
        resets.clear();
        resets.extend(
            near.iter()
                .map(|&id| self.all[id].held.anchor)
                .filter(|&anchor| self.all[anchor].store.is_none()),
        );
        resets.order();
        resets.dedup();
        // All the rest must then be tagged, where one goal's streams could have been spared.
        let untagged = || rest.streams().filter(|&(_, id)| !self.after(id).is_tag);
        let spared =
            untagged().map(|(goal, _)| untagged().filter(|other| other.0 == goal).count()).max();
        let body = self.body_of(goal, near[0]);
        let needs_reset = untagged().any(|(_, id)| self.stale_top(id, body).is_some());
        resets.len() + spared.unwrap_or(0) < near.len() + usize::from(needs_reset)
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
    fn body_of(&self, goal: Goal, stream: StreamId) -> Body {
        let to = self.all[stream].edge.to;
        if goal.is_block() { self.loops.around(to) } else { self.loops.innermost(to) }
    }

    fn level(&self, body: Body) -> u32 {
        body.map_or(0, |id| self.loops[id].depth + 1)
    }

    fn untagged(&self, group: &[StreamId]) -> usize {
        group.iter().filter(|&&id| !self.after(id).is_tag).count()
    }

    fn store(&mut self, id: StreamId, store: Store) {
        if self.all[id].store.replace(store).is_none() {
            self.stored.push(id);
        }
    }

    fn tag(&mut self, id: StreamId) {
        if !self.after(id).is_tag {
            self.store(id, Store::Tag);
        }
    }

    /// The top that needs a reset if a stream stays untagged, and passes a test for `body` too.
    fn stale_top(&self, id: StreamId, body: Body) -> Option<StreamId> {
        let body = self.all[id].must_be_fresh.unwrap_or(body);
        let top = body.map_or(self.function_top, |id| self.loop_tops[id]);
        let is_fresh =
            self.after(id).fresh_levels > self.level(body) || self.all[top].store.is_some();
        (!is_fresh).then_some(top)
    }
}
