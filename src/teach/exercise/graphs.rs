//! Seeded random graphs on which every kind of question can be asked.

use crate::analysis::{Dominators, Loops};
use crate::generate::Family;
use crate::ir::{BlockId, Exit, Graph, Id};
use crate::strategy::{Strategy, structurize};
use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

impl Difficulty {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    pub fn name(self) -> &'static str {
        ["easy", "medium", "hard"][self as usize]
    }

    pub fn summary(self) -> &'static str {
        ["6 blocks, one loop", "9 blocks, nested loops", "12 blocks, and a cycle with two entries"]
            [self as usize]
    }

    /// A graph in the graph notation. One seed gives the same graph on every machine.
    pub fn graph(self, seed: u64) -> String {
        let mut rng = Rng::with_seed(seed);
        let graph =
            std::iter::repeat_with(|| self.candidate(&mut rng)).find(|graph| self.fits(graph));
        let graph = graph.expect("the candidates never run out");
        let letter = |block: BlockId| char::from(b'A' + block.index() as u8).to_string();
        let line = |block| {
            let targets: Vec<_> = graph.targets(block).iter().copied().map(letter).collect();
            let targets = if targets.is_empty() { "return".into() } else { targets.join(", ") };
            format!("{} -> {targets}\n", letter(block))
        };
        graph.blocks().map(line).collect()
    }

    /// A hard one has more edges, which may lead into the middle of a loop.
    fn candidate(self, rng: &mut Rng) -> Graph {
        let size = 6 + 3 * self as u32;
        let plain = Family::Goto.generate(size as usize, rng.u64(..));
        let mut graph = Graph::default();
        for block in plain.blocks() {
            let mut targets = plain.targets(block).to_vec();
            if self == Self::Hard && targets.len() == 1 && rng.bool() {
                targets.push(BlockId::new(rng.u32(..size) as usize));
            }
            targets.retain(|&to| to != BlockId::ENTRY && to != block && block.number() < size);
            targets.dedup();
            graph.push(Exit::with_targets(targets.len()), targets);
        }
        graph
    }

    fn fits(self, graph: &Graph) -> bool {
        if Loops::find(graph).is_reducible() == (self == Self::Hard) {
            return false;
        }
        let (structure, dominators) =
            (structurize(graph, Strategy::Vkd3d, &mut ()), Dominators::find(graph));
        let (counts, repairs) = (structure.counts(), structure.prepared.repairs);
        let is_nested = structure.loops.iter().any(|(_, found)| found.depth > 0);
        let has_far_dominator = graph.blocks().any(|block| {
            let parent = dominators.parent(block);
            parent.is_some_and(|it| it != BlockId::ENTRY && !graph.targets(it).contains(&block))
        });
        has_far_dominator
            && match self {
                Self::Easy => {
                    (counts.natural_loops, counts.trampolines, repairs.count()) == (1, 1, 0)
                }
                Self::Medium => is_nested && (counts.trampolines, repairs.count()) == (2, 0),
                Self::Hard => {
                    counts.natural_loops > 1
                        && (2..=4).contains(&counts.trampolines)
                        && repairs.dispatchers == 1
                }
            }
    }
}
