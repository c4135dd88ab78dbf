//! A program as flat rows of code, for the page, the drawings and the text output alike.

mod names;
mod rows;
mod spelling;

pub use names::Names;
pub use rows::{Line, Mark, Row, Rows};
pub use spelling::{Style, Token};
