//! Errors, warnings and notes for a terminal.

use super::Printable;
use crate::ir::{Diagnostic, LineIndex, Span};
use std::cell::OnceCell;
use unicode_width::UnicodeWidthStr;

/// The most characters quoted on each side of the error's start. A whole file may be one line.
const QUOTED: usize = 70;

/// Words the messages about one file. Each takes constant time, however far into the file it is.
pub struct Reporter<'a> {
    file: Printable<'a>,
    text: &'a str,
    lines: OnceCell<LineIndex>,
}

impl<'a> Reporter<'a> {
    /// `text` is what the spans refer to.
    pub fn new(file: &'a str, text: &'a str) -> Self {
        Self { file: Printable(file), text, lines: OnceCell::new() }
    }

    /// The lines of an error: its place, the text there and what to change.
    pub fn error(&self, problem: &Diagnostic) -> String {
        let (message, help) = (Printable(&problem.message), Printable(&problem.help));
        let place = self.place(problem.span);
        let excerpt = problem.span.map(|span| excerpt(span, self.text)).unwrap_or_default();
        format!("{place}: error: {message}\n{excerpt}  help: {help}\n")
    }

    /// One line about a place or, without one, about the whole file.
    pub fn remark(&self, severity: &str, span: Option<Span>, message: &str) -> String {
        format!("{}: {severity}: {}\n", self.place(span), Printable(message))
    }

    /// `file:line`.
    pub fn file_and_line(&self, span: Span) -> String {
        format!("{}:{}", self.file, self.line_and_column(span).0)
    }

    fn place(&self, span: Option<Span>) -> String {
        let Some(span) = span else { return self.file.to_string() };
        let (line, column) = self.line_and_column(span);
        format!("{}:{line}:{column}", self.file)
    }

    /// Both count from 1.
    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        self.lines.get_or_init(|| LineIndex::new(self.text)).line_and_column(span, self.text)
    }
}

/// The line on which a span starts, with marks under it.
fn excerpt(span: Span, text: &str) -> String {
    let (head, tail) = text.split_at(span.start as usize);
    let is_on_line = |&(_, character): &(usize, char)| !matches!(character, '\n' | '\r');
    let first = head.char_indices().rev().take(QUOTED).take_while(is_on_line).last();
    let before = Printable(first.map_or("", |(start, _)| &head[start..])).to_string();
    let last = tail.char_indices().take(QUOTED).take_while(is_on_line).last();
    let after = last.map_or("", |(start, character)| &tail[..start + character.len_utf8()]);
    let marked = Printable(after.get(..span.range().len()).unwrap_or(after)).to_string();
    format!(
        "  | {before}{}\n  | {}{}\n",
        Printable(after),
        " ".repeat(before.width()),
        "^".repeat(marked.width().max(1)),
    )
}
