//! What a graph can be shrunk for, short of running a command on it.

use crate::ir::Graph;
use crate::strategy::{Options, Strategy, structurize};
use crate::transform::prepare::{Prepared, prepare};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Property {
    Trampoline,
    Unreachable,
    Irreducible,
    Latches,
    DeeperThan(usize),
    /// vkd3d and lean differ in overhead. The textbook strategies nearly always do.
    StrategiesDiffer,
}

impl Property {
    /// Whether a graph has it, when structurized so.
    pub fn holds(self, graph: &Graph, options: impl Into<Options>) -> bool {
        // Declared loops are those of one graph, and do not hold for its parts.
        let Options { strategy, irreducible, .. } = options.into();
        let counts = |strategy| {
            let options = Options { strategy, irreducible, ..Options::default() };
            structurize(graph, options, &mut ()).counts()
        };
        let repairs = || prepare(Prepared::unchanged(graph)).0.repairs;
        match self {
            Self::Trampoline => counts(strategy).trampolines > 0,
            Self::Unreachable => repairs().unreachable_blocks > 0,
            Self::Irreducible => repairs().dispatchers > 0,
            Self::Latches => repairs().merged_latches > 0,
            Self::DeeperThan(depth) => counts(strategy).depth > depth,
            Self::StrategiesDiffer => {
                counts(Strategy::Vkd3d).overhead() != counts(Strategy::Lean).overhead()
            }
        }
    }

    /// What is said of a graph that has it.
    pub fn predicate(self) -> String {
        match self {
            Self::Trampoline => "has a trampoline".into(),
            Self::Unreachable => "has an unreachable block".into(),
            Self::Irreducible => "has a cycle with several entries".into(),
            Self::Latches => "has a header with several latches".into(),
            Self::DeeperThan(depth) => format!("nests deeper than {depth}"),
            Self::StrategiesDiffer => "has different overheads by strategy".into(),
        }
    }
}
