//! The copies that take the place of phis. They follow from the phis, so none is stored.

use super::{rewritten, temporary};
use crate::ir::{BlockId, Function, Text, ValueId};
use crate::program::{Condition, Test};

#[derive(Clone, Copy, Debug)]
pub struct Copy {
    /// The phi whose temporary is written.
    pub phi: ValueId,
    pub source: Text,
}

/// The copies on one edge. They run right after `block` if it takes that edge, all at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EdgeCopies {
    pub block: BlockId,
    /// An index into the block's targets.
    pub edge: u32,
    /// Whether the block can go elsewhere. If it cannot, these stand for all its edges.
    pub is_guarded: bool,
}

impl EdgeCopies {
    /// In the order of their phis.
    pub fn copies(self, function: &Function) -> impl Iterator<Item = Copy> {
        let phis = function.values.phis_of(function.graph.targets(self.block)[self.edge as usize]);
        phis.iter().filter_map(move |phi| copy(function, phi.value, self.block))
    }

    /// The test under which the copies run, unless they always do.
    pub fn guard(self) -> Option<Test> {
        self.is_guarded.then_some(Condition::Took(self.block, self.edge).into())
    }

    /// The temporaries that the copies write, and what they read.
    pub fn spelled(self, function: &Function) -> (Vec<String>, Vec<String>) {
        let spell =
            |copy: Copy| (temporary(function, copy.phi), rewritten(function, copy.source).into());
        self.copies(function).map(spell).unzip()
    }
}

/// What `from` copies into the temporary of `phi`, unless that leaves it as it is.
pub(super) fn copy(function: &Function, phi: ValueId, from: BlockId) -> Option<Copy> {
    let source = function.values.phi(phi)?.source(from)?;
    let is_itself =
        matches!(function.values.uses_in(source), [only] if only.value == phi && only.at == source);
    (!is_itself).then_some(Copy { phi, source })
}

pub fn edges_with_copies(function: &Function, block: BlockId) -> impl Iterator<Item = EdgeCopies> {
    let targets = if function.values.phis.is_empty() { &[] } else { function.graph.targets(block) };
    let is_guarded = targets.iter().any(|&target| target != targets[0]);
    let count = if is_guarded { targets.len() } else { targets.len().min(1) };
    let edges = (0..count as u32).map(move |edge| EdgeCopies { block, edge, is_guarded });
    edges.filter(|edge| edge.copies(function).next().is_some())
}

/// The phis that a block's condition reads and its copies overwrite. The program tests the
/// condition after the copies, so it first saves these.
pub fn saved(function: &Function, block: BlockId) -> impl Iterator<Item = ValueId> {
    let tested =
        function.blocks[block].condition.map_or(&[][..], |text| function.values.uses_in(text));
    tested
        .iter()
        .map(|used| used.value)
        .filter(move |&value| copy(function, value, block).is_some())
}
