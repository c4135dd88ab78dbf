//! Cuts source text into tokens.

use super::tokens::{Kind, Token};

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    /// At the end of the text, this gives [`Kind::End`] for ever.
    #[inline]
    pub fn token(&mut self) -> Token {
        let before = self.at;
        let starts_line = self.skip_blanks() || before == 0;
        let start = self.at;
        let (kind, length) = measure(self.text, start);
        self.at += length;
        Token {
            is_spaced: start > before,
            starts_line: starts_line || kind == Kind::End,
            ..Token::new(kind, (start..self.at).into())
        }
    }

    /// Skips comments too, and says whether a line ended.
    #[inline]
    fn skip_blanks(&mut self) -> bool {
        let mut has_line_end = false;
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            self.at += match rest {
                [b' ', ..] => rest.iter().take_while(|&&byte| byte == b' ').count(),
                [b'\t' | 0x0b | 0x0c, ..] => 1,
                [b'\n' | b'\r', ..] => {
                    has_line_end = true;
                    1
                }
                [0xef, 0xbb, 0xbf, ..] => 3,
                // A no-break space, which a header may still have.
                [0xc2, 0xa0, ..] => 2,
                [b'\\', after @ ..] => match blank_line_end(after) {
                    Some(length) => 1 + length,
                    None => return has_line_end,
                },
                [b'/', b'/', ..] => line_length(rest),
                [b'/', b'*', inside @ ..] => match memchr::memmem::find(inside, b"*/") {
                    Some(length) => length + 4,
                    None => return has_line_end,
                },
                _ => return has_line_end,
            };
        }
    }
}

/// The length of what is left of a line, if that is blank. Compilers allow blanks after a `\`.
fn blank_line_end(bytes: &[u8]) -> Option<usize> {
    let blanks = bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    match bytes[blanks..] {
        [b'\r', b'\n', ..] => Some(blanks + 2),
        [b'\r' | b'\n', ..] => Some(blanks + 1),
        _ => None,
    }
}

/// A backslash at the end of a line joins the next to it.
fn line_length(bytes: &[u8]) -> usize {
    let is_joined =
        |end: usize| matches!(bytes[..=end], [.., b'\\', _] | [.., b'\\', b'\r', b'\n']);
    memchr::memchr2_iter(b'\n', b'\r', bytes).find(|&end| !is_joined(end)).unwrap_or(bytes.len())
}

/// The kind and length of the token at `start`.
#[inline(always)]
pub fn measure(text: &str, start: usize) -> (Kind, usize) {
    use Kind::*;
    let bytes = &text.as_bytes()[start..];
    match bytes {
        [] => (End, 0),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80.., ..] => word(text, start),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Number, number_length(bytes)),
        [b'"' | b'\'', ..] => {
            literal_length(bytes).map_or((Invalid, 1), |length| (Literal, length))
        }
        [b'(', ..] => (OpenParen, 1),
        [b')', ..] => (CloseParen, 1),
        [b'[', ..] => (OpenBracket, 1),
        [b']', ..] => (CloseBracket, 1),
        [b'{', ..] => (OpenBrace, 1),
        [b'}', ..] => (CloseBrace, 1),
        [b';', ..] => (Semicolon, 1),
        [b',', ..] => (Comma, 1),
        [b'?', ..] => (Question, 1),
        [b':', b':', ..] => (Scope, 2),
        [b':', ..] => (Colon, 1),
        [b'.', b'.', b'.', ..] => (Operator, 3),
        [b'.', ..] => (Dot, 1),
        [b'-', b'>', ..] => (Arrow, 2),
        [b'+', b'+', ..] | [b'-', b'-', ..] => (Step, 2),
        [b'&', b'&', ..] => (And, 2),
        [b'|', b'|', ..] => (Or, 2),
        [b'#', b'#', ..] => (Paste, 2),
        [b'#', ..] => (Hash, 1),
        [b'/', b'*', ..] => (OpenComment, bytes.len()),
        [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => (Update, 3),
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => (Update, 2),
        [b'=' | b'!' | b'<' | b'>', b'=', ..]
        | [b'<', b'<', ..]
        | [b'>', b'>', ..]
        | [b'^', b'^', ..] => (Operator, 2),
        [b'=', ..] => (Assign, 1),
        [b'!' | b'~', ..] => (Unary, 1),
        [b'+' | b'-', ..] => (Sign, 1),
        [b'*', ..] => (Star, 1),
        [b'&', ..] => (Ampersand, 1),
        [b'<', ..] => (Less, 1),
        [b'>' | b'/' | b'%' | b'|' | b'^', ..] => (Operator, 1),
        _ => (Invalid, 1),
    }
}

const IS_IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
        byte += 1;
    }
    table
};

#[inline(always)]
fn word(text: &str, start: usize) -> (Kind, usize) {
    let bytes = &text.as_bytes()[start..];
    let length = bytes.iter().take_while(|&&byte| IS_IN_WORD[byte as usize]).count();
    match &bytes[..length] {
        _ if bytes.get(length).is_some_and(|byte| !byte.is_ascii()) => wide_word(&text[start..]),
        b"if" | b"else" | b"for" | b"while" | b"do" | b"switch" | b"case" | b"default"
        | b"break" | b"continue" | b"return" | b"goto" => (Kind::Keyword, length),
        _ => (Kind::Name, length),
    }
}

/// A word in which, or after which, there is more than ASCII.
#[cold]
fn wide_word(text: &str) -> (Kind, usize) {
    match text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(text.len()) {
        0 => (Kind::Invalid, text.chars().next().map_or(1, char::len_utf8)),
        length if text[..length].is_ascii() => (word(&text[..length], 0).0, length),
        length => (Kind::Name, length),
    }
}

/// With suffixes, exponents, HLSL's `1.#INF` and swizzles such as `1.0.xxx`.
fn number_length(bytes: &[u8]) -> usize {
    let goes_on = |pair: &[u8]| {
        pair[1].is_ascii_alphanumeric()
            || matches!(pair, [_, b'.' | b'_'] | [b'e' | b'E' | b'p' | b'P', b'+' | b'-'] | b".#")
    };
    1 + bytes.windows(2).take_while(|pair| goes_on(pair)).count()
}

/// There is none if the line ends first.
fn literal_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += match *bytes.get(at..)? {
            [] | [b'\n' | b'\r', ..] => return None,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', ..] => 2,
            [byte, ..] if byte == bytes[0] => return Some(at + 1),
            _ => 1,
        };
    }
}
