//! What the readers of text have in common.

use crate::ir::{Diagnostic, Span};
use std::borrow::Cow;

/// Text is UTF-8, unless a byte-order mark says UTF-16.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The lines of `text`, whichever way they end. A CRLF gives an empty line too.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut start = 0;
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// Where the line that `text` starts with ends.
pub fn line_end(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

/// The first word of `text`, and what follows the blanks after it.
pub fn first_word(text: &str) -> (&str, &str) {
    let end = text.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(text.len());
    (&text[..end], text[end..].trim_ascii_start())
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// As `write!` would, in a fraction of its time.
pub fn push_number(text: &mut String, number: impl itoa::Integer) {
    text.push_str(itoa::Buffer::new().format(number));
}

/// `part` for a message: in backquotes, and cut if it is long.
pub fn quote(part: &str) -> String {
    match part.char_indices().nth(40) {
        Some((end, _)) => format!("`{}…`", &part[..end]),
        None => format!("`{part}`"),
    }
}

pub const CORRUPT: &str = "<corrupt: ";

/// The line that a disassembly has in place of what could not be decoded.
pub fn corrupt_line(how: &str) -> String {
    format!("{CORRUPT}{how}>\n")
}

/// A whole source text, which gives its slices their places.
#[derive(Clone, Copy)]
pub struct Input<'a>(pub &'a str);

impl<'a> Input<'a> {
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

    /// The text from the start of `first` to the end of `last`.
    pub fn join(self, first: &str, last: &str) -> &'a str {
        &self.0[self.span(first).to(self.span(last)).range()]
    }

    /// Refuses a name with bytes that were lost in decoding, since two such names could become one.
    pub fn check_encoding(self, name: &str) -> Result<(), Diagnostic> {
        if name.is_ascii() || !name.contains(char::REPLACEMENT_CHARACTER) {
            return Ok(());
        }
        Err(self.error(
            name,
            format!("{} has a letter that is not UTF-8", quote(name)),
            "save the file as UTF-8",
        ))
    }

    /// Refuses a [`corrupt_line`].
    pub fn check_intact(self, line: &str) -> Result<(), Diagnostic> {
        line.strip_prefix(CORRUPT).map_or(Ok(()), |how| {
            let message =
                format!("the file is cut short or corrupt here: {}", how.trim_end_matches('>'));
            Err(self.error(line, message, "compile it again, or copy it again in binary mode"))
        })
    }

    pub fn cut_short(self, last: &str) -> Diagnostic {
        self.error(
            last,
            "this function stops here, before its end",
            "if the file is cut short, save it again",
        )
    }
}
