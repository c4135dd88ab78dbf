//! The words for building, rewriting and marking the program.

use super::Narration;
use crate::analysis::IntervalId;
use crate::ir::Edge;
use crate::steps::sentence::{code, count, say};
use crate::steps::{Sentence, Story, Subject};
use crate::structure::{Item, ItemId, Jump, JumpKind, Rewrite, Selector, Tree};

impl Story {
    /// A jump keeps its kind, target and edge for good, so any tree can tell them.
    pub(in crate::steps) fn jump(&self, id: ItemId) -> (ItemId, Jump) {
        let Item::Jump(jump) = self.structure.tree[id] else { unreachable!("not a jump") };
        (id, jump)
    }

    pub(super) fn written(&self, tree: &Tree, item: ItemId) -> Narration {
        let Item::Block(block) = tree[item] else { unreachable!("not a block") };
        let names = self.names();
        let earlier =
            std::iter::successors(Some(tree.previous(item)), |&id| Some(tree.previous(id)));
        let mut opened: Vec<_> = earlier
            .map_while(|id| if let Item::Loop(id) = tree[id] { Some(id) } else { None })
            .collect();
        opened.reverse();
        let inside = (!opened.is_empty()).then(|| {
            let verb = if opened.len() == 1 { "opens" } else { "open" };
            say!(names, ", inside ", &opened[..], format!(", which {verb} here"))
        });
        let returns =
            (tree.with_its_return(item) != item).then_some(". It has no successor, so it returns");
        let position = self.structure.order.position(block);
        let sentence = say!(
            names,
            block,
            " has position ",
            position,
            ", so it is written next",
            inside,
            returns,
            "."
        );
        (sentence, opened.into_iter().map(Subject::Loop).collect())
    }

    pub(super) fn jumped(&self, tree: &Tree, item: ItemId) -> Sentence {
        let Item::Jump(jump) = tree[item] else { unreachable!("not a jump") };
        let names = self.names();
        let (direction, which) = match jump.kind {
            JumpKind::Continue => {
                (" goes back, so it becomes ", ": the innermost loop that begins at ")
            }
            JumpKind::Break => (
                " goes forward out of a loop, so it becomes ",
                ": the outermost loop that ends at ",
            ),
        };
        let is_negated = jump.test.is_some_and(|test| test.is_negated);
        let swap = is_negated.then_some(" The true edge needs no test of its own, so the false edge goes first, on the inverted condition.");
        let conditional = jump.test.map(|_| "a conditional ");
        say!(names, jump.edge, direction, conditional, (item, jump), which, jump.edge.to, ".", swap)
    }

    pub(super) fn fell_through(&self, edge: Edge) -> Sentence {
        say!(
            self.names(),
            edge.to,
            " comes next and no loop ends between, so ",
            edge,
            " falls through with no jump."
        )
    }

    pub(super) fn rewrote(&self, rewrite: Rewrite, before: &Tree) -> Sentence {
        let names = self.names();
        let left = |id| {
            say!(
                names,
                format!(" That leaves {} to ", count(before.jumps_to(id) as usize - 1, "jump")),
                id,
                "."
            )
        };
        match rewrite {
            Rewrite::DropContinue { jump } => {
                let jump = self.jump(jump);
                say!(
                    names,
                    "A loop repeats by itself, so the ",
                    jump,
                    " at the end of its body goes.",
                    left(jump.1.target)
                )
            }
            Rewrite::MakeSelection { jump, .. } => {
                let jump = self.jump(jump);
                let rest = ": the jump is its then arm, and all that followed is its else arm.";
                say!(
                    names,
                    "The conditional ",
                    jump,
                    " after ",
                    jump.1.edge.from,
                    " becomes an ",
                    code("if"),
                    rest
                )
            }
            Rewrite::Hoist { end_if } => {
                let (moved, twin) = before.hoistable(end_if).expect("it was hoisted");
                let (opener, divider) = before.if_brackets(end_if);
                let is_emptied = before.next(opener) == moved && before.next(moved) == divider;
                let swap = is_emptied.then_some(" The then arm is now empty, so the arms swap.");
                let jump = self.jump(moved);
                match twin {
                    Some(_) => say!(
                        names,
                        "Both arms end in ",
                        jump,
                        ", so one after the ",
                        code("if"),
                        " does for both.",
                        left(jump.1.target),
                        swap
                    ),
                    None => say!(
                        names,
                        "Both arms end in a break, so the nearer one, ",
                        jump,
                        ", can move behind the ",
                        code("if"),
                        ", where the other arm never arrives.",
                        swap
                    ),
                }
            }
            Rewrite::RemoveLoop { end_loop } => {
                let Item::EndLoop { id, .. } = before[end_loop] else {
                    unreachable!("not an EndLoop")
                };
                if before.jumps_to(id) == 0 {
                    say!(
                        names,
                        "No jump targets ",
                        id,
                        " and its body always leaves it, so the body replaces the loop."
                    )
                } else {
                    say!(
                        names,
                        "The only jump to ",
                        id,
                        " is the break that ends its body, so the loop and that break both go."
                    )
                }
            }
            Rewrite::Absorb { end_if, arm, .. } => {
                let jump = self.jump(before.previous(before.arm_closer(end_if, arm.other())));
                let (breaking, other) = (arm.other().name(), arm.name());
                let outcome = format!(" runs only after the {other} arm, and moves into it.");
                say!(
                    names,
                    format!("The {breaking} arm ends in "),
                    jump,
                    ", so what follows the ",
                    code("if"),
                    outcome
                )
            }
        }
    }

    pub(super) fn kept_loop(&self, tree: &Tree, end_loop: ItemId) -> Sentence {
        let Item::EndLoop { id, .. } = tree[end_loop] else { unreachable!("not an EndLoop") };
        let reason = match tree.final_jump(end_loop, JumpKind::Break) {
            None => " stays, because its body does not end in a break.".into(),
            Some((_, target)) => {
                let others = tree.jumps_to(id) - u32::from(target == id);
                format!(
                    " stays, because it is the target of {} before its end.",
                    count(others as usize, "jump")
                )
            }
        };
        say!(self.names(), "No rewrite is left for ", id, ". It", reason)
    }

    pub(super) fn trampoline(&self, crossed: IntervalId, jump: ItemId) -> Sentence {
        let jump = self.jump(jump);
        let Edge { from, to } = jump.1.edge;
        say!(
            self.names(),
            from,
            " jumps to ",
            to,
            " by ",
            jump,
            ". That crosses ",
            crossed,
            ", and a GPU leaves one loop at a time, so it needs a trampoline to pass the jump on."
        )
    }

    pub(in crate::steps) fn launcher(&self, jump: ItemId, innermost: IntervalId) -> Sentence {
        let (names, jump) = (self.names(), self.jump(jump));
        let Jump { kind, target, edge, .. } = jump.1;
        let store = code(format!("{} = {}", Selector::JUMP, kind.code(target)));
        let reason = match kind {
            _ if target != innermost => say!(
                names,
                " must get past the trampoline of ",
                innermost,
                ", so a launcher tells it where to: "
            ),
            JumpKind::Break => say!(
                names,
                " leaves only ",
                innermost,
                ", but its trampoline would pass a stale jump on, so this needs a launcher too: "
            ),
            JumpKind::Continue => say!(
                names,
                " stays in ",
                innermost,
                ", but vkd3d gives every jump in a loop with a trampoline a launcher: "
            ),
        };
        say!(names, "The ", jump, " after ", edge.from, reason, store, ".")
    }
}
