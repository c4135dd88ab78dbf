//! Geometry for each view, in whole pixels, with y growing downwards.

mod folding;
mod folds;
mod geometry;
mod graph;
mod index;
mod intervals;
pub(super) mod labels;
mod tree;

pub use folding::Folding;
pub use folds::Folds;
pub use geometry::{Point, Rect, Size};
pub use graph::{GraphLayout, Region, Route};
pub use index::{Index, Sight};
pub use intervals::{IntervalsLayout, needed_by};
pub use tree::TreeLayout;
