//! Opens and closes the `if`s, and decides what falls out of each.

use super::Sweep;
use crate::ir::Edge;
use crate::strategy::lean::Event;
use crate::strategy::lean::control::{Control, MixId};
use crate::strategy::lean::placement::Goal;
use crate::strategy::lean::sketch::{Mark, Meeting, Question};
use crate::strategy::lean::streams::Held;
use crate::strategy::lean::successors::SuccessorRange;
use crate::trace::Observer;
use std::mem::take;

/// An open `if`.
pub struct Branch {
    /// What waits for the else arm, or what has come out of the then arm.
    other: Control,
    is_in_else: bool,
    /// The nearest goal that waits here or in an `if` around.
    nearest: Goal,
}

impl<O: Observer<Event>> Sweep<'_, O> {
    /// Closes and opens `if`s until all that is headed for `goal`, and nothing else, is here.
    #[inline]
    pub(super) fn reach(&mut self, goal: Goal) -> Held {
        while self.control.nearest() != goal || self.waiting() == goal {
            self.end_arm();
        }
        match self.control {
            Control::Direct(_, range) => return self.part_range(range).1,
            Control::Mixed(goal, mix) => self.test(goal, mix),
            Control::None | Control::Pure(..) => {}
        }
        let Control::Pure(_, stream) = self.control else { unreachable!("it is parted") };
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

    /// Opens the `if`s that leave only a range's nearest edge, and returns that with what it holds.
    #[inline]
    fn part_range(&mut self, mut range: SuccessorRange) -> (Edge, Held) {
        self.successors.cuts(range, &mut self.cuts);
        while let Some(cut) = self.cuts.pop() {
            let (near, far) = range.split(cut);
            self.observer.record(Event::Branched(self.next_mark()));
            let question = self.successors.question(self.placement, [near, far]);
            self.open_branch(question, self.successors.control(far));
            range = near;
        }
        let edge = self.successors.nearest(range).edge;
        (edge, self.held[edge.from].expect("the block is written"))
    }

    /// Opens the `if` on the selector that leaves only a mix's nearest goal.
    fn test(&mut self, goal: Goal, mix: MixId) {
        let stores = self.streams.stored.len();
        let is_avoidable =
            goal.is_block() && self.mixes.all[mix].tangled.is_none_or(|tangled| goal < tangled);
        let (test, control, rest) = self.parting.part(&mut self.streams, &mut self.mixes, mix);
        if is_avoidable {
            let (near, cost) = (self.edge(control).to, 1 + self.streams.stored.len() - stores);
            let far = (rest.nearest(), self.edge(rest).to);
            self.sketch.meetings.push(Meeting { near, far, cost: cost as u32 });
        }
        self.sketch.overhead += 1;
        self.observer.record(Event::Tested(self.next_mark(), self.edge(control).to));
        self.open_branch(Question::Test(test), rest);
        self.control = control;
    }

    #[inline]
    fn open_branch(&mut self, question: Question, other: Control) {
        self.sketch.marks.push(Mark::asking(question));
        self.push_branch(other, false);
    }

    #[inline]
    fn push_branch(&mut self, other: Control, is_in_else: bool) {
        let nearest = self.waiting().min(other.nearest());
        self.branches.push(Branch { nearest, other, is_in_else });
    }

    /// Parts control that could not take a single jump as it is.
    #[inline]
    fn settle(&mut self) {
        let repeat = || self.scopes.last().and_then(|scope| scope.repeat);
        match self.control {
            Control::Direct(goal, range) => {
                let (edge, held) = self.part_range(range);
                self.control = Control::Pure(goal, self.streams.start(edge, held));
            }
            Control::Mixed(goal, mix) if Some(goal) == repeat() => self.test(goal, mix),
            _ => {}
        }
    }

    /// Ends the innermost open arm.
    fn end_arm(&mut self) {
        self.settle();
        self.seal();
        let Branch { other, is_in_else, .. } = self.branches.pop().expect("an `if` is open");
        let control = take(&mut self.control);
        if is_in_else {
            self.sketch.marks.push(Mark::EndIf);
            self.control = self.join(other, control);
        } else {
            self.sketch.marks.push(Mark::ELSE);
            self.push_branch(control, true);
            self.control = other;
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
    fn join(&mut self, then: Control, otherwise: Control) -> Control {
        match (then, otherwise) {
            (Control::None, control) | (control, Control::None) => control,
            (Control::Pure(goal, first), Control::Pure(same, second)) if goal == same => {
                Control::Pure(goal, self.streams.join(&[first, second]))
            }
            (then, otherwise) => {
                // If both can jump, one may as well fall on, and perhaps share its store.
                let awaited = self.branches.last().map(|branch| branch.other.nearest());
                let rank = |control: Control| {
                    let (goal, is_pure) = (control.nearest(), matches!(control, Control::Pure(..)));
                    (self.jump_for(control).is_none(), is_pure, Some(goal) == awaited, goal)
                };
                let keeps_then = rank(then) > rank(otherwise);
                let (kept, other) = if keeps_then { (then, otherwise) } else { (otherwise, then) };
                if let Some(kind) = self.jump_for(other) {
                    self.jump(other, kind);
                    return kept;
                }
                if O::IS_LISTENING && kept.nearest() != other.nearest() {
                    self.observer.record(Event::Mixed([then, otherwise].map(|it| self.edge(it))));
                }
                self.mixes.mix(kept, other)
            }
        }
    }
}
