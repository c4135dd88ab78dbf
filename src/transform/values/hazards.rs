//! Where vkd3d 1.17's copies would give a phi the wrong value.
//!
//! It writes the copies for all of a block's edges one after another, in the order of their phis,
//! ahead of the branch. So a copy may read what an earlier one wrote, and a copy for an edge that
//! is not taken may destroy a value that is still needed.

use super::back_reach::BackReach;
use super::copies::{copy, saved};
use crate::analysis::{Ancestors, Dominators};
use crate::ir::{BlockId, Edge, Function, IdVec, Lists, Phi, ValueId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Hazard {
    /// After `block`, the copy into `phi` reads `earlier`, whose own copy has run already.
    Overwritten { phi: ValueId, earlier: ValueId, block: BlockId },
    /// The copy into `phi` runs even if `exit` is taken, and `user` then needs the old value.
    Lost { phi: ValueId, exit: Edge, user: BlockId },
    /// The copy into `phi` runs before `block` tests the old value.
    Tested { phi: ValueId, block: BlockId },
}

impl Hazard {
    pub fn phi(self) -> ValueId {
        let (Self::Overwritten { phi, .. } | Self::Lost { phi, .. } | Self::Tested { phi, .. }) =
            self;
        phi
    }
}

/// For each phi in turn, its first hazard of each kind.
pub fn hazards(function: &Function) -> Vec<Hazard> {
    if function.values.phis.is_empty() {
        return Vec::new();
    }
    let mut search = Search::new(function);
    let found = function.values.phis.iter().flat_map(|phi| {
        let writers = search.writers(phi);
        let tests = |&&block: &&BlockId| saved(function, block).any(|value| value == phi.value);
        [
            writers.iter().find_map(|&block| overwritten(function, phi.value, block)),
            search.lost(phi.value, &writers),
            writers.iter().find(tests).map(|&block| Hazard::Tested { phi: phi.value, block }),
        ]
    });
    found.flatten().collect()
}

fn overwritten(function: &Function, phi: ValueId, block: BlockId) -> Option<Hazard> {
    let source = function.values.phi(phi)?.source(block)?;
    let mut read = function.values.uses_in(source).iter().map(|used| used.value);
    let earlier = read.find(|&other| other < phi && copy(function, other, block).is_some())?;
    Some(Hazard::Overwritten { phi, earlier, block })
}

struct Search<'a> {
    function: &'a Function,
    dominators: Dominators,
    ancestors: Ancestors<BlockId>,
    back_reach: BackReach,
    predecessors: Lists<BlockId, BlockId>,
    /// The blocks that need each phi's value as they start. Other values have none.
    users: Lists<ValueId, BlockId>,
    /// The last phi that was found to be needed at the start of each block.
    needs: IdVec<BlockId, Option<ValueId>>,
}

impl<'a> Search<'a> {
    fn new(function: &'a Function) -> Self {
        let (graph, values) = (&function.graph, &function.values);
        let own = graph.blocks().flat_map(|block| {
            let texts = function.instructions_but_phis(block).map(|(_, it)| it.text);
            let texts = texts.chain(function.blocks[block].condition);
            texts.map(move |text| (text, block))
        });
        let copied = values
            .phis
            .iter()
            .flat_map(|phi| &phi.sources)
            .map(|source| (source.operand, source.from));
        let uses = own.chain(copied).flat_map(|(text, block)| {
            values.uses_in(text).iter().map(move |used| (used.value, block))
        });
        let uses: Vec<_> = uses.filter(|&(value, _)| values.phi(value).is_some()).collect();
        let dominators = Dominators::find(graph);
        let mut ancestors = Ancestors::new(BlockId::ENTRY, graph.len());
        for &block in dominators.preorder() {
            dominators.parent(block).inspect(|&parent| ancestors.attach(block, parent));
        }
        Self {
            function,
            ancestors,
            dominators,
            back_reach: BackReach::new(graph),
            predecessors: graph.predecessors(),
            users: Lists::grouped(values.definitions.len(), uses.iter().copied()),
            needs: IdVec::filled(None, graph.len()),
        }
    }

    /// The blocks that can run and have a source for `phi`.
    fn writers(&self, phi: &Phi) -> Vec<BlockId> {
        let blocks = phi.sources.iter().map(|source| source.from);
        blocks.filter(|&block| self.dominators.reaches(block)).collect()
    }

    /// Walks back from the uses to the phi's block. Many phis may live across many blocks, so it
    /// leaps over those among which no copy lies, and skips what no exit can get back to.
    fn lost(&mut self, phi: ValueId, writers: &[BlockId]) -> Option<Hazard> {
        let (function, dominators) = (self.function, &self.dominators);
        let home = function.values.definitions[phi].block;
        let can_lose = |block: BlockId| {
            dominators.dominates(home, block)
                && function.graph.targets(block).len() > 1
                && copy(function, phi, block).is_some()
        };
        let mut losers: Vec<_> = writers.iter().copied().filter(|&from| can_lose(from)).collect();
        losers.sort_by_key(|&from| dominators.index(from));
        let exits = losers.iter().flat_map(|&from| {
            function.graph.targets(from).iter().map(move |&to| Edge { from, to })
        });
        let mut exits: Vec<_> =
            exits.filter(|exit| exit.to != home && dominators.dominates(home, exit.to)).collect();
        let floor = exits.iter().filter_map(|exit| self.back_reach.floor(exit.to, home)).min()?;
        exits.sort_by_key(|exit| dominators.index(exit.to));
        exits.dedup_by(|later, earlier| dominators.dominates(earlier.to, later.to));
        let exit_above = |block| {
            let before =
                exits.partition_point(|it| dominators.index(it.to) <= dominators.index(block));
            exits[..before].last().filter(|exit| dominators.dominates(exit.to, block))
        };
        // Every path from a copy to what such a block dominates leads through it.
        let has_no_copy_below = |block| {
            let before =
                losers.partition_point(|&it| dominators.index(it) < dominators.index(block));
            losers.get(before).is_none_or(|&next| !dominators.dominates(block, next))
        };
        for &user in &self.users[phi] {
            let mut todo = vec![user];
            while let Some(to) = todo.pop() {
                if to == home || self.back_reach.rank(to) < Some(floor) {
                    continue;
                }
                let to = self.ancestors.highest(to, has_no_copy_below);
                if self.needs[to].replace(phi) == Some(phi) {
                    continue;
                }
                let sources = &self.predecessors[to];
                let direct =
                    sources.iter().find(|&&from| can_lose(from)).map(|&from| Edge { from, to });
                if let Some(exit) = direct.or(exit_above(to).copied()) {
                    return Some(Hazard::Lost { phi, exit, user });
                }
                todo.extend(sources);
            }
        }
        None
    }
}
