//! The words for building and rewriting the program.

use super::Narrator;
use crate::ir::Edge;
use crate::program::{JumpKind, Op, Program, StatementId};
use crate::strategy::Edit;
use crate::strategy::vkd3d::rewrite::Rewrite;
use crate::strategy::vkd3d::tree::{Item, Jump};
use crate::trace::Sentence;
use crate::trace::sentence::{JumpName, code, count, say};

impl Narrator<'_> {
    fn jump(&self, id: StatementId) -> (JumpName, Jump) {
        let Item::Jump(jump) = self.tree[id] else { unreachable!("not a jump") };
        (JumpName(id, jump.kind, jump.target), jump)
    }

    pub(super) fn written(&self, item: StatementId) -> Sentence {
        let Item::Block(block) = self.tree[item] else { unreachable!("not a block") };
        let (names, position) = (self.run.names, self.run.chart.order.position(block));
        let opened: Vec<_> = self.run.chart.intervals.beginning_at(position).collect();
        let inside = (!opened.is_empty()).then(|| {
            let verb = if opened.len() == 1 { "opens" } else { "open" };
            say!(names, ", inside ", &opened[..], format!(", which {verb} here"))
        });
        let targets = self.run.structure.prepared.graph.targets(block);
        let returns = targets.is_empty().then_some(". It has no successor, so it returns");
        say!(
            names,
            block,
            " has position ",
            position,
            ", so it is written next",
            inside,
            returns,
            "."
        )
    }

    pub(super) fn jumped(&self, built: &Program, item: StatementId) -> Sentence {
        let (names, (name, jump)) = (self.run.names, self.jump(item));
        let first = built.position(item).map(|at| built.ops[at]);
        let test = if let Some(Op::If(test)) = first { Some(test) } else { None };
        let (direction, which) = match jump.kind {
            JumpKind::Continue => {
                (" goes back, so it becomes ", ": the innermost loop that begins at ")
            }
            JumpKind::Break => (
                " goes forward out of a loop, so it becomes ",
                ": the outermost loop that ends at ",
            ),
        };
        let is_negated = test.is_some_and(|test| test.is_negated);
        let swap = is_negated.then_some(" The true edge needs no test of its own, so the false edge goes first, on the inverted condition.");
        let conditional = test.map(|_| "a conditional ");
        say!(names, jump.edge, direction, conditional, name, which, jump.edge.to, ".", swap)
    }

    pub(super) fn fell_through(&self, edge: Edge) -> Sentence {
        say!(
            self.run.names,
            edge.to,
            " comes next and no loop ends between, so ",
            edge,
            " falls through with no jump."
        )
    }

    pub(super) fn rewrote(&self, rewrite: Rewrite, edit: &Edit) -> Sentence {
        let (names, before) = (self.run.names, &edit.before);
        let left = |label| {
            let jumps = count(before.jumps_to(label).count() - 1, "jump");
            say!(names, format!(" That leaves {jumps} to "), label, ".")
        };
        // The edit lists last the jump or the loop that the rewrite turns on.
        let key = edit.touched[edit.touched.len() - 1];
        if let Item::EndLoop { id, .. } = self.tree[key] {
            return if before.jumps_to(id).count() == 0 {
                let rest = " and its body always leaves it, so the body replaces the loop.";
                say!(names, "No jump targets ", id, rest)
            } else {
                let rest = " is the break that ends its body, so the loop and that break both go.";
                say!(names, "The only jump to ", id, rest)
            };
        }
        let (name, jump) = self.jump(key);
        match rewrite {
            Rewrite::MakeSelection { .. } => {
                let rest = ": the jump is its then arm, and all that followed is its else arm.";
                let source = jump.edge.from;
                say!(
                    names,
                    "The conditional ",
                    name,
                    " after ",
                    source,
                    " becomes an ",
                    code("if"),
                    rest
                )
            }
            Rewrite::Hoist { .. } => {
                let is_emptied =
                    before.position(key).is_some_and(|at| matches!(before.ops[at - 1], Op::If(_)));
                let swap = is_emptied.then_some(" The then arm is now empty, so the arms swap.");
                let is_jump = |&id: &StatementId| matches!(self.tree[id], Item::Jump(_));
                if edit.touched.iter().copied().filter(is_jump).count() > 1 {
                    let rest = say!(names, " does for both.", left(jump.target), swap);
                    say!(names, "Both arms end in ", name, ", so one after the ", code("if"), rest)
                } else {
                    let start = "Both arms end in a break, so the nearer one, ";
                    let rest = ", where the other arm never arrives.";
                    say!(names, start, name, ", can move behind the ", code("if"), rest, swap)
                }
            }
            Rewrite::Absorb { arm, .. } => {
                let start = format!("The {} arm ends in ", arm.other().name());
                let outcome =
                    format!(" runs only after the {} arm, and moves into it.", arm.name());
                say!(names, start, name, ", so what follows the ", code("if"), outcome)
            }
            Rewrite::DropContinue { .. } | Rewrite::RemoveLoop { .. } => {
                let start = "A loop repeats by itself, so the ";
                say!(names, start, name, " at the end of its body goes.", left(jump.target))
            }
        }
    }

    pub(super) fn kept_loop(&self, program: &Program, end_loop: StatementId) -> Sentence {
        let Item::EndLoop { id, .. } = self.tree[end_loop] else { unreachable!("not an EndLoop") };
        let reason = match program.position(end_loop).map(|end| program.ops[end - 1]) {
            Some(Op::Break(target)) => {
                let others =
                    count(program.jumps_to(id).count() - usize::from(target == id), "jump");
                format!(" stays, because it is the target of {others} before its end.")
            }
            _ => " stays, because its body does not end in a break.".into(),
        };
        say!(self.run.names, "No rewrite is left for ", id, ". It", reason)
    }
}
