//! What every reader produces and every pass consumes.

mod aggregates;
mod builder;
mod declarations;
mod diagnostic;
mod function;
mod graph;
mod id;
mod lines;
mod lists;
mod log;
mod naming;
mod source_lines;
mod types;
mod values;
mod variables;

pub use aggregates::{AggregateCopy, Aggregates, CopyId, Place, Step};
pub use builder::{FunctionBuilder, Label, Undefined};
pub use declarations::{Declarations, InstructionSet};
pub use diagnostic::{Diagnostic, Span};
pub use function::{Block, Function, Instruction, Module, Phase, Text};
pub use graph::{BlockId, Edge, Exit, Graph};
pub(crate) use id::id;
pub use id::{Id, IdVec};
pub use lines::LineIndex;
pub use lists::Lists;
pub use log::{Log, LogEnd};
pub use source_lines::{FileId, SourceFile, SourceFiles, SourceLine};
pub use types::{Field, Major, REGISTER, Shape, Tight, Type, TypeId, Types};
pub use values::{Phi, PhiSource, Use, Value, ValueId, Values};
pub use variables::{Access, InMemory, Variable, VariableId, Variables};

/// The most blocks that one function may have.
pub const MAX_BLOCKS: usize = 1_000_000;
/// The most edges that one function may have. Each case of a switch becomes a block.
pub const MAX_EDGES: usize = 2 * MAX_BLOCKS;
