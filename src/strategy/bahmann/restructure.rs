//! Writes the restructured program in one walk, with a stack of tasks in place of recursion.
//!
//! A *sequence* is a loop's body, an arm or the function. It goes on for as long as one of its
//! continuation points has all its arcs. The others are handed to the sequence around it.

use super::tails::{Tail, Tails, landing};
use super::{Event, Part, TargetList};
use crate::analysis::{LoopId, Loops};
use crate::ir::{BlockId, Edge, IdVec, Lists};
use crate::program::{
    Condition, Label, LabelKind, Op, Operand, Program, Selector, StatementId, Test,
};
use crate::strategy::Writer;
use crate::trace::Observer;
use crate::transform::prepare::Prepared;
use foldhash::HashMap;
use indexmap::IndexMap;

/// A continuation point: a block, or else the tail of the innermost loop or the function's exit.
type Point = Option<BlockId>;

enum Task {
    /// Starts an arm with so many arcs to one target, all from inside the loop just closed or from
    /// the block just written.
    Arm(Edge, u32),
    /// Starts an arm for a continuation point that has all its arcs.
    Continuation(BlockId),
    /// Starts an arm for the exit arcs that also leave the loop around.
    FarExits,
    /// Goes on with the innermost sequence.
    Advance,
    EndArm,
    /// Ends a branch, whose arms' ends are listed from this index on.
    Join(usize),
    EndLoop,
    Bracket(Op),
}

impl From<Op> for Task {
    fn from(bracket: Op) -> Self {
        Self::Bracket(bracket)
    }
}

#[derive(Default)]
struct Sequence {
    /// The number of arcs that lead from here to each continuation point.
    arcs: HashMap<Point, u32>,
    /// The continuation points that have all their arcs.
    complete: Vec<BlockId>,
    /// Whether `p` names the continuation point, on every path to here.
    is_p_set: bool,
}

struct OpenLoop {
    id: LoopId,
    label: Label,
    /// The exit arcs that stay in the loop around, by target: one of them, and their number.
    exits: IndexMap<BlockId, (Edge, u32), foldhash::fast::RandomState>,
    /// The fewest loops that any of its exit arcs stays in.
    least_depth: usize,
}

struct Walk<'a, O> {
    prepared: &'a Prepared,
    loops: &'a Loops,
    tails: &'a Tails,
    /// The number of forward arcs to each block.
    needed: IdVec<BlockId, u32>,
    sequences: Vec<Sequence>,
    open: Vec<OpenLoop>,
    /// For each arm of the open branches that has one continuation point, where it could set `p`.
    arm_ends: Vec<(StatementId, Point)>,
    /// For each exit arc, where it could set `q`, its innermost loop and how many loops it stays in.
    exit_arcs: Vec<(StatementId, Edge, LoopId, usize)>,
    tests_q: IdVec<LoopId, bool>,
    tasks: Vec<Task>,
    targets: Lists<TargetList, BlockId>,
    out: Writer<'a>,
    observer: &'a mut O,
}

pub fn restructure(
    prepared: &Prepared,
    loops: &Loops,
    tails: &Tails,
    observer: &mut impl Observer<Event>,
) -> (Program, Lists<TargetList, BlockId>) {
    let mut walk = Walk {
        prepared,
        loops,
        tails,
        needed: loops.forward_source_counts(&prepared.graph),
        sequences: vec![Sequence::default()],
        open: Vec::new(),
        arm_ends: Vec::new(),
        exit_arcs: Vec::new(),
        tests_q: IdVec::filled(false, loops.len()),
        tasks: Vec::new(),
        targets: Lists::default(),
        out: Writer::new(prepared),
        observer,
    };
    walk.enter(BlockId::ENTRY);
    while let Some(task) = walk.tasks.pop() {
        walk.run(task);
    }
    if !walk.sequence().arcs.is_empty() {
        walk.announce(Part::Return);
        walk.out.push(Op::Return);
    }
    walk.set_q();
    (walk.out.finish(), walk.targets)
}

impl<O: Observer<Event>> Walk<'_, O> {
    fn sequence(&mut self) -> &mut Sequence {
        self.sequences.last_mut().expect("a sequence is open")
    }

    fn announce(&mut self, part: Part) {
        self.observer.record(Event::Wrote(self.out.next(), part));
    }

    fn run(&mut self, task: Task) {
        if let Task::Arm(..) | Task::Continuation(_) | Task::FarExits = task {
            self.sequences.push(Sequence::default());
            self.tasks.push(Task::EndArm);
        }
        match task {
            Task::Arm(edge, count) => {
                self.follow(edge, count);
                self.tasks.push(Task::Advance);
            }
            Task::Continuation(block) => self.enter(block),
            Task::FarExits => self.arrive(None, 1),
            Task::Advance => self.advance(),
            Task::EndArm => self.end_arm(),
            Task::Join(first) => self.join(first),
            Task::EndLoop => self.end_loop(),
            Task::Bracket(op) => _ = self.out.push(op),
        }
    }

    /// Counts arcs from the innermost sequence to a continuation point.
    fn arrive(&mut self, point: Point, count: u32) {
        let sequence = self.sequences.last_mut().expect("a sequence is open");
        let arcs = sequence.arcs.entry(point).or_default();
        *arcs += count;
        sequence.complete.extend(point.filter(|&block| *arcs == self.needed[block]));
    }

    /// Takes so many arcs to one target. Those that repeat or leave the loop go to its tail.
    fn follow(&mut self, edge: Edge, count: u32) {
        let depth = landing(self.loops, edge).map_or(0, |id| self.loops[id].depth as usize + 1);
        let is_exit = depth < self.open.len();
        let Some(innermost) =
            self.open.last_mut().filter(|_| is_exit || self.loops.is_back_edge(edge))
        else {
            return self.arrive(Some(edge.to), count);
        };
        let id = innermost.id;
        innermost.least_depth = innermost.least_depth.min(depth);
        if self.tails.0[id] == Tail::Added {
            self.announce(Part::Arc(edge, id));
            self.out.push_for(Op::Set(Selector::R, u32::from(!is_exit)), edge);
        }
        if is_exit {
            self.exit_arcs.push((self.out.reserve(), edge, id, depth));
            self.open[depth].exits.entry(edge.to).or_insert((edge, 0)).1 += count;
        }
        self.arrive(None, 1);
    }

    fn advance(&mut self) {
        let sequence = self.sequence();
        let mut complete = std::mem::take(&mut sequence.complete);
        complete.sort_unstable();
        complete.dedup();
        complete.iter().for_each(|&block| _ = sequence.arcs.remove(&Some(block)));
        let others = sequence.arcs.len() as u32;
        match complete[..] {
            [] => {}
            [only] if others == 0 => self.enter(only),
            _ => {
                let list = self.targets.push(complete.iter().copied());
                self.announce(Part::Join(list, others));
                self.tasks.extend([Task::Advance, Task::Join(self.arm_ends.len())]);
                let arms = complete.into_iter().map(|block| (block, Task::Continuation(block)));
                self.branch_on(Selector::P, arms.collect(), (others > 0).then_some(None));
            }
        }
    }

    /// Writes a branch on a predicate that holds a block's number. For all other values there may be
    /// one more arm, which may be empty.
    fn branch_on(
        &mut self,
        selector: Selector,
        mut arms: Vec<(BlockId, Task)>,
        rest: Option<Option<Task>>,
    ) {
        self.tasks.push(Op::End.into());
        if arms.len() + usize::from(rest.is_some()) == 2 {
            let second = rest.unwrap_or_else(|| arms.pop().map(|(_, arm)| arm));
            self.tasks.extend(second.into_iter().flat_map(|arm| [arm, Op::Else.into()]));
            self.out.push(Op::If(Condition::Equals(selector, arms[0].0.number()).into()));
            return self.tasks.extend(arms.pop().map(|(_, arm)| arm));
        }
        if let Some(arm) = rest {
            self.tasks.extend(arm.into_iter().chain([self.out.case([]).into()]));
        }
        for (block, arm) in arms.into_iter().rev() {
            self.tasks.extend([arm, self.out.case([block.number()]).into()]);
        }
        self.out.push(Op::Switch(Operand::Selector(selector)));
    }

    /// Writes a block that is the only continuation point, inside its loop if it heads one.
    fn enter(&mut self, block: BlockId) {
        self.announce(Part::Block(block));
        self.tasks.push(Task::Advance);
        if let Some(id) = self.loops.headed_by(block) {
            let label = self.out.open(LabelKind::Natural { header: block });
            self.open.push(OpenLoop {
                id,
                label,
                exits: IndexMap::default(),
                least_depth: usize::MAX,
            });
            self.sequences.push(Sequence::default());
            self.tasks.extend([Task::EndLoop, Task::Advance]);
        }
        self.out.block(block);
        let tail = self.open.last().map(|open| self.tails.0[open.id]);
        match *self.prepared.graph.targets(block) {
            _ if matches!(tail, Some(Tail::Own(exit)) if exit.from == block) => {}
            [] => self.go_on(|walk| walk.arrive(None, 1)),
            [to, ref rest @ ..] if rest.iter().all(|&other| other == to) => {
                self.go_on(|walk| walk.follow(Edge { from: block, to }, 1));
            }
            _ => {
                self.tasks.push(Task::Join(self.arm_ends.len()));
                self.out.choose(block, &mut self.tasks, |edge| Task::Arm(edge, 1));
            }
        }
    }

    /// Goes on with no branch, to a continuation point that `p` does not name.
    fn go_on(&mut self, to_point: impl FnOnce(&mut Self)) {
        self.sequence().is_p_set = false;
        to_point(self);
    }

    /// Hands an arm's continuation points to the sequence around it.
    fn end_arm(&mut self) {
        let mut arm = self.sequences.pop().expect("an arm is open");
        if let Some(&point) =
            arm.arcs.keys().next().filter(|_| arm.arcs.len() == 1 && !arm.is_p_set)
        {
            self.arm_ends.push((self.out.reserve(), point));
        }
        // Moving the fewer keeps the total near-linear.
        if arm.arcs.len() > self.sequence().arcs.len() {
            std::mem::swap(&mut arm.arcs, &mut self.sequence().arcs);
        }
        arm.arcs.into_iter().for_each(|(point, count)| self.arrive(point, count));
    }

    /// Ends a branch. If its arms have several continuation points, each must set `p`.
    fn join(&mut self, first_arm: usize) {
        let has_several = self.sequence().arcs.len() > 1;
        self.sequence().is_p_set = has_several || self.arm_ends.len() == first_arm;
        for (reserved, point) in self.arm_ends.drain(first_arm..).filter(|_| has_several) {
            self.out.fill(reserved, Op::Set(Selector::P, point.map_or(0, BlockId::number)), None);
        }
    }

    fn end_loop(&mut self) {
        self.sequences.pop();
        let OpenLoop { id, label, exits, least_depth } = self.open.pop().expect("a loop is open");
        let leaves = match self.tails.0[id] {
            Tail::Own(exit) => self.prepared.test_for(exit).map(|test| (test, Some(exit))),
            Tail::Added => Some((Test::from(Condition::Equals(Selector::R, 0)), None)),
            Tail::Endless => None,
        };
        if let Some((test, exit)) = leaves {
            self.announce(Part::Tail(id));
            self.out.push(Op::If(test));
            let reserved = self.out.reserve();
            self.out.fill(reserved, Op::Break(label), exit);
            self.out.push(Op::End);
        }
        self.out.push(Op::End);
        let has_far_exit = least_depth < self.open.len();
        if let Some(outer) = self.open.last_mut().filter(|_| has_far_exit) {
            outer.least_depth = outer.least_depth.min(least_depth);
        }
        match (self.tails.0[id], exits.first(), exits.len() + usize::from(has_far_exit)) {
            (Tail::Own(exit), ..) => self.go_on(|walk| walk.follow(exit, 1)),
            (_, _, 0) => {}
            (_, Some((_, &(edge, count))), 1) => self.go_on(|walk| walk.follow(edge, count)),
            (_, None, _) => self.go_on(|walk| walk.arrive(None, 1)),
            _ => {
                self.tests_q[id] = true;
                let list = self.targets.push(exits.keys().copied());
                self.announce(Part::Exits(id, list));
                self.tasks.push(Task::Join(self.arm_ends.len()));
                let arms =
                    exits.into_iter().map(|(to, (edge, count))| (to, Task::Arm(edge, count)));
                self.branch_on(
                    Selector::Q,
                    arms.collect(),
                    has_far_exit.then_some(Some(Task::FarExits)),
                );
            }
        }
    }

    /// An exit arc sets `q` if any loop that it leaves tests that.
    fn set_q(&mut self) {
        // For each loop, the number of loops around the body of the nearest one that tests `q`.
        let mut tested_at = IdVec::<LoopId, usize>::filled(0, self.loops.len());
        for (id, natural) in self.loops.iter().rev() {
            let outer = natural.parent.map_or(0, |parent| tested_at[parent]);
            tested_at[id] = if self.tests_q[id] { natural.depth as usize + 1 } else { outer };
        }
        for &(reserved, edge, id, depth) in &self.exit_arcs {
            if tested_at[id] > depth {
                self.out.fill(reserved, Op::Set(Selector::Q, edge.to.number()), Some(edge));
            }
        }
    }
}
