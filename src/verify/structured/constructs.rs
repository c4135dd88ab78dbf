//! The constructs that a function's merge instructions declare.

use super::{Merge, Merges};
use crate::analysis::Dominators;
use crate::ir::{BlockId, Exit, Function, Graph, IdVec, id};
use serde::{Deserialize, Serialize};

id!(
    /// A construct. Each has a higher id than those around it.
    ConstructId
);

/// The five kinds of construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConstructKind {
    /// From a conditional branch to its merge block.
    Selection,
    /// From an `OpSwitch` to its merge block.
    Switch,
    /// From one target of a switch.
    Case,
    /// From a loop header to its continue target and its merge block.
    Loop,
    /// From a continue target to the back edge. It lies beside its loop construct, not in it.
    Continue,
}

impl ConstructKind {
    /// The specification's word for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Selection => "selection",
            Self::Switch => "switch",
            Self::Case => "case",
            Self::Loop => "loop",
            Self::Continue => "continue",
        }
    }
}

/// A region that is entered at one block.
#[derive(Clone, Copy, Debug)]
pub struct Construct {
    /// Which of the five it is.
    pub kind: ConstructKind,
    /// The block that has the merge instruction.
    pub header: BlockId,
    /// Its first block: the header, a target of the switch, or the continue target.
    pub start: BlockId,
    /// What the header declares.
    pub merge: Merge,
    /// The innermost construct around it.
    pub parent: Option<ConstructId>,
    /// How many headers it lies under, its own included.
    pub depth: u32,
    /// The innermost loop or continue construct, which may be this one.
    pub(super) in_loop: Option<ConstructId>,
    /// The innermost switch that is inside that, which may be this one.
    pub(super) in_switch: Option<ConstructId>,
}

/// A graph with its merge instructions, valid or not, and the constructs that they give.
pub struct Constructs<'a> {
    pub(super) graph: &'a Graph,
    pub(super) merges: Merges,
    /// The blocks whose merge instruction does not stand just before their branch.
    pub(super) strays: Vec<BlockId>,
    /// Each block's merge and continue edges, then its branches.
    pub(super) structural: Graph,
    pub(super) dominators: Dominators,
    all: IdVec<ConstructId, Construct>,
    places: IdVec<BlockId, Place>,
}

#[derive(Clone, Copy, Default)]
struct Place {
    innermost: Option<ConstructId>,
    /// The same, but for the selection, switch or loop that the block heads.
    around: Option<ConstructId>,
}

impl<'a> Constructs<'a> {
    /// Those of a function as it was read.
    pub fn of(function: &'a Function) -> Self {
        let strays = function.graph.blocks().filter(|&it| function.blocks[it].has_stray_merge);
        Self { strays: strays.collect(), ..Self::find(&function.graph, Merge::all_of(function)) }
    }

    /// It takes about linear time. A header that no structural path reaches gives no construct.
    pub fn find(graph: &'a Graph, merges: Merges) -> Self {
        let mut structural = Graph::with_capacity(graph.len(), graph.target_count() + graph.len());
        for (block, merge) in merges.iter() {
            let declared = merge.iter().flat_map(|merge| merge.targets());
            structural
                .push(graph.exit(block), declared.chain(graph.targets(block).iter().copied()));
        }
        let dominators = Dominators::find(&structural);
        let places = IdVec::filled(Place::default(), graph.len());
        let mut found = Self {
            graph,
            merges,
            strays: vec![],
            structural,
            dominators,
            all: IdVec::default(),
            places,
        };
        let mut is_case = IdVec::filled(false, graph.len());
        for index in 0..found.dominators.preorder().len() {
            let block = found.dominators.preorder()[index];
            let around = found.construct_around(block, is_case[block]);
            let kind = found.merges[block].map(|merge| match graph.exit(block) {
                _ if merge.continue_target.is_some() => ConstructKind::Loop,
                Exit::Switch => ConstructKind::Switch,
                _ => ConstructKind::Selection,
            });
            let own = kind.map(|kind| found.open(kind, block, block, around));
            found.places[block] = Place { innermost: own.or(around), around };
            if kind == Some(ConstructKind::Switch) {
                for &target in graph.targets(block) {
                    is_case[target] |= found.dominators.parent(target) == Some(block);
                }
            }
        }
        found
    }

    /// Opens the continue or case construct that starts at a block, if one does.
    fn construct_around(&mut self, block: BlockId, is_case: bool) -> Option<ConstructId> {
        let parent = self.dominators.parent(block)?;
        let Place { innermost, around } = self.places[parent];
        match self.merges[parent] {
            Some(merge) if merge.block == block => around,
            Some(merge) if merge.continue_target == Some(block) => {
                Some(self.open(ConstructKind::Continue, parent, block, around))
            }
            _ if is_case => Some(self.open(ConstructKind::Case, parent, block, innermost)),
            _ => innermost,
        }
    }

    fn open(
        &mut self,
        kind: ConstructKind,
        header: BlockId,
        start: BlockId,
        parent: Option<ConstructId>,
    ) -> ConstructId {
        let (own, outer) = (Some(self.all.next_id()), parent.map(|parent| self.all[parent]));
        let (in_loop, in_switch) = outer.map_or((None, None), |it| (it.in_loop, it.in_switch));
        let (in_loop, in_switch) = match kind {
            ConstructKind::Loop | ConstructKind::Continue => (own, None),
            ConstructKind::Switch => (in_loop, own),
            ConstructKind::Selection | ConstructKind::Case => (in_loop, in_switch),
        };
        let depth = outer.map_or(0, |it| it.depth) + u32::from(kind != ConstructKind::Case);
        let merge = self.merges[header].expect("only a header opens a construct");
        self.all.push(Construct { kind, header, start, merge, parent, depth, in_loop, in_switch })
    }

    /// Each construct, before those inside it.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (ConstructId, &Construct)> {
        self.all.iter()
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.all.len()
    }

    /// The innermost construct that holds a block. For a header, that is its own.
    pub fn innermost(&self, block: BlockId) -> Option<ConstructId> {
        self.places[block].innermost
    }

    /// The same, but for the selection, switch or loop that the block heads.
    pub fn around(&self, block: BlockId) -> Option<ConstructId> {
        self.places[block].around
    }

    /// The header of the innermost loop whose loop or continue construct holds a block.
    pub fn loop_header(&self, block: BlockId) -> Option<BlockId> {
        Some(self[self[self.innermost(block)?].in_loop?].header)
    }

    /// Whether a structural path leads from the entry to a block.
    pub fn reaches(&self, block: BlockId) -> bool {
        self.dominators.reaches(block)
    }

    /// Whether a block lies in a construct, at any depth.
    pub fn contains(&self, id: ConstructId, block: BlockId) -> bool {
        let Construct { start, merge, .. } = self[id];
        let is_beyond =
            |end| self.strictly_dominates(start, end) && self.dominators.dominates(end, block);
        self.dominators.dominates(start, block) && !merge.targets().any(is_beyond)
    }

    pub(super) fn strictly_dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        dominator != block && self.dominators.dominates(dominator, block)
    }
}

impl std::ops::Index<ConstructId> for Constructs<'_> {
    type Output = Construct;

    fn index(&self, id: ConstructId) -> &Construct {
        &self.all[id]
    }
}
