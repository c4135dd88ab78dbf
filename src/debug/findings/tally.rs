//! How many findings there are of each severity.

use super::{Finding, Severity};
use serde::{Deserialize, Serialize};

/// The greater of two tallies has the graver findings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tally([usize; Severity::ALL.len()]);

impl Tally {
    /// Counts some findings.
    pub fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let mut tally = Self::default();
        findings.into_iter().for_each(|finding| tally.0[finding.severity as usize] += 1);
        tally
    }

    /// The severities that occur, the gravest first, each with its count.
    pub fn found(self) -> impl Iterator<Item = (Severity, usize)> {
        Severity::ALL.into_iter().zip(self.0).filter(|&(_, count)| count > 0)
    }

    /// The same without the notes.
    #[must_use]
    pub fn faults(mut self) -> Self {
        self.0[Severity::Note as usize] = 0;
        self
    }

    /// Whether there is an error or a warning.
    pub fn has_fault(self) -> bool {
        self.faults() != Self::default()
    }
}

impl std::iter::Sum for Tally {
    fn sum<Tallies: Iterator<Item = Self>>(tallies: Tallies) -> Self {
        tallies.fold(Self::default(), |a, b| Self(std::array::from_fn(|at| a.0[at] + b.0[at])))
    }
}
