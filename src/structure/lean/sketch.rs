//! The program in the rough: brackets, blocks, and the slots where stores and jumps may go.

use super::fans::Fan;
use super::outline::Goal;
use crate::analysis::LoopId;
use crate::ir::{BlockId, Edge};
use crate::structure::JumpKind;

pub struct Sketch {
    pub marks: Vec<Mark>,
    pub meetings: Vec<Meeting>,
    pub overhead: usize,
}

#[derive(Clone, Copy)]
pub enum Mark {
    Block(BlockId),
    Return,
    /// Control passes here, and `edge` is one of those that it may have taken.
    Slot {
        edge: Edge,
        store: Option<Store>,
        jump: Option<JumpKind>,
    },
    /// Its then arm is for the nearer goals. Flattening links the brackets and picks the shape.
    If {
        question: Question,
        divider: u32,
    },
    Else {
        shape: Shape,
        closer: u32,
    },
    EndIf,
    Loop(Option<LoopId>),
    EndLoop {
        repeats: bool,
        is_left: bool,
    },
    /// A synthetic loop that turned out to have no use.
    Nothing,
}

impl Mark {
    pub const ELSE: Self = Self::Else { shape: Shape::Fork, closer: 0 };

    pub fn asking(question: Question) -> Self {
        Self::If { question, divider: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Store {
    /// The number of the block that control is headed for.
    Tag,
    /// Zero, which is no block's number.
    Reset,
}

#[derive(Clone, Copy)]
pub enum Question {
    /// Whether the block took an edge of the first fan, or of the second.
    Edges(Fan, Fan),
    /// Whether control is headed for `near`, as told by comparing the selector with `value`.
    Selector { near: BlockId, value: u32, is_negated: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Both arms are empty.
    Nothing,
    /// Both arms stand inside.
    Fork,
    /// One arm stands inside. The other follows the `if`: it is empty, or the first never ends.
    Guard { holds_then: bool },
}

/// A selector test that a one-shot loop could make needless.
pub struct Meeting {
    /// The block that the test guards.
    pub near: BlockId,
    /// The nearest goal of the control that must pass it, and the block there.
    pub far: (Goal, BlockId),
    /// The test and the stores that it added.
    pub cost: u32,
}
