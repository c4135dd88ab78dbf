//! The parts that panes and modes are built from. Unlike the widgets, they know about graphs.

mod fault;
mod frame;
mod glossary;
mod legend;
mod narration;
mod severity;
mod transport;

pub use fault::{fault, located, plain, with_code};
pub use frame::{frame, panel};
pub use glossary::{Glossary, with_terms};
pub use legend::{LegendEntry, legend};
pub use narration::{Stepper, mention, phrase, sentence};
pub use severity::{severity_glyph, tally};
pub use transport::{Cursor, Move};
