//! Bril's text form.

use super::blocks::{self, Item};
use crate::ir::{Diagnostic, Function, Module};
use crate::read::text::{Input, lines};
use std::borrow::Cow;

/// Whether `line` starts a function or an import.
pub fn is_heading(line: &str) -> bool {
    let after_name =
        line.strip_prefix('@').map(|rest| rest.trim_start_matches(is_in_name).trim_start());
    after_name.is_some_and(|rest| {
        rest.starts_with([':', '{'])
            || rest.starts_with('(') && (rest.contains(':') || rest.starts_with("()"))
            || rest.is_empty() && line.len() > 1
    }) || line.starts_with("from \"") && line.contains("import")
}

/// Whether the line that `text` starts with does. An indented `@f` alone may be part of a call.
fn starts_function(text: &str) -> bool {
    let line = text.trim_start_matches([' ', '\t']);
    text.starts_with('@')
        || line.starts_with('@')
            && lines(line).next().is_some_and(|line| line.contains(['{', '(', ':']))
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '%') || !c.is_ascii() && !c.is_whitespace()
}

pub fn read(text: &str) -> Result<Module, Diagnostic> {
    let mut reader = Reader { input: Input(text), rest: text };
    let mut module = Module::default();
    while reader.skip_comments() {
        let start = reader.rest;
        let result = match reader.until(b"{;}") {
            (heading, Some(b'{')) if heading.starts_with('@') => reader.function(heading).map(Some),
            (heading, Some(b'{')) if heading.starts_with("struct") => {
                Ok(_ = reader.until(b"}")).map(|()| None)
            }
            (import, Some(b';')) if import.starts_with("from") => Ok(None),
            _ => {
                let line = lines(start).next().unwrap_or(start);
                Err(reader.input.error(
                    line,
                    "no function starts here",
                    "write one as `@main(n: int) { ... }`",
                ))
            }
        };
        if result.is_err() && !start[..start.len() - reader.rest.len()].ends_with('}') {
            let mut ends = memchr::memchr2_iter(b'\n', b'\r', start.as_bytes());
            let next = ends.find(|&end| starts_function(&start[end + 1..]));
            reader.rest = next.map_or("", |next| &start[next..]);
        }
        module.extend(result.transpose());
    }
    Ok(module)
}

struct Reader<'a> {
    input: Input<'a>,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn function(&mut self, heading: &'a str) -> Result<Function, Diagnostic> {
        let name = heading[1..].split(|c| !is_in_name(c)).next().unwrap_or_default();
        let mut items = Vec::new();
        loop {
            if !self.skip_comments() || self.rest.starts_with('@') {
                return Err(self.input.error(name, "this function has no closing `}`", "add it"));
            }
            let is_label = self.rest.starts_with('.');
            match self.until(if is_label { b":;{}" } else { b";{}" }) {
                ("", Some(b'}')) => break,
                (label, Some(b':')) if label.chars().all(is_in_name) => {
                    self.input.check_encoding(label)?;
                    items.push((Item::Label(label[1..].into()), self.input.span(label)));
                }
                (label, _) if is_label => {
                    let line = lines(label).next().unwrap_or(label);
                    return Err(self.input.error(
                        line,
                        "this label has no `:`",
                        "write it as `.name:`",
                    ));
                }
                (text, end) => {
                    let instruction = self.instruction(text, end)?;
                    self.check_names(&instruction, text)?;
                    items.push((Item::Instruction(instruction), self.input.span(text)));
                }
            }
        }
        let parameters = heading
            .split(['(', ','])
            .skip(1)
            .filter_map(|typed| typed.split(')').next()?.split_once(':'))
            .map(|(name, kind)| (name.trim().into(), kind.into()));
        blocks::function(name, self.input.span(name), &Vec::from_iter(parameters), &items)
    }

    fn instruction(&self, text: &'a str, end: Option<u8>) -> Result<Cow<'a, str>, Diagnostic> {
        if end == Some(b';') && memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_none() {
            return Ok(text.into());
        }
        let code = lines(text).map(|line| line.split('#').next().unwrap_or_default().trim());
        let code: Vec<_> = code.filter(|line| !line.is_empty()).collect();
        // An instruction may span lines, but must not swallow a label or another instruction.
        let is_own = |line: &&str| {
            !line.contains([':', '='])
                && !matches!(line.split(' ').next(), Some("jmp" | "br" | "ret"))
        };
        if end != Some(b';') || !code.iter().skip(1).all(is_own) {
            return Err(self.input.error(
                code.first().unwrap_or(&text),
                "this instruction has no `;`",
                "end it with one",
            ));
        }
        Ok(code.join(" ").into())
    }

    /// Refuses an `=` that does not follow the result's name and type. A character may be one.
    fn check_names(&self, instruction: &str, at: &str) -> Result<(), Diagnostic> {
        let code = instruction.split('\'').next().unwrap_or_default();
        let Some((result, operation)) = code.split_once('=') else { return Ok(()) };
        let name = result.split(':').next().unwrap_or_default();
        if name.split_whitespace().count() == 1 && !operation.contains('=') {
            return Ok(());
        }
        let help = "a name cannot hold `=`, and each instruction ends in `;`";
        Err(self.input.error(at, "this instruction has an `=` that assigns nothing", help))
    }

    /// Says whether any text is left.
    fn skip_comments(&mut self) -> bool {
        loop {
            self.rest = self.rest.trim_start();
            if !self.rest.starts_with('#') {
                return !self.rest.is_empty();
            }
            self.rest = &self.rest[comment_length(self.rest)..];
        }
    }

    /// Takes the text up to one of `ends` that is in no comment or character, and that end.
    fn until(&mut self, ends: &[u8]) -> (&'a str, Option<u8>) {
        let (text, bytes, mut at) = (self.rest, self.rest.as_bytes(), 0);
        let is_special =
            |byte: &u8| matches!(byte, b'#' | b'\'' | b':' | b';' | b'{' | b'}' | b'\n' | b'\r');
        while let Some(skipped) = bytes[at..].iter().position(is_special) {
            at += skipped;
            at += match bytes[at..] {
                [b'#', ..] => comment_length(&text[at..]),
                [b'\'', _, b'\'', ..] => 3,
                [b'\n' | b'\r', ..] if starts_function(&text[at + 1..]) => break,
                [end, ..] if ends.contains(&end) => {
                    self.rest = &text[at + 1..];
                    return (text[..at].trim_end(), Some(end));
                }
                _ => 1,
            };
        }
        let end = if matches!(bytes.get(at), Some(b'\n' | b'\r')) { at } else { text.len() };
        self.rest = &text[end..];
        (&text[..end], None)
    }
}

fn comment_length(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}
