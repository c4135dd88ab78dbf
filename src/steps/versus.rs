//! One function under both strategies: what stands for what, and why lean's trampolines are fewer.

use super::sentence::{code, say};
use super::{Sentence, Story, Subject};
use crate::analysis::IntervalId;
use crate::debug::run::Machine;
use crate::ir::{BlockId, Edge};
use crate::structure::{Condition, Item, Op, Strategy};
use crate::transform::prepare::Origin;

/// The most jumps across one trampoline that are followed through lean's program.
const FOLLOWED: usize = 64;

/// What became of one of vkd3d's trampolines under lean.
#[derive(Clone, Debug)]
pub struct Fate {
    pub is_needed: bool,
    /// Its subjects are those of vkd3d's story.
    pub sentence: Sentence,
    /// The way through lean's program that the sentence speaks of.
    pub route: Vec<Subject>,
}

impl Story {
    /// What stands for a subject of this run in another run of the same function.
    pub fn counterpart(&self, subject: Subject, other: &Self) -> Option<Subject> {
        let (own, theirs) = (&self.structure, &other.structure);
        match subject {
            _ if own.method == theirs.method => Some(subject),
            Subject::Block(block) => self.input_block(block).map(Subject::Block),
            Subject::Edge(edge) => {
                let (from, index) = self.input_edge(edge)?;
                Some(Subject::Edge(Edge { from, to: self.function.graph.targets(from)[index] }))
            }
            Subject::Loop(id) => {
                let header = self.input_block(own.loops[own.intervals[id].natural?].header)?;
                Some(Subject::Loop(theirs.intervals.of_loop(theirs.loops.headed_by(header)?)))
            }
            Subject::Trampoline(id) => {
                self.counterpart(Subject::Edge(self.crossing(id).next()?.1.edge), other)
            }
            Subject::Item(id) => {
                let stand_in = match own.tree[id] {
                    Item::If(test) => match test.condition {
                        Condition::Equals { .. } => Subject::Block(self.guarded_by(id)?),
                        Condition::Took { block, .. } | Condition::TookAny { block, .. } => {
                            Subject::Block(block)
                        }
                    },
                    _ => *self.item_subjects(id).get(1)?,
                };
                self.counterpart(stand_in, other)
            }
        }
    }

    /// Why `lean` does or does not need a trampoline of this run, which must be vkd3d's.
    /// The machine must be that of lean's program.
    pub fn fate(&self, id: IntervalId, lean: &Self, machine: &Machine) -> Fate {
        let names = self.names();
        if lean.structure.method == Strategy::Vkd3d {
            let sentence = say!(
                names,
                "Lean finds nothing cheaper for this graph, and takes vkd3d's program."
            );
            return Fate { is_needed: true, sentence, route: vec![Subject::Trampoline(id)] };
        }
        let ops = &lean.structure.program.ops;
        let test_on = |way: &[usize]| {
            way.iter().find_map(|&at| if let Op::If(test) = ops[at] { Some(test) } else { None })
        };
        let edges = self.crossing(id).filter_map(|(_, jump)| self.input_edge(jump.edge));
        let ways =
            edges.take(FOLLOWED).map(|(from, index)| (from, index, lean.way(machine, from, index)));
        let Some((from, index, way)) = ways.min_by_key(|(.., way)| test_on(way).is_none()) else {
            let sentence = say!(
                names,
                "Only jumps of a repair cross ",
                id,
                ". Lean routes those along with its others, and has no trampoline just for them."
            );
            return Fate { is_needed: false, sentence, route: Vec::new() };
        };
        let edge = Edge { from, to: self.function.graph.targets(from)[index] };
        let cause = match self.structure.intervals[id].natural {
            Some(_) => say!(names, "In vkd3d, ", edge, " leaves the real ", id, " and jumps on. "),
            None => say!(
                names,
                "vkd3d adds ",
                id,
                " only to skip blocks, and ",
                edge,
                " has to cross it. "
            ),
        };
        let jumps = way.iter().filter(|&&at| matches!(ops[at], Op::Break | Op::Continue)).count();
        let outcome = match (test_on(&way), jumps) {
            (Some(test), _) => say!(
                names,
                "Lean needs a trampoline too: on its way that edge mixes with control for other blocks, which only ",
                code(lean.names().test(test)),
                " can part from it."
            ),
            (None, 0) => say!(
                names,
                "Lean needs none: with its ",
                code("if"),
                "s around the blocks to skip, that edge just falls to its target."
            ),
            (None, 1) => say!(
                names,
                "Lean needs none: that edge takes one plain jump, and meets no control for another block after it."
            ),
            (None, _) => say!(
                names,
                "Lean needs none: that edge takes one plain jump after another, and all control that joins it has the same target."
            ),
        };
        Fate {
            is_needed: test_on(&way).is_some(),
            sentence: say!(names, cause, outcome),
            route: lean.stops(&way, edge.to),
        }
    }

    /// The block of the input that a block of the prepared graph belongs to.
    fn input_block(&self, block: BlockId) -> Option<BlockId> {
        match self.structure.prepared.origins[block] {
            Origin::Input => Some(block),
            Origin::Rung { switch, .. } => Some(switch),
            Origin::Store { .. } | Origin::Dispatch { .. } | Origin::Latch { .. } => None,
        }
    }

    /// A block of the input and one of its edges, by index, that runs along an edge of this run.
    pub(super) fn input_edge(&self, Edge { from, to }: Edge) -> Option<(BlockId, usize)> {
        let prepared = &self.structure.prepared;
        let (from, to) = match prepared.origins[from] {
            Origin::Store { from: source, .. } => (source, from),
            _ => (from, to),
        };
        let place = |graph: &crate::ir::Graph, from| {
            graph.targets(from).iter().position(|&target| target == to)
        };
        let block = self.input_block(from)?;
        let index = match (prepared.origins[from], place(&prepared.graph, from)) {
            (_, None) => place(&self.function.graph, block)?,
            (Origin::Rung { case, .. }, Some(0)) => case as usize + 1,
            // The default passes every rung.
            (Origin::Rung { .. }, _) => 0,
            (_, Some(index)) => index,
        };
        Some((block, index))
    }
}
