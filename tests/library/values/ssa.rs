//! Random functions in SSA form, and what they compute.

use fastrand::Rng;
use std::collections::HashMap;
use structurizer::analysis::Dominators;
use structurizer::ir::{BlockId, Exit, Graph, Id, IdVec};

/// How many instructions a run lasts at most.
pub const FUEL: usize = 120;

/// Each instruction that ran, by its result's number, with what it read.
pub type Trace = Vec<(usize, Vec<u64>)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Copying {
    /// As phis are defined.
    Parallel,
    /// As vkd3d 1.17 does: every copy of a block in turn, ahead of its branch.
    Sequential,
}

/// Values are numbers, and number 0 is the parameter.
#[derive(Clone, Default)]
struct Block {
    phis: Vec<(usize, HashMap<BlockId, usize>)>,
    instructions: Vec<(usize, [usize; 2])>,
    condition: usize,
}

pub struct Ssa {
    pub graph: Graph,
    blocks: IdVec<BlockId, Block>,
}

/// What an instruction computes. It differs each time, so that loops end.
pub fn compute(trace: &mut Trace, result: usize, operands: Vec<u64>) -> u64 {
    let seed =
        operands.iter().fold(trace.len() as u64, |hash, &operand| hash.rotate_left(17) ^ operand);
    trace.push((result, operands));
    Rng::with_seed(seed).u64(..)
}

impl Ssa {
    pub fn random(graph: Graph, rng: &mut Rng) -> Self {
        let (dominators, predecessors) = (Dominators::find(&graph), graph.predecessors());
        let mut blocks = IdVec::filled(Block::default(), graph.len());
        // The values that each block's end can see.
        let mut visible = IdVec::filled(vec![0], graph.len());
        let mut numbers = 1..;
        let pick = |values: &[usize], rng: &mut Rng| {
            values[rng.usize(values.len().saturating_sub(6)..values.len())]
        };
        for &id in dominators.preorder() {
            let (block, mut values) =
                (&mut blocks[id], visible[dominators.parent(id).unwrap_or(id)].clone());
            let phis = if id == BlockId::ENTRY { 0 } else { rng.usize(..3) };
            block.phis = numbers.by_ref().take(phis).map(|phi| (phi, HashMap::new())).collect();
            values.extend(block.phis.iter().map(|phi| phi.0));
            for result in numbers.by_ref().take(rng.usize(1..3)) {
                block.instructions.push((result, [pick(&values, rng), pick(&values, rng)]));
                values.push(result);
            }
            let own = values.len() - block.phis.len() - block.instructions.len();
            block.condition = pick(&values[own..], rng);
            visible[id] = values;
        }
        for id in graph.blocks() {
            for (_, sources) in &mut blocks[id].phis {
                sources
                    .extend(predecessors[id].iter().map(|&from| (from, pick(&visible[from], rng))));
            }
        }
        Self { graph, blocks }
    }

    /// As LLVM text. A switch's cases are the indexes of their edges.
    pub fn text(&self) -> String {
        let mut text = String::from("define void @f(i64 %v0) {\n");
        for (id, block) in self.blocks.iter() {
            text += &format!("b{}:\n", id.index());
            for (phi, sources) in &block.phis {
                let sources = sources
                    .iter()
                    .map(|(from, value)| format!("[ %v{value}, %b{} ]", from.index()));
                text += &format!("  %v{phi} = phi i64 {}\n", Vec::from_iter(sources).join(", "));
            }
            for (result, [left, right]) in &block.instructions {
                text += &format!("  %v{result} = mix i64 %v{left}, %v{right}\n");
            }
            let labels = Vec::from_iter(
                self.graph.targets(id).iter().map(|to| format!("label %b{}", to.index())),
            );
            text += &match self.graph.exit(id) {
                Exit::Return => "  ret void\n".into(),
                Exit::Jump => format!("  br {}\n", labels[0]),
                Exit::Branch => format!("  br i1 %v{}, {}\n", block.condition, labels.join(", ")),
                Exit::Switch => {
                    let cases = labels
                        .iter()
                        .enumerate()
                        .skip(1)
                        .map(|(edge, label)| format!("i64 {edge}, {label} "));
                    format!(
                        "  switch i64 %v{}, {} [ {}]\n",
                        block.condition,
                        labels[0],
                        String::from_iter(cases)
                    )
                }
            };
        }
        text + "}\n"
    }

    /// The edge that a block takes when its condition has this value.
    pub fn edge(&self, block: BlockId, condition: u64) -> usize {
        (condition % self.graph.targets(block).len() as u64) as usize
    }

    /// Also gives the value of each phi and condition as it is met.
    pub fn run(&self, parameter: u64, copying: Copying) -> (Trace, Vec<u64>) {
        let (mut values, mut trace) = (HashMap::from([(0, parameter)]), Trace::new());
        let (mut id, mut met) = (BlockId::ENTRY, Vec::new());
        loop {
            met.extend(self.blocks[id].phis.iter().map(|(phi, _)| values[phi]));
            for &(result, operands) in &self.blocks[id].instructions {
                if trace.len() == FUEL {
                    return (trace, met);
                }
                let operands = operands.map(|operand| values[&operand]).into();
                values.insert(result, compute(&mut trace, result, operands));
            }
            if self.graph.targets(id).is_empty() {
                return (trace, met);
            }
            if copying == Copying::Sequential {
                let phis = self.blocks.values().iter().flat_map(|block| &block.phis);
                for (phi, source) in
                    phis.filter_map(|(phi, sources)| Some((*phi, sources.get(&id)?)))
                {
                    values.insert(phi, values[source]);
                }
            }
            let condition = values[&self.blocks[id].condition];
            met.extend((self.graph.exit(id) != Exit::Jump).then_some(condition));
            let next = self.graph.targets(id)[self.edge(id, condition)];
            if copying == Copying::Parallel {
                let copies = self.blocks[next]
                    .phis
                    .iter()
                    .map(|(phi, sources)| (*phi, values[&sources[&id]]));
                values.extend(Vec::from_iter(copies));
            }
            id = next;
        }
    }
}
