//! The analyses that a compiler course teaches, step by step. The structurizer needs none of them.
//!
//! Each speaks of the graph as read, whatever its shape. It records its decisions as events of its
//! own, and rebuilds a [`Frame`] from them when a step is shown.

mod collapse;
mod definition;
mod depth_first;
mod frame;
mod frontiers;
mod iteration;
mod phis;
mod post_dominators;

pub use frame::{Cell, Frame, Row, Table};

use crate::ir::Diagnostic;
use crate::strategy::Names;
use crate::trace::Subject;

/// The most blocks for the analyses whose textbook form takes quadratic time.
pub const MAX_TEXTBOOK_BLOCKS: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    DepthFirst,
    Definition,
    Iteration,
    PostDominators,
    Frontiers,
    Ssa,
    Collapse,
}

/// One analysis of one function. Every method takes the names of that same function.
pub trait Course {
    /// The number of steps. The first states the method, and the last the result.
    fn steps(&self) -> usize;

    /// The main thing that a step is about. It is cheap to ask.
    fn subject(&self, step: usize) -> Option<Subject>;

    /// What is known once a step is done.
    fn frame(&self, names: Names, step: usize) -> Frame;
}

impl Topic {
    pub const ALL: [Self; 7] = [
        Self::DepthFirst,
        Self::Definition,
        Self::Iteration,
        Self::PostDominators,
        Self::Frontiers,
        Self::Ssa,
        Self::Collapse,
    ];

    /// Its name in links and lesson files.
    pub fn key(self) -> &'static str {
        match self {
            Self::DepthFirst => "depth-first",
            Self::Definition => "definition",
            Self::Iteration => "iteration",
            Self::PostDominators => "post-dominators",
            Self::Frontiers => "frontiers",
            Self::Ssa => "ssa",
            Self::Collapse => "t1-t2",
        }
    }

    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|topic| topic.key() == key)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::DepthFirst => "Depth-first search",
            Self::Definition => "Dominators by definition",
            Self::Iteration => "Dominators by iteration",
            Self::PostDominators => "Post-dominators",
            Self::Frontiers => "Dominance frontiers",
            Self::Ssa => "SSA form",
            Self::Collapse => "Reducibility",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::DepthFirst => "Numbering and edge classes",
            Self::Definition => "Take a block out, and see what is lost",
            Self::Iteration => "Cooper, Harvey and Kennedy's table",
            Self::PostDominators => "What every path to the exit passes",
            Self::Frontiers => "Where a block's dominance ends",
            Self::Ssa => "Phi placement and renaming",
            Self::Collapse => "Collapsing by T1 and T2",
        }
    }

    /// Runs the analysis, unless the function is too big for it or has nothing to analyse.
    pub fn record(self, names: Names) -> Result<Box<dyn Course>, Diagnostic> {
        let (function, graph) = (names.function, &names.function.graph);
        Ok(match self {
            Self::Definition | Self::Iteration | Self::Collapse
                if graph.len() > MAX_TEXTBOOK_BLOCKS =>
            {
                let message = format!(
                    "this textbook method takes quadratic time, so it is limited to {MAX_TEXTBOOK_BLOCKS} blocks, and the function has {}",
                    graph.len()
                );
                return Err(Diagnostic::new(message, "open a smaller function"));
            }
            Self::Ssa if function.variables.is_empty() => {
                if let Some(sentence) = names.in_memory() {
                    let message = format!("there is nothing to rename.{sentence}");
                    return Err(Diagnostic::new(message, "open a function with other variables"));
                }
                let message =
                    "this function assigns no variable twice, so there is nothing to rename";
                return Err(Diagnostic::new(message, "open source code or Bril that does"));
            }
            Self::DepthFirst => Box::new(depth_first::Walk::record(graph)),
            Self::Definition => Box::new(definition::Removals::record(graph)),
            Self::Iteration => Box::new(iteration::Passes::record(graph)),
            Self::PostDominators => Box::new(post_dominators::Backwards::record(graph)),
            Self::Frontiers => Box::new(frontiers::Borders::record(graph)),
            Self::Ssa => Box::new(phis::Construction::record(function)?),
            Self::Collapse => Box::new(collapse::Collapse::record(graph)),
        })
    }
}
