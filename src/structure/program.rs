//! The lowered program: what a GPU language can say, as a flat list with brackets.

use super::ItemId;
use crate::analysis::IntervalId;
use crate::ir::{BlockId, Lists, id};
use serde::{Deserialize, Serialize};
use std::fmt;

const DEPTH_LIMITS: [(&str, usize); 3] = [("Direct3D", 64), ("WGSL", 127), ("SPIR-V", 1023)];

/// An integer variable that steers control. It starts unset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Selector(pub u32);

impl Selector {
    /// Tells a dispatcher which entry of its cycle is meant.
    pub const ENTRY: Self = Self(0);
    /// Tells a trampoline where a jump is going.
    pub const JUMP: Self = Self(1);
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::ENTRY => f.write_str("entry"),
            Self::JUMP => f.write_str("jump"),
            Self(number) => write!(f, "jump{number}"),
        }
    }
}

id!(
    /// A set of one block's edges, kept by a [`Program`].
    EdgeSet
);

/// An edge is an index into the targets of the block as read, which must be the last one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Condition {
    Took { block: BlockId, edge: u32 },
    TookAny { block: BlockId, edges: EdgeSet },
    Equals { selector: Selector, value: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Test {
    pub condition: Condition,
    pub is_negated: bool,
}

impl Test {
    /// Whether it is a trampoline's.
    pub fn reads_jump(self) -> bool {
        matches!(self.condition, Condition::Equals { selector: Selector::JUMP, .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Op {
    /// Runs an input block, which picks one of its edges.
    Block(BlockId),
    /// Closed by `EndIf`, with an optional `Else` between.
    If(Test),
    Else,
    EndIf,
    /// Repeats until `Break` or `Return`.
    Loop(IntervalId),
    EndLoop,
    Break,
    Continue,
    Return,
    Set {
        selector: Selector,
        value: u32,
    },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Program {
    /// The end of the list returns.
    pub ops: Vec<Op>,
    /// The tree item behind each op. A trampoline's ops come from its loop's `EndLoop`.
    pub sources: Vec<ItemId>,
    pub edge_sets: Lists<EdgeSet, u32>,
}

/// The size of a program, and of what the structurizer added.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub natural_loops: usize,
    pub synthetic_loops: usize,
    pub trampolines: usize,
    pub stores: usize,
    pub tests: usize,
    /// The most `if`s and `loop`s around any one op.
    pub depth: usize,
}

impl Counts {
    pub fn overhead(self) -> usize {
        self.synthetic_loops + self.stores + self.tests
    }

    /// Names the languages that do not allow nesting this deep, if there are any.
    pub fn depth_warning(self) -> Option<String> {
        let passed = DEPTH_LIMITS.iter().filter(|&&(_, limit)| self.depth > limit);
        let passed: Vec<_> =
            passed.map(|(language, limit)| format!("{limit} for {language}")).collect();
        let limits = if passed.len() == 1 { "limit" } else { "limits" };
        (!passed.is_empty()).then(|| {
            format!("nests {} deep, past the {limits} of {}", self.depth, passed.join(", "))
        })
    }
}

impl Program {
    pub(super) fn with_capacity(ops: usize) -> Self {
        Self { ops: Vec::with_capacity(ops), sources: Vec::with_capacity(ops), ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, op: Op, source: ItemId) {
        self.ops.push(op);
        self.sources.push(source);
    }

    /// The block and the edges that a condition asks about, unless it reads a selector.
    pub fn edges_of<'a>(&'a self, condition: &'a Condition) -> Option<(BlockId, &'a [u32])> {
        match condition {
            Condition::Took { block, edge } => Some((*block, std::slice::from_ref(edge))),
            Condition::TookAny { block, edges } => Some((*block, &self.edge_sets[*edges])),
            Condition::Equals { .. } => None,
        }
    }

    /// For each op, the index of the bracket that it refers to, or its own index.
    ///
    /// `If` refers to its `Else` or else its `EndIf`, and `Else` to its `EndIf`. `Loop` and `Break`
    /// refer to the `EndLoop`, and `EndLoop` and `Continue` to the `Loop`.
    pub fn links(&self) -> Vec<usize> {
        let mut links: Vec<usize> = (0..self.ops.len()).collect();
        let (mut arms, mut loops, mut breaks) = (Vec::new(), Vec::new(), Vec::new());
        for (index, op) in self.ops.iter().enumerate() {
            if matches!(op, Op::Else | Op::EndIf) {
                links[arms.pop().expect("brackets match")] = index;
            }
            match op {
                Op::If(_) | Op::Else => arms.push(index),
                Op::Loop(_) => loops.push(index),
                Op::EndLoop => {
                    let opener = loops.pop().expect("brackets match");
                    (links[opener], links[index]) = (index, opener);
                }
                Op::Continue => links[index] = loops.last().copied().unwrap_or(index),
                Op::Break => breaks.extend(loops.last().map(|&opener| (index, opener))),
                _ => {}
            }
        }
        breaks.into_iter().for_each(|(index, opener)| links[index] = links[opener]);
        links
    }

    pub(super) fn counts(&self, natural_loops: usize) -> Counts {
        let mut counts = Counts { natural_loops, ..Counts::default() };
        let (mut loops, mut depth) = (0, 0);
        for (index, op) in self.ops.iter().enumerate() {
            match op {
                Op::If(test) => {
                    depth += 1;
                    counts.tests += usize::from(matches!(test.condition, Condition::Equals { .. }));
                }
                Op::Loop(_) => (depth, loops) = (depth + 1, loops + 1),
                Op::EndIf => depth -= 1,
                Op::EndLoop => {
                    depth -= 1;
                    let has_trampoline = self.sources.get(index + 1) == Some(&self.sources[index]);
                    counts.trampolines += usize::from(has_trampoline);
                }
                Op::Set { .. } => counts.stores += 1,
                _ => {}
            }
            counts.depth = counts.depth.max(depth);
        }
        Counts { synthetic_loops: loops - natural_loops, ..counts }
    }
}
