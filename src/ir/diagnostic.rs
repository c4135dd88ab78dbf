//! Places in the input, and what is wrong there.

use std::fmt;
use std::ops::Range;

/// A range of bytes in the source text. For a binary file, that text is its disassembly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

/// Why some input is refused, where, and what to change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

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
