//! The control that passes one point of the program, by where it is headed.

use super::placement::Goal;
use super::streams::StreamId;
use super::successors::SuccessorRange;
use crate::ir::{IdVec, id};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::{swap, take};

id!(MixId);

#[derive(Clone, Copy, Default)]
pub enum Control {
    #[default]
    None,
    /// Straight from a block, so its edges can be told apart for free.
    Direct(Goal, SuccessorRange),
    /// All headed for one goal.
    Pure(Goal, StreamId),
    /// Headed for several, which only the selector can tell apart.
    Mixed(Goal, MixId),
}

impl Control {
    #[inline]
    pub fn nearest(self) -> Goal {
        match self {
            Self::None => Goal::NEVER,
            Self::Direct(goal, _) | Self::Pure(goal, _) | Self::Mixed(goal, _) => goal,
        }
    }
}

#[derive(Default)]
pub struct Mix {
    streams: BinaryHeap<Reverse<(Goal, StreamId)>>,
    farthest: Option<Goal>,
    /// The streams that have passed no test since they came in.
    pub untested: Vec<StreamId>,
    /// The nearest goal of the streams that left a loop together, which nothing but a test parts.
    pub tangled: Option<Goal>,
    /// The mark at its end, where a jump goes.
    pub slot: u32,
}

/// Most mixes are short-lived, so their room is used again.
#[derive(Default)]
pub struct Mixes {
    pub all: IdVec<MixId, Mix>,
    spare: Vec<MixId>,
}

impl Mixes {
    pub fn mix(&mut self, first: Control, second: Control) -> Control {
        let id = match (first, second) {
            (Control::Mixed(_, id), other) | (other, Control::Mixed(_, id)) => self.add(id, other),
            _ => {
                let id = self.spare.pop().unwrap_or_else(|| self.all.push(Mix::default()));
                self.add(id, first);
                self.add(id, second)
            }
        };
        Control::Mixed(first.nearest().min(second.nearest()), id)
    }

    fn add(&mut self, id: MixId, control: Control) -> MixId {
        match control {
            Control::Pure(goal, stream) => {
                let mix = &mut self.all[id];
                mix.streams.push(Reverse((goal, stream)));
                mix.untested.push(stream);
                mix.farthest = mix.farthest.max(Some(goal));
            }
            Control::Mixed(_, other_id) => {
                let (mut other, mix) = (take(&mut self.all[other_id]), &mut self.all[id]);
                // Moving the shorter list keeps the total near-linear.
                if mix.untested.len() < other.untested.len() {
                    swap(&mut mix.untested, &mut other.untested);
                }
                mix.untested.append(&mut other.untested);
                mix.streams.append(&mut other.streams);
                mix.farthest = mix.farthest.max(other.farthest);
                mix.tangled = mix.tangled.into_iter().chain(other.tangled).min();
                self.all[other_id] = other;
                self.release(other_id);
            }
            Control::None | Control::Direct(..) => unreachable!("only streams mix"),
        }
        id
    }

    /// Takes back a mix that has no stream left.
    pub fn release(&mut self, id: MixId) {
        let mix = &mut self.all[id];
        mix.untested.clear();
        (mix.farthest, mix.tangled) = (None, None);
        self.spare.push(id);
    }
}

impl Mix {
    /// A stream with the nearest goal. There must be one.
    pub fn nearest(&self) -> (Goal, StreamId) {
        self.streams.peek().expect("a mix has streams").0
    }

    pub fn has_one_goal(&self) -> bool {
        Some(self.nearest().0) == self.farthest
    }

    /// Moves the streams with the nearest goal into `group`.
    pub fn take_nearest(&mut self, group: &mut Vec<StreamId>) -> Goal {
        let goal = self.nearest().0;
        group.clear();
        if self.has_one_goal() {
            group.extend(self.streams.drain().map(|next| next.0.1));
        }
        while self.streams.peek().is_some_and(|next| next.0.0 == goal) {
            group.extend(self.streams.pop().map(|next| next.0.1));
        }
        goal
    }

    pub fn streams(&self) -> impl ExactSizeIterator<Item = (Goal, StreamId)> {
        self.streams.iter().map(|stream| stream.0)
    }
}
