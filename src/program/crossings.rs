//! Finds the loops that far jumps cross, and then the jumps that their trampolines must recognise.
//!
//! A labelled block counts as a loop here, since it becomes one.

use super::{ControlFlow, Label, LabelKind, Op, Program, StatementId};
use crate::ir::IdVec;

/// Code after a loop that passes on the jumps which cross it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Trampoline {
    /// The loop.
    pub crossed: Label,
    /// The index of the jump inside it that goes farthest.
    pub jump: u32,
}

/// A store before a jump, which tells a trampoline where control is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Launcher {
    /// The index of the jump, or of the `End` of a labelled block, which is left by one.
    pub jump: u32,
    /// The innermost loop around it, which has a trampoline.
    pub innermost: Label,
}

/// What lowering adds to a program. Both lists are in the program's order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Crossings {
    trampolines: Vec<Trampoline>,
    launchers: Vec<Launcher>,
    has_trampoline: IdVec<Label, bool>,
}

/// A loop around the op at hand.
struct Open {
    label: Label,
    /// The number of `if`s and `switch`es that are open inside it.
    selections: u32,
    /// The jump inside it with the outermost target: that target's depth, then the jump.
    farthest: (u32, StatementId, u32),
}

impl Crossings {
    /// Finds all that a program needs.
    pub fn find(program: &Program) -> Self {
        let has_trampoline = IdVec::filled(false, program.labels.len());
        let mut found = Self { has_trampoline, ..Self::default() };
        let mut depths = IdVec::filled(0, program.labels.len());
        // A jump may need a launcher for the sake of a far jump that is written after it.
        let (mut open, mut exits) = (Vec::<Open>::new(), Vec::new());
        let mut is_reached = None;
        for ((&op, from), at) in program.ops.iter().zip(&program.provenance).zip(0..) {
            let depth = open.len() as u32;
            match (op, open.last_mut()) {
                (Op::Loop(label) | Op::Labelled(label), _) => {
                    depths[label] = depth;
                    open.push(Open { label, selections: 0, farthest: (depth, from.statement, at) });
                }
                (Op::Break(target) | Op::Continue(target), Some(inner)) => {
                    inner.farthest = inner.farthest.min((depths[target], from.statement, at));
                    exits.push(Launcher { jump: at, innermost: inner.label });
                }
                (Op::If(_) | Op::Switch(_), Some(inner)) => inner.selections += 1,
                (Op::End, Some(inner)) if inner.selections > 0 => inner.selections -= 1,
                (Op::End, Some(&mut Open { label, farthest, .. })) => {
                    open.pop();
                    let Some(outer) = open.last_mut().filter(|_| farthest.0 + 1 < depth) else {
                        continue;
                    };
                    outer.farthest = outer.farthest.min(farthest);
                    found.add(Trampoline { crossed: label, jump: farthest.2 });
                    let reachable = || ControlFlow::new(program).reachable();
                    if program.labels[label] == LabelKind::Block
                        && is_reached.get_or_insert_with(reachable)[at as usize]
                    {
                        exits.push(Launcher { jump: at, innermost: label });
                    }
                }
                _ => {}
            }
        }
        exits.retain(|exit| found.has_trampoline[exit.innermost]);
        Self { launchers: exits, ..found }
    }

    fn add(&mut self, trampoline: Trampoline) {
        self.has_trampoline[trampoline.crossed] = true;
        self.trampolines.push(trampoline);
    }

    /// Only so many of the first trampolines and launchers.
    pub fn first(&self, trampolines: usize, launchers: usize) -> Self {
        let has_trampoline = IdVec::filled(false, self.has_trampoline.len());
        let launchers = self.launchers[..launchers].to_vec();
        let mut first = Self { trampolines: Vec::new(), launchers, has_trampoline };
        self.trampolines[..trampolines].iter().for_each(|&trampoline| first.add(trampoline));
        first
    }

    /// Inner loops come first.
    pub fn trampolines(&self) -> &[Trampoline] {
        &self.trampolines
    }

    /// In the order of their jumps.
    pub fn launchers(&self) -> &[Launcher] {
        &self.launchers
    }

    /// Whether some jump crosses a loop.
    pub fn has_trampoline(&self, label: Label) -> bool {
        self.has_trampoline.get(label) == Some(&true)
    }

    /// The launcher of the op at an index, if it has one.
    pub fn launcher(&self, at: usize) -> Option<Launcher> {
        let index = self.launchers.binary_search_by_key(&at, |it| it.jump as usize).ok()?;
        Some(self.launchers[index])
    }
}
