//! The words for placing phis and renaming.

use super::{Construction, Event};
use crate::ir::{BlockId, Edge, VariableId};
use crate::strategy::Names;
use crate::teach::course::Frame;
use crate::teach::course::frame::left_out;
use crate::trace::sentence::{Code, code, count, say};
use crate::trace::{Phrase, Sentence, Subject};
use crate::transform::ssa::{Definition, DefinitionId, texts};

fn variable(names: Names, id: VariableId) -> Phrase {
    code(names.function.text(names.function.variables.declared[id].name))
}

fn codes(texts: &[String]) -> Vec<Code<'_>> {
    texts.iter().map(|text| Code(text)).collect()
}

impl Construction {
    pub(super) fn narrate(&self, names: Names, event: Event, frame: &mut Frame) -> Sentence {
        match event {
            Event::Started => say!(
                names,
                "In static single assignment (SSA) form, each name is assigned in one place. Where paths with different assignments meet, a phi picks one by the edge that was taken. First the phis are placed, one variable at a time.",
                left_out(names),
                names.in_memory()
            ),
            Event::Variable(id) => self.variable(names, id, frame),
            Event::Placed(phi) => self.placed(names, phi, frame),
            Event::Renaming => say!(
                names,
                "Now the renaming, down the dominator tree. Each variable has a stack of versions. An assignment or a phi pushes a new one, a read takes the top one, and leaving a block's subtree pops what that block pushed."
            ),
            Event::Renamed(block) => self.renamed(names, block, frame),
            Event::Filled(edge) => self.filled(names, edge, frame),
            Event::Done => {
                let phis = names.function.graph.blocks().flat_map(|block| self.ssa.phis_of(block));
                say!(
                    names,
                    format!("The function is in SSA form, with {}: ", count(phis.count(), "phi")),
                    "each numbered name has one definition, which dominates its uses. The Phis stage of the main run starts from this.",
                    names.in_memory()
                )
            }
        }
    }

    fn variable(&self, names: Names, id: VariableId, frame: &mut Frame) -> Sentence {
        let (blocks, scope) = (&self.ssa.assigned_in[id], self.ssa.scopes[id]);
        frame.overlay.focus.extend(blocks.iter().copied().map(Subject::Block));
        let outlook = match scope {
            Some(_) if blocks.len() == 1 => {
                say!(names, " only, and every read comes after that. So it needs no phi.")
            }
            _ if !self.ssa.crosses_blocks[id] => {
                say!(names, ". Each block that reads it assigns it first, so it needs no phi.")
            }
            _ if self
                .ssa
                .definitions
                .values()
                .iter()
                .any(|it| it.variable == id && it.cause.is_some()) =>
            {
                say!(
                    names,
                    ". Its phis belong in the dominance frontier of each such block, where that assignment meets others."
                )
            }
            Some(scope) => say!(
                names,
                ". It lives only where ",
                scope,
                " dominates, and no frontier of an assignment lies there, so it needs no phi."
            ),
            None => say!(names, ". No assignment has a dominance frontier, so it needs no phi."),
        };
        say!(names, variable(names, id), " is assigned in ", blocks, outlook)
    }

    fn placed(&self, names: Names, phi: DefinitionId, frame: &mut Frame) -> Sentence {
        let Definition { variable: id, block, cause, version } = self.ssa.definitions[phi];
        frame.witness_blocks(cause.as_slice());
        let role = match cause.is_some_and(|cause| self.ssa.assigned_in[id].contains(&cause)) {
            true => say!(names, ", which assigns ", variable(names, id), "."),
            false => say!(
                names,
                ", where values of ",
                variable(names, id),
                " meet. That counts as an assignment, so the frontier is iterated."
            ),
        };
        let outcome = match version {
            Some(_) => say!(names, " So ", block, " gets a phi."),
            None => say!(
                names,
                " But no path from ",
                block,
                " reads it before assigning it again, so that phi is pruned."
            ),
        };
        say!(names, block, " is in the frontier of ", cause, role, outcome)
    }

    fn renamed(&self, names: Names, block: BlockId, frame: &mut Frame) -> Sentence {
        let (function, ssa) = (names.function, &self.ssa);
        let name = |id: DefinitionId| ssa.name(function, ssa.definitions[id].variable, Some(id));
        let (mut made, mut inherited) = (Vec::from_iter(ssa.phis_of(block).map(name)), Vec::new());
        let mut seen = foldhash::HashSet::default();
        for (access, held) in
            texts(function, block).flat_map(|text| ssa.accesses_in(function, text))
        {
            let (name, home) = (
                ssa.name(function, access.variable, held),
                held.map(|id| ssa.definitions[id].block),
            );
            if access.is_assignment {
                made.push(name);
            } else if home != Some(block) && seen.insert(name.clone()) {
                frame.witness_blocks(home.as_slice());
                inherited.push(name);
            }
        }
        let reads = (!inherited.is_empty())
            .then(|| say!(names, " reads ", &codes(&inherited)[..], " from the top of the stacks"));
        let pushes = (!made.is_empty()).then(|| say!(names, " pushes ", &codes(&made)[..]));
        match (reads, pushes) {
            (None, None) => say!(names, block, " reads and assigns no variable."),
            (Some(reads), Some(pushes)) => say!(names, block, reads, ", and", pushes, "."),
            (reads, pushes) => say!(names, block, reads, pushes, "."),
        }
    }

    fn filled(&self, names: Names, edge: Edge, frame: &mut Frame) -> Sentence {
        let taken = self.ssa.phis_of(edge.to).flat_map(|phi| {
            let source = self.ssa.sources(phi).iter().find(|source| source.from == edge.from)?;
            Some(self.ssa.name(names.function, self.ssa.definitions[phi].variable, source.held))
        });
        let taken: Vec<_> = taken.collect();
        frame.witness_blocks(&[edge.from, edge.to]);
        let (noun, verb) = if taken.len() == 1 {
            (", the phi of ", " takes ")
        } else {
            (", the phis of ", " take ")
        };
        let undefined = taken.iter().any(|name| name == "undef").then(|| {
            say!(
                names,
                " ",
                code("undef"),
                " stands for a variable that has not been assigned on this path."
            )
        });
        say!(
            names,
            "On the edge ",
            edge,
            noun,
            edge.to,
            verb,
            "what is on top at the end of ",
            edge.from,
            ": ",
            &codes(&taken)[..],
            ".",
            undefined
        )
    }
}
