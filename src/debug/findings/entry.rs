//! A finding as plain data, for `lint --json` and for JavaScript.

use super::Finding;
use crate::ir::{Function, Span};
use serde::Serialize;

/// It speaks of blocks by name, and of places by line and column.
#[derive(Serialize)]
pub struct Entry<'a> {
    function: &'a str,
    kind: &'static str,
    severity: &'static str,
    message: String,
    line: Option<usize>,
    column: Option<usize>,
    source: Option<SourcePlace<'a>>,
    block: Option<&'a str>,
    witness: Vec<&'a str>,
    fix: Option<String>,
}

#[derive(Serialize)]
struct SourcePlace<'a> {
    file: &'a str,
    line: u32,
}

impl Finding {
    /// `locate` gives the line and column of a span in the function's file.
    pub fn entry<'a>(
        &self,
        function: &'a Function,
        locate: impl FnOnce(Span) -> Option<(usize, usize)>,
    ) -> Entry<'a> {
        let (line, column) = self.span.and_then(locate).unzip();
        let source = self
            .line
            .map(|line| SourcePlace { file: &function.sources[line.file].path, line: line.number });
        Entry {
            function: &function.name,
            kind: self.kind.name(),
            severity: self.severity.name(),
            message: self.sentence.to_string(),
            line,
            column,
            source,
            block: self.block.map(|block| function.block_name(block)),
            witness: self.witness.iter().map(|&block| function.block_name(block)).collect(),
            fix: self.fix.as_ref().map(ToString::to_string),
        }
    }
}
