//! DOT's tokens, with their places and the strings that they stand for.

use crate::ir::Diagnostic;
use crate::read::text::{Input, quote};
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Id,
    Html,
    /// A keyword, in lower case, or punctuation.
    Fixed(&'static str),
}

pub struct Token<'a> {
    pub kind: Kind,
    pub source: &'a str,
    pub value: Cow<'a, str>,
}

impl Token<'_> {
    pub fn is(&self, fixed: &str) -> bool {
        matches!(self.kind, Kind::Fixed(word) if word == fixed)
    }

    pub fn is_id(&self) -> bool {
        !matches!(self.kind, Kind::Fixed(_))
    }
}

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const PUNCTUATION: [&str; 11] = ["->", "--", "{", "}", "[", "]", ";", ",", "=", ":", "+"];

/// Takes the tokens of the next graph off `rest`. There are none at its end.
pub fn take_graph<'a>(rest: &mut &'a str, input: Input<'a>) -> Result<Vec<Token<'a>>, Diagnostic> {
    let (mut tokens, mut depth) = (Vec::<Token>::new(), 0);
    loop {
        *rest = skip_blanks(rest, input)?;
        if rest.is_empty() {
            return Ok(tokens);
        }
        let token = next(rest, input)?;
        *rest = &rest[token.source.len()..];
        depth += i32::from(token.is("{")) - i32::from(token.is("}"));
        let is_last = token.is("}") && depth <= 0;
        match &mut tokens[..] {
            [.., head, plus] if plus.is("+") && head.is_id() && token.is_id() => {
                head.value.to_mut().push_str(&token.value);
                head.source = input.join(head.source, token.source);
                tokens.pop();
            }
            [] if token.is(";") => {}
            _ => tokens.push(token),
        }
        if is_last {
            return Ok(tokens);
        }
    }
}

fn skip_blanks<'a>(mut text: &'a str, input: Input) -> Result<&'a str, Diagnostic> {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        text = match text.as_bytes() {
            [b'#', ..] | [b'/', b'/', ..] => &text[text.find(['\n', '\r']).unwrap_or(text.len())..],
            [b'/', b'*', ..] => match text[2..].split_once("*/") {
                Some((_, rest)) => rest,
                None => return Err(input.error(&text[..2], "this comment never ends", "add `*/`")),
            },
            _ => return Ok(text),
        };
    }
}

fn next<'a>(text: &'a str, input: Input) -> Result<Token<'a>, Diagnostic> {
    let unclosed = |help| input.error(&text[..1], "this string never ends", help);
    if text.starts_with('"') {
        return string(text).ok_or_else(|| unclosed("close it with `\"`"));
    }
    if text.starts_with('<') {
        return html(text).ok_or_else(|| unclosed("match each `<` with a `>`"));
    }
    let is_in_word = |c: char| {
        c.is_ascii_alphanumeric() || c == '_' || c == '.' || !c.is_ascii() && !c.is_whitespace()
    };
    let sign = usize::from(matches!(text.as_bytes(), [b'-', b'0'..=b'9' | b'.', ..]));
    let word = &text[..text[sign..].find(|c| !is_in_word(c)).map_or(text.len(), |end| sign + end)];
    if !word.is_empty() {
        let keyword = KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(word));
        return Ok(Token {
            kind: keyword.map_or(Kind::Id, Kind::Fixed),
            source: word,
            value: word.into(),
        });
    }
    let Some(mark) = PUNCTUATION.into_iter().find(|mark| text.starts_with(mark)) else {
        let message = format!("{} means nothing in DOT", quote(&text[..1]));
        let help = "write an edge as `a -> b`, and put a name with punctuation in double quotes";
        return Err(input.error(&text[..1], message, help));
    };
    Ok(Token { kind: Kind::Fixed(mark), source: &text[..mark.len()], value: mark.into() })
}

/// Only `\"` and an escaped line break are DOT's own escapes. The others belong to labels.
fn string(text: &str) -> Option<Token<'_>> {
    let bytes = text.as_bytes();
    let (mut value, mut copied, mut at) = (String::new(), 1, 1);
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
        let dropped = match bytes[at..] {
            [b'"', ..] => break,
            [_, b'"', ..] => 1,
            [_, b'\r', b'\n', ..] => 3,
            [_, b'\n' | b'\r', ..] => 2,
            _ => 0,
        };
        if dropped > 0 {
            value.push_str(&text[copied..at]);
            copied = at + dropped;
        }
        at += dropped.max(2);
    }
    let tail = &text[copied..at];
    let value = if copied == 1 { tail.into() } else { (value + tail).into() };
    Some(Token { kind: Kind::Id, source: &text[..=at], value })
}

fn html(text: &str) -> Option<Token<'_>> {
    let mut depth = 0;
    let end = memchr::memchr2_iter(b'<', b'>', text.as_bytes()).find(|&at| {
        depth += if text.as_bytes()[at] == b'<' { 1 } else { -1 };
        depth == 0
    })?;
    Some(Token { kind: Kind::Html, source: &text[..=end], value: text[1..end].into() })
}
