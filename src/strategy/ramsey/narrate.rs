//! The words for Ramsey's steps, in the terms of his paper.

use super::{Event, Ramsey};
use crate::ir::{BlockId, Edge};
use crate::program::{JumpKind, Label, LabelKind, Op, Operand};
use crate::strategy::Context;
use crate::trace::sentence::{JumpName, code, say};
use crate::trace::{Narration, Sentence, Subject};

pub struct Narrator<'a> {
    pub run: Context<'a>,
    pub ramsey: &'a Ramsey,
}

impl Narrator<'_> {
    pub fn event(&self, event: Event) -> Narration {
        let names = self.run.names;
        let sentence = match event {
            Event::Merge(block) => return self.merge(block),
            Event::Wrote(id) => {
                return self.wrote(self.ramsey.written.position(id)).expect("it has words");
            }
            Event::Inlined(edge) => {
                let rest = ", so its code goes in place of the edge, with no jump.";
                say!(names, edge, " is the only forward edge to ", edge.to, rest)
            }
            Event::Dropped(id) => return self.ramsey.written.narrate_drop(self.run, id),
        };
        (sentence, Vec::new())
    }

    fn merge(&self, block: BlockId) -> Narration {
        let (names, edges) = (self.run.names, self.run.structure.forward_edges_to(block));
        let sources: Vec<_> = edges.iter().map(|edge| edge.from).collect();
        let sentence = say!(
            names,
            block,
            " has forward edges from ",
            &sources[..],
            ", so it is a merge node. Its code will follow ",
            self.ramsey.blocks[block],
            ", which opens at its immediate dominator ",
            self.run.dominators.parent(block),
            " and so holds all those edges."
        );
        (sentence, edges.into_iter().map(Subject::Edge).collect())
    }

    /// Why the op at an index is written, unless it only closes or divides a construct.
    pub fn wrote(&self, at: usize) -> Option<Narration> {
        let (names, program) = (self.run.names, &self.ramsey.written.0);
        let op = *program.ops.get(at)?;
        let sentence = match (op, op.label().map(|label| program.labels()[label])) {
            (Op::Loop(label), Some(LabelKind::Natural { header })) => say!(
                names,
                header,
                " is a loop header, so all that it dominates goes inside ",
                label,
                ", the blocks after the loop too."
            ),
            (Op::Labelled(label), _) => return Some(self.labelled(label, at)),
            (Op::If(test), _) => {
                let written = code(format!("if ({})", names.test(test)));
                say!(
                    names,
                    "The branch becomes ",
                    written,
                    ", with one edge translated in each arm."
                )
            }
            (Op::Switch(Operand::Edge(block)), _) => {
                say!(
                    names,
                    "The switch in ",
                    block,
                    " gets one case for each block that it leads to."
                )
            }
            (Op::Break(_) | Op::Continue(_), _) => {
                self.jumped(JumpName::of(program, at)?, program.provenance(at).edge()?)
            }
            _ => self.written(op.block()?),
        };
        Some((sentence, Vec::new()))
    }

    fn labelled(&self, label: Label, at: usize) -> Narration {
        let Context { names, structure, chart, .. } = self.run;
        let merge = chart.order.blocks()[chart.intervals[label].end as usize];
        let is_inner = at > 0 && matches!(self.ramsey.written.0.ops[at - 1], Op::Labelled(_));
        let sentence = say!(
            names,
            "The merge node ",
            merge,
            " is a child of ",
            self.run.dominators.parent(merge),
            " in the dominator tree. So ",
            label,
            " opens here, and a ",
            code("break"),
            " out of it lands on ",
            merge,
            ".",
            is_inner.then_some(
                " Of such children, one that is earlier in reverse postorder gets an inner block."
            )
        );
        let edges = structure.forward_edges_to(merge).into_iter().map(Subject::Edge);
        (sentence, edges.chain([Subject::Block(merge)]).collect())
    }

    fn written(&self, block: BlockId) -> Sentence {
        let names = self.run.names;
        let place = match self.ramsey.blocks[block] {
            Some(label) => {
                say!(names, " is written right after ", label, ", where all its forward edges land")
            }
            None if block == BlockId::ENTRY => {
                say!(names, " is the root of the dominator tree, so the translation starts with it")
            }
            None => say!(names, " is written in place of the one forward edge that leads to it"),
        };
        let returns = self.run.structure.prepared.graph.targets(block).is_empty();
        say!(names, block, place, returns.then_some(". It has no successor, so it returns"), ".")
    }

    fn jumped(&self, jump: JumpName, edge: Edge) -> Sentence {
        let (kind, reason) = match jump.1 {
            JumpKind::Continue => (" is a back edge, so it becomes ", ": that loop starts with "),
            JumpKind::Break => {
                (" leads to a merge node, so it becomes ", ": that labelled block is followed by ")
            }
        };
        say!(self.run.names, edge, kind, jump, reason, edge.to, ".")
    }
}
