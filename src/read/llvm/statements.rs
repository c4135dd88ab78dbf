//! Splits a function's body into labels and instructions, which may span lines.

use super::syntax::name;
use crate::read::text::{first_word, is_number, line_end};

pub enum Statement<'a> {
    Label(&'a str),
    /// `; <label>:5`, which is how older versions show the number of a block with no name.
    NumberComment(&'a str),
    /// The code, and the comment after it.
    Instruction(&'a str, &'a str),
    /// The `}`.
    End,
}

pub struct Statements<'a>(pub &'a str);

impl<'a> Iterator for Statements<'a> {
    type Item = Statement<'a>;

    fn next(&mut self) -> Option<Statement<'a>> {
        loop {
            let text = self.0.trim_start();
            match text.as_bytes().first()? {
                b'}' => return Some(Statement::End),
                b'/' if text.starts_with("/*") => self.0 = text.split_once("*/")?.1,
                b';' => {
                    let comment;
                    (comment, self.0) = text.split_at(line_end(text));
                    let number = comment[1..].trim_start().strip_prefix("<label>:").map(name);
                    if let Some(number) = number.filter(|number| is_number(number)) {
                        return Some(Statement::NumberComment(number));
                    }
                }
                _ => return Some(self.label_or_instruction(text)),
            }
        }
    }
}

impl<'a> Statements<'a> {
    fn label_or_instruction(&mut self, text: &'a str) -> Statement<'a> {
        let label = name(text);
        if let Some(rest) = text[label.len()..].strip_prefix(':').filter(|_| !label.is_empty()) {
            self.0 = rest;
            return Statement::Label(label);
        }
        let (code, rest) = text.split_at(instruction_end(text));
        let comment;
        (comment, self.0) = rest.split_at(if rest.starts_with(';') { line_end(rest) } else { 0 });
        Statement::Instruction(code.trim_ascii_end(), comment)
    }
}

const IS_SPECIAL: [bool; 256] = {
    let (mut table, special, mut index) = ([false; 256], b"\"()[]{};\n\r", 0);
    while index < special.len() {
        table[special[index] as usize] = true;
        index += 1;
    }
    table
};

fn instruction_end(text: &str) -> usize {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0u32);
    while let Some(skipped) = bytes[at..].iter().position(|&byte| IS_SPECIAL[byte as usize]) {
        at += skipped;
        at += match bytes[at] {
            b'"' => name(&text[at..]).len(),
            b'(' | b'[' | b'{' => {
                depth += 1;
                1
            }
            b'}' if depth == 0 => return at,
            b')' | b']' | b'}' => {
                depth = depth.saturating_sub(1);
                1
            }
            _ => {
                let next = text[at + line_end(&text[at..])..].trim_ascii_start();
                if depth == 0 && !goes_on(&text[..at], next) {
                    return at;
                }
                text.len() - next.len() - at
            }
        };
    }
    text.len()
}

/// Whether the line `next` belongs to the instruction `code`.
fn goes_on(code: &str, next: &str) -> bool {
    let is_clause =
        || matches!(first_word(next).0, "to" | "unwind" | "cleanup" | "catch" | "filter");
    code.trim_ascii_end().ends_with(',')
        || !next.starts_with('%') && (next.starts_with('[') || is_clause())
}
