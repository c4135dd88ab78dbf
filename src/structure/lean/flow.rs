//! The control that passes one point of the program, by where it is headed.

use super::fans::Fan;
use super::outline::Goal;
use super::streams::StreamId;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Default)]
pub enum Flow {
    #[default]
    None,
    /// Straight from a block, so its edges can be told apart for free.
    Fan(Fan),
    /// All headed for one goal.
    Pure(Goal, StreamId),
    /// Headed for several, which only the selector can tell apart.
    Mixed(Box<Mix>),
}

pub struct Mix {
    streams: BinaryHeap<Reverse<(Goal, StreamId)>>,
    farthest: Goal,
    /// The streams that have passed no test since they came in.
    pub untested: Vec<StreamId>,
    /// The nearest goal of the streams that left a loop together, which nothing but a test parts.
    pub tangled: Goal,
    /// The mark at its end, where a jump goes.
    pub slot: u32,
}

impl Mix {
    pub fn of(flow: Flow) -> Box<Self> {
        if let Flow::Mixed(mix) = flow {
            return mix;
        }
        let (streams, untested) = (BinaryHeap::new(), Vec::new());
        let mut mix = Box::new(Self {
            streams,
            farthest: Goal::block_at(0),
            untested,
            tangled: Goal::NEVER,
            slot: 0,
        });
        mix.add(flow);
        mix
    }

    pub fn add(&mut self, flow: Flow) {
        match flow {
            Flow::Pure(goal, stream) => {
                self.streams.push(Reverse((goal, stream)));
                self.untested.push(stream);
                self.farthest = self.farthest.max(goal);
            }
            Flow::Mixed(mut other) => {
                // Moving the shorter list keeps the total near-linear.
                if self.untested.len() < other.untested.len() {
                    std::mem::swap(&mut self.untested, &mut other.untested);
                }
                self.untested.append(&mut other.untested);
                self.streams.append(&mut other.streams);
                self.farthest = self.farthest.max(other.farthest);
                self.tangled = self.tangled.min(other.tangled);
            }
            Flow::None | Flow::Fan(_) => unreachable!("only streams mix"),
        }
    }

    /// A stream with the nearest goal. There must be one.
    pub fn nearest(&self) -> (Goal, StreamId) {
        self.streams.peek().expect("a mix has streams").0
    }

    pub fn has_one_goal(&self) -> bool {
        self.nearest().0 == self.farthest
    }

    /// Moves the streams with the nearest goal into `group`.
    pub fn take_nearest(&mut self, group: &mut Vec<StreamId>) -> Goal {
        let goal = self.nearest().0;
        group.clear();
        while self.streams.peek().is_some_and(|next| next.0.0 == goal) {
            group.extend(self.streams.pop().map(|next| next.0.1));
        }
        goal
    }

    pub fn streams(&self) -> impl ExactSizeIterator<Item = (Goal, StreamId)> {
        self.streams.iter().map(|stream| stream.0)
    }
}
