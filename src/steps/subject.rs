//! The things that a step is about, and that a user can select.

use super::{Event, Story};
use crate::analysis::IntervalId;
use crate::ir::{BlockId, Edge};
use crate::structure::{Item, ItemId, Rewrite};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Subject {
    Block(BlockId),
    Edge(Edge),
    /// A natural loop, an interval and the `loop` made from it are one subject.
    Loop(IntervalId),
    /// A jump with its launcher, an `if` or a `return`.
    Item(ItemId),
    /// The trampoline after a loop.
    Trampoline(IntervalId),
}

impl Story {
    /// What a step is about, the main subject first. It takes no tree, so any step is cheap.
    pub fn subjects(&self, event: Event) -> Vec<Subject> {
        use Subject::{Block, Loop, Trampoline};
        let (structure, values) = (&self.structure, &self.ssa_names().function.values);
        match event {
            Event::Split { copy, .. } | Event::Offsets { copy } => {
                vec![Block(self.function.aggregates.copies[copy].block)]
            }
            Event::Phi { value } => vec![Block(values.definitions[value].block)],
            Event::Idle(_) | Event::Read | Event::Outdone { .. } | Event::Lowered => Vec::new(),
            Event::Wrapped { id } => vec![Loop(id)],
            Event::Tested { item, near } => vec![Subject::Item(item), Block(near)],
            Event::Hazard(hazard) => self.hazard_subjects(hazard),
            Event::Undominated(found) => {
                vec![Block(values.definitions[found.value].block), Block(found.user.block())]
            }
            Event::Unreachable => self.unreachable().map(Block).collect(),
            Event::Ladder { switch: block }
            | Event::Dispatcher { header: block }
            | Event::MergedLatches { latch: block }
            | Event::Placed { block } => vec![Block(block)],
            Event::Dominator { block } => {
                [block].into_iter().chain(self.dominators.parent(block)).map(Block).collect()
            }
            Event::BackEdge { natural } => {
                let edge = structure.back_edge(natural);
                vec![
                    Subject::Edge(edge),
                    Loop(structure.intervals.of_loop(natural)),
                    Block(edge.to),
                    Block(edge.from),
                ]
            }
            Event::NaturalInterval { natural } => vec![Loop(structure.intervals.of_loop(natural))],
            Event::Skip { edge, .. } => {
                vec![
                    Subject::Edge(edge),
                    Loop(self.interval_for(edge)),
                    Block(edge.from),
                    Block(edge.to),
                ]
            }
            Event::FellThrough { edge } => {
                vec![Subject::Edge(edge), Block(edge.from), Block(edge.to)]
            }
            Event::Written { item }
            | Event::Jumped { item }
            | Event::Branched { item }
            | Event::Stored { item }
            | Event::KeptLoop { end_loop: item }
            | Event::Launcher { jump: item, .. }
            | Event::Rewrote(
                Rewrite::DropContinue { jump: item }
                | Rewrite::MakeSelection { jump: item, .. }
                | Rewrite::Hoist { end_if: item }
                | Rewrite::RemoveLoop { end_loop: item }
                | Rewrite::Absorb { end_if: item, .. },
            ) => self.item_subjects(item),
            Event::Trampoline { crossed, jump } => [Trampoline(crossed), Loop(crossed)]
                .into_iter()
                .chain(self.item_subjects(jump).into_iter().take(2))
                .collect(),
        }
    }

    /// An item, and what stands for it in the other views.
    pub(super) fn item_subjects(&self, id: ItemId) -> Vec<Subject> {
        let tree = &self.structure.tree;
        let id = if let Item::EndIf { opener, .. } = tree[id] { opener } else { id };
        match tree[id] {
            Item::Block(block) => vec![Subject::Block(block)],
            Item::Loop(id) | Item::EndLoop { id, .. } => vec![Subject::Loop(id)],
            Item::Jump(jump) => {
                vec![Subject::Item(id), Subject::Edge(jump.edge), Subject::Loop(jump.target)]
            }
            Item::Store(Some(edge)) => vec![Subject::Item(id), Subject::Edge(edge)],
            Item::If(test) => {
                let tested = self.structure.program.edges_of(&test.condition);
                [Subject::Item(id)]
                    .into_iter()
                    .chain(tested.map(|(block, _)| Subject::Block(block)))
                    .collect()
            }
            _ => vec![Subject::Item(id)],
        }
    }

    /// Whether a step is about a subject. A step about an edge touches both its ends.
    pub fn touches(&self, step: usize, subject: Subject) -> bool {
        self.subjects(self.events()[step]).into_iter().any(|own| match (own, subject) {
            (Subject::Edge(edge), Subject::Block(block)) => edge.from == block || edge.to == block,
            _ => own == subject,
        })
    }
}
