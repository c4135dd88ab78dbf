//! Writes the blocks in outline order, and routes every edge to its target.
//!
//! Control falls out of `if`s for as long as it can, and jumps only when it would otherwise meet
//! control with another goal. Where it cannot jump it mixes, and a test parts it again at the
//! nearest goal. Synthetic loops give more of it a `break` to take.

use super::fans::{Fan, Fans};
use super::flow::{Flow, Mix};
use super::outline::{Goal, Outline};
use super::sketch::{Mark, Meeting, Question, Sketch};
use super::streams::{Held, StreamId, Streams};
use crate::analysis::LoopId;
use crate::ir::{BlockId, Edge, IdVec};
use crate::structure::JumpKind;
use std::mem::{replace, take};

/// After this many blocks, a function's reset is no longer shared. That keeps the selector's life
/// short, and with it the number of states that a checker has to visit.
const RESET_REACH: u32 = 128;

/// An open `if`.
struct Branch {
    /// What waits for the else arm, or what has come out of the then arm.
    other: Flow,
    is_in_else: bool,
    /// The nearest goal that waits here or in an `if` around.
    nearest: Goal,
}

/// An open loop.
struct Scope {
    opener: usize,
    end: u32,
    /// The goal that the end of the body leads to. A synthetic loop has none.
    repeat: Option<Goal>,
    outer_branches: usize,
    outer_exits: usize,
}

struct Sweep<'a> {
    outline: &'a Outline<'a>,
    is_wrapped: &'a IdVec<BlockId, bool>,
    sketch: Sketch,
    streams: Streams<'a>,
    flow: Flow,
    branches: Vec<Branch>,
    scopes: Vec<Scope>,
    /// What has broken out of the open loops so far.
    exits: Vec<Flow>,
    held: IdVec<BlockId, Option<Held>>,
    /// The first position at which the function's reset may move on.
    next_top: u32,
    cuts: Vec<u32>,
}

/// A block that `is_wrapped` ends a synthetic loop, with those under it. The loop opens at its parent.
pub fn sweep(outline: &Outline, is_wrapped: &IdVec<BlockId, bool>) -> Sketch {
    let (blocks, edges) = (outline.blocks.len(), outline.graph.target_count());
    let (marks, fans) = (Vec::with_capacity(2 * blocks + 3 * edges), Fans::with_capacity(edges));
    let mut sweep = Sweep {
        outline,
        is_wrapped,
        sketch: Sketch { marks, fans, meetings: Vec::new(), overhead: 0 },
        streams: Streams::new(outline.loops, 2 * edges),
        flow: Flow::None,
        branches: Vec::new(),
        scopes: Vec::new(),
        exits: Vec::new(),
        held: IdVec::filled(None, outline.graph.len()),
        next_top: RESET_REACH,
        cuts: Vec::new(),
    };
    sweep.flow = Flow::Pure(Goal::block_at(0), sweep.streams.top(None, BlockId::ENTRY, None));
    for (&block, position) in outline.blocks.iter().zip(0..) {
        if !outline.is_new_latch(block) {
            sweep.write(block, position);
        }
        while sweep.scopes.last().is_some_and(|scope| scope.end == position + 1) {
            sweep.close_scope();
        }
    }
    sweep.close_branches(0);
    sweep.streams.fill(&mut sweep.sketch.marks);
    Sketch { overhead: sweep.sketch.overhead + sweep.streams.stored.len(), ..sweep.sketch }
}

impl Sweep<'_> {
    fn write(&mut self, block: BlockId, position: u32) {
        let (outline, is_wrapped) = (self.outline, self.is_wrapped);
        let entry = self.reach(Goal::block_at(position));
        let mut held = self.streams.land(entry);
        if position >= self.next_top && self.scopes.is_empty() && self.waiting() == Goal::NEVER {
            self.next_top = position + RESET_REACH;
            held = self.begin_body(None, block, None);
        }
        let mut unopened = outline.loops.headed_by(block);
        for &child in outline.children[block].iter().rev().filter(|&&child| is_wrapped[child]) {
            if let Some(id) = unopened.take_if(|_| !outline.places[child].is_exit) {
                held = self.open_natural(id, held);
            }
            self.open_scope(None, outline.places[child].end);
        }
        if let Some(id) = unopened {
            held = self.open_natural(id, held);
        }
        self.sketch.marks.push(Mark::Block(block));
        self.held[block] = Some(held);
        let fan = self.sketch.fans.add(outline, block);
        match fan.len() {
            0 => self.sketch.marks.push(Mark::Return),
            1 | 2 => self.flow = Flow::Fan(fan),
            _ => self.flow = Flow::Fan(self.break_as_one(block, fan)),
        }
    }

    /// If a switch is the only way out of its loop, its edges can be told apart after the loop, for
    /// free. Writes the `break` for them, and returns the others.
    fn break_as_one(&mut self, block: BlockId, fan: Fan) -> Fan {
        let (outline, fans) = (self.outline, &mut self.sketch.fans);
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
        self.exits.push(Flow::Fan(outside));
        inside
    }

    /// Closes and opens `if`s until all that is headed for `goal`, and nothing else, is here.
    fn reach(&mut self, goal: Goal) -> StreamId {
        while self.nearest(&self.flow) != goal || self.waiting() == goal {
            self.end_arm();
        }
        self.part_nearest();
        let Flow::Pure(_, stream) = self.flow else { unreachable!("it is parted") };
        // Only a stream that may take a reset needs a slot.
        if self.streams.is_anchor(stream) {
            self.seal();
        }
        self.flow = Flow::None;
        stream
    }

    #[inline]
    fn nearest(&self, flow: &Flow) -> Goal {
        match flow {
            Flow::None => Goal::NEVER,
            Flow::Fan(fan) => self.sketch.fans.nearest(*fan).goal,
            Flow::Pure(goal, _) => *goal,
            Flow::Mixed(mix) => mix.nearest().0,
        }
    }

    /// The nearest goal of the control that is in the other arms of the open `if`s.
    fn waiting(&self) -> Goal {
        self.branches.last().map_or(Goal::NEVER, |branch| branch.nearest)
    }

    /// Opens the `if`s that leave only the nearest goal in the flow.
    fn part_nearest(&mut self) {
        match take(&mut self.flow) {
            Flow::Fan(mut fan) => {
                self.sketch.fans.cuts(fan, &mut self.cuts);
                while let Some(cut) = self.cuts.pop() {
                    let (near, far) = fan.split(cut);
                    self.open_branch(Question::Edges(near, far), Flow::Fan(far));
                    fan = near;
                }
                let spoke = self.sketch.fans.nearest(fan);
                let held = self.held[spoke.edge.from].expect("the block is written");
                self.flow = Flow::Pure(spoke.goal, self.streams.start(spoke.edge, held));
            }
            Flow::Mixed(mix) => self.test(mix),
            flow => self.flow = flow,
        }
    }

    fn test(&mut self, mix: Box<Mix>) {
        let (stores, (goal, near)) = (self.streams.stored.len(), mix.nearest());
        let is_avoidable = goal.is_block() && goal < mix.tangled;
        let (question, flow, rest) = self.streams.part(mix);
        if is_avoidable {
            let (near, cost) =
                (self.streams.all[near].edge.to, 1 + self.streams.stored.len() - stores);
            let far = (self.nearest(&rest), self.edge(&rest).to);
            self.sketch.meetings.push(Meeting { near, far, cost: cost as u32 });
        }
        self.sketch.overhead += 1;
        self.open_branch(question, rest);
        self.flow = flow;
    }

    /// An edge that a flow carries to its nearest goal.
    fn edge(&self, flow: &Flow) -> Edge {
        match flow {
            Flow::Pure(_, stream) => self.streams.all[*stream].edge,
            Flow::Mixed(mix) => self.streams.all[mix.nearest().1].edge,
            Flow::None | Flow::Fan(_) => unreachable!("only streams carry edges"),
        }
    }

    #[inline]
    fn open_branch(&mut self, question: Question, other: Flow) {
        self.sketch.marks.push(Mark::asking(question));
        self.push_branch(other, false);
    }

    #[inline]
    fn push_branch(&mut self, other: Flow, is_in_else: bool) {
        let nearest = self.waiting().min(self.nearest(&other));
        self.branches.push(Branch { nearest, other, is_in_else });
    }

    /// Gives the flow a slot here.
    #[inline]
    fn seal(&mut self) {
        let slot = self.sketch.marks.len() as u32;
        match &mut self.flow {
            Flow::Pure(_, stream) => {
                self.streams.all[*stream].slots.get_or_insert([slot; 2])[1] = slot
            }
            Flow::Mixed(mix) => mix.slot = slot,
            Flow::None | Flow::Fan(_) => return,
        }
        self.sketch.marks.push(Mark::Slot { edge: self.edge(&self.flow), store: None, jump: None });
    }

    /// Parts a flow that could not take a single jump as it is.
    #[inline]
    fn settle(&mut self) {
        let repeat = self.scopes.last().and_then(|scope| scope.repeat);
        match &self.flow {
            Flow::Fan(_) => self.part_nearest(),
            Flow::Mixed(mix) if Some(mix.nearest().0) == repeat => self.part_nearest(),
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

    fn close_branches(&mut self, kept: usize) {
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
                let awaited = self.branches.last().map(|branch| self.nearest(&branch.other));
                let rank = |flow: &Flow| {
                    let (goal, is_pure) = (self.nearest(flow), matches!(flow, Flow::Pure(..)));
                    (self.jump_for(flow).is_none(), is_pure, Some(goal) == awaited, goal)
                };
                let keeps_then = rank(&then) > rank(&otherwise);
                let (kept, other) = if keeps_then { (then, otherwise) } else { (otherwise, then) };
                if let Some(kind) = self.jump_for(&other) {
                    self.jump(other, kind);
                    return kept;
                }
                let mut mix = Mix::of(kept);
                mix.add(other);
                Flow::Mixed(mix)
            }
        }
    }

    /// The jump that takes all of a flow towards its goals.
    fn jump_for(&self, flow: &Flow) -> Option<JumpKind> {
        let (scope, goal) = (self.scopes.last()?, self.nearest(flow));
        let leaves = (goal.position() >= scope.end).then_some(JumpKind::Break);
        if Some(goal) == scope.repeat { Some(JumpKind::Continue) } else { leaves }
    }

    fn jump(&mut self, flow: Flow, kind: JumpKind) {
        let slot = match &flow {
            Flow::Pure(_, stream) => self.streams.all[*stream].slots.expect("it is sealed")[1],
            Flow::Mixed(mix) => mix.slot,
            Flow::None | Flow::Fan(_) => unreachable!("only streams jump"),
        };
        if let Mark::Slot { jump, .. } = &mut self.sketch.marks[slot as usize] {
            *jump = Some(kind);
        }
        if kind == JumpKind::Break {
            self.exits.push(flow);
        }
    }

    fn open_scope(&mut self, natural: Option<LoopId>, end: u32) {
        self.scopes.push(Scope {
            opener: self.sketch.marks.len(),
            end,
            repeat: natural.map(|id| self.outline.end_of_body(id)),
            outer_branches: self.branches.len(),
            outer_exits: self.exits.len(),
        });
        self.sketch.marks.push(Mark::Loop(natural));
    }

    fn open_natural(&mut self, id: LoopId, before: Held) -> Held {
        self.open_scope(Some(id), self.outline.end_of_body(id).position());
        self.begin_body(Some(id), self.outline.loops[id].header, Some(before))
    }

    /// Leaves a slot for the reset that the tests of a body may need.
    fn begin_body(&mut self, body: Option<LoopId>, first: BlockId, before: Option<Held>) -> Held {
        let top = self.streams.top(body, first, before);
        let flow = replace(&mut self.flow, Flow::Pure(Goal::NEVER, top));
        self.seal();
        self.flow = flow;
        self.streams.land(top)
    }

    fn close_scope(&mut self) {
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
        let mut exits = self.exits.drain(outer_exits..);
        let first = exits.next().unwrap_or_default();
        if exits.len() == 0 {
            return first;
        }
        let mut mix = Mix::of(first);
        exits.for_each(|flow| mix.add(flow));
        if mix.has_one_goal() {
            return self.streams.join_all(&mut mix);
        }
        mix.tangled = mix.nearest().0;
        Flow::Mixed(mix)
    }
}
