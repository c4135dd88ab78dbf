//! What the readers of text have in common.

use crate::ir::{Diagnostic, Span};

/// The lines of `text`, whichever way they end. A CRLF gives an empty line too.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// The first word of `text`, and what follows the blanks after it.
pub fn first_word(text: &str) -> (&str, &str) {
    let end = text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len());
    (&text[..end], text[end..].trim_ascii_start())
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `part` for a message: in backquotes, and cut if it is long.
pub fn quote(part: &str) -> String {
    match part.char_indices().nth(40) {
        Some((end, _)) => format!("`{}…`", &part[..end]),
        None => format!("`{part}`"),
    }
}

/// A whole source text, which gives its slices their places.
#[derive(Clone, Copy)]
pub struct Input<'a>(pub &'a str);

impl Input<'_> {
    pub fn span(self, slice: &str) -> Span {
        Span::of(slice, self.0)
    }

    pub fn error(
        self,
        at: &str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Diagnostic {
        Diagnostic::new(message, help).at(self.span(at))
    }
}
