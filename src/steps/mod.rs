//! A run as a sequence of steps: what was decided, what was known by then, and why.

mod change;
mod event;
mod explain;
mod moment;
mod narrate;
mod route;
pub(crate) mod sentence;
mod story;
mod subject;
mod versus;

pub use change::Change;
pub use event::{Event, Observer, Stage};
pub use explain::Explanation;
pub use moment::{Moment, RowOptions};
pub use sentence::{Phrase, Sentence};
pub use story::Story;
pub use subject::Subject;
pub use versus::Fate;
