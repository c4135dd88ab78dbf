//! One file per output form. Each streams, and none knows the others.

pub mod json;
pub mod stats;
pub mod text;
pub mod vkd3d;
