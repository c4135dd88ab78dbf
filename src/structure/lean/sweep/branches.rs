//! Opens and closes the `if`s, and decides what falls out of each.

use super::Sweep;
use crate::ir::Edge;
use crate::structure::lean::fans::Fan;
use crate::structure::lean::flow::{Flow, MixId};
use crate::structure::lean::outline::Goal;
use crate::structure::lean::sketch::{Mark, Meeting, Question};
use crate::structure::lean::streams::Held;
use std::mem::take;

/// An open `if`.
pub struct Branch {
    /// What waits for the else arm, or what has come out of the then arm.
    other: Flow,
    is_in_else: bool,
    /// The nearest goal that waits here or in an `if` around.
    nearest: Goal,
}

impl Sweep<'_> {
    /// Closes and opens `if`s until all that is headed for `goal`, and nothing else, is here.
    #[inline]
    pub(super) fn reach(&mut self, goal: Goal) -> Held {
        while self.flow.nearest() != goal || self.waiting() == goal {
            self.end_arm();
        }
        match self.flow {
            Flow::Fan(_, fan) => return self.part_fan(fan).1,
            Flow::Mixed(goal, mix) => self.test(goal, mix),
            Flow::None | Flow::Pure(..) => {}
        }
        let Flow::Pure(_, stream) = self.flow else { unreachable!("it is parted") };
        // Only a stream that may take a reset needs a slot.
        if self.streams.anchor(stream) == stream {
            self.seal();
        }
        self.streams.land(stream)
    }

    /// The nearest goal of the control that is in the other arms of the open `if`s.
    pub(super) fn waiting(&self) -> Goal {
        self.branches.last().map_or(Goal::NEVER, |branch| branch.nearest)
    }

    /// Opens the `if`s that leave only a fan's nearest edge, and returns that with what it holds.
    #[inline]
    fn part_fan(&mut self, mut fan: Fan) -> (Edge, Held) {
        self.fans.cuts(fan, &mut self.cuts);
        while let Some(cut) = self.cuts.pop() {
            let (near, far) = fan.split(cut);
            self.open_branch(Question::Edges(near, far), self.fans.flow(far));
            fan = near;
        }
        let edge = self.fans.nearest(fan).edge;
        (edge, self.held[edge.from].expect("the block is written"))
    }

    /// Opens the `if` on the selector that leaves only a mix's nearest goal.
    fn test(&mut self, goal: Goal, mix: MixId) {
        let stores = self.streams.stored.len();
        let is_avoidable =
            goal.is_block() && self.mixes.all[mix].tangled.is_none_or(|tangled| goal < tangled);
        let (question, flow, rest) = self.parting.part(&mut self.streams, &mut self.mixes, mix);
        if is_avoidable {
            let (near, cost) = (self.edge(flow).to, 1 + self.streams.stored.len() - stores);
            let far = (rest.nearest(), self.edge(rest).to);
            self.sketch.meetings.push(Meeting { near, far, cost: cost as u32 });
        }
        self.sketch.overhead += 1;
        self.open_branch(question, rest);
        self.flow = flow;
    }

    #[inline]
    fn open_branch(&mut self, question: Question, other: Flow) {
        self.sketch.marks.push(Mark::asking(question));
        self.push_branch(other, false);
    }

    #[inline]
    fn push_branch(&mut self, other: Flow, is_in_else: bool) {
        let nearest = self.waiting().min(other.nearest());
        self.branches.push(Branch { nearest, other, is_in_else });
    }

    /// Parts a flow that could not take a single jump as it is.
    #[inline]
    fn settle(&mut self) {
        let repeat = || self.scopes.last().and_then(|scope| scope.repeat);
        match self.flow {
            Flow::Fan(goal, fan) => {
                let (edge, held) = self.part_fan(fan);
                self.flow = Flow::Pure(goal, self.streams.start(edge, held));
            }
            Flow::Mixed(goal, mix) if Some(goal) == repeat() => self.test(goal, mix),
            _ => {}
        }
    }

    /// Ends the innermost open arm.
    fn end_arm(&mut self) {
        self.settle();
        self.seal();
        let Branch { other, is_in_else, .. } = self.branches.pop().expect("an `if` is open");
        let flow = take(&mut self.flow);
        if is_in_else {
            self.sketch.marks.push(Mark::EndIf);
            self.flow = self.join(other, flow);
        } else {
            self.sketch.marks.push(Mark::ELSE);
            self.push_branch(flow, true);
            self.flow = other;
        }
    }

    pub(super) fn close_branches(&mut self, kept: usize) {
        self.settle();
        while self.branches.len() > kept {
            self.end_arm();
            self.settle();
        }
    }

    /// What falls out of an `if`, once each arm that can and should has jumped.
    fn join(&mut self, then: Flow, otherwise: Flow) -> Flow {
        match (then, otherwise) {
            (Flow::None, flow) | (flow, Flow::None) => flow,
            (Flow::Pure(goal, first), Flow::Pure(same, second)) if goal == same => {
                Flow::Pure(goal, self.streams.join(&[first, second]))
            }
            (then, otherwise) => {
                // If both can jump, one may as well fall on, and perhaps share its store.
                let awaited = self.branches.last().map(|branch| branch.other.nearest());
                let rank = |flow: Flow| {
                    let (goal, is_pure) = (flow.nearest(), matches!(flow, Flow::Pure(..)));
                    (self.jump_for(flow).is_none(), is_pure, Some(goal) == awaited, goal)
                };
                let keeps_then = rank(then) > rank(otherwise);
                let (kept, other) = if keeps_then { (then, otherwise) } else { (otherwise, then) };
                if let Some(kind) = self.jump_for(other) {
                    self.jump(other, kind);
                    return kept;
                }
                self.mixes.mix(kept, other)
            }
        }
    }
}
