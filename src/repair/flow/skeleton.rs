//! The nodes and constructs that a lowered program stands for.
//!
//! Each op has two nodes, used or not, so the order of the nodes is that of the program:
//!
//! | op | first node | second node |
//! | --- | --- | --- |
//! | a block | that block | |
//! | `If`, `Switch`, `Loop` | the header | the start of the first arm of an `if` |
//! | `Else`, `Case` | | the start of the arm |
//! | `Break` | the end of a loop that runs once, if it is its last op | |
//! | `End` | the continue target, or the missing arm of an `if` | the merge block |

use super::Node;
use crate::ir::{BlockId, Edge, Exit, Graph, Id, IdVec, id};
use crate::program::{ControlFlow, LabelKind, Op, Operand, Program};
use foldhash::HashMap;

id!(
    /// A [`Construct`]. Each has a higher id than those around it.
    ConstructId
);

/// The node before all ops.
pub(super) const START: Node = Node::ENTRY;

pub(super) fn first(op: usize) -> Node {
    Node::new(2 * op + 1)
}

pub(super) fn second(op: usize) -> Node {
    Node::new(2 * op + 2)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    If,
    Switch,
    Loop,
}

#[derive(Clone, Copy)]
pub(super) struct Construct {
    pub kind: Kind,
    pub header: Node,
    pub merge: Node,
    pub continue_target: Option<Node>,
    pub author: Option<BlockId>,
    /// Whether it is a loop that runs once. Where it can be, that is a switch with one case, which
    /// needs no continue target and lets jumps through to the loop around it.
    pub is_wrap: bool,
    pub is_dropped: bool,
}

/// Where a node may jump to.
#[derive(Clone, Copy, Default)]
pub(super) struct Jumps {
    pub loop_merge: Option<Node>,
    pub continue_target: Option<Node>,
    pub switch_merge: Option<Node>,
}

pub(super) struct Skeleton<'a> {
    pub flow: ControlFlow<'a>,
    pub constructs: IdVec<ConstructId, Construct>,
    /// The op of each reachable block.
    pub ops: IdVec<BlockId, Option<usize>>,
    /// The latches that are continue targets, each with the `End` of its loop.
    pub latches: HashMap<BlockId, usize>,
    /// The `Break`s that leave a switch instead, to take the same `Break` after its `End`.
    pub switch_breaks: HashMap<usize, usize>,
    /// The construct that each op opens.
    opened: Vec<Option<ConstructId>>,
}

impl<'a> Skeleton<'a> {
    pub fn new(input: &Graph, program: &'a Program) -> Self {
        let mut skeleton = Self {
            flow: ControlFlow::new(program),
            constructs: IdVec::default(),
            ops: IdVec::filled(None, input.len()),
            latches: HashMap::default(),
            switch_breaks: HashMap::default(),
            opened: Vec::with_capacity(program.ops.len()),
        };
        let mut tests = IdVec::<BlockId, u32>::filled(0, input.len());
        for (at, op) in program.ops.iter().enumerate() {
            match (op.runs(), op.operand()) {
                (Some(block), _) => skeleton.ops[block] = Some(at),
                (_, Some(Operand::Edge(block))) => tests[block] += 1,
                _ => {}
            }
        }
        for at in 0..program.ops.len() {
            let construct = skeleton.construct(at, input, &tests);
            skeleton.opened.push(construct.map(|construct| skeleton.constructs.push(construct)));
        }
        skeleton.let_breaks_leave_switches();
        skeleton.find_latches(input);
        skeleton
    }

    fn construct(
        &self,
        at: usize,
        input: &Graph,
        tests: &IdVec<BlockId, u32>,
    ) -> Option<Construct> {
        let (program, op) = (self.flow.program, self.flow.program.ops[at]);
        let label = op.label().map(|label| program.labels()[label]);
        let (kind, author) = match (op.operand(), label) {
            (Some(Operand::Edge(block)), _) => {
                let is_whole = input.exit(block) == Exit::Switch && tests[block] == 1;
                let is_switch = is_whole || matches!(op, Op::Switch(_));
                (if is_switch { Kind::Switch } else { Kind::If }, Some(block))
            }
            (Some(Operand::Selector(_)), _) => (Kind::If, None),
            (_, Some(LabelKind::Natural { header })) => {
                (Kind::Loop, Some(header).filter(|header| header.index() < input.len()))
            }
            (_, Some(_)) => (Kind::Switch, None),
            (None, None) => return None,
        };
        let end = self.flow.end(at);
        Some(Construct {
            kind,
            header: first(at),
            merge: second(end),
            continue_target: (kind == Kind::Loop).then_some(first(end)),
            author,
            is_wrap: label.is_some() && kind == Kind::Switch,
            is_dropped: false,
        })
    }

    /// One switch cannot be left from inside another. So a wrap that is must be a real loop, unless
    /// the inner switch ends where the wrap does.
    fn let_breaks_leave_switches(&mut self) {
        let ops = &self.flow.program.ops;
        // For each open construct, the `End` of the innermost switch in the innermost loop.
        let mut open = vec![None];
        for (at, &op) in ops.iter().enumerate() {
            let switch_end = open[open.len() - 1];
            match (op, self.opened[at].map(|id| self.constructs[id].kind)) {
                (Op::Loop(_), _) => open.push(None),
                (_, Some(Kind::Switch)) => open.push(Some(self.flow.end(at))),
                (_, Some(_)) => open.push(switch_end),
                (Op::End, _) => _ = open.pop(),
                _ => {}
            }
            let (Op::Break(_), Some(end)) = (op, switch_end) else { continue };
            let left = self.opened[self.flow.partner(at)].expect("a loop is a construct");
            if self.constructs[left].is_wrap && ops[end + 1] == op {
                self.switch_breaks.insert(at, end);
            } else {
                let continue_target = Some(first(self.flow.end(at)));
                let left = &mut self.constructs[left];
                *left = Construct { kind: Kind::Loop, continue_target, ..*left };
            }
        }
    }

    /// A loop's only latch is its continue target if it goes nowhere else but out of the loop.
    fn find_latches(&mut self, input: &Graph) {
        let (jumps, predecessors) = (self.jumps(false), input.predecessors());
        for (at, id) in self.opened.iter().enumerate() {
            let Some(Construct { kind: Kind::Loop, author: Some(header), continue_target, .. }) =
                id.map(|id| self.constructs[id])
            else {
                continue;
            };
            let end = self.flow.end(at);
            let is_inside =
                |block: &BlockId| self.ops[*block].is_some_and(|op| at < op && op < end);
            let mut latches = predecessors[header].iter().copied().filter(is_inside);
            let Some(latch) = latches.next() else { continue };
            let is_direct = |op| jumps[first(op)].continue_target == continue_target;
            if latches.all(|other| other == latch)
                && input.exit(latch) != Exit::Switch
                && input.targets(latch).iter().all(|to| *to == header || !is_inside(to))
                && self.ops[latch].is_some_and(is_direct)
            {
                self.latches.insert(latch, end);
            }
        }
    }

    pub fn node_count(&self) -> usize {
        first(self.opened.len()).index()
    }

    pub fn node_of(&self, block: BlockId) -> Option<Node> {
        self.latches.get(&block).copied().or(self.ops[block]).map(first)
    }

    /// Where each node may jump to. A header and a continue target keep their edges as they are.
    pub fn jumps(&self, leaves_switches: bool) -> IdVec<Node, Jumps> {
        let mut jumps = IdVec::filled(Jumps::default(), self.node_count());
        let mut open = vec![Jumps::default()];
        for (at, &op) in self.flow.program.ops.iter().enumerate() {
            let outer = open[open.len() - 1];
            if let Some(construct) = self.opened[at].map(|id| self.constructs[id]) {
                let Construct { merge, continue_target, .. } = construct;
                open.push(match construct.kind {
                    _ if construct.is_dropped => outer,
                    Kind::Loop => {
                        Jumps { loop_merge: Some(merge), continue_target, switch_merge: None }
                    }
                    Kind::Switch if leaves_switches => Jumps { switch_merge: Some(merge), ..outer },
                    _ => outer,
                });
            } else if op != Op::End
                || self.flow.program.ops[self.flow.partner(at)].label().is_none()
            {
                jumps[first(at)] = outer;
            }
            open.truncate(open.len() - usize::from(op == Op::End));
            jumps[second(at)] = open[open.len() - 1];
        }
        jumps
    }

    /// Drops each wrap that is left only at its end.
    pub fn drop_unused_wraps(&mut self, edges: impl Iterator<Item = Edge>) {
        let mut is_jumped_to = IdVec::filled(false, self.node_count());
        for Edge { from, to } in edges {
            let is_from_last_op = from.index() + 3 == to.index();
            is_jumped_to[to] |= !is_from_last_op;
        }
        for construct in self.constructs.values_mut() {
            construct.is_dropped = construct.is_wrap && !is_jumped_to[construct.merge];
        }
    }
}
