//! Opens and closes the loops, and gathers what jumps out of each.

use super::Sweep;
use crate::analysis::LoopId;
use crate::ir::{BlockId, Edge};
use crate::structure::JumpKind;
use crate::structure::lean::fans::Fan;
use crate::structure::lean::flow::Flow;
use crate::structure::lean::outline::Goal;
use crate::structure::lean::sketch::{Mark, Question};
use crate::structure::lean::streams::Held;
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

impl Sweep<'_> {
    /// The jump that takes all of a flow towards its goals.
    pub(super) fn jump_for(&self, flow: Flow) -> Option<JumpKind> {
        let (scope, goal) = (self.scopes.last()?, flow.nearest());
        let leaves = (goal.position() >= scope.end).then_some(JumpKind::Break);
        if Some(goal) == scope.repeat { Some(JumpKind::Continue) } else { leaves }
    }

    pub(super) fn jump(&mut self, flow: Flow, kind: JumpKind) {
        let slot = match flow {
            Flow::Pure(_, stream) => self.streams.all[stream].slots.expect("it is sealed")[1],
            Flow::Mixed(_, mix) => self.mixes.all[mix].slot,
            Flow::None | Flow::Fan(..) => unreachable!("only streams jump"),
        };
        if let Mark::Slot { jump, .. } = &mut self.sketch.marks[slot as usize] {
            *jump = Some(kind);
        }
        if kind == JumpKind::Break {
            self.exits.push(flow);
        }
    }

    pub(super) fn open_scope(&mut self, natural: Option<LoopId>, end: u32) {
        self.scopes.push(Scope {
            opener: self.sketch.marks.len(),
            end,
            repeat: natural.map(|id| self.outline.end_of_body(id)),
            outer_branches: self.branches.len(),
            outer_exits: self.exits.len(),
        });
        self.sketch.marks.push(Mark::Loop(natural));
    }

    pub(super) fn open_natural(&mut self, id: LoopId, before: Held) -> Held {
        self.open_scope(Some(id), self.outline.end_of_body(id).position());
        self.begin_body(Some(id), self.outline.loops[id].header, Some(before))
    }

    /// Leaves a slot for the reset that the tests of a body may need.
    pub(super) fn begin_body(
        &mut self,
        body: Option<LoopId>,
        first: BlockId,
        before: Option<Held>,
    ) -> Held {
        let top = self.streams.top(body, first, before);
        self.flow = Flow::Pure(Goal::NEVER, top);
        self.seal();
        self.flow = Flow::None;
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
        match take(&mut self.flow) {
            Flow::None => {}
            Flow::Pure(goal, _) if Some(goal) == repeat => {}
            last => self.jump(last, JumpKind::Break),
        }
        self.sketch.overhead += usize::from(repeat.is_none());
        let is_left = self.exits.len() > outer_exits;
        self.sketch.marks.push(Mark::EndLoop { repeats: repeat.is_some(), is_left });
        self.flow = self.after_loop(outer_exits);
    }

    fn after_loop(&mut self, outer_exits: usize) -> Flow {
        let mixes = &mut self.mixes;
        match self.exits.drain(outer_exits..).reduce(|all, flow| mixes.mix(all, flow)) {
            Some(Flow::Mixed(_, id)) if mixes.all[id].has_one_goal() => {
                self.parting.join(&mut self.streams, mixes, id)
            }
            Some(flow @ Flow::Mixed(goal, id)) => {
                mixes.all[id].tangled = Some(goal);
                flow
            }
            flow => flow.unwrap_or_default(),
        }
    }

    /// If a switch is the only way out of its loop, its edges can be told apart after the loop, for
    /// free. Writes the `break` for them, and returns the others.
    pub(super) fn break_as_one(&mut self, block: BlockId, fan: Fan) -> Fan {
        let (outline, fans) = (self.outline, &mut *self.fans);
        let Some(id) = outline.loops.innermost(block) else { return fan };
        let end = outline.end_of_body(id);
        let leaves = |&&to: &&BlockId| outline.goal(Edge { from: block, to }) > end;
        let leaving = outline.graph.targets(block).iter().filter(leaves).count() as u32;
        let is_innermost = self.scopes.last().is_some_and(|scope| scope.repeat.is_some());
        if !is_innermost
            || leaving < 2
            || leaving < outline.edges_leaving(outline.loops[id].header, end.position())
        {
            return fan;
        }
        let (inside, outside) = fans.split_at_loop(outline, fan, id);
        let slot = |fan, jump| Mark::Slot { edge: fans.nearest(fan).edge, store: None, jump };
        let (stays, breaks) = (slot(inside, None), slot(outside, Some(JumpKind::Break)));
        let question = Question::Edges(inside, outside);
        self.sketch.marks.extend([Mark::asking(question), stays, Mark::ELSE, breaks, Mark::EndIf]);
        self.exits.push(self.fans.flow(outside));
        inside
    }
}
