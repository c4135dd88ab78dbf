//! A walk in the terms of its story: rows, edges, selectors and sentences.

use super::{End, Machine, Stop, Walk};
use crate::ir::{BlockId, Edge, Id};
use crate::steps::sentence::{code, say};
use crate::steps::{Phrase, Sentence, Story, Subject};
use crate::structure::{Condition, Item, Op, Selector, Structure, Test};
use crate::transform::prepare::Origin;
use crate::view::listing::{Line, Mark, Row, Rows};

/// For each op, the row of the lowered program that shows it, and that row's index.
pub fn statements(Structure { program, tree, .. }: &Structure) -> Vec<(usize, Row)> {
    let mut statements = Vec::with_capacity(program.ops.len());
    for (index, row) in Rows::new(None).of_program(program, tree).into_iter().enumerate() {
        let ops = if matches!(row.line, Line::Jump { test: Some(_), .. }) { 3 } else { 1 };
        statements.extend(std::iter::repeat_n((index, row), ops));
    }
    statements
}

/// A selector's value at some stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stored {
    pub selector: Selector,
    pub value: u32,
    /// The stop that stored it.
    pub stop: usize,
}

impl Story {
    pub fn machine(&self) -> Machine<'_> {
        Machine::new(&self.function.graph, &self.structure.program)
    }

    /// The selectors that are set once a stop has run, in order of their first stores.
    pub fn selectors(&self, walk: &Walk, now: usize) -> Vec<Stored> {
        let mut all: Vec<Stored> = Vec::new();
        for (stop, Stop { at, .. }) in walk.stops[..=now].iter().enumerate() {
            let Op::Set { selector, value } = self.structure.program.ops[*at] else { continue };
            let stored = Stored { selector, value, stop };
            match all.iter_mut().find(|earlier| earlier.selector == selector) {
                Some(earlier) => *earlier = stored,
                None => all.push(stored),
            }
        }
        all
    }

    /// What the store at a stop means: a jump if it is a launcher's, and where control is going.
    pub fn meaning(&self, stop: Stop) -> Sentence {
        let (names, source) = (self.names(), self.structure.program.sources[stop.at]);
        let goal = self.taken(stop).map(|edge| say!(names, "on the way to ", edge.to));
        match self.structure.tree[source] {
            Item::Jump(jump) => {
                say!(names, "for ", (source, jump), goal.map(|goal| say!(names, ", ", goal)))
            }
            Item::Store(None) => say!(names, "to reset it"),
            _ => goal.unwrap_or_default(),
        }
    }

    /// The edge of the input that a stop is on.
    pub fn taken(&self, stop: Stop) -> Option<Edge> {
        let from = stop.block?;
        Some(Edge { from, to: self.function.graph.targets(from)[stop.edge? as usize] })
    }

    /// The edges of the prepared graph that stand for an edge of the input.
    pub fn prepared_edges(&self, mut from: BlockId, edge: u32) -> Vec<Edge> {
        let prepared = &self.structure.prepared;
        let (mut edges, mut entry) = (Vec::new(), 0);
        while edges.is_empty() || !prepared.is_input(from) {
            let way = match prepared.origins[from] {
                Origin::Input => edge as usize,
                Origin::Rung { case, .. } => usize::from(edge != case + 1),
                Origin::Dispatch { index, .. } => usize::from(entry != index),
                Origin::Store { index, .. } => {
                    entry = index;
                    0
                }
                Origin::Latch { .. } => 0,
            };
            let to = prepared.graph.targets(from)[way];
            edges.push(Edge { from, to });
            from = to;
        }
        edges
    }

    /// What happens at a stop. `row` is the row of its op.
    pub fn tell(&self, machine: &Machine, walk: &Walk, now: usize, row: Row) -> Sentence {
        let (names, stop) = (self.names(), walk.stops[now]);
        let sentence = match machine.program.ops[stop.at] {
            Op::Block(block) => match self.taken(stop) {
                Some(edge) => say!(names, block, " runs, and takes ", edge, "."),
                None => say!(names, block, " runs."),
            },
            Op::Set { selector, value } => {
                let who = if row.mark == Some(Mark::Launcher) { "launcher" } else { "program" };
                let store = code(format!("{selector} = {value}"));
                say!(names, format!("The {who} stores "), store, " ", self.meaning(stop), ".")
            }
            Op::If(test) => self.tell_test(machine, walk, now, test, row),
            Op::Return => return say!(names, "The program returns, and so does the graph."),
            _ => say!(names, "The program ", self.tell_jump(machine, stop.at), "."),
        };
        let end = (now == walk.last()).then_some(match walk.end {
            End::Waiting => " Which way does it go?",
            End::Returned => " The program ends here, and so does the graph.",
            End::Abandoned => " The run goes on and on, so it is left here.",
        });
        say!(names, sentence, end)
    }

    fn tell_test(
        &self,
        machine: &Machine,
        walk: &Walk,
        now: usize,
        test: Test,
        row: Row,
    ) -> Sentence {
        let (names, stop) = (self.names(), walk.stops[now]);
        let value = match test.condition {
            Condition::Equals { selector, .. } => {
                self.selectors(walk, now).into_iter().find(|stored| stored.selector == selector)
            }
            _ => None,
        };
        let value =
            value.map(|it| say!(names, code(it.selector.to_string()), " is ", it.value, ", so "));
        let verdict = if stop.holds { " holds" } else { " does not hold" };
        let finding = say!(names, value, code(names.test(test)), verdict);
        let jump = machine.guarded_jump(stop.at).map(|jump| self.tell_jump(machine, jump));
        let has_else = machine.program.ops[machine.links[stop.at]] == Op::Else;
        let outcome = match (jump, stop.holds) {
            (Some(jump), true) => jump,
            (None, true) => say!(names, "enters the ", code("if")),
            (None, false) if has_else => say!(names, "enters the ", code("else")),
            (_, false) => say!(names, "goes on"),
        };
        let Subject::Trampoline(id) = row.subject else {
            let place = (row.mark == Some(Mark::Trampoline)).then_some("At a trampoline, ");
            return say!(names, place, finding, ", and the program ", outcome, ".");
        };
        let trampoline = Phrase::Subject(format!("trampoline of loop {}", id.index()), row.subject);
        let deed = if stop.holds { ". It passes the jump on, and " } else { ". The program " };
        say!(names, "At the ", trampoline, ", ", finding, deed, outcome, ".")
    }

    fn tell_jump(&self, machine: &Machine, at: usize) -> Sentence {
        let (ops, links) = (&machine.program.ops, &machine.links);
        let (deed, opener) = match ops[at] {
            Op::Break => ("breaks out of ", links[links[at]]),
            _ => ("goes back to the top of ", links[at]),
        };
        let Op::Loop(id) = ops[opener] else { unreachable!("a jump lies in a loop") };
        say!(self.names(), deed, id)
    }
}
