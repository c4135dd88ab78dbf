//! The nested program, kept as a ring of items in the order they are written.
//!
//! `Loop … EndLoop` and `If … Else … EndIf` are brackets in the ring. So every rewrite relinks a
//! few items whatever it encloses, and every walk is a plain iteration, however deep the nesting.

use super::Test;
use crate::analysis::IntervalId;
use crate::ir::{BlockId, Edge, Id, IdVec, id};
use serde::{Deserialize, Serialize};

id!(
    /// An item of a [`Tree`]. It keeps its id through all rewrites.
    ItemId
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JumpKind {
    Break,
    Continue,
}

impl JumpKind {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Break => "break",
            Self::Continue => "continue",
        }
    }
}

/// A `break` or `continue` of any loop around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Jump {
    pub kind: JumpKind,
    pub target: IntervalId,
    /// The edge that it was written for. Once hoisted, it serves others to the same block too.
    pub edge: Edge,
    pub test: Option<Test>,
    pub has_launcher: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Item {
    Block(BlockId),
    Jump(Jump),
    /// A launcher of the lean strategy. It names an edge's target, or with no edge resets the selector.
    Store(Option<Edge>),
    Return,
    Loop(IntervalId),
    EndLoop {
        id: IntervalId,
        opener: ItemId,
        has_trampoline: bool,
    },
    If(Test),
    Else,
    EndIf {
        opener: ItemId,
        divider: ItemId,
    },
    /// Closes the program and the ring.
    End,
}

impl Item {
    /// The value of an [`Item::Store`].
    pub fn stored(edge: Option<Edge>) -> u32 {
        edge.map_or(0, |edge| edge.to.number())
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Node {
    item: Item,
    previous: ItemId,
    next: ItemId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tree {
    nodes: IdVec<ItemId, Node>,
    jump_counts: IdVec<IntervalId, u32>,
    loop_closers: IdVec<IntervalId, ItemId>,
}

impl Tree {
    pub(super) fn with_capacity(items: usize, loops: usize) -> Self {
        let mut nodes = IdVec::with_capacity(items);
        let end = nodes.next_id();
        nodes.push(Node { item: Item::End, previous: end, next: end });
        Self {
            nodes,
            jump_counts: IdVec::filled(0, loops),
            loop_closers: IdVec::filled(end, loops),
        }
    }

    /// The [`Item::End`].
    pub fn end(&self) -> ItemId {
        ItemId::new(0)
    }

    /// The number of ids given out, those of removed items included.
    pub fn id_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn next(&self, id: ItemId) -> ItemId {
        self.nodes[id].next
    }

    #[inline]
    pub fn previous(&self, id: ItemId) -> ItemId {
        self.nodes[id].previous
    }

    /// The items in written order.
    pub fn items(&self) -> impl Iterator<Item = (ItemId, &Item)> + Clone {
        let ids = std::iter::successors(Some(self.next(self.end())), |&id| Some(self.next(id)));
        ids.take_while(|&id| id != self.end()).map(|id| (id, &self[id]))
    }

    pub fn jumps(&self) -> impl Iterator<Item = (ItemId, Jump)> {
        self.jumps_between(self.end(), self.end())
    }

    /// The jumps in a loop that has not been removed.
    pub fn jumps_inside(&self, id: IntervalId) -> impl Iterator<Item = (ItemId, Jump)> {
        let closer = self.loop_closer(id);
        let Item::EndLoop { opener, .. } = self[closer] else { unreachable!("not an EndLoop") };
        self.jumps_between(opener, closer)
    }

    fn jumps_between(&self, start: ItemId, end: ItemId) -> impl Iterator<Item = (ItemId, Jump)> {
        let ids = std::iter::successors(Some(self.next(start)), |&id| Some(self.next(id)));
        let as_jump = |id| if let Item::Jump(jump) = self[id] { Some((id, jump)) } else { None };
        ids.take_while(move |&id| id != end).filter_map(as_jump)
    }

    /// The number of jumps that target a loop.
    pub fn jumps_to(&self, id: IntervalId) -> u32 {
        self.jump_counts[id]
    }

    /// A loop's `EndLoop`, even if the loop has been removed.
    pub fn loop_closer(&self, id: IntervalId) -> ItemId {
        self.loop_closers[id]
    }

    /// The unconditional jump that stands just before `closer`, and so ends its list.
    #[inline]
    pub fn final_jump(&self, closer: ItemId, kind: JumpKind) -> Option<(ItemId, IntervalId)> {
        let last = self.previous(closer);
        match &self[last] {
            Item::Jump(jump) if jump.kind == kind && jump.test.is_none() => {
                Some((last, jump.target))
            }
            _ => None,
        }
    }

    /// The `Return` that follows an item, or else the item itself.
    pub fn with_its_return(&self, id: ItemId) -> ItemId {
        if self[self.next(id)] == Item::Return { self.next(id) } else { id }
    }

    /// The loops around an item, innermost first.
    pub fn loops_around(&self, id: ItemId) -> impl Iterator<Item = IntervalId> {
        let mut at = id;
        std::iter::from_fn(move || {
            loop {
                at = self.next(at);
                match self[at] {
                    Item::Loop(inner) => at = self.loop_closer(inner),
                    Item::EndLoop { id, .. } => return Some(id),
                    Item::End => return None,
                    _ => {}
                }
            }
        })
        .fuse()
    }

    /// Whether an `Else` has nothing in its arm.
    pub fn is_empty_else(&self, id: ItemId) -> bool {
        matches!((&self[id], &self[self.next(id)]), (Item::Else, Item::EndIf { .. }))
    }

    /// The same tree with each [`Item::Store`] taken out, to be put back in order by [`Self::restore`].
    pub(super) fn without_stores(&self) -> Self {
        let mut tree = self.clone();
        self.nodes
            .ids()
            .rev()
            .filter(|&id| matches!(self[id], Item::Store(_)))
            .for_each(|id| tree.remove(id));
        tree
    }

    /// Puts back the item that was removed last. It still knows its neighbours.
    pub(crate) fn restore(&mut self, id: ItemId) {
        self.link(self.previous(id), id);
        self.link(id, self.next(id));
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: Item) -> ItemId {
        self.insert_before(self.end(), item)
    }

    // Inlined, the match folds away and the item is written in place.
    #[inline(always)]
    pub(super) fn insert_before(&mut self, next: ItemId, item: Item) -> ItemId {
        match item {
            Item::Jump(jump) => self.jump_counts[jump.target] += 1,
            Item::EndLoop { id, .. } => self.loop_closers[id] = self.nodes.next_id(),
            _ => {}
        }
        let previous = self.previous(next);
        let id = self.nodes.push(Node { item, previous, next });
        self.nodes[previous].next = id;
        self.nodes[next].previous = id;
        id
    }

    pub(super) fn remove(&mut self, id: ItemId) {
        if let Item::Jump(jump) = self[id] {
            self.jump_counts[jump.target] -= 1;
        }
        self.link(self.previous(id), self.next(id));
    }

    /// Moves the items from `first` to `last` so that they stand before `next`.
    pub(super) fn move_before(&mut self, next: ItemId, first: ItemId, last: ItemId) {
        self.link(self.previous(first), self.next(last));
        self.link(self.previous(next), first);
        self.link(last, next);
    }

    #[inline]
    pub(super) fn item_mut(&mut self, id: ItemId) -> &mut Item {
        &mut self.nodes[id].item
    }

    fn link(&mut self, previous: ItemId, next: ItemId) {
        self.nodes[previous].next = next;
        self.nodes[next].previous = previous;
    }
}

impl std::ops::Index<ItemId> for Tree {
    type Output = Item;

    #[inline]
    fn index(&self, id: ItemId) -> &Item {
        &self.nodes[id].item
    }
}
