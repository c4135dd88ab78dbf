//! Looks for one merge instruction whose change, addition or removal makes a function valid.
//!
//! Each try validates the whole function, so the tries are few: the headers that the violations
//! point to, and for each the blocks where control leaves or meets.

use super::{Constructs, Merge, Rule, Violation};
use crate::ir::{BlockId, Exit, IdVec, Lists};
use foldhash::HashSet;
use indexmap::IndexSet;

/// The search may validate this many blocks in all, or the function [`LEAST_TRIES`] times.
const BUDGET: usize = 2_000_000;
const LEAST_TRIES: usize = 100;
/// The most blocks that are tried in one role for one header.
const MOST_CANDIDATES: usize = 24;

type Blocks = IndexSet<BlockId, foldhash::fast::RandomState>;

/// A change to one block's merge instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The block.
    pub header: BlockId,
    /// What it is to declare.
    pub merge: Option<Merge>,
}

/// What speaks against an edit, the weightiest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    /// The blocks that it moves into or out of a declared loop.
    moved: usize,
    /// The branches that it leaves with no merge, as only spirv-val allows.
    unmerged: usize,
    /// The blocks that a new end of a loop takes out of their other constructs.
    freed: usize,
}

struct Search<'a> {
    input: &'a Constructs<'a>,
    predecessors: Lists<BlockId, BlockId>,
    tries_left: usize,
    best: Option<(Cost, Edit)>,
}

impl Constructs<'_> {
    /// An edit that ends all the `violations`, and moves the fewest blocks into or out of a loop.
    pub fn single_edit(&self, violations: &[Violation]) -> Option<Edit> {
        if violations.is_empty() || !self.strays.is_empty() || self.needs_several_merges(violations)
        {
            return None;
        }
        let tries_left = LEAST_TRIES.max(BUDGET / self.graph.len());
        let predecessors = self.graph.predecessors();
        let mut search = Search { input: self, predecessors, tries_left, best: None };
        self.suspects(violations).into_iter().for_each(|header| search.try_header(header));
        // One merge can satisfy spirv-val for a whole ladder of branches, which drivers then refuse.
        let merges = self.merges.values().iter().flatten();
        let selections = merges.filter(|merge| merge.continue_target.is_none()).count();
        search.best.filter(|(cost, _)| cost.unmerged <= selections / 2).map(|(_, edit)| edit)
    }

    /// The same graph, with an edit made.
    pub fn edited(&self, edit: Edit) -> Self {
        let mut merges = self.merges.clone();
        merges[edit.header] = edit.merge;
        Self::find(self.graph, merges)
    }

    /// One instruction serves its own block, and the branches to the two blocks that it names.
    fn needs_several_merges(&self, violations: &[Violation]) -> bool {
        let mut served = HashSet::default();
        let unmerged = violations.iter().filter(|violation| violation.rule == Rule::MissingMerge);
        let apart = unmerged.filter(|violation| {
            let targets = self.graph.targets(violation.header);
            let is_apart = !targets.iter().any(|target| served.contains(target));
            served.extend(targets.iter().filter(|_| is_apart).copied());
            is_apart
        });
        apart.count() > 3
    }

    /// The blocks whose merge instruction may be the wrong or missing one, the likeliest first.
    fn suspects(&self, violations: &[Violation]) -> Blocks {
        let mut named: Blocks = violations.iter().map(|violation| violation.header).collect();
        named.extend(violations.iter().flat_map(|&violation| self.blocks_at_fault(violation)));
        let unmerged = violations.iter().filter(|violation| violation.rule == Rule::MissingMerge);
        named.extend(unmerged.flat_map(|violation| self.graph.targets(violation.header)));
        let mut suspects: Blocks = violations.iter().map(|violation| violation.header).collect();
        let names_one = |merge: Merge| merge.targets().any(|end| named.contains(&end));
        suspects.extend(self.graph.blocks().filter(|&it| self.merges[it].is_some_and(names_one)));
        suspects.extend(&named);
        // A loop whose continue target cannot be reached shows only by an edge from there.
        let from_nowhere = self.graph.edges().filter(|edge| !self.reaches(edge.from));
        suspects.extend(from_nowhere.map(|edge| edge.to));
        for &block in named.iter().take(MOST_CANDIDATES) {
            let above = std::iter::successors(Some(block), |&it| self.dominators.parent(it));
            suspects.extend(above.take(MOST_CANDIDATES));
        }
        suspects
    }
}

impl Search<'_> {
    fn is_over(&self) -> bool {
        self.tries_left == 0 || self.best.is_some_and(|(cost, _)| cost == Cost::default())
    }

    fn try_header(&mut self, header: BlockId) {
        if self.is_over() {
            return;
        }
        self.tries_left -= 1;
        let (declared, exit) = (self.input.merges[header], self.input.graph.exit(header));
        let bare = self.input.edited(Edit { header, merge: None });
        let left = bare.violations();
        let is_below = |block| !bare.reaches(block) || bare.dominators.dominates(header, block);
        if !left.iter().all(|it| is_below(it.block()) || it.rule == Rule::NoBackEdge) {
            return;
        }
        let latches = self.predecessors[header].iter().copied().filter(|&from| is_below(from));
        let latches: Vec<_> = latches.collect();
        let mut nexts = Vec::new();
        if exit != Exit::Jump && !latches.iter().any(|&latch| bare.reaches(latch)) {
            nexts.push(None);
        }
        if let Some(&latch) = latches.first() {
            let old = declared.into_iter().flat_map(Merge::targets).filter(|&it| is_below(it));
            let mut targets: Blocks = old.collect();
            targets.reverse();
            targets.extend(self.above_latch(&bare, header, latch));
            nexts.extend(targets.into_iter().map(Some));
        }
        for continue_target in nexts {
            let latch = continue_target.and(latches.first().copied());
            for block in self.merge_candidates(&bare, &left, header, latch) {
                self.try_edit(Edit { header, merge: Some(Merge { block, continue_target }) });
            }
        }
        if left.is_empty() {
            self.try_edit(Edit { header, merge: None });
        }
    }

    /// The blocks that could be the continue target: those that all ways to the latch pass.
    fn above_latch(&self, bare: &Constructs, header: BlockId, latch: BlockId) -> Vec<BlockId> {
        let above = std::iter::successors(Some(latch), |&block| {
            let before = self.predecessors[block].first().copied();
            bare.dominators.parent(block).or(before).filter(|&it| it != header && block != header)
        });
        above.take(MOST_CANDIDATES).collect()
    }

    /// The blocks that could be a header's merge, those where lanes meet soonest first.
    fn merge_candidates(
        &self,
        bare: &Constructs,
        left: &[Violation],
        header: BlockId,
        latch: Option<BlockId>,
    ) -> Vec<BlockId> {
        let (graph, dominators) = (bare.graph, &bare.dominators);
        let old = self.input.merges[header].into_iter().flat_map(Merge::targets);
        let mut found: Blocks = old.filter(|_| latch.is_some()).collect();
        let mut children = dominators.children(header).to_vec();
        let forward_sources = |&to: &BlockId| {
            self.predecessors[to].iter().filter(|&&from| !dominators.dominates(to, from)).count()
        };
        children.sort_by_key(|child| std::cmp::Reverse((forward_sources(child) > 1, *child)));
        let unreached = graph.blocks().filter(|&block| block > header && !bare.reaches(block));
        let unreached = unreached.filter(|&block| self.predecessors[block].is_empty());
        let joins = children.iter().take_while(|child| forward_sources(child) > 1);
        found.extend(joins.copied().chain(unreached.take(2)).chain(children.iter().copied()));
        for violation in left.iter().take(MOST_CANDIDATES) {
            found.extend(graph.targets(violation.block()).iter().take(MOST_CANDIDATES));
            found.insert(violation.block());
        }
        let mut is_taken = IdVec::filled(false, graph.len());
        for (owner, merge) in bare.merges.iter() {
            // A loop of one block is its own continue target, and can be a merge block too.
            let named = merge.iter().flat_map(|merge| merge.targets());
            named.filter(|&block| block != owner).for_each(|block| is_taken[block] = true);
        }
        // What leads to the latch lies in the loop.
        let mut inside: Vec<_> = latch.into_iter().collect();
        let mut is_inside = IdVec::filled(false, graph.len());
        while let Some(block) = inside.pop() {
            if block != header && !std::mem::replace(&mut is_inside[block], true) {
                inside.extend(&self.predecessors[block]);
            }
        }
        let exits = graph.edges().filter(|edge| is_inside[edge.from]).map(|edge| edge.to);
        let below = dominators.dominated(header).iter().copied().filter(|_| latch.is_some());
        found.extend(exits.chain(below));
        let is_free = |&block: &BlockId| {
            let is_below = !bare.reaches(block) || bare.strictly_dominates(header, block);
            is_below && !is_taken[block] && !is_inside[block]
        };
        found.into_iter().filter(is_free).take(MOST_CANDIDATES).collect()
    }

    fn try_edit(&mut self, edit: Edit) {
        if self.is_over() {
            return;
        }
        self.tries_left -= 1;
        let edited = self.input.edited(edit);
        if edited.violations().is_empty() {
            let cost = self.cost(&edited, edit.header);
            self.best = self.best.filter(|&(best, _)| best <= cost).or(Some((cost, edit)));
        }
    }

    /// A loop that the input lacks has no blocks to keep, so entering it counts for nothing.
    fn cost(&self, edited: &Constructs, header: BlockId) -> Cost {
        let input = self.input;
        let was_loop = input.merges[header].is_some_and(|merge| merge.continue_target.is_some());
        let blocks = input.dominators.preorder().iter().filter(|&&block| edited.reaches(block));
        let moved = blocks.clone().filter(|&&block| {
            let now = edited.loop_header(block);
            now != input.loop_header(block) && (was_loop || now != Some(header))
        });
        let freed = blocks.filter(|&&block| {
            let before = input.around(block).map(|id| input[id].header).filter(|&it| it != header);
            let now = before.and_then(|before| edited.innermost(before));
            let is_loop = edited.merges[header].is_some_and(|it| it.continue_target.is_some());
            is_loop && now.is_some_and(|now| !edited.contains(now, block))
        });
        let unmerged = edited.unmerged_branches().len();
        Cost { moved: moved.count(), unmerged, freed: freed.count() }
    }
}
