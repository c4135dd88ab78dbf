//! The program while it is rewritten, kept as a ring of items in the order they are written.
//!
//! `Loop … EndLoop` and `If … Else … EndIf` are brackets in the ring. So every rewrite relinks a
//! few items whatever it encloses, and every walk is a plain iteration, however deep the nesting.

use crate::ir::{BlockId, Edge, Id, IdVec, Lists};
use crate::program::{
    Builder, JumpKind, Label, Op, Program, Provenance, Purpose, StatementId, Test,
};
use crate::strategy::Intervals;
use crate::transform::prepare::Prepared;

/// A `break` or `continue` of any loop around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Jump {
    pub kind: JumpKind,
    pub target: Label,
    /// The edge that it was written for. Once hoisted, it serves others to the same block too.
    pub edge: Edge,
    pub test: Option<Test>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Item {
    Block(BlockId),
    Jump(Jump),
    Return,
    Loop(Label),
    EndLoop {
        id: Label,
        opener: StatementId,
    },
    If(Test),
    Else,
    EndIf {
        opener: StatementId,
        divider: StatementId,
    },
    /// Closes the program and the ring.
    End,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Node {
    item: Item,
    previous: StatementId,
    next: StatementId,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tree {
    nodes: IdVec<StatementId, Node>,
    jump_counts: IdVec<Label, u32>,
    loop_closers: IdVec<Label, StatementId>,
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
    pub fn end(&self) -> StatementId {
        StatementId::new(0)
    }

    /// The number of ids given out, those of removed items included.
    pub fn id_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn next(&self, id: StatementId) -> StatementId {
        self.nodes[id].next
    }

    #[inline]
    pub fn previous(&self, id: StatementId) -> StatementId {
        self.nodes[id].previous
    }

    /// The program that it stands for now. Each item is one statement.
    pub fn to_program(&self, prepared: &Prepared, intervals: &Intervals) -> Program {
        let labels = intervals.iter().map(|(_, interval)| interval.kind).collect();
        let mut out = Builder::with_tables(labels, Lists::default(), self.id_count() * 5 / 4);
        let mut id = self.next(self.end());
        loop {
            match self[id] {
                Item::Block(block) => prepared.write_block(&mut out, block, id),
                Item::Jump(Jump { kind, target, edge, test }) => {
                    let from = Provenance { statement: id, purpose: Some(Purpose::Edge(edge)) };
                    match test {
                        Some(test) => out.push_conditional(test, kind.to(target), from),
                        None => out.push_from(kind.to(target), from),
                    }
                }
                Item::Return => out.push_from(Op::Return, id),
                Item::Loop(label) => out.push_from(Op::Loop(label), id),
                Item::If(test) => out.push_from(Op::If(test), id),
                Item::Else if matches!(self[self.next(id)], Item::EndIf { .. }) => {}
                Item::Else => out.push_from(Op::Else, id),
                Item::EndLoop { .. } | Item::EndIf { .. } => out.push_from(Op::End, id),
                Item::End => return out.finish_trusted(),
            }
            id = self.next(id);
        }
    }

    /// The number of jumps that target a loop.
    pub fn jumps_to(&self, id: Label) -> u32 {
        self.jump_counts[id]
    }

    /// A loop's `EndLoop`, even if the loop has been removed.
    pub fn loop_closer(&self, id: Label) -> StatementId {
        self.loop_closers[id]
    }

    /// The unconditional jump that stands just before `closer`, and so ends its list.
    #[inline]
    pub fn final_jump(&self, closer: StatementId, kind: JumpKind) -> Option<(StatementId, Label)> {
        let last = self.previous(closer);
        match &self[last] {
            Item::Jump(jump) if jump.kind == kind && jump.test.is_none() => {
                Some((last, jump.target))
            }
            _ => None,
        }
    }

    /// The `Return` that follows an item, or else the item itself.
    pub fn with_its_return(&self, id: StatementId) -> StatementId {
        if self[self.next(id)] == Item::Return { self.next(id) } else { id }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, item: Item) -> StatementId {
        self.insert_before(self.end(), item)
    }

    // Inlined, the match folds away and the item is written in place.
    #[inline(always)]
    pub(super) fn insert_before(&mut self, next: StatementId, item: Item) -> StatementId {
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

    pub(super) fn remove(&mut self, id: StatementId) {
        if let Item::Jump(jump) = self[id] {
            self.jump_counts[jump.target] -= 1;
        }
        self.link(self.previous(id), self.next(id));
    }

    /// Moves the items from `first` to `last` so that they stand before `next`.
    pub(super) fn move_before(&mut self, next: StatementId, first: StatementId, last: StatementId) {
        self.link(self.previous(first), self.next(last));
        self.link(self.previous(next), first);
        self.link(last, next);
    }

    #[inline]
    pub(super) fn item_mut(&mut self, id: StatementId) -> &mut Item {
        &mut self.nodes[id].item
    }

    fn link(&mut self, previous: StatementId, next: StatementId) {
        self.nodes[previous].next = next;
        self.nodes[next].previous = previous;
    }
}

impl std::ops::Index<StatementId> for Tree {
    type Output = Item;

    #[inline]
    fn index(&self, id: StatementId) -> &Item {
        &self.nodes[id].item
    }
}
