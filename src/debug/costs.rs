//! What a strategy spends on a function, to set it beside the others.

use super::waves::Reconvergence;
use crate::ir::Function;
use crate::program::{ControlFlow, Counts, LabelKind};
use crate::strategy::{Options, Structure};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Costs {
    /// With labelled jumps, as WebAssembly has them. There a loop that runs once is a labelled block.
    pub labelled: Counts,
    /// Lowered for a GPU.
    pub lowered: Counts,
    pub reconvergence: Reconvergence,
}

impl Costs {
    pub fn of(function: &Function, options: impl Into<Options>) -> Self {
        let structure = Structure::of(function, options);
        let program = &structure.labelled;
        let (mut labelled, repeats) =
            (program.counts(), ControlFlow::new(program).repeating_loops());
        let labels = program.ops.iter().filter_map(|op| op.label());
        let once =
            labels.filter(|&it| program.labels()[it] == LabelKind::Synthetic && !repeats[it]);
        let once = once.count();
        labelled.synthetic_loops -= once;
        labelled.labelled_blocks += once;
        let reconvergence = Reconvergence::of(function, &structure);
        Self { labelled, lowered: structure.counts(), reconvergence }
    }
}
