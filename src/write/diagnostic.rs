//! An error for a terminal: its place, the text there and what to change.

use super::Printable;
use crate::ir::Diagnostic;
use unicode_width::UnicodeWidthStr;

/// The most characters quoted on each side of the error's start. A whole file may be one line.
const QUOTED: usize = 70;

pub fn render(problem: &Diagnostic, file: &str, text: &str) -> String {
    let (message, help) = (Printable(&problem.message), Printable(&problem.help));
    let Some(span) = problem.span else {
        return format!("{}: error: {message}\n  help: {help}\n", Printable(file));
    };
    let (line, column) = span.line_and_column(text);
    let (head, tail) = text.split_at(span.start as usize);
    let is_on_line = |&(_, character): &(usize, char)| !matches!(character, '\n' | '\r');
    let first = head.char_indices().rev().take(QUOTED).take_while(is_on_line).last();
    let before = Printable(first.map_or("", |(start, _)| &head[start..])).to_string();
    let last = tail.char_indices().take(QUOTED).take_while(is_on_line).last();
    let after = last.map_or("", |(start, character)| &tail[..start + character.len_utf8()]);
    let marked = Printable(after.get(..span.range().len()).unwrap_or(after)).to_string();
    format!(
        "{}:{line}:{column}: error: {message}\n  | {before}{}\n  | {}{}\n  help: {help}\n",
        Printable(file),
        Printable(after),
        " ".repeat(before.width()),
        "^".repeat(marked.width().max(1)),
    )
}
