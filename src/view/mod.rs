//! What is shown of a run: the code listing, the layout and the drawings.

pub mod draw;
pub mod layout;
pub mod listing;
