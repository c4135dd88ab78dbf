//! Marks the loops that far jumps cross, and then the jumps that their trampolines must recognise.

use super::{Item, ItemId, Tree};
use crate::analysis::IntervalId;
use crate::steps::{Event, Observer};

pub fn mark_trampolines(tree: &mut Tree, observer: &mut impl Observer) {
    // For each open loop, the jump inside it with the outermost target, which is the lowest number.
    let mut farthest: Vec<Option<(IntervalId, ItemId)>> = Vec::new();
    let mut has_any = false;
    visit(tree, |id, item| {
        let leaving = match item {
            Item::Loop(_) => return farthest.push(None),
            Item::Jump(jump) => (jump.target, id),
            Item::EndLoop { id: crossed, has_trampoline, .. } => {
                let Some(Some((target, jump))) = farthest.pop() else { return };
                if target == *crossed {
                    return;
                }
                (*has_trampoline, has_any) = (true, true);
                observer.record(Event::Trampoline { crossed: *crossed, jump });
                (target, jump)
            }
            _ => return,
        };
        let known = farthest.last_mut().expect("a jump stands inside its target");
        *known = Some(known.map_or(leaving, |known| known.min(leaving)));
    });
    if has_any {
        mark_launchers(tree, observer);
    }
}

/// A pass of its own, because a jump needs a launcher even if the far jump is written after it.
fn mark_launchers(tree: &mut Tree, observer: &mut impl Observer) {
    let mut open = Vec::new();
    let mut id = tree.next(tree.end());
    while id != tree.end() {
        match tree[id] {
            Item::Loop(opened) => open.push(tree.has_trampoline(opened).then_some(opened)),
            Item::EndLoop { .. } => _ = open.pop(),
            _ => {}
        }
        if let (Item::Jump(jump), Some(&Some(innermost))) = (tree.item_mut(id), open.last()) {
            jump.has_launcher = true;
            observer.record(Event::Launcher { jump: id, innermost });
        }
        id = tree.next(id);
    }
}

fn visit(tree: &mut Tree, mut visitor: impl FnMut(ItemId, &mut Item)) {
    let mut id = tree.next(tree.end());
    while id != tree.end() {
        visitor(id, tree.item_mut(id));
        id = tree.next(id);
    }
}

impl Tree {
    pub fn has_trampoline(&self, id: IntervalId) -> bool {
        matches!(self[self.loop_closer(id)], Item::EndLoop { has_trampoline: true, .. })
    }

    /// Repeats a decision that [`mark_trampolines`] reported: the item is a jump or an `EndLoop`.
    pub(crate) fn mark(&mut self, id: ItemId) {
        match self.item_mut(id) {
            Item::Jump(jump) => jump.has_launcher = true,
            Item::EndLoop { has_trampoline, .. } => *has_trampoline = true,
            _ => unreachable!("only jumps and loops are marked"),
        }
    }
}
