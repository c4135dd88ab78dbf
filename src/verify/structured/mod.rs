//! SPIR-V's rules of structured control flow, from sections 2.11 and 2.16.2 of its specification.
//!
//! The rules are stated on the *structural graph*: the branches, and an edge from each header to
//! its merge block and to its continue target. A header that dominates such a block is therefore
//! its immediate dominator, so one walk down the dominator tree finds every construct, and each
//! rule then takes constant time for an edge.
//!
//! The module's other rules, on types, ids and instructions, are not checked.

mod cases;
mod constructs;
mod edit;
mod narrate;
mod rules;
mod violation;
mod walk;

pub use constructs::{Construct, ConstructId, ConstructKind, Constructs};
pub use edit::Edit;
pub use narrate::Explanation;
pub use violation::{Rule, Violation};

use crate::ir::{BlockId, Function, IdVec};
use serde::{Deserialize, Serialize};

/// What a reader must be told wherever a verdict is given.
pub const SCOPE: &str = "Only SPIR-V's rules of structured control flow are checked. \
    Run spirv-val for the rest, such as types, ids and decorations.";

/// What a header's `OpSelectionMerge` or `OpLoopMerge` declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Merge {
    /// The merge block.
    pub block: BlockId,
    /// A loop has one, and a selection has none.
    pub continue_target: Option<BlockId>,
}

/// The merge instruction of each block that has one.
pub type Merges = IdVec<BlockId, Option<Merge>>;

impl Merge {
    /// The merge instructions of a function.
    pub fn all_of(function: &Function) -> Merges {
        let declared = function.blocks.values().iter().map(|block| {
            Some(Self { block: block.merge_target?, continue_target: block.continue_target })
        });
        declared.collect()
    }

    /// The merge block, then any continue target.
    pub fn targets(self) -> impl Iterator<Item = BlockId> + Clone {
        [self.block].into_iter().chain(self.continue_target)
    }
}
