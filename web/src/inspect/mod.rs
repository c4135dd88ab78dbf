//! The first column of the Inspect arrangement: the findings, the outline, and the step behind a
//! finding.

mod explained;
mod findings;
mod outline;
mod repair;

pub use explained::Explained;
pub use findings::{Findings, checked};
pub use outline::Outline;
pub use repair::Repair;
