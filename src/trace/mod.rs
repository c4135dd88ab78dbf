//! How a pass reports what it decides, and the terms in which a step is told.

mod observer;
pub(crate) mod sentence;
mod stage;
mod subject;

pub use observer::Observer;
pub use sentence::{Phrase, Sentence};
pub use stage::{Stage, StageKind};
pub use subject::Subject;

/// A sentence, and its witnesses: the things that its reason rests on.
pub(crate) type Narration = (Sentence, Vec<Subject>);
