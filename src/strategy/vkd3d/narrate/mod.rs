//! The words for vkd3d's steps, and what each is about.

mod planning;
mod program;

use super::rewrite::Rewrite;
use super::tree::{Item, Tree};
use super::{Event, intervals};
use crate::program::{Label, Operand, StatementId};
use crate::strategy::{Context, Frame};
use crate::trace::sentence::{code, say};
use crate::trace::{Narration, Subject};

pub struct Narrator<'a> {
    pub run: Context<'a>,
    /// The last one. An item keeps its kind, target and edge for good, so any tree can tell those.
    pub tree: &'a Tree,
}

impl Narrator<'_> {
    pub fn subjects(&self, event: Event) -> Vec<Subject> {
        use Subject::{Block, Edge};
        let Context { structure, chart, .. } = self.run;
        match event {
            Event::Placed(block) => vec![Block(block)],
            Event::NaturalInterval(id) => {
                Vec::from_iter(structure.label_of(id).map(Subject::Label))
            }
            Event::Skip(edge, _) => {
                let label = Subject::Label(intervals::serving(chart, edge));
                vec![Edge(edge), label, Block(edge.from), Block(edge.to)]
            }
            Event::FellThrough(edge) => vec![Edge(edge), Block(edge.from), Block(edge.to)],
            Event::Written(item)
            | Event::Jumped(item)
            | Event::KeptLoop { end_loop: item }
            | Event::Rewrote(
                Rewrite::DropContinue { jump: item }
                | Rewrite::MakeSelection { jump: item, .. }
                | Rewrite::Hoist { end_if: item }
                | Rewrite::RemoveLoop { end_loop: item }
                | Rewrite::Absorb { end_if: item, .. },
            ) => self.item_subjects(item),
        }
    }

    /// An item, and what stands for it in the other views.
    fn item_subjects(&self, id: StatementId) -> Vec<Subject> {
        let id = if let Item::EndIf { opener, .. } = self.tree[id] { opener } else { id };
        let own = Subject::Statement(id);
        match self.tree[id] {
            Item::Block(block) => {
                let opened =
                    self.run.chart.intervals.beginning_at(self.run.chart.order.position(block));
                [Subject::Block(block)].into_iter().chain(opened.map(Subject::Label)).collect()
            }
            Item::Loop(id) | Item::EndLoop { id, .. } => vec![Subject::Label(id)],
            Item::Jump(jump) => vec![own, Subject::Edge(jump.edge), Subject::Label(jump.target)],
            Item::If(test) => match test.condition.operand() {
                Operand::Edge(block) => vec![own, Subject::Block(block)],
                Operand::Selector(_) => vec![own],
            },
            _ => vec![own],
        }
    }

    pub fn event(&self, event: Event, frame: &Frame) -> Narration {
        let program = || frame.program.as_ref().expect("the program is built");
        let sentence = match event {
            Event::Placed(block) => return self.placed(block),
            Event::NaturalInterval(id) => return self.natural_interval(id),
            Event::Skip(edge, service) => return self.skip(edge, service),
            Event::Written(item) => self.written(item),
            Event::Jumped(item) => self.jumped(program(), item),
            Event::FellThrough(edge) => self.fell_through(edge),
            Event::Rewrote(rewrite) => {
                self.rewrote(rewrite, frame.edit.as_ref().expect("a rewrite has an edit"))
            }
            Event::KeptLoop { end_loop } => self.kept_loop(program(), end_loop),
        };
        (sentence, Vec::new())
    }

    pub fn explain(&self, subject: Subject) -> Option<Narration> {
        let names = self.run.names;
        let sentence = match subject {
            Subject::Label(label) if self.run.structure.loop_of(label).is_none() => {
                return Some(self.synthetic_loop(label));
            }
            Subject::Statement(id) => match self.tree[id] {
                Item::Jump(jump) => say!(names, "It stands for ", jump.edge, "."),
                Item::If(test) => {
                    let start = "It takes the place of a conditional jump, and tests ";
                    say!(names, start, code(names.test(test)), ".")
                }
                _ => return None,
            },
            _ => return None,
        };
        Some((sentence, Vec::new()))
    }

    fn synthetic_loop(&self, label: Label) -> Narration {
        let Context { names, structure, chart, .. } = self.run;
        let interval = chart.intervals[label];
        let mut edges =
            chart.order.at(interval.end).map_or(Vec::new(), |to| structure.edges_to(to));
        edges.retain(|edge| {
            (interval.begin..interval.end - 1).contains(&chart.order.position(edge.from))
        });
        let start = "It never repeats, and exists so that ";
        let sentence = say!(names, start, &edges[..], " can be a ", code("break"), ".");
        (sentence, edges.into_iter().map(Subject::Edge).collect())
    }
}
