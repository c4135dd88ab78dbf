//! The code as far as it is rewritten, and the stacks of versions.

use super::{Construction, Event};
use crate::ir::{BlockId, Function, IdVec, VariableId};
use crate::strategy::Names;
use crate::teach::course::{Frame, Row};
use crate::trace::Subject;
use crate::transform::ssa::{DefinitionId, texts};

/// The most lines of one block, sources of one phi and versions of one stack that are spelled out.
const SPELLED: usize = 40;

/// What the events so far have done.
struct Progress {
    /// The phis up to this one are placed.
    last_phi: Option<DefinitionId>,
    is_renamed: IdVec<BlockId, bool>,
    /// The block that was renamed last, with the targets whose phis it has filled.
    latest: Option<(BlockId, Vec<BlockId>)>,
}

impl Progress {
    fn has_filled(&self, from: BlockId, to: BlockId) -> bool {
        match &self.latest {
            Some((latest, filled)) if *latest == from => filled.contains(&to),
            _ => self.is_renamed[from],
        }
    }
}

impl Construction {
    pub(super) fn tabulate(&self, names: Names, step: usize, frame: &mut Frame) {
        let (function, order) = (names.function, self.ssa.dominators.preorder());
        let progress = self.progress(function, step);
        for &block in order {
            let variables =
                self.placed_phis(block, &progress).map(|phi| self.ssa.definitions[phi].variable);
            let variables: Vec<_> = variables.map(|id| variable_name(function, id)).collect();
            match variables.len() {
                0 => {}
                1..=3 => frame.badge(Subject::Block(block), format!("φ {}", variables.join(" "))),
                count => frame.badge(Subject::Block(block), format!("{count} φ")),
            }
        }
        let changed = self.changed(step);
        let current = changed.map(|block| self.ssa.dominators.index(block));
        frame.table(&["Block", "Code"], order.len(), current, &mut |index| {
            Row::of_block(names, order[index])
                .with(&self.code(function, order[index], &progress), false)
        });
        if let (Some((block, _)), Some(_)) = (&progress.latest, changed) {
            self.stacks(function, *block, matches!(self.events[step], Event::Renamed(_)), frame);
        }
    }

    fn progress(&self, function: &Function, step: usize) -> Progress {
        let is_renamed = IdVec::filled(false, function.graph.len());
        let mut progress = Progress { last_phi: None, is_renamed, latest: None };
        for &event in &self.events[..=step] {
            match (event, &mut progress.latest) {
                (Event::Placed(phi), _) => progress.last_phi = Some(phi),
                (Event::Renamed(block), latest) => {
                    (progress.is_renamed[block], *latest) = (true, Some((block, Vec::new())));
                }
                (Event::Filled(edge), Some((_, filled))) => filled.push(edge.to),
                _ => {}
            }
        }
        progress
    }

    fn placed_phis(
        &self,
        block: BlockId,
        progress: &Progress,
    ) -> impl Iterator<Item = DefinitionId> {
        self.ssa.phis_of(block).filter(|&phi| Some(phi) <= progress.last_phi)
    }

    fn code(&self, function: &Function, block: BlockId, progress: &Progress) -> String {
        let phis = self.placed_phis(block, progress).map(|phi| self.phi(function, phi, progress));
        let own = texts(function, block).map(|text| {
            let line = match progress.is_renamed[block] {
                true => self.ssa.renamed(function, text),
                false => function.text(text).into(),
            };
            if function.blocks[block].condition == Some(text) {
                format!("test {line}")
            } else {
                line
            }
        });
        spelled(&mut phis.chain(own), "\n")
    }

    fn phi(&self, function: &Function, phi: DefinitionId, progress: &Progress) -> String {
        let (variable, block) =
            (self.ssa.definitions[phi].variable, self.ssa.definitions[phi].block);
        let name = |held, is_known| match is_known {
            true => self.ssa.name(function, variable, held),
            false => variable_name(function, variable).into(),
        };
        let start = (block == BlockId::ENTRY).then(|| format!("on entry: {}", name(None, true)));
        let sources = self.ssa.sources(phi).iter().map(|source| {
            let is_known = progress.has_filled(source.from, block);
            let operand = if is_known { name(source.held, true) } else { "?".into() };
            format!("{}: {operand}", function.block_name(source.from))
        });
        let sources = spelled(&mut start.into_iter().chain(sources), ", ");
        format!("{} = φ({sources})", name(Some(phi), progress.is_renamed[block]))
    }

    /// The versions in force at the end of `block`: those defined in the blocks that dominate it.
    fn stacks(&self, function: &Function, block: BlockId, is_fresh: bool, frame: &mut Frame) {
        let ssa = &self.ssa;
        let mut stacks = IdVec::<VariableId, Vec<DefinitionId>>::filled(
            Vec::new(),
            function.variables.declared.len(),
        );
        for above in std::iter::successors(Some(block), |&below| ssa.dominators.parent(below)) {
            let accesses = texts(function, above).flat_map(|text| ssa.accesses_in(function, text));
            let made = accesses.filter_map(|(access, held)| held.filter(|_| access.is_assignment));
            for id in Vec::from_iter(ssa.phis_of(above).chain(made)).into_iter().rev() {
                stacks[ssa.definitions[id].variable].push(id);
            }
        }
        let stacks: Vec<_> = stacks.iter().filter(|(_, stack)| !stack.is_empty()).collect();
        frame.table(&["Variable", "Stack, top first"], stacks.len(), None, &mut |index| {
            let (variable, stack) = stacks[index];
            let versions =
                spelled(&mut stack.iter().map(|&id| ssa.name(function, variable, Some(id))), ", ");
            Row::default()
                .with(variable_name(function, variable), false)
                .with(&versions, is_fresh && ssa.definitions[stack[0]].block == block)
        });
    }
}

fn variable_name(function: &Function, id: VariableId) -> &str {
    function.text(function.variables.declared[id].name)
}

fn spelled(items: &mut dyn Iterator<Item = String>, separator: &str) -> String {
    let mut parts: Vec<_> = items.take(SPELLED).collect();
    parts.extend(items.next().map(|_| "…".into()));
    parts.join(separator)
}
