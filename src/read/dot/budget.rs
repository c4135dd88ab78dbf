//! Bounds how much larger than its text a file's graphs can be.
//!
//! One arrow between two groups stands for many edges, and one default for many labels.

use crate::ir::{Diagnostic, Span};

const MAX_GROUP_EDGES: usize = 250_000;
const MAX_REPEATED_BYTES: usize = 4 << 20;
/// What each node and edge may have of attributes without being counted.
const FREE_BYTES: usize = 64;

/// What is left for the whole file.
pub struct Budget {
    edges: usize,
    bytes: usize,
}

impl Budget {
    pub fn new(text: &str) -> Self {
        Self { edges: MAX_GROUP_EDGES, bytes: text.len() + MAX_REPEATED_BYTES }
    }

    /// Counts the edges beyond one for each node that a statement names.
    pub fn spend_edges(&mut self, count: usize, at: Span) -> Result<(), Diagnostic> {
        self.edges = self.edges.checked_sub(count).ok_or_else(|| {
            let message =
                "the groups in this file stand for more than 250,000 edges, which is the limit";
            Diagnostic::new(message, "join the groups through one node between them").at(at)
        })?;
        Ok(())
    }

    /// Counts the attributes of one node or edge.
    pub fn spend_bytes(&mut self, count: usize, at: Span) -> Result<(), Diagnostic> {
        self.bytes = self.bytes.checked_sub(count.saturating_sub(FREE_BYTES)).ok_or_else(|| {
            let message = "shared attributes repeat more than 4 MB of text, which is the limit";
            Diagnostic::new(
                message,
                "shorten the default label, or give it to fewer nodes and edges",
            )
            .at(at)
        })?;
        Ok(())
    }
}
