//! A program as flat rows of code, for the page, the drawings and the text output alike.

mod code;
mod excerpt;
mod folding;
mod rows;
mod spelling;

pub use code::{Code, CodeLine, CodeRows, Piece, SlotId, Symbol, Syntax, Token as CodeToken};
pub use excerpt::Change;
pub use folding::{FoldedRows, carry_folds, unfolded};
pub use rows::{Line, Mark, Row, RowOptions, Rows};
pub use spelling::{Style, Token};

/// Rows nested deeper than this are indented no further, so that output stays linear.
pub const MAX_INDENT: u32 = 32;
