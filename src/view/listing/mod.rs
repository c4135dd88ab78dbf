//! A program as flat rows of code, for the page, the drawings and the text output alike.

mod excerpt;
mod rows;
mod spelling;

pub use excerpt::Change;
pub use rows::{Line, Mark, Row, RowOptions, Rows};
pub use spelling::{Style, Token};

/// Rows nested deeper than this are indented no further, so that output stays linear.
pub const MAX_INDENT: u32 = 32;
