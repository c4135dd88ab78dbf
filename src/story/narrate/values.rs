//! The words for phis and undominated values.

use crate::ir::{BlockId, Edge, Exit, ValueId};
use crate::program::Op;
use crate::story::Story;
use crate::strategy::Names;
use crate::trace::sentence::{Code, code, say};
use crate::trace::{Narration, Phrase, Sentence, Subject};
use crate::transform::values::{self, Flat, Hazard, Undominated, User};

/// The most locals in memory whose reasons are told.
const REASONS_TOLD: usize = 4;

impl Story {
    pub(super) fn phi(&self, phi: ValueId) -> Narration {
        let names @ Names { function, .. } = self.ssa_names();
        let to = function.values.definitions[phi].block;
        let sources = function.values.phi(phi).map_or(&[][..], |phi| &phi.sources);
        let edges: Vec<_> = sources.iter().map(|source| Edge { from: source.from, to }).collect();
        let copy = |edge: &Edge| say!(names, names.copy(phi, edge.from), " on ", *edge);
        let copies = match &edges[..] {
            [] => say!(names, "nothing"),
            [only] => copy(only),
            [first, second] => say!(names, copy(first), " and ", copy(second)),
            _ => say!(names, "a copy on each of ", &edges[..]),
        };
        let initial = function.values.phi(phi).and_then(|phi| phi.initial);
        let is_first = self.ssa.is_some() && function.values.phis[0].value == phi;
        let sentence = say!(
            names,
            is_first.then_some(
                "The variables have been put in SSA form, which numbers their assignments. "
            ),
            "Structurizing changes what comes just before ",
            to,
            ", so its phi ",
            names.value(phi),
            " becomes a temporary, filled by ",
            copies,
            ".",
            initial.map(|text| say!(names, " It starts as ", code(function.text(text)), ".")),
            names.in_memory().filter(|_| is_first)
        );
        (sentence, edges.into_iter().map(Subject::Edge).collect())
    }

    pub(super) fn undominated(&self, found: Undominated) -> Narration {
        let names @ Names { function, .. } = self.ssa_names();
        let detour = Flat::new(function, &self.structure.program).detour(function, found);
        let (blocks, new) =
            detour.map_or((Vec::new(), None), |detour| (detour.blocks, detour.new_stretch));
        let mut witnesses: Vec<_> = blocks.iter().copied().map(Subject::Block).collect();
        witnesses.extend(
            blocks
                .windows(2)
                .map(|pair| Subject::Edge(Edge { from: pair[0], to: pair[1] }))
                .filter(|&edge| self.has(edge)),
        );
        let reason = match new {
            Some((from, to, ops)) => {
                let passed = self.passed(&ops);
                let trampoline = passed.iter().rev().find_map(|subject| match *subject {
                    Subject::Trampoline(id) => Some(say!(names, " through the trampoline of ", id)),
                    _ => None,
                });
                witnesses.extend(passed);
                say!(
                    names,
                    " The program has a new path from ",
                    from,
                    trampoline,
                    " to ",
                    to,
                    ", which no run takes but which misses the definition."
                )
            }
            None if blocks.is_empty() => {
                say!(names, " Its block is copied, and each copy defines it.")
            }
            None if blocks[0] != BlockId::ENTRY => {
                let rest = ", which no run takes but which misses the definition.";
                say!(names, " The program has a new path from its start to ", blocks[0], rest)
            }
            None => say!(names, " The path ", &blocks[..], " gets there before the definition."),
        };
        let end = say!(
            names,
            " So it moves to the temporary ",
            code(values::temporary(function, found.value)),
            "."
        );
        (say!(names, names.undominated(found), reason, end), witnesses)
    }

    /// The jumps and trampolines among some ops.
    fn passed(&self, ops: &[usize]) -> Vec<Subject> {
        let program = &self.structure.program;
        let is_stop =
            |&&at: &&usize| program.ops[at].jump().is_some() || program.ops[at].is_trampoline();
        let mut subjects: Vec<_> =
            ops.iter().filter(is_stop).map(|&at| Subject::of_op(program, at)).collect();
        subjects.dedup();
        subjects
    }

    pub(in crate::story) fn hazard_subjects(&self, hazard: Hazard) -> Vec<Subject> {
        let to = self.ssa_names().function.values.definitions[hazard.phi()].block;
        match hazard {
            Hazard::Overwritten { block, .. } | Hazard::Tested { block, .. } => {
                vec![
                    Subject::Edge(Edge { from: block, to }),
                    Subject::Block(block),
                    Subject::Block(to),
                ]
            }
            Hazard::Lost { exit, user, .. } => {
                vec![Subject::Edge(exit), Subject::Block(to), Subject::Block(user)]
            }
        }
    }
}

impl Names<'_> {
    /// Which locals SSA form leaves as they are, and why. It starts with a blank.
    pub(crate) fn in_memory(self) -> Option<Sentence> {
        let locals = &self.function.variables.in_memory;
        let (told, rest) = locals.split_at(locals.len().min(REASONS_TOLD));
        let reasons = told.iter().map(|local| {
            say!(
                self,
                " ",
                code(&local.name),
                " stays in memory, since ",
                Sentence::with_code(&local.reason),
                "."
            )
        });
        let rest: Vec<_> = rest.iter().map(|local| Code(&local.name)).collect();
        let verb = if rest.len() == 1 { " So does " } else { " So do " };
        let rest = (!rest.is_empty()).then(|| say!(self, verb, &rest[..], "."));
        reasons.chain(rest).reduce(|all, next| say!(self, all, next))
    }

    /// What vkd3d would do wrong, and what is done here.
    pub fn hazard(self, hazard: Hazard) -> Sentence {
        let here = match hazard {
            Hazard::Overwritten { .. } => ". Here an edge's copies all read before any writes.",
            Hazard::Lost { .. } => ". Here a copy runs only on its own edge.",
            Hazard::Tested { .. } => ". Here that value is saved first.",
        };
        let phi = self.value(hazard.phi());
        say!(self, "vkd3d 1.17 would get ", phi, " wrong: ", self.fault(hazard), here)
    }

    /// What vkd3d does wrong, as a clause.
    pub(crate) fn fault(self, hazard: Hazard) -> Sentence {
        match hazard {
            Hazard::Overwritten { phi, earlier, block } => say!(
                self,
                "after ",
                block,
                " it runs ",
                self.copy(earlier, block),
                " and then ",
                self.copy(phi, block),
                ", which reads the new value for the old"
            ),
            Hazard::Lost { phi, exit, user } => say!(
                self,
                "it runs ",
                self.copy(phi, exit.from),
                " even when ",
                exit,
                " is taken, and ",
                user,
                " then needs the old value"
            ),
            Hazard::Tested { phi, block } => say!(
                self,
                "it runs ",
                self.copy(phi, block),
                " before the branch of ",
                block,
                ", which must test the old value"
            ),
        }
    }

    /// Where a value is defined, and the use that this does not dominate.
    pub fn undominated(self, Undominated { value, user, op }: Undominated) -> Sentence {
        let how = match user {
            User::Block(block) => say!(self, " and used in ", block),
            User::Copy(block) => say!(self, " and copied on an edge from ", block),
            User::Test(block) => {
                let test = match self.structure.program.ops[op as usize] {
                    Op::If(test) => Some(say!(self, code(self.test(test)), ", ")),
                    _ => None,
                };
                let is_switch = self.function.graph.exit(block) == Exit::Switch;
                let kind = if is_switch { "switch" } else { "branch" };
                say!(self, " and read by ", test, "a later test for the ", kind, " in ", block)
            }
        };
        let home = self.function.values.definitions[value].block;
        say!(self, self.value(value), " is defined in ", home, how, ".")
    }

    fn value(self, value: ValueId) -> Phrase {
        code(values::name(self.function, value))
    }

    /// `$7 = %10`, for the source of a phi that comes from a block.
    fn copy(self, phi: ValueId, from: BlockId) -> Phrase {
        let source = self.function.values.phi(phi).and_then(|phi| phi.source(from));
        let source = source.map(|source| values::rewritten(self.function, source));
        code(format!("{} = {}", values::temporary(self.function, phi), source.unwrap_or_default()))
    }
}
