//! What a caller can ask of a run.

use super::Strategy;
use crate::analysis::DeclaredLoop;
use crate::ir::{Function, Graph};
use crate::transform::prepare::{Prepared, split_nodes};

/// How to structurize. A [`Strategy`] converts into the defaults for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Options {
    /// The algorithm.
    pub strategy: Strategy,
    /// What to do with a cycle that has several entries.
    pub irreducible: Irreducible,
    /// Lean keeps every block inside the loops that are declared around it.
    pub declared_loops: Vec<DeclaredLoop>,
}

/// A way to repair a cycle that has several entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Irreducible {
    /// A selector tells the entries apart, and no block is copied.
    #[default]
    Dispatch,
    /// Blocks are copied until each cycle has one entry. That can take exponentially many, so past
    /// a budget it falls back on the selector.
    Split,
}

impl Irreducible {
    /// The default comes first.
    pub const ALL: [Self; 2] = [Self::Dispatch, Self::Split];

    /// Its name in commands and links.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dispatch => "dispatch",
            Self::Split => "split",
        }
    }

    /// The way with that [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|way| way.name() == name)
    }
}

impl From<Strategy> for Options {
    fn from(strategy: Strategy) -> Self {
        Self { strategy, ..Self::default() }
    }
}

impl Options {
    /// The same, with the loops that a function declares.
    #[must_use]
    pub fn for_function(self, function: &Function) -> Self {
        Self { declared_loops: DeclaredLoop::all(function), ..self }
    }

    /// The graph that every strategy starts from.
    pub(crate) fn start(&self, graph: &Graph) -> Prepared {
        let mut prepared = Prepared::unchanged(graph);
        if self.irreducible == Irreducible::Split {
            split_nodes(&mut prepared);
        }
        prepared
    }
}
