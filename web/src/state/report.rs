//! How the open log compares with our results.

use super::State;
use structurizer::debug::compare::Comparison;
use structurizer::read::Format;

pub struct LogReport {
    /// The input's revision and the file's index.
    pub key: (u32, usize),
    /// One for each function, or none if the worker broke down.
    pub comparisons: Vec<Comparison>,
}

impl LogReport {
    /// That of the file on screen.
    pub fn of(state: &State) -> Option<&Self> {
        state.report.as_deref().filter(|report| report.key == Self::key(state) && !state.outdated)
    }

    pub fn of_function(state: &State) -> Option<&Comparison> {
        Self::of(state)?.comparisons.get(state.choice.function)
    }

    pub fn is_wanted(state: &State) -> bool {
        let is_known = state.report.as_ref().is_some_and(|report| report.key == Self::key(state));
        state.summary.format == Some(Format::Log) && !is_known && !state.outdated
    }

    /// The functions that are at odds with us.
    pub fn disagreeing(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.comparisons.len()).filter(|&function| !self.comparisons[function].agrees())
    }

    pub fn key(state: &State) -> (u32, usize) {
        (state.input.revision, state.choice.file)
    }
}
