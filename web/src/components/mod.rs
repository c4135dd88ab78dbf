//! The parts that panes and modes are built from. Unlike the widgets, they know about graphs.

mod fault;
mod frame;
mod glossary;
mod legend;
mod narration;
mod transport;

pub use fault::{fault, located};
pub use frame::{frame, panel};
pub use glossary::{Glossary, with_terms};
pub use legend::{LegendEntry, legend};
pub use narration::{Stepper, mention, phrase, sentence};
pub use transport::{Move, TransportControls};
