//! The lines and columns of places in a text.

use super::Span;

/// The most bytes that a lookup counts through.
const STRIDE: usize = 512;

/// Finds any place's line and column in constant time, however long the text or its lines are.
#[derive(Clone, Debug)]
pub struct LineIndex {
    /// The line and column at every [`STRIDE`]th byte.
    marks: Vec<(usize, usize)>,
}

impl LineIndex {
    /// Reads through `text` once.
    pub fn new(text: &str) -> Self {
        let mut marks = vec![(1, 1)];
        for end in (STRIDE..=text.len()).step_by(STRIDE) {
            marks.push(advance(marks[marks.len() - 1], (end - STRIDE..end).into(), text));
        }
        Self { marks }
    }

    /// The same as [`Span::line_and_column`]. `text` is the one that was indexed.
    pub fn line_and_column(&self, span: Span, text: &str) -> (usize, usize) {
        let (offset, mark) = (span.start as usize, span.start as usize / STRIDE);
        advance(self.marks[mark], (mark * STRIDE..offset).into(), text)
    }
}

impl Span {
    /// The line and column of the start, both from 1. Columns count characters. For many spans,
    /// use a [`LineIndex`].
    pub fn line_and_column(self, text: &str) -> (usize, usize) {
        advance((1, 1), Self { start: 0, end: self.start }, text)
    }

    /// How many lines end in this span, whichever way they end.
    pub fn line_ends(self, text: &str) -> usize {
        let (bytes, start) = (text.as_bytes(), self.start as usize);
        let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[self.range()]);
        ends.filter(|end| !bytes[start + end..].starts_with(b"\r\n")).count()
    }
}

/// The line and column after `passed`, from those before it. It may cut a character in two.
fn advance((line, column): (usize, usize), passed: Span, text: &str) -> (usize, usize) {
    let bytes = &text.as_bytes()[passed.range()];
    let characters = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
    match memchr::memrchr2(b'\n', b'\r', bytes) {
        Some(end) => (line + passed.line_ends(text), 1 + characters(&bytes[end + 1..])),
        None => (line, column + characters(bytes)),
    }
}
