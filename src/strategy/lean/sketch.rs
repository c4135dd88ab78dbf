//! The program in the rough: brackets, blocks, and the slots where stores and jumps may go.

use super::placement::Goal;
use super::successors::SuccessorRange;
use crate::analysis::LoopId;
use crate::ir::{BlockId, Edge};
use crate::program::{JumpKind, Test};

pub struct Sketch {
    pub marks: Vec<Mark>,
    pub meetings: Vec<Meeting>,
    pub overhead: usize,
}

/// One entry of a sketch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Mark {
    Block(BlockId),
    Return,
    /// Control passes here, and `edge` is one of those that it may have taken.
    Slot {
        edge: Edge,
        store: Option<Store>,
        jump: Option<JumpKind>,
    },
    /// Its then arm is for the nearer goals. Flattening links the brackets and picks the form.
    If {
        question: Question,
        divider: u32,
    },
    Else {
        form: IfForm,
        closer: u32,
    },
    EndIf,
    /// Opens the first case too. It has the index of its entry in the table of switches.
    Switch(u32),
    /// Ends a case and opens the next.
    Case,
    EndSwitch,
    Loop(Option<LoopId>),
    EndLoop {
        repeats: bool,
        is_left: bool,
    },
    /// What is left of a bracket or a slot that turned out to have no use.
    Nothing,
}

impl Mark {
    pub const ELSE: Self = Self::Else { form: IfForm::Fork, closer: 0 };

    pub fn asking(question: Question) -> Self {
        Self::If { question, divider: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Store {
    /// The number of the block that control is headed for.
    Tag,
    /// Zero, which is no block's number.
    Reset,
}

impl Store {
    /// What it stores in a slot that carries an edge.
    pub fn value(self, edge: Edge) -> u32 {
        if self == Self::Tag { edge.to.number() } else { 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Question {
    /// It holds for the then arm.
    Test(Test),
    /// Whether a switch went to a successor of the first range, or of the second. These become
    /// tests or `switch`es once the sweep is done.
    Cases { ranges: [SuccessorRange; 2], is_loop_exit: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum IfForm {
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
