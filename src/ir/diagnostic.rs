//! Places in the input, and what is wrong there.

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A range of bytes in the source text. For a binary file, that text is its disassembly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// Where `part`, which must be a slice of `text`, lies in it.
    pub fn of(part: &str, text: &str) -> Self {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        debug_assert!(start + part.len() <= text.len());
        (start..start + part.len()).into()
    }

    /// The same, to index a text with.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// The line and column of the start, both from 1. Columns count characters. For many spans,
    /// use a [`LineIndex`](super::LineIndex).
    pub fn line_and_column(self, text: &str) -> (usize, usize) {
        super::lines::advance((1, 1), Self { start: 0, end: self.start }, text)
    }

    /// How many lines end in this span, whichever way they end.
    pub fn line_ends(self, text: &str) -> usize {
        let (bytes, start) = (text.as_bytes(), self.start as usize);
        let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[self.range()]);
        ends.filter(|end| !bytes[start + end..].starts_with(b"\r\n")).count()
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// Why some input is refused, where, and what to change.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// What to change.
    pub help: String,
    /// Where it is wrong, if that is one place.
    pub span: Option<Span>,
    /// The function that is refused, where the reader knows its name.
    pub function: Option<String>,
}

impl Diagnostic {
    /// One with no place yet.
    pub fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into(), span: None, function: None }
    }

    /// The same, with its place.
    #[must_use]
    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
    }

    /// The same problem, as the reason why the function `name` is refused.
    #[must_use]
    pub fn in_function(self, name: impl Into<String>) -> Self {
        Self { function: Some(name.into()), ..self }
    }
}
