//! Opens and closes the loops, and gathers what jumps out of each.

use super::Sweep;
use crate::analysis::LoopId;
use crate::ir::{BlockId, Edge};
use crate::program::JumpKind;
use crate::strategy::lean::Event;
use crate::strategy::lean::control::Control;
use crate::strategy::lean::placement::Goal;
use crate::strategy::lean::sketch::{Mark, Question};
use crate::strategy::lean::streams::Held;
use crate::strategy::lean::successors::SuccessorRange;
use crate::trace::Observer;
use std::mem::take;

/// An open loop.
pub struct Scope {
    opener: usize,
    pub end: u32,
    /// The goal that the end of the body leads to. A synthetic loop has none.
    pub repeat: Option<Goal>,
    outer_branches: usize,
    outer_exits: usize,
}

impl<O: Observer<Event>> Sweep<'_, O> {
    /// The jump that takes all of some control towards its goals.
    pub(super) fn jump_for(&self, control: Control) -> Option<JumpKind> {
        let (scope, goal) = (self.scopes.last()?, control.nearest());
        let leaves = (goal.position() >= scope.end).then_some(JumpKind::Break);
        if Some(goal) == scope.repeat { Some(JumpKind::Continue) } else { leaves }
    }

    pub(super) fn jump(&mut self, control: Control, kind: JumpKind) {
        let slot = match control {
            Control::Pure(_, stream) => self.streams.all[stream].slots.expect("it is sealed")[1],
            Control::Mixed(_, mix) => self.mixes.all[mix].slot,
            Control::None | Control::Direct(..) => unreachable!("only streams jump"),
        };
        if let Mark::Slot { jump, .. } = &mut self.sketch.marks[slot as usize] {
            *jump = Some(kind);
            self.observer.record(Event::Jumped(slot));
        }
        if kind == JumpKind::Break {
            self.exits.push(control);
        }
    }

    pub(super) fn open_scope(&mut self, natural: Option<LoopId>, end: u32) {
        self.scopes.push(Scope {
            opener: self.sketch.marks.len(),
            end,
            repeat: natural.map(|id| self.placement.end_of_body(id)),
            outer_branches: self.branches.len(),
            outer_exits: self.exits.len(),
        });
        self.sketch.marks.push(Mark::Loop(natural));
    }

    pub(super) fn open_natural(&mut self, id: LoopId, before: Held) -> Held {
        self.open_scope(Some(id), self.placement.end_of_body(id).position());
        self.begin_body(Some(id), self.placement.loops[id].header, Some(before))
    }

    /// Leaves a slot for the reset that the tests of a body may need.
    pub(super) fn begin_body(
        &mut self,
        body: Option<LoopId>,
        first: BlockId,
        before: Option<Held>,
    ) -> Held {
        let top = self.streams.top(body, first, before);
        self.control = Control::Pure(Goal::NEVER, top);
        self.seal();
        self.control = Control::None;
        self.streams.land(top)
    }

    pub(super) fn close_scope(&mut self) {
        let Some(&Scope { opener, repeat, outer_branches, outer_exits, .. }) = self.scopes.last()
        else {
            return;
        };
        self.close_branches(outer_branches);
        self.scopes.pop();
        if repeat.is_none() && self.exits.len() == outer_exits {
            self.sketch.marks[opener] = Mark::Nothing;
            return;
        }
        self.seal();
        match take(&mut self.control) {
            Control::None => {}
            Control::Pure(goal, _) if Some(goal) == repeat => {}
            last => self.jump(last, JumpKind::Break),
        }
        self.sketch.overhead += usize::from(repeat.is_none());
        let is_left = self.exits.len() > outer_exits;
        self.sketch.marks.push(Mark::EndLoop { repeats: repeat.is_some(), is_left });
        self.control = self.after_loop(outer_exits);
    }

    fn after_loop(&mut self, outer_exits: usize) -> Control {
        let mixes = &mut self.mixes;
        match self.exits.drain(outer_exits..).reduce(|all, control| mixes.mix(all, control)) {
            Some(Control::Mixed(_, id)) if mixes.all[id].has_one_goal() => {
                self.parting.join(&mut self.streams, mixes, id)
            }
            Some(control @ Control::Mixed(goal, id)) => {
                mixes.all[id].tangled = Some(goal);
                control
            }
            control => control.unwrap_or_default(),
        }
    }

    /// If a switch is the only way out of its loop, its edges can be told apart after the loop, for
    /// free. Writes the `break` for them, and returns the others.
    pub(super) fn break_as_one(&mut self, block: BlockId, range: SuccessorRange) -> SuccessorRange {
        let (placement, successors) = (self.placement, &mut *self.successors);
        let Some(id) = placement.loops.innermost(block) else { return range };
        let end = placement.end_of_body(id);
        let leaves = |&&to: &&BlockId| placement.goal(Edge { from: block, to }) > end;
        let leaving = placement.graph.targets(block).iter().filter(leaves).count() as u32;
        let is_innermost = self.scopes.last().is_some_and(|scope| scope.repeat.is_some());
        if !is_innermost
            || !(2..placement.graph.targets(block).len() as u32).contains(&leaving)
            || leaving < placement.edges_leaving(placement.loops[id].header, end.position())
        {
            return range;
        }
        let (inside, outside) = successors.split_at_loop(placement, range, id);
        let slot =
            |range, jump| Mark::Slot { edge: successors.nearest(range).edge, store: None, jump };
        let (stays, breaks) = (slot(inside, None), slot(outside, Some(JumpKind::Break)));
        let question = Question::Cases { ranges: [inside, outside], is_loop_exit: true };
        self.observer.record(Event::Branched(self.next_mark()));
        self.observer.record(Event::Jumped(self.next_mark() + 3));
        self.sketch.marks.extend([Mark::asking(question), stays, Mark::ELSE, breaks, Mark::EndIf]);
        self.exits.push(self.successors.control(outside));
        inside
    }
}
