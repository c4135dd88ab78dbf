//! A walk in the terms of its story: rows, edges, selectors and sentences.

use super::{End, Machine, Stop, Walk};
use crate::ir::{BlockId, Edge};
use crate::program::{Op, Operand, Selector, Test};
use crate::story::Story;
use crate::strategy::Structure;
use crate::trace::sentence::{JumpName, Naming, code, say};
use crate::trace::{Phrase, Sentence, Subject};
use crate::transform::prepare::Origin;
use crate::view::listing::{Mark, Row, Rows};

/// For each op, the row of the lowered program that shows it, and that row's index.
pub fn statements(Structure { program, .. }: &Structure) -> Vec<(usize, Row)> {
    let mut statements: Vec<(usize, Row)> = Vec::with_capacity(program.ops.len());
    for (index, row) in Rows::new(None).lowered(program).into_iter().enumerate() {
        // An op with no row of its own belongs to the row before it.
        statements.resize(row.op as usize, statements.last().copied().unwrap_or((index, row)));
        statements.push((index, row));
    }
    let last = statements.last().copied();
    statements.extend(last.into_iter().cycle().take(program.ops.len() - statements.len()));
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
            let Op::Set(selector, value) = self.structure.program.ops[*at] else { continue };
            let stored = Stored { selector, value, stop };
            match all.iter_mut().find(|earlier| earlier.selector == selector) {
                Some(earlier) => *earlier = stored,
                None => all.push(stored),
            }
        }
        all
    }

    /// What an operand holds at a stop, if it is a selector that is set.
    fn stored(&self, walk: &Walk, now: usize, operand: Operand) -> Option<Stored> {
        self.selectors(walk, now).into_iter().find(|it| Operand::Selector(it.selector) == operand)
    }

    /// What the store at a stop means: a jump if it is a launcher's, and where control is going.
    pub fn meaning(&self, stop: Stop) -> Sentence {
        let (names, Structure { program, labelled, .. }) = (self.names(), &self.structure);
        let (from, taken) = (program.provenance(stop.at), self.taken(stop));
        let goal = taken.map(|edge| say!(names, "on the way to ", edge.to));
        let written = labelled.position(from.statement);
        let jump = labelled.jump_of(from.statement).and_then(|at| JumpName::of(labelled, at));
        match (jump, from.purpose) {
            (Some(jump), _) => say!(names, "for ", jump, goal.map(|goal| say!(names, ", ", goal))),
            (_, None) if written.map(|at| labelled.ops[at]) == Some(Op::Set(Selector::JUMP, 0)) => {
                say!(names, "to reset it")
            }
            _ => goal.unwrap_or_default(),
        }
    }

    /// The edge of the input that a stop is on.
    pub fn taken(&self, stop: Stop) -> Option<Edge> {
        let from = stop.block?;
        Some(Edge { from, to: self.function.graph.targets(from)[stop.edge? as usize] })
    }

    /// The block of the prepared graph that ran last by a stop, which may be a copy.
    pub fn last_run(&self, walk: &Walk, now: usize) -> Option<BlockId> {
        walk.stops[..=now].iter().rev().find_map(|stop| self.structure.program.ops[stop.at].block())
    }

    /// The edges of the prepared graph that stand for an edge of an input block or of a copy.
    pub fn prepared_edges(&self, mut from: BlockId, edge: u32) -> Vec<Edge> {
        let prepared = &self.structure.prepared;
        let (mut edges, mut entry) = (Vec::new(), 0);
        while edges.is_empty() || prepared.is_invented(from) {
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
            Op::Block(block) | Op::Copy { block, .. } => match self.taken(stop) {
                Some(edge) => say!(names, block, " runs, and takes ", edge, "."),
                None => say!(names, block, " runs."),
            },
            Op::Set(selector, value) => {
                let who = if row.mark == Some(Mark::Launcher) { "launcher" } else { "program" };
                let store = code(names.store(selector, value));
                say!(names, format!("The {who} stores "), store, " ", self.meaning(stop), ".")
            }
            Op::If(test) => self.tell_test(machine, walk, now, test, row),
            Op::Switch(operand) => {
                let value = match operand {
                    Operand::Edge(_) => {
                        self.taken(stop).map(|edge| say!(names, "the case that leads to ", edge.to))
                    }
                    Operand::Selector(_) => {
                        self.stored(walk, now, operand).map(|it| say!(names, "case ", it.value))
                    }
                };
                say!(names, "The switch on ", code(names.operand(operand)), " enters ", value, ".")
            }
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
        let value = self.stored(walk, now, test.condition.operand());
        let value = value
            .map(|it| say!(names, code(names.selector(it.selector)), " is ", it.value, ", so "));
        let verdict = if stop.holds { " holds" } else { " does not hold" };
        let finding = say!(names, value, code(names.test(test)), verdict);
        let jump = machine.guarded_jump(stop.at).map(|jump| self.tell_jump(machine, jump));
        let has_else = machine.program.ops[machine.flow.partner(stop.at)] == Op::Else;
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
        let trampoline =
            Phrase::Subject(format!("trampoline of {}", names.label_name(id)), row.subject);
        let deed = if stop.holds { ". It passes the jump on, and " } else { ". The program " };
        say!(names, "At the ", trampoline, ", ", finding, deed, outcome, ".")
    }

    fn tell_jump(&self, machine: &Machine, at: usize) -> Sentence {
        let (ops, partner) = (&machine.program.ops, machine.flow.partner(at));
        let is_break = matches!(ops[at], Op::Break(_));
        say!(
            self.names(),
            if is_break { "breaks out of " } else { "goes back to the top of " },
            ops[partner].label()
        )
    }
}
