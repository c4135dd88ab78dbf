//! Parts a mix with a selector test, using the fewest stores that make the test right.
//!
//! A test reads `jump == n` for one side's target `n`, so only that side has to store. The other
//! side needs just to hold anything else, which one reset per loop body ensures for all its tests.
//! The side with the most edges can also be told by `jump == 0`, and ride on a reset.

use super::control::{Control, Mix, MixId, Mixes};
use super::placement::Goal;
use super::sketch::Store;
use super::streams::{StreamId, Streams};
use crate::program::{Condition, Selector, Test};

/// The most streams that are looked through to see whether a test for 0 saves stores.
const ZERO_TEST_REACH: usize = 16;

/// Room for the test at hand.
#[derive(Default)]
pub struct Parting {
    near: Vec<StreamId>,
    far: Vec<StreamId>,
    resets: Vec<StreamId>,
    untagged: Vec<(Goal, StreamId)>,
}

impl Parting {
    /// Parts the nearest goal from a mix. Returns the test, that goal's control and the rest.
    pub fn part(
        &mut self,
        streams: &mut Streams,
        mixes: &mut Mixes,
        id: MixId,
    ) -> (Test, Control, Control) {
        let mix = &mut mixes.all[id];
        let goal = mix.take_nearest(&mut self.near);
        let near = streams.all[self.near[0]].edge.to;
        let (mut value, mut is_negated, mut rest) =
            (near.number(), false, Control::Mixed(mix.nearest().0, id));
        if mix.has_one_goal() {
            let far_goal = mix.take_nearest(&mut self.far);
            is_negated = tag_cheaper_side(streams, [(goal, &self.near), (far_goal, &self.far)]);
            if is_negated {
                value = streams.all[self.far[0]].edge.to.number();
            }
            rest = Control::Pure(far_goal, streams.join(&self.far));
            mixes.release(id);
        } else if self.zero_test_is_cheaper(streams, goal, mix) {
            self.resets.iter().for_each(|&anchor| streams.store(anchor, Store::Reset));
            mix.streams().for_each(|(_, id)| streams.tag(id));
            value = 0;
        } else {
            self.near.iter().for_each(|&id| streams.tag(id));
            let body = streams.body_of(goal, self.near[0]);
            mix.untested
                .drain(..)
                .for_each(|id| _ = streams.all[id].must_be_fresh.get_or_insert(body));
        }
        (
            Test { condition: Condition::Equals(Selector::JUMP, value), is_negated },
            Control::Pure(goal, streams.join(&self.near)),
            rest,
        )
    }

    /// Joins the streams of a mix that has one goal, and so needs no test.
    pub fn join(&mut self, streams: &mut Streams, mixes: &mut Mixes, id: MixId) -> Control {
        let goal = mixes.all[id].take_nearest(&mut self.near);
        mixes.release(id);
        Control::Pure(goal, streams.join(&self.near))
    }

    /// Whether the near side is best told by `jump == 0`. If so, that takes `self.resets`.
    fn zero_test_is_cheaper(&mut self, streams: &Streams, goal: Goal, rest: &Mix) -> bool {
        let Self { near, resets, untagged, .. } = self;
        if rest.streams().len() > ZERO_TEST_REACH || streams.untagged(near) < near.len() {
            return false;
        }
        resets.clear();
        resets.extend(
            near.iter()
                .map(|&id| streams.anchor(id))
                .filter(|&anchor| streams.all[anchor].store.is_none()),
        );
        resets.sort_unstable();
        resets.dedup();
        if resets.len() == near.len() {
            return false;
        }
        // All the rest must then be tagged, where one goal's streams could have been spared.
        untagged.clear();
        untagged.extend(rest.streams().filter(|&(_, id)| !streams.is_tagged(id)));
        untagged.sort_unstable();
        let spared = untagged.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max().unwrap_or(0);
        let body = streams.body_of(goal, near[0]);
        let needs_reset = untagged.iter().any(|&(_, id)| streams.stale_top(id, body).is_some());
        resets.len() + spared < near.len() + usize::from(needs_reset)
    }
}

/// Makes a test between two goals right, and returns whether it names the second.
fn tag_cheaper_side(streams: &mut Streams, sides: [(Goal, &[StreamId]); 2]) -> bool {
    let options =
        [[sides[0], sides[1]], [sides[1], sides[0]]].map(|[(goal, tagged), (_, other)]| {
            let body = streams.body_of(goal, tagged[0]);
            // A reset may serve other tests too, so it counts for half a store.
            let needs_reset = other.iter().any(|&id| streams.stale_top(id, body).is_some());
            (2 * streams.untagged(tagged) + usize::from(needs_reset), body, tagged, other)
        });
    let tags_second = options[1].0 <= options[0].0;
    let (_, body, tagged, other) = options[usize::from(tags_second)];
    tagged.iter().for_each(|&id| streams.tag(id));
    for &id in other {
        streams.stale_top(id, body).inspect(|&top| streams.store(top, Store::Reset));
    }
    tags_second
}
