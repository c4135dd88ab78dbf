//! The structured result, whichever strategy made it.
//!
//! A [`Program`] is a flat list of [`Op`]s with brackets, so no depth of nesting needs recursion.
//! A strategy may use labelled blocks and jumps to any label around, as WebAssembly has them.
//! [`Program::lower`] turns those into what a GPU allows: loops, and jumps to the innermost one.

mod builder;
mod control_flow;
mod counts;
mod crossings;
mod lane;
mod limits;
mod lower;
mod op;
mod switches;
mod tail_jumps;

pub use builder::{Builder, Malformed};
pub use control_flow::ControlFlow;
pub use counts::Counts;
pub use crossings::{Crossings, Launcher, Trampoline};
pub use lane::Lane;
pub use limits::DepthLimit;
pub use op::{Condition, JumpKind, Label, LabelKind, Op, Operand, Selector, Test, ValueSet};

use crate::ir::{BlockId, Edge, IdVec, Lists, id};

id!(
    /// A statement as its strategy wrote it. It keeps its id through rewriting and lowering, and
    /// one statement may take several ops.
    StatementId
);

/// Where an op comes from. It has no effect on what the program does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Provenance {
    /// The statement that it is a part of.
    pub statement: StatementId,
    /// What it was written for, if that is known.
    pub purpose: Option<Purpose>,
}

impl From<StatementId> for Provenance {
    fn from(statement: StatementId) -> Self {
        Self { statement, purpose: None }
    }
}

impl Provenance {
    /// The edge that the op was written for.
    pub fn edge(self) -> Option<Edge> {
        if let Some(Purpose::Edge(edge)) = self.purpose { Some(edge) } else { None }
    }
}

/// What an op was written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Purpose {
    /// It takes an edge towards its target. It may serve other edges too.
    Edge(Edge),
    /// It is the code of an invented block.
    Block(BlockId),
    /// It is a part of the trampoline after a loop.
    Trampoline(Label),
}

/// A program's ops in order. It reads as a slice, and only a [`Builder`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Ops(Vec<Op>);

impl std::ops::Deref for Ops {
    type Target = [Op];

    #[inline]
    fn deref(&self) -> &[Op] {
        &self.0
    }
}

/// Nested `if`s, `switch`es, loops and labelled blocks. It is always well formed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Builder"))]
pub struct Program {
    /// The end of the list returns.
    pub ops: Ops,
    provenance: Vec<Provenance>,
    labels: IdVec<Label, LabelKind>,
    sets: Lists<ValueSet, u32>,
}

impl Program {
    /// Where the op at an index comes from.
    pub fn provenance(&self, at: usize) -> Provenance {
        self.provenance[at]
    }

    pub(crate) fn provenances(&self) -> &[Provenance] {
        &self.provenance
    }

    /// The index of a statement's first op, if the program has it.
    pub fn position(&self, statement: StatementId) -> Option<usize> {
        self.provenance.iter().position(|own| own.statement == statement)
    }

    /// The index of a statement's jump, if the program has it and it is one, conditional or not.
    pub fn jump_of(&self, statement: StatementId) -> Option<usize> {
        let first = self.position(statement)?;
        let at = first + usize::from(self.is_conditional_jump(first));
        self.ops[at].jump().map(|_| at)
    }

    /// What each label stands for. A label whose loop was rewritten away is still listed.
    pub fn labels(&self) -> &IdVec<Label, LabelKind> {
        &self.labels
    }

    /// The members of a set, in order.
    pub fn set(&self, set: ValueSet) -> &[u32] {
        &self.sets[set]
    }

    /// The values of its operand for which a condition holds, in order.
    pub fn values<'a>(&'a self, condition: &'a Condition) -> &'a [u32] {
        match condition {
            Condition::Took(_, value) | Condition::Equals(_, value) => std::slice::from_ref(value),
            Condition::TookAny(_, set) => self.set(*set),
        }
    }

    /// The indices of the jumps to a label.
    pub fn jumps_to(&self, label: Label) -> impl Iterator<Item = usize> {
        (0..self.ops.len()).filter(move |&at| self.ops[at].jump().is_some_and(|it| it.1 == label))
    }

    /// Whether the ops from an index on are one statement of the form `if (test) break`.
    pub fn is_conditional_jump(&self, at: usize) -> bool {
        matches!(self.ops[at..], [Op::If(_), Op::Break(_) | Op::Continue(_), Op::End, ..])
            && self.provenance[at].statement == self.provenance[at + 1].statement
    }

    /// The labels around the op at an index, innermost first.
    pub fn labels_around(&self, at: usize) -> impl Iterator<Item = Label> {
        let mut closed = 0;
        self.ops[..at].iter().rev().filter_map(move |op| {
            let is_around = op.is_opener() && closed == 0;
            closed += i32::from(*op == Op::End) - i32::from(op.is_opener() && !is_around);
            op.label().filter(|_| is_around)
        })
    }
}
