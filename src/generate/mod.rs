//! Seeded graphs of any size, for exercises, tests and benchmarks.

mod computation;
mod nested;

pub use computation::Computation;

use crate::ir::{BlockId, Exit, Graph, Id};
use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Only sequence, if, if/else, while and do-while.
    Plain,
    /// Those, and short circuits, switches and early exits.
    Shader,
    /// Reducible spaghetti with one back edge per header.
    Goto,
    /// Anything: irreducible, shared headers, unreachable blocks, no exit.
    Wild,
    /// If/else after if/else.
    Diamonds,
    /// Loops nested as deep as the size allows, the innermost leaving them all.
    Nest,
    /// Every block may skip its neighbour, so all forward jumps overlap.
    Ladder,
    /// One switch.
    Switch,
}

/// Each block's targets.
type Targets = Vec<Vec<usize>>;

impl Family {
    pub const ALL: [Self; 8] = [
        Self::Plain,
        Self::Shader,
        Self::Goto,
        Self::Wild,
        Self::Diamonds,
        Self::Nest,
        Self::Ladder,
        Self::Switch,
    ];

    /// A graph of about `size` blocks, and at least four.
    pub fn generate(self, size: usize, seed: u64) -> Graph {
        let (size, mut rng) = (size.max(4), Rng::with_seed(seed));
        let last = size - 1;
        let targets = match self {
            Self::Plain | Self::Shader => return nested::generate(size, self == Self::Shader, rng),
            Self::Goto => goto(size, &mut rng),
            Self::Wild => wild(size, &mut rng),
            Self::Diamonds => {
                let diamond = |top: usize| [vec![top + 1, top + 2], vec![top + 3], vec![top + 3]];
                (0..last - 2).step_by(3).flat_map(diamond).chain([vec![]]).collect()
            }
            Self::Nest => {
                let depth = size / 2 - 1;
                let headers = (0..depth).map(|level| vec![level + 1]);
                let latches = (0..depth).map(|level| vec![depth - 1 - level, depth + 2 + level]);
                headers
                    .chain([vec![depth + 1, 2 * depth + 1]])
                    .chain(latches)
                    .chain([vec![]])
                    .collect()
            }
            Self::Ladder => {
                (0..size).map(|block| (block + 1..size.min(block + 3)).collect()).collect()
            }
            Self::Switch => [(1..last).collect()]
                .into_iter()
                .chain(vec![vec![last]; last - 1])
                .chain([vec![]])
                .collect(),
        };
        graph_of(&targets)
    }
}

/// The same graph with its blocks listed in another order. The entry must stay first.
pub fn relisted(graph: &Graph, order: &[BlockId]) -> Graph {
    let mut places = crate::ir::IdVec::filled(BlockId::ENTRY, graph.len());
    order.iter().enumerate().for_each(|(place, &block)| places[block] = BlockId::new(place));
    let mut relisted = Graph::with_capacity(order.len(), graph.target_count());
    for &block in order {
        relisted.push(graph.exit(block), graph.targets(block).iter().map(|&to| places[to]));
    }
    relisted
}

/// Draws the same numbers in wasm as on a 64-bit machine, which `Rng::usize` does not.
fn between(rng: &mut Rng, low: usize, high: usize) -> usize {
    rng.u32(low as u32..=high as u32) as usize
}

fn shuffle(rng: &mut Rng, targets: &mut [usize]) {
    (1..targets.len()).for_each(|index| targets.swap(index, between(rng, 0, index)));
}

fn goto(size: usize, rng: &mut Rng) -> Targets {
    let mut targets: Targets = vec![Vec::new(); size];
    for block in 1..size {
        let free: Vec<_> =
            (block.saturating_sub(6)..block).filter(|&from| targets[from].len() < 2).collect();
        targets[free[between(rng, 0, free.len() - 1)]].push(block);
    }
    for (block, own) in targets[..size - 1].iter_mut().enumerate() {
        if own.len() < 2 && rng.f64() < 0.6 {
            own.push(between(rng, block + 1, (size - 1).min(block + 12)));
        }
    }
    let dominators = crate::analysis::Dominators::find(&graph_of(&targets));
    let mut is_header = vec![false; size];
    for (block, own) in targets.iter_mut().enumerate() {
        let upwards = std::iter::successors(Some(BlockId::new(block)), |&below| {
            dominators.parent(below).filter(|_| rng.f64() < 0.7)
        });
        let header = upwards.last().map_or(block, Id::index);
        if own.len() < 2 && !is_header[header] && rng.bool() {
            is_header[header] = true;
            own.push(header);
        }
        shuffle(rng, own);
    }
    targets
}

fn wild(size: usize, rng: &mut Rng) -> Targets {
    const TARGET_COUNTS: [usize; 12] = [0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 4];
    let own_targets = |block: usize| {
        let count = TARGET_COUNTS[between(rng, 0, TARGET_COUNTS.len() - 1)];
        let near = |_| {
            let reach = if rng.f64() < 0.8 { 4 } else { 30 };
            (block + between(rng, 0, 2 * reach + 2)).saturating_sub(reach).min(size - 1)
        };
        let mut own: Vec<_> = (0..count).map(near).collect();
        if block + 1 < size && rng.f64() < 0.9 {
            own.splice(..count.min(1), [block + 1]);
            shuffle(rng, &mut own);
        }
        own
    };
    (0..size).map(own_targets).collect()
}

fn graph_of(targets: &Targets) -> Graph {
    let mut graph = Graph::default();
    for own in targets {
        graph.push(Exit::with_targets(own.len()), own.iter().copied().map(BlockId::new));
    }
    graph
}
