//! Checks the declarations, and then each branch against the constructs that it leaves and enters.

use super::walk::Postorder;
use super::{ConstructId, ConstructKind, Constructs, Merge, Rule, Violation};
use crate::ir::{BlockId, Edge, Exit, IdVec};
use crate::program::DepthLimit;

struct Checker<'a> {
    constructs: &'a Constructs<'a>,
    /// The first block with a back edge to each block.
    latches: IdVec<BlockId, Option<BlockId>>,
    /// The edges from one case to another, each with the case that it leaves.
    falls: Vec<(ConstructId, Edge)>,
    found: Vec<Violation>,
}

impl Constructs<'_> {
    /// Every violation, in the order of their blocks. It takes about linear time.
    pub fn violations(&self) -> Vec<Violation> {
        let latches = IdVec::filled(None, self.graph.len());
        let mut checker = Checker { constructs: self, latches, falls: vec![], found: vec![] };
        let (order, successors) = (Postorder::walk(&self.structural), self.graph.successors());
        let edges = self
            .graph
            .blocks()
            .flat_map(|from| successors[from].iter().map(move |&to| Edge { from, to }));
        let is_back_edge = |edge: &Edge| order.is_back_edge(edge.from, edge.to);
        edges.clone().filter(is_back_edge).for_each(|edge| checker.back_edge(edge));
        checker.declarations();
        edges.filter(|edge| !is_back_edge(edge)).for_each(|edge| checker.forward_edge(edge));
        checker.selections(&order);
        let Checker { falls, mut found, .. } = checker;
        self.check_falls(&falls, &mut found);
        found.sort_by_key(|violation| violation.block());
        found
    }

    /// The branches that the specification wants a merge for, whether or not spirv-val does.
    ///
    /// Those that [`violations`](Self::violations) leaves out share a target with an earlier branch.
    pub fn unmerged_branches(&self) -> Vec<Violation> {
        let mut is_declared = IdVec::filled(false, self.graph.len());
        let declared = self.merges.values().iter().flatten().flat_map(|merge| merge.targets());
        declared.for_each(|block| is_declared[block] = true);
        let unmerged = self.graph.blocks().filter(|&block| {
            let is_selection = self.merges[block].is_some_and(|it| it.continue_target.is_none());
            let forks =
                |&[yes, no]: &[BlockId; 2]| yes != no && !is_declared[yes] && !is_declared[no];
            self.reaches(block)
                && !is_selection
                && self.graph.targets(block).try_into().is_ok_and(forks)
        });
        unmerged.map(|block| Rule::MissingMerge.at(block)).collect()
    }

    /// The header of the loop whose continue construct a block starts.
    fn continued_by(&self, block: BlockId) -> Option<BlockId> {
        let around = self[self.around(block)?];
        (around.kind == ConstructKind::Continue && around.start == block).then_some(around.header)
    }

    /// The continue construct that holds a block at any depth, outside any loop within it.
    fn in_continue(&self, block: BlockId) -> Option<ConstructId> {
        let in_loop = self[self.innermost(block)?].in_loop?;
        (self[in_loop].kind == ConstructKind::Continue).then_some(in_loop)
    }
}

impl Checker<'_> {
    fn declarations(&mut self) {
        let all = self.constructs;
        let mut owners = IdVec::filled(None, all.graph.len());
        for (header, merge) in all.merges.iter().filter_map(|(id, merge)| Some((id, (*merge)?))) {
            let is_suited = match all.graph.exit(header) {
                Exit::Return => false,
                Exit::Jump => merge.continue_target.is_some(),
                Exit::Branch => true,
                Exit::Switch => merge.continue_target.is_none(),
            };
            self.require(is_suited, Rule::MisplacedMerge.at(header));
            let owner = *owners[merge.block].get_or_insert(header);
            self.require(owner == header, Rule::SharedMerge.at(header).with(owner));
            let are_apart = merge.continue_target != Some(merge.block);
            self.require(are_apart, Rule::MergeIsContinueTarget.at(header));
            let is_bound = all.reaches(header) || merge.continue_target.is_some();
            self.require(!is_bound || merge.block != header, Rule::OwnMerge.at(header));
            if all.reaches(header) {
                self.dominance(header, merge);
            }
        }
        self.found.extend(all.strays.iter().map(|&header| Rule::StrayMerge.at(header)));
        let too_deep = all.iter().find(|(_, construct)| construct.depth > DepthLimit::SPIRV.levels);
        self.found.extend(too_deep.map(|(_, construct)| Rule::TooDeep.at(construct.header)));
        self.ends_in_continue_constructs();
    }

    fn dominance(&mut self, header: BlockId, merge: Merge) {
        let all = self.constructs;
        if !all.dominators.dominates(header, merge.block) {
            self.found.push(match all.around(header) {
                Some(outer) if !all.contains(outer, merge.block) => {
                    Rule::MergeOutsideParent.at(header).with(all[outer].start)
                }
                _ => Rule::MergeNotDominated.at(header),
            });
        }
        if let Some(next) = merge.continue_target {
            let is_dominated = all.dominators.dominates(header, next);
            self.require(is_dominated, Rule::ContinueNotDominated.at(header));
            self.require(self.latches[header].is_some(), Rule::NoBackEdge.at(header));
        }
    }

    /// The back edge's block post-dominates the continue target unless a block between them ends
    /// the function, which is found here, or branches away, which is found with its edge.
    fn ends_in_continue_constructs(&mut self) {
        let all = self.constructs;
        let mut continued = IdVec::<ConstructId, _>::with_capacity(all.count());
        for (_, construct) in all.iter() {
            let own = (construct.kind == ConstructKind::Continue).then_some(construct.header);
            continued.push(own.or_else(|| continued[construct.parent?]));
        }
        for block in all.graph.blocks().filter(|&block| all.graph.exit(block) == Exit::Return) {
            let header = all.innermost(block).and_then(|innermost| continued[innermost]);
            self.found.extend(header.map(|header| Rule::ContinueLeftEarly.at(header).with(block)));
        }
    }

    fn back_edge(&mut self, edge @ Edge { from, to }: Edge) {
        let all = self.constructs;
        self.require(to != BlockId::ENTRY, Rule::EntryTargeted.at(to).on(edge));
        let Some(next) = all.merges[to].and_then(|merge| merge.continue_target) else {
            return self.found.push(Rule::UndeclaredLoop.at(to).on(edge));
        };
        if !all.reaches(to) {
            return;
        }
        let first = *self.latches[to].get_or_insert(from);
        self.require(first == from, Rule::SecondBackEdge.at(to).on(edge).with(first));
        if next == to {
            self.require(from == to, Rule::OwnContinueTarget.at(to).on(edge));
        } else if from == to || !all.dominators.dominates(next, from) {
            self.found.push(Rule::BackEdgeOutsideContinue.at(to).on(edge));
        } else if let Some(inner) = all.innermost(from).filter(|&id| all[id].header != to) {
            self.exit(inner, edge);
        }
    }

    fn forward_edge(&mut self, edge @ Edge { from, to }: Edge) {
        let all = self.constructs;
        self.require(to != BlockId::ENTRY, Rule::EntryTargeted.at(to).on(edge));
        if !all.reaches(from) {
            return;
        }
        if let Some(header) = all.continued_by(to) {
            let is_inside = all.innermost(header).is_some_and(|own| all.contains(own, from));
            self.require(is_inside, Rule::ContinueFromOutside.at(header).on(edge));
        } else if let Some(entered) = all.around(to) {
            let is_case = all[entered].kind == ConstructKind::Case;
            let entered = all[entered].parent.filter(|_| is_case).unwrap_or(entered);
            let is_inside = all.contains(entered, from);
            self.require(is_inside, Rule::UnstructuredEntry.at(all[entered].header).on(edge));
        }
        let Some(inner) = all.innermost(from) else { return };
        let construct = &all[inner];
        if construct.header == from && to != construct.merge.block {
            if construct.kind == ConstructKind::Switch {
                let is_dominated = all.dominators.dominates(from, to);
                return self.require(is_dominated, Rule::CaseNotDominated.at(from).on(edge));
            }
            if construct.merge.continue_target == Some(from) && self.latches[from] == Some(from) {
                return self.found.push(Rule::OwnContinueTarget.at(from).on(edge));
            }
        }
        if !all.contains(inner, to) {
            self.exit_forward(inner, edge);
        }
    }

    /// Checks a forward edge that leaves the innermost construct around its source.
    fn exit_forward(&mut self, inner: ConstructId, edge @ Edge { from, to }: Edge) {
        let all = self.constructs;
        let construct = &all[inner];
        if let Some(continued) = all.in_continue(from).filter(|&id| !all.contains(id, to)) {
            let (header, merge) = (all[continued].header, all[continued].merge);
            if self.latches[header].is_some_and(|latch| latch != from) {
                self.found.push(Rule::ContinueLeftEarly.at(header).on(edge).with(from));
            } else if to != merge.block || inner != continued {
                self.exit(inner, edge);
            }
            return;
        }
        let is_own_merge =
            construct.kind == ConstructKind::Selection && to == construct.merge.block;
        let leaves_switch = construct.in_switch.is_some_and(|id| all[id].merge.block == to);
        let leaves_loop = construct.in_loop.is_some_and(|id| {
            all[id].kind == ConstructKind::Loop && all[id].merge.targets().any(|end| end == to)
        });
        if is_own_merge || leaves_switch || leaves_loop {
            return;
        }
        let is_next_case = all.around(to).is_some_and(|id| {
            all[id].kind == ConstructKind::Case
                && all[id].start == to
                && all[id].header == construct.header
        });
        if construct.kind == ConstructKind::Case && is_next_case {
            self.falls.push((inner, edge));
        } else {
            self.exit(inner, edge);
        }
    }

    fn exit(&mut self, left: ConstructId, edge: Edge) {
        let construct = &self.constructs[left];
        self.found.push(Rule::UnstructuredExit.at(construct.header).on(edge).with(construct.start));
    }

    /// A branch needs no merge if it opens at most one new way. Like spirv-val, and unlike the
    /// letter of the specification, this takes the target of any earlier branch for a known way.
    fn selections(&mut self, order: &Postorder) {
        let all = self.constructs;
        let mut is_known = IdVec::filled(false, all.graph.len());
        for &block in order.blocks.iter().rev().filter(|&&block| all.reaches(block)) {
            let (merge, exit) = (all.merges[block], all.graph.exit(block));
            merge.iter().flat_map(|merge| merge.targets()).for_each(|end| is_known[end] = true);
            if exit == Exit::Jump {
                continue;
            }
            let targets = all.graph.targets(block).iter();
            let new = targets.filter(|&&to| !std::mem::replace(&mut is_known[to], true)).count();
            let is_structured = match merge {
                Some(merge) if merge.continue_target.is_none() || exit == Exit::Switch => true,
                _ => exit != Exit::Switch && new < 2,
            };
            self.require(is_structured, Rule::MissingMerge.at(block));
        }
    }

    fn require(&mut self, holds: bool, violation: Violation) {
        if !holds {
            self.found.push(violation);
        }
    }
}
