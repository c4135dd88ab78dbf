//! Node splitting: copies blocks until each cycle has one entry.
//!
//! A cycle keeps one of its entries as its header. All that its other entries reach without passing
//! that header is copied, and the edges from outside lead to the copies. The copies and the cycle's
//! inside may hold cycles with several entries again, so growth is exponential at worst.

use super::{Change, Origin, Prepared};
use crate::analysis::{Loops, cyclic_components};
use crate::ir::{BlockId, Id, IdVec, MAX_BLOCKS};
use foldhash::HashSet;

/// A function may gain this many copies for each of its blocks.
const COPIES_PER_BLOCK: usize = 4;
/// The most edges that the search may look at, for each of the function's own and in addition.
const SEARCH_PER_EDGE: usize = 32;
const SEARCH_BASE: usize = 1_000_000;
/// The most entries of one cycle that are tried as its header.
const HEADERS_TRIED: usize = 8;

/// It must be the first change to the graph. A cycle that would exceed the budget is left as it is.
pub fn split_nodes(prepared: &mut Prepared) {
    let loops = Loops::find(&prepared.graph);
    if loops.is_reducible() {
        return;
    }
    let (blocks, edges) = (prepared.graph.len(), prepared.graph.target_count());
    let mut sources = IdVec::filled(Vec::new(), blocks);
    for edge in prepared.graph.edges().filter(|edge| loops.reaches(edge.from)) {
        sources[edge.to].push(edge.from);
    }
    let copies_left = (COPIES_PER_BLOCK * blocks).min(MAX_BLOCKS.saturating_sub(blocks));
    let search_left = SEARCH_BASE + SEARCH_PER_EDGE * edges;
    let mut splitter = Splitter { prepared, sources, copies_left, search_left };
    let mut regions = vec![loops.reachable().to_vec()];
    while let Some(region) = regions.pop() {
        if !splitter.pay_for(&region) {
            break;
        }
        for cycle in splitter.cycles(&region) {
            regions.extend(splitter.give_one_entry(cycle));
        }
    }
    if !Loops::find(&prepared.graph).is_reducible() {
        prepared.changes.push(Change::SplittingStopped);
    }
}

impl Prepared {
    /// Says that splitting fell back on a selector, if it did.
    pub fn splitting_note(&self) -> Option<String> {
        self.changes.contains(&Change::SplittingStopped).then(|| {
            format!(
                "Node splitting stopped at its budget, with {} of at most {} copies made. The cycles that still have several entries get a selector.",
                self.copied.len(),
                COPIES_PER_BLOCK * self.input_blocks
            )
        })
    }
}

struct Splitter<'a> {
    prepared: &'a mut Prepared,
    /// The reachable sources of each block's edges.
    sources: IdVec<BlockId, Vec<BlockId>>,
    copies_left: usize,
    search_left: usize,
}

impl Splitter<'_> {
    /// Charges the search for a look at the edges of some blocks, and says whether it can go on.
    fn pay_for(&mut self, blocks: &[BlockId]) -> bool {
        let edges =
            |&block: &BlockId| self.prepared.graph.targets(block).len() + self.sources[block].len();
        self.search_left = self.search_left.saturating_sub(blocks.iter().map(edges).sum());
        self.search_left > 0
    }

    /// The strongly connected parts of a region that have several blocks, each in block order.
    fn cycles(&self, region: &[BlockId]) -> Vec<Vec<BlockId>> {
        let mut cycles = cyclic_components(region, |block| &self.sources[block]);
        cycles.iter_mut().for_each(|cycle| cycle.sort_unstable());
        cycles
    }

    /// Returns the regions that may still hold cycles.
    fn give_one_entry(&mut self, mut cycle: Vec<BlockId>) -> Vec<Vec<BlockId>> {
        let inside: HashSet<_> = cycle.iter().copied().collect();
        let is_entry = |&block: &BlockId| {
            block == BlockId::ENTRY || self.sources[block].iter().any(|from| !inside.contains(from))
        };
        let entries: Vec<_> = cycle.iter().copied().filter(is_entry).collect();
        let tried = entries.iter().take(HEADERS_TRIED);
        let plans = tried.map(|&header| (header, self.reached(&entries, header, &inside)));
        let (header, copied) =
            plans.min_by_key(|(_, copied)| copied.len()).expect("it is reachable");
        if copied.len() > self.copies_left {
            cycle.retain(|block| entries.binary_search(block).is_err());
            return vec![cycle];
        }
        let copies = self.copy(header, &copied, &inside);
        cycle.retain(|&block| block != header);
        vec![copies, cycle]
    }

    /// The blocks of a cycle that its entries reach without passing `header`, in block order.
    fn reached(
        &self,
        entries: &[BlockId],
        header: BlockId,
        inside: &HashSet<BlockId>,
    ) -> Vec<BlockId> {
        let (mut seen, mut todo, mut reached) = (HashSet::default(), entries.to_vec(), Vec::new());
        while let Some(block) = todo.pop() {
            if block != header && inside.contains(&block) && seen.insert(block) {
                reached.push(block);
                todo.extend(self.prepared.graph.targets(block));
            }
        }
        reached.sort_unstable();
        reached
    }

    /// Copies some blocks of a cycle, and leads the edges from outside the cycle to the copies.
    fn copy(
        &mut self,
        header: BlockId,
        blocks: &[BlockId],
        inside: &HashSet<BlockId>,
    ) -> Vec<BlockId> {
        let (prepared, first) = (&mut *self.prepared, self.sources.len());
        let copy_of =
            |block| blocks.binary_search(&block).map_or(block, |at| BlockId::new(first + at));
        let mut entering = Vec::new();
        for &block in blocks {
            let targets: Vec<_> =
                prepared.graph.targets(block).iter().copied().map(copy_of).collect();
            prepared.graph.push(prepared.graph.exit(block), targets);
            prepared.origins.push(Origin::Input);
            prepared.copied.push(prepared.uncopied(block));
            let outer: Vec<_> =
                self.sources[block].extract_if(.., |from| !inside.contains(from)).collect();
            entering.extend(&outer);
            self.sources.push(outer);
        }
        entering.sort_unstable();
        entering.dedup();
        for from in entering {
            prepared.graph.targets_mut(from).iter_mut().for_each(|to| *to = copy_of(*to));
        }
        let copies: Vec<_> = blocks.iter().copied().map(copy_of).collect();
        for &copy in &copies {
            prepared.graph.targets(copy).iter().for_each(|&to| self.sources[to].push(copy));
        }
        if let Some(&first) = copies.first() {
            prepared.changes.push(Change::Split { header, first, count: copies.len() as u32 });
            prepared.repairs.split_cycles += 1;
        }
        self.copies_left -= copies.len();
        copies
    }
}
