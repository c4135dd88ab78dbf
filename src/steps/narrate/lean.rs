//! The words for the lean strategy's own steps.

use super::Narration;
use crate::analysis::IntervalId;
use crate::ir::{BlockId, Edge, Exit};
use crate::steps::sentence::{code, say};
use crate::steps::{Event, Sentence, Stage, Story, Subject};
use crate::structure::{Condition, Item, ItemId, JumpKind, Selector, Structure, Test};
use crate::transform::prepare::Origin;

impl Story {
    /// `None` for a step that reads the same in both strategies.
    pub(super) fn narrate_lean(&self, event: Event) -> Option<Narration> {
        let plain = |sentence| (sentence, Vec::new());
        Some(match event {
            Event::Idle(stage) => plain(say!(self.names(), idle(stage)?)),
            Event::Placed { block } => self.outlined(block),
            Event::Jumped { item } => plain(self.left(item)),
            _ => return None,
        })
    }

    pub(super) fn outdone(&self, overhead: u32) -> Sentence {
        let theirs = self.structure.counts().overhead() as u32;
        let rest = ". So lean takes vkd3d's, by the steps that follow.";
        say!(
            self.names(),
            "Lean's own program would have an overhead of ",
            overhead,
            " here, and vkd3d's has ",
            theirs,
            rest
        )
    }

    fn outlined(&self, block: BlockId) -> Narration {
        let Structure { prepared, loops, order, .. } = &self.structure;
        let names = self.names();
        let mut edges = self.edges_to(block);
        edges.retain(|&edge| !loops.is_back_edge(edge));
        let sources: Vec<_> = edges.iter().map(|edge| edge.from).collect();
        let reason = match (self.dominators.parent(block), prepared.origins[block]) {
            (None, _) => say!(names, "it is the entry"),
            (_, Origin::Latch { header }) => {
                say!(names, "it is empty, and only ends the loop of ", header)
            }
            (Some(parent), _) => {
                let around = std::iter::successors(loops.innermost(parent), |&id| loops[id].parent);
                match around.take_while(|&id| !loops.holds(id, block)).last() {
                    Some(left) => say!(
                        names,
                        "its immediate dominator is ",
                        parent,
                        ", but it is no part of the loop of ",
                        loops[left].header,
                        ", so it waits until that ends"
                    ),
                    None if sources.len() == 1 => {
                        say!(names, "only ", parent, " leads to it, so it goes right under that")
                    }
                    None => say!(
                        names,
                        "the paths from ",
                        &sources[..],
                        " meet here, so it goes after them all, under its immediate dominator ",
                        parent
                    ),
                }
            }
        };
        let sentence =
            say!(names, block, " takes position ", order.position(block), ": ", reason, ".");
        (sentence, edges.into_iter().map(Subject::Edge).collect())
    }

    pub(in crate::steps) fn wrapped(&self, id: IntervalId) -> Narration {
        let Structure { order, intervals, prepared, .. } = &self.structure;
        let (begin, end) = (intervals[id].begin, intervals[id].end);
        let inside = order.blocks()[begin as usize..end as usize - 1].iter();
        let edges = inside.flat_map(|&from| {
            prepared.graph.targets(from).iter().map(move |&to| Edge { from, to })
        });
        let mut edges: Vec<_> = edges.filter(|edge| order.position(edge.to) >= end).collect();
        edges.dedup();
        let leaving = if edges.is_empty() {
            say!(self.names(), "Some control")
        } else {
            say!(self.names(), &edges[..])
        };
        let sentence = say!(
            self.names(),
            leaving,
            " must get past a block where other paths meet. Synthetic ",
            id,
            format!(" on [{begin}, {end}) makes that a plain "),
            code("break"),
            ", which costs less than a trampoline and its launchers."
        );
        (sentence, edges.into_iter().map(Subject::Edge).collect())
    }

    pub(in crate::steps) fn branched(&self, item: ItemId) -> Sentence {
        let (names, tree, test) = (self.names(), &self.structure.tree, self.test_of(item));
        let tested = self.structure.program.edges_of(&test.condition).map(|(block, _)| block);
        let reason = match tested {
            None => say!(names, "The dispatcher asks which entry is meant: "),
            Some(block) if self.function.graph.exit(block) == Exit::Switch => {
                say!(
                    names,
                    "Testing sets of edges halves the switch in ",
                    block,
                    ", and keeps cases that meet together: "
                )
            }
            Some(block) => {
                say!(names, block, " has just run, so its edges can be told apart for free: ")
            }
        };
        let closer = tree.items().find_map(|(_, &other)| match other {
            Item::EndIf { opener, divider } if opener == item => Some(divider),
            _ => None,
        });
        let is_guard = closer.is_some_and(|divider| {
            matches!(tree[tree.previous(divider)], Item::Jump(_) | Item::Return)
        });
        let flat =
            is_guard.then_some(" Its arm leaves for good, so the rest follows it with no else.");
        say!(names, reason, code(format!("if ({})", names.test(test))), ".", flat)
    }

    fn left(&self, item: ItemId) -> Sentence {
        let (names, jump) = (self.names(), self.jump(item));
        let reason = match jump.1.kind {
            JumpKind::Continue => " starts the next round of ",
            JumpKind::Break => " leads out of ",
        };
        say!(
            names,
            jump.1.edge,
            reason,
            jump.1.target,
            ", the innermost loop here, so one ",
            jump,
            " takes it there."
        )
    }

    pub(in crate::steps) fn tested(&self, item: ItemId, near: BlockId) -> Sentence {
        let (names, test) = (self.names(), self.test_of(item));
        let Condition::Equals { value, .. } = test.condition else {
            unreachable!("it tests the selector")
        };
        let holds = code(names.test(Test { is_negated: false, ..test }));
        let meaning = match BlockId::numbered(value) {
            None => say!(
                names,
                " means that no launcher has run since the last reset, which leaves ",
                near
            ),
            Some(block) => say!(names, " picks out that for ", block),
        };
        say!(
            names,
            "Control for ",
            near,
            " has mixed with control that goes further, so a trampoline parts them: ",
            holds,
            meaning,
            "."
        )
    }

    pub(in crate::steps) fn stored(&self, item: ItemId) -> Sentence {
        let Item::Store(edge) = self.structure.tree[item] else { unreachable!("not a store") };
        let (names, store) =
            (self.names(), code(format!("{} = {}", Selector::JUMP, Item::stored(edge))));
        match edge {
            Some(edge) => say!(
                names,
                "A trampoline must know that ",
                edge,
                " is headed for ",
                edge.to,
                ", so a launcher stores that block's number: ",
                store,
                "."
            ),
            None => say!(
                names,
                "The selector may be unset or stale here. One reset, ",
                store,
                ", lets paths get through the trampolines below with no launcher of their own."
            ),
        }
    }

    /// The block that a trampoline of lean's parts from the others.
    pub(in crate::steps) fn guarded_by(&self, test: ItemId) -> Option<BlockId> {
        self.events()[self.steps_of(Stage::Trampolines)].iter().find_map(|&event| match event {
            Event::Tested { item, near } if item == test => Some(near),
            _ => None,
        })
    }

    fn test_of(&self, item: ItemId) -> Test {
        let Item::If(test) = self.structure.tree[item] else { unreachable!("not an if") };
        test
    }
}

fn idle(stage: Stage) -> Option<&'static str> {
    Some(match stage {
        Stage::Prepare => {
            "The graph needs no repair, and lean leaves switches whole, so it stays as it is."
        }
        Stage::Intervals => "The graph has no loop, and no synthetic one would save anything.",
        Stage::Trampolines => {
            "Every edge gets to its target by falling or by one jump, so no trampoline is needed."
        }
        _ => return None,
    })
}
