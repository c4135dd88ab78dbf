//! The edits that optimising makes. Each keeps the program's meaning and takes constant time, so
//! the tree at any step is the built tree with the rewrites so far applied again.

use super::tree::{Item, Tree};
use crate::program::{JumpKind, StatementId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Arm {
    Then,
    Else,
}

/// A list is named by its `closer`: the bracket that follows its last item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Rewrite {
    /// A `continue` at the end of its own loop goes.
    DropContinue { jump: StatementId },
    /// A conditional jump becomes an `if`, with the rest of its list as the else arm.
    MakeSelection { jump: StatementId, closer: StatementId },
    /// Both arms end in a break, and the one of the inner loop moves out behind the `if`.
    Hoist { end_if: StatementId },
    /// A loop's body takes its place, less the final `break` if that is the loop's own.
    RemoveLoop { end_loop: StatementId },
    /// The other arm ends in a break, so the rest of the list moves into this one.
    Absorb { end_if: StatementId, arm: Arm, closer: StatementId },
}

impl Tree {
    /// Applies a rewrite whose conditions hold.
    #[inline]
    pub fn apply(&mut self, rewrite: Rewrite) {
        match rewrite {
            Rewrite::DropContinue { jump } => self.remove(jump),
            Rewrite::MakeSelection { jump, closer } => self.make_selection(jump, closer),
            Rewrite::Hoist { end_if } => self.hoist(end_if),
            Rewrite::RemoveLoop { end_loop } => self.remove_loop(end_loop),
            Rewrite::Absorb { end_if, arm, closer } => {
                self.move_before(closer, self.arm_closer(end_if, arm), end_if);
            }
        }
    }

    /// The `If` and the `Else` that belong to an `EndIf`.
    #[inline]
    pub fn if_brackets(&self, end_if: StatementId) -> (StatementId, StatementId) {
        let Item::EndIf { opener, divider } = self[end_if] else { unreachable!("not an EndIf") };
        (opener, divider)
    }

    #[inline]
    pub fn arm_closer(&self, end_if: StatementId, arm: Arm) -> StatementId {
        match arm {
            Arm::Then => self.if_brackets(end_if).1,
            Arm::Else => end_if,
        }
    }

    /// The final breaks that hoisting takes from the arms. None unless both arms end in one.
    #[inline]
    pub fn hoistable(&self, end_if: StatementId) -> Option<(StatementId, Option<StatementId>)> {
        let (second, second_target) = self.final_jump(end_if, JumpKind::Break)?;
        let (first, first_target) = self.final_jump(self.if_brackets(end_if).1, JumpKind::Break)?;
        Some(match first_target.cmp(&second_target) {
            std::cmp::Ordering::Less => (second, None),
            std::cmp::Ordering::Equal => (first, Some(second)),
            std::cmp::Ordering::Greater => (first, None),
        })
    }

    fn make_selection(&mut self, jump: StatementId, closer: StatementId) {
        let Item::Jump(conditional) = self.item_mut(jump) else { unreachable!("not a jump") };
        let test = conditional.test.take().expect("the jump is conditional");
        let opener = self.insert_before(jump, Item::If(test));
        let divider = self.insert_before(self.next(jump), Item::Else);
        self.insert_before(closer, Item::EndIf { opener, divider });
    }

    fn hoist(&mut self, end_if: StatementId) {
        let (moved, twin) = self.hoistable(end_if).expect("both arms end in a break");
        if let Some(twin) = twin {
            self.remove(twin);
        }
        self.move_before(self.next(end_if), moved, moved);
        let (opener, divider) = self.if_brackets(end_if);
        if self.next(opener) == divider {
            self.move_before(end_if, divider, divider);
            if let Item::If(test) = self.item_mut(opener) {
                test.is_negated ^= true;
            }
        }
    }

    fn remove_loop(&mut self, end_loop: StatementId) {
        let Item::EndLoop { id, opener, .. } = self[end_loop] else {
            unreachable!("not an EndLoop")
        };
        if self.jumps_to(id) == 1 {
            self.remove(self.previous(end_loop));
        }
        self.remove(opener);
        self.remove(end_loop);
    }
}

impl Arm {
    pub fn other(self) -> Self {
        match self {
            Self::Then => Self::Else,
            Self::Else => Self::Then,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Then => "then",
            Self::Else => "else",
        }
    }
}
