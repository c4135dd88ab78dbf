//! Decides which rewrites to apply, and in what order, so as to turn loops and jumps into `if`s.
//!
//! Loops are finished from the inside out. A removed loop's body joins the list around it, and
//! looking at it again for each enclosing loop would take quadratic time. So conditional jumps are
//! noted on the one walk that meets them, and an `if` with nothing to hoist is marked as settled.

use super::Event;
use super::rewrite::{Arm, Rewrite};
use super::tree::{Item, Tree};
use crate::ir::IdVec;
use crate::program::{JumpKind, StatementId};
use crate::trace::Observer;

/// The program, or the body of a loop, while its items are visited.
#[derive(Clone, Copy)]
struct List {
    closer: StatementId,
    /// Closes the items yet to visit. It differs from `closer` once they have moved into an arm.
    rest_closer: StatementId,
    /// Where this list's conditional jumps start in [`Optimiser::conditionals`].
    first_conditional: usize,
}

struct Optimiser<'a, O> {
    tree: &'a mut Tree,
    observer: &'a mut O,
    conditionals: Vec<StatementId>,
    is_settled: IdVec<StatementId, bool>,
    /// `EndIf`s to hoist from, each with whether its arms are done.
    to_hoist: Vec<(StatementId, bool)>,
}

pub fn optimise(tree: &mut Tree, observer: &mut impl Observer<Event>) {
    // Each item gains at most three brackets.
    let is_settled = IdVec::filled(false, 4 * tree.id_count());
    Optimiser { tree, observer, conditionals: Vec::new(), is_settled, to_hoist: Vec::new() }.run();
}

impl<O: Observer<Event>> Optimiser<'_, O> {
    fn run(&mut self) {
        let end = self.tree.end();
        let mut list = List { closer: end, rest_closer: end, first_conditional: 0 };
        let mut outer_lists = Vec::new();
        let mut cursor = self.tree.next(end);
        loop {
            if cursor == list.rest_closer {
                self.hoist_deeply(list.closer);
                let Some(outer) = outer_lists.pop() else { return };
                cursor = self.tree.next(list.closer);
                self.make_selections(list);
                self.remove_loop(list.closer);
                list = outer;
                self.absorb(cursor, &mut list);
                continue;
            }
            match self.tree[cursor] {
                Item::Loop(id) => {
                    let closer = self.tree.loop_closer(id);
                    if let Some((jump, target)) = self.tree.final_jump(closer, JumpKind::Continue)
                        && target == id
                    {
                        self.apply(Rewrite::DropContinue { jump });
                    }
                    outer_lists.push(list);
                    let first_conditional = self.conditionals.len();
                    list = List { closer, rest_closer: closer, first_conditional };
                }
                Item::Jump(jump) if jump.test.is_some() && list.rest_closer == list.closer => {
                    self.conditionals.push(cursor);
                }
                _ => {}
            }
            cursor = self.tree.next(cursor);
        }
    }

    #[inline]
    fn apply(&mut self, rewrite: Rewrite) {
        self.tree.apply(rewrite);
        self.observer.record(Event::Rewrote(rewrite));
    }

    fn make_selections(&mut self, list: List) {
        let mut closer = list.closer;
        for index in list.first_conditional..self.conditionals.len() {
            self.apply(Rewrite::MakeSelection { jump: self.conditionals[index], closer });
            closer = self.tree.previous(closer);
            self.to_hoist.push((closer, true));
        }
        self.conditionals.truncate(list.first_conditional);
        while let Some((end_if, _)) = self.to_hoist.pop() {
            self.hoist(end_if);
        }
    }

    fn hoist(&mut self, end_if: StatementId) -> bool {
        let can_hoist = self.tree.hoistable(end_if).is_some();
        if can_hoist {
            self.apply(Rewrite::Hoist { end_if });
        }
        can_hoist
    }

    fn hoist_deeply(&mut self, closer: StatementId) {
        self.plan_hoist(closer);
        while let Some((end_if, are_arms_done)) = self.to_hoist.pop() {
            if are_arms_done {
                self.is_settled[end_if] = !self.hoist(end_if);
            } else {
                self.to_hoist.push((end_if, true));
                self.plan_hoist(self.tree.arm_closer(end_if, Arm::Else));
                self.plan_hoist(self.tree.arm_closer(end_if, Arm::Then));
            }
        }
    }

    fn plan_hoist(&mut self, closer: StatementId) {
        let last = self.tree.previous(closer);
        if matches!(self.tree[last], Item::EndIf { .. }) && !self.is_settled[last] {
            self.to_hoist.push((last, false));
        }
    }

    fn remove_loop(&mut self, end_loop: StatementId) {
        let Item::EndLoop { id, .. } = self.tree[end_loop] else { unreachable!("not an EndLoop") };
        match self.tree.final_jump(end_loop, JumpKind::Break) {
            Some((_, target)) if self.tree.jumps_to(id) == u32::from(target == id) => {
                self.apply(Rewrite::RemoveLoop { end_loop });
            }
            _ => self.observer.record(Event::KeptLoop { end_loop }),
        }
    }

    /// If an `if` with an arm that breaks stands before `rest`, moves the rest into its other arm.
    fn absorb(&mut self, rest: StatementId, list: &mut List) {
        let end_if = self.tree.previous(rest);
        if rest == list.rest_closer || !matches!(self.tree[end_if], Item::EndIf { .. }) {
            return;
        }
        let breaks = |arm| self.tree.final_jump(self.tree.arm_closer(end_if, arm), JumpKind::Break);
        let arm = match (breaks(Arm::Then), breaks(Arm::Else)) {
            (Some(_), _) => Arm::Else,
            (None, Some(_)) => Arm::Then,
            (None, None) => return,
        };
        self.apply(Rewrite::Absorb { end_if, arm, closer: list.rest_closer });
        self.is_settled[end_if] = false;
        list.rest_closer = self.tree.arm_closer(end_if, arm);
    }
}
