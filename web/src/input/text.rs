//! A text with an index of its lines.

use std::ops::Range;
use std::rc::Rc;
use structurizer::ir::Span;

/// The most bytes that can be edited. A browser's text field lays out all of its text at each key.
pub const MAX_EDITABLE: usize = 512 << 10;

#[derive(Debug)]
pub struct IndexedText {
    pub string: Rc<str>,
    starts: Vec<u32>,
}

impl IndexedText {
    pub fn new(string: Rc<str>) -> Self {
        let after_newlines = memchr::memchr_iter(b'\n', string.as_bytes()).map(|at| at as u32 + 1);
        Self { starts: std::iter::once(0).chain(after_newlines).collect(), string }
    }

    pub fn is_editable(&self) -> bool {
        self.string.len() <= MAX_EDITABLE
    }

    pub fn line_count(&self) -> usize {
        self.starts.len()
    }

    /// The bytes of a line, without its ending.
    pub fn line(&self, line: usize) -> Range<usize> {
        let start = self.starts[line] as usize;
        let end = self.starts.get(line + 1).map_or(self.string.len(), |&next| next as usize - 1);
        start..end - usize::from(self.string[start..end].ends_with('\r'))
    }

    /// The lines that a span touches.
    pub fn lines_of(&self, span: Span) -> Range<usize> {
        let line_after = |offset| self.starts.partition_point(|&start| start <= offset);
        line_after(span.start) - 1..line_after(span.end.saturating_sub(1).max(span.start))
    }

    /// The part of a span on its last line, less as much as stands before it on its first.
    pub fn last_line(&self, span: Span) -> Span {
        let lines = self.lines_of(span);
        let margin = span.start - self.starts[lines.start];
        let start = (self.starts[lines.end - 1] + margin).min(span.end.saturating_sub(1));
        Span { start: start.max(span.start), ..span }
    }

    /// Where a span starts, both counted from 1.
    pub fn line_and_column(&self, span: Span) -> (usize, usize) {
        let line = self.lines_of(span).start;
        (line + 1, self.split_line(line, span)[0].chars().count() + 1)
    }

    /// A line as the parts before, in and after a span. The span may be of an older text.
    pub fn split_line(&self, line: usize, span: Span) -> [&str; 3] {
        let line = self.line(line);
        let [start, end] = [span.start, span.end].map(|offset| {
            let offset = (offset as usize).clamp(line.start, line.end);
            (0..=offset).rfind(|&at| self.string.is_char_boundary(at)).unwrap_or(0)
        });
        [line.start..start, start..end, end..line.end].map(|part| &self.string[part])
    }
}

impl Default for IndexedText {
    fn default() -> Self {
        Self::new("".into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_lines_whatever_their_ending() {
        let text = IndexedText::new("ab\r\ncd\n".into());
        assert_eq!([0, 1, 2].map(|line| text.line(line)), [0..2, 4..6, 7..7]);
        assert_eq!(text.lines_of((1..5).into()), 0..2);
        assert_eq!(text.lines_of((4..7).into()), 1..2);
        assert_eq!(text.lines_of((7..7).into()), 2..3);
    }

    #[test]
    fn a_stale_span_splits_no_character() {
        let text = IndexedText::new("aéb".into());
        assert_eq!(text.split_line(0, (2..99).into()), ["a", "éb", ""]);
    }
}
