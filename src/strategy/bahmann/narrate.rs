//! The words for Bahmann's steps, in the terms of the paper.

use super::tails::Tail;
use super::{Bahmann, Event, Part};
use crate::analysis::LoopId;
use crate::ir::{BlockId, Edge};
use crate::program::{Op, Selector, StatementId};
use crate::strategy::Context;
use crate::trace::sentence::{code, count, say};
use crate::trace::{Narration, Phrase, Sentence, Subject};

pub struct Narrator<'a> {
    pub run: Context<'a>,
    pub bahmann: &'a Bahmann,
}

impl Narrator<'_> {
    pub fn event(&self, event: Event) -> Narration {
        match event {
            Event::Classified(id) => self.classified(id),
            Event::Wrote(_, part) => (self.part(part), Vec::new()),
        }
    }

    /// Why a store, a test or a return is there.
    pub fn statement(&self, events: &[Event], id: StatementId) -> Option<Narration> {
        let (names, program) = (self.run.names, &self.bahmann.written.0);
        let sentence = match program.ops[program.position(id)?] {
            Op::Set(Selector::P, value) => {
                let point = BlockId::numbered(value).map(|block| say!(names, block));
                let point = point.unwrap_or_else(|| say!(names, "the end of the loop or function"));
                say!(
                    names,
                    "This arm shares its join with others that go elsewhere. So it says that its continuation point is ",
                    point,
                    "."
                )
            }
            Op::Set(Selector::Q, value) => {
                say!(
                    names,
                    "The loop has several exits, so this says that the one to ",
                    BlockId::numbered(value),
                    " is meant."
                )
            }
            _ => events.iter().find_map(|&event| match event {
                Event::Wrote(own, part) if own == id => Some(self.part(part)),
                _ => None,
            })?,
        };
        Some((sentence, Vec::new()))
    }

    fn classified(&self, id: LoopId) -> Narration {
        let (names, graph, loops) =
            (self.run.names, &self.run.structure.prepared.graph, &self.run.structure.loops);
        let to = loops[id].header;
        let repeats: Vec<_> = loops.latches(id).iter().map(|&from| Edge { from, to }).collect();
        let edges = loops
            .blocks(id)
            .iter()
            .flat_map(|&from| graph.targets(from).iter().map(move |&to| Edge { from, to }));
        let mut exits: Vec<_> = edges.filter(|edge| !loops.holds(id, edge.to)).collect();
        exits.dedup();
        let sentence = match self.bahmann.tails.0[id] {
            Tail::Own(exit) => say!(
                names,
                exit.from,
                " has both the only repetition arc and the only exit arc of ",
                names.natural_loop(id),
                ". So that is tail-controlled already, and needs no predicate."
            ),
            Tail::Endless => say!(
                names,
                "No arc leaves ",
                names.natural_loop(id),
                ", so its tail needs no test."
            ),
            Tail::Added => say!(
                names,
                "Control repeats ",
                names.natural_loop(id),
                " by ",
                &repeats[..],
                ", and leaves it by ",
                &exits[..],
                ". A loop may do both only at its end, so all these arcs will lead to one new tail, which tests ",
                code(names.selector(Selector::R)),
                "."
            ),
        };
        (sentence, repeats.into_iter().chain(exits).map(Subject::Edge).collect())
    }

    /// What an exit arc stores in `q`, if its loop has several exits.
    fn exit_store(&self, arc: Edge) -> Option<Phrase> {
        let program = &self.bahmann.written.0;
        program.ops.iter().enumerate().find_map(|(at, &op)| match op {
            Op::Set(Selector::Q, value) if program.provenance(at).edge() == Some(arc) => {
                Some(code(self.run.names.store(Selector::Q, value)))
            }
            _ => None,
        })
    }

    fn part(&self, part: Part) -> Sentence {
        let (names, structure) = (self.run.names, self.run.structure);
        match part {
            Part::Block(block) => {
                let graph = &structure.prepared.graph;
                let is_tail =
                    |id| matches!(self.bahmann.tails.0[id], Tail::Own(exit) if exit.from == block);
                let rest = match graph.targets(block) {
                    [] => " It returns, which counts as an arc to the function's one exit.",
                    [first, rest @ ..] if rest.iter().all(|other| other == first) => "",
                    _ if structure.loops.innermost(block).is_some_and(is_tail) => "",
                    _ => " It branches, and each arm gets the blocks that its arc dominates.",
                };
                let start = match block {
                    BlockId::ENTRY => say!(names, "The function starts with ", block, "."),
                    _ => say!(
                        names,
                        "Every forward arc to ",
                        block,
                        " has arrived, so it is written here."
                    ),
                };
                say!(names, start, rest)
            }
            Part::Arc(edge, id) => {
                let (kind, value) = match structure.loops[id].header == edge.to {
                    true => (" is a repetition arc of ", 1),
                    false => (" is an exit arc of ", 0),
                };
                say!(
                    names,
                    edge,
                    kind,
                    names.natural_loop(id),
                    ", so it sets ",
                    code(names.store(Selector::R, value)),
                    " and goes to the tail.",
                    self.exit_store(edge).map(|store| say!(
                        names,
                        " It sets ",
                        store,
                        " too, to say which exit it is."
                    ))
                )
            }
            Part::Tail(id) => {
                say!(
                    names,
                    "Every path through ",
                    names.natural_loop(id),
                    " ends at this one test, which repeats or leaves it."
                )
            }
            Part::Exits(id, targets) => {
                let targets = &self.bahmann.targets[targets];
                say!(
                    names,
                    "Several exits leave ",
                    names.natural_loop(id),
                    ", so its exit arcs set ",
                    code(names.selector(Selector::Q)),
                    ". After the loop, a branch on that leads to ",
                    targets,
                    "."
                )
            }
            Part::Join(targets, others) => {
                let rest = (others > 0)
                    .then(|| format!(", and passes {} on", count(others as usize, "other")));
                say!(
                    names,
                    "The arms above have several continuation points, so they set ",
                    code(names.selector(Selector::P)),
                    " and meet here. A branch on that leads to ",
                    &self.bahmann.targets[targets],
                    rest,
                    "."
                )
            }
            Part::Return => {
                say!(names, "All paths have met, so the function has its one return here.")
            }
        }
    }
}
