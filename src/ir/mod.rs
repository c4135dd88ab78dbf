//! What every reader produces and every pass consumes.

#[doc(hidden)]
mod aggregates;
#[cfg(feature = "read")]
#[doc(hidden)]
mod builder;
mod declarations;
mod diagnostic;
#[cfg(feature = "read")]
pub(crate) mod expression;
mod function;
mod graph;
mod id;
#[cfg(feature = "read")]
mod lines;
#[doc(hidden)]
mod lists;
#[doc(hidden)]
mod log;
mod naming;
mod source_lines;
#[doc(hidden)]
mod types;
#[doc(hidden)]
mod values;
#[doc(hidden)]
mod variables;
#[cfg(feature = "read")]
mod visit;

#[doc(hidden)]
pub use aggregates::{AggregateCopy, Aggregates, CopyId, Place, Step};
#[cfg(feature = "read")]
#[doc(hidden)]
pub use builder::{FunctionBuilder, Label, Undefined};
pub use declarations::{Declarations, InstructionSet};
pub use diagnostic::{Diagnostic, Span};
pub use function::{Block, Function, Instruction, Module, Phase, Text};
pub use graph::{BlockId, Edge, Exit, Graph};
pub(crate) use id::id;
pub use id::{Id, IdVec};
#[cfg(feature = "read")]
pub use lines::LineIndex;
#[doc(hidden)]
pub use lists::Lists;
#[doc(hidden)]
pub use log::{Log, LogEnd};
pub use source_lines::{FileId, SourceFile, SourceFiles, SourceLine};
#[doc(hidden)]
pub use types::{Field, Major, REGISTER, Tight, Type, TypeId, TypeKind, Types};
#[doc(hidden)]
pub use values::{Phi, PhiSource, Use, Value, ValueId, Values};
#[doc(hidden)]
pub use variables::{Access, InMemory, Variable, VariableId, Variables};

/// The most blocks that one function may have.
pub const MAX_BLOCKS: usize = 1_000_000;
/// The most edges that one function may have. Each case of a switch becomes a block.
pub const MAX_EDGES: usize = 2 * MAX_BLOCKS;
