//! The statements and brackets that a program is made of.

use crate::ir::{BlockId, id};
use std::fmt;

id!(
    /// Names a loop or a labelled block, so that a jump can target it.
    Label
);

id!(
    /// A sorted set of numbers, kept by a [`Program`](super::Program).
    ValueSet
);

/// What a [`Label`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum LabelKind {
    /// A loop of the graph.
    Natural {
        /// The block that each round starts with.
        header: BlockId,
    },
    /// A loop that the graph does not have.
    Synthetic,
    /// A labelled block, which runs once. A GPU has none, so lowering makes it a synthetic loop.
    Block,
}

/// Whether a jump leaves its target or repeats it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum JumpKind {
    /// Goes to what follows the target.
    Break,
    /// Goes to the top of the target.
    Continue,
}

impl JumpKind {
    /// `break` or `continue`.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Break => "break",
            Self::Continue => "continue",
        }
    }

    /// The jump of this kind to a label.
    pub fn to(self, target: Label) -> Op {
        match self {
            Self::Break => Op::Break(target),
            Self::Continue => Op::Continue(target),
        }
    }
}

/// An integer variable that steers control. It starts unset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Selector(pub u32);

impl Selector {
    /// Tells a dispatcher which entry of its cycle is meant.
    pub const ENTRY: Self = Self(0);
    /// Tells a trampoline where a jump is going.
    pub const JUMP: Self = Self(1);
    /// The Relooper's: the number of the block that runs next.
    pub const LABEL: Self = Self(2);
    /// The program counter of Böhm and Jacopini's loop.
    pub const NEXT: Self = Self(3);
    /// Bahmann's: where control goes on after a branch.
    pub const P: Self = Self(4);
    /// Bahmann's: where control goes on after a loop.
    pub const Q: Self = Self(5);
    /// Bahmann's: whether a loop repeats.
    pub const R: Self = Self(6);
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match ["entry", "jump", "label", "next", "p", "q", "r"].get(self.0 as usize) {
            Some(name) => f.write_str(name),
            None => write!(f, "jump{}", self.0),
        }
    }
}

/// The number that an `if` or a `switch` looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Operand {
    /// The edge that an input block took, as an index into its targets. The block must be the last
    /// one run.
    Edge(BlockId),
    /// The value of a selector, which must be set.
    Selector(Selector),
}

/// A question about an [`Operand`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Condition {
    /// The block took the edge with this index.
    Took(BlockId, u32),
    /// The block took one of these edges.
    TookAny(BlockId, ValueSet),
    /// The selector holds this value.
    Equals(Selector, u32),
}

impl Condition {
    /// What it asks about.
    pub fn operand(self) -> Operand {
        match self {
            Self::Took(block, _) | Self::TookAny(block, _) => Operand::Edge(block),
            Self::Equals(selector, _) => Operand::Selector(selector),
        }
    }
}

/// A condition or its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Test {
    /// What is asked.
    pub condition: Condition,
    /// Whether the test holds when the condition does not.
    pub is_negated: bool,
}

impl From<Condition> for Test {
    fn from(condition: Condition) -> Self {
        Self { condition, is_negated: false }
    }
}

impl std::ops::Not for Test {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

/// A statement, or a bracket of one. `If`, `Switch`, `Loop` and `Labelled` are closed by `End`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Op {
    /// Runs an input block, which picks one of its edges.
    Block(BlockId),
    /// Runs a copy of an input block. Tests after it name the original.
    Copy {
        /// The copy's own id, which follows those of the input.
        block: BlockId,
        /// The original.
        of: BlockId,
    },
    /// Does nothing. It shows where a block stands that the structurizer added to the graph.
    Invented(BlockId),
    /// Opens the arm that runs if the test holds.
    If(Test),
    /// Opens the other arm. An `If` need not have one.
    Else,
    /// Runs exactly one of its cases, which never falls into the next. A `Case` follows at once.
    /// It is no target for `Break`.
    Switch(Operand),
    /// Opens the arm for these values. The last case also takes every value that none lists.
    Case(ValueSet),
    /// Repeats its body until a jump leaves it.
    Loop(Label),
    /// Runs its body once, unless a jump leaves it early.
    Labelled(Label),
    /// Closes the innermost open construct.
    End,
    /// Leaves a loop or a labelled block around it, however far out.
    Break(Label),
    /// Starts the next round of a loop around it, however far out.
    Continue(Label),
    /// Ends the function, as the end of the program does.
    Return,
    /// Stores a value in a selector.
    Set(Selector, u32),
}

impl Op {
    /// The input block whose code it runs.
    pub fn runs(self) -> Option<BlockId> {
        if let Self::Block(block) | Self::Copy { of: block, .. } = self {
            Some(block)
        } else {
            None
        }
    }

    /// The block that it stands for, in the graph with its copies and invented blocks.
    pub fn block(self) -> Option<BlockId> {
        match self {
            Self::Block(block) | Self::Copy { block, .. } | Self::Invented(block) => Some(block),
            _ => None,
        }
    }

    /// What it looks at, if it is an `If` or a `Switch`.
    pub fn operand(self) -> Option<Operand> {
        match self {
            Self::If(test) => Some(test.condition.operand()),
            Self::Switch(operand) => Some(operand),
            _ => None,
        }
    }

    /// Its kind and its target, if it is a jump.
    pub fn jump(self) -> Option<(JumpKind, Label)> {
        match self {
            Self::Break(target) => Some((JumpKind::Break, target)),
            Self::Continue(target) => Some((JumpKind::Continue, target)),
            _ => None,
        }
    }

    /// The label that it declares.
    pub fn label(self) -> Option<Label> {
        if let Self::Loop(label) | Self::Labelled(label) = self { Some(label) } else { None }
    }

    /// Whether an `End` closes it.
    pub fn is_opener(self) -> bool {
        matches!(self, Self::If(_) | Self::Switch(_) | Self::Loop(_) | Self::Labelled(_))
    }

    /// Whether it tests the selector that launchers store to.
    pub fn is_trampoline(self) -> bool {
        matches!(self.operand(), Some(Operand::Selector(Selector::JUMP)))
    }
}
