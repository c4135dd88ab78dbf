//! Values, globals and constants, as operands name them.

use super::Llvm;
use crate::ir::expression::{Expression, Kind, Storage};
use crate::read::llvm::metadata::Metadata;
use crate::read::llvm::short_name;
use crate::read::llvm::syntax::{find_outside, items, plain};
use crate::read::meaning::float;
use crate::read::text::is_number;

/// A constant that nests deeper is left as its text.
const MAX_NESTING: usize = 3;

impl<'a> Llvm<'a> {
    /// The operand that `text` ends with, whose type is a word of `typed`.
    pub(super) fn typed(&mut self, text: &'a str, typed: &str) -> Expression<'a> {
        let word = last_word(text);
        match word.as_bytes().first() {
            Some(b'%') => self.scope.named(word, Storage::ReadOnly),
            Some(b'@') => self.global(word),
            Some(b'(' | b'[' | b'{' | b'<') if self.nesting < MAX_NESTING => {
                self.nesting += 1;
                let constant = self.compound(text, word);
                self.nesting -= 1;
                constant.unwrap_or(Expression::literal(text))
            }
            _ => number(word, typed).unwrap_or(Expression::literal(word)),
        }
    }

    fn global(&mut self, word: &'a str) -> Expression<'a> {
        let mut declaration = words(self.metadata.definition(word).unwrap_or_default()).take(8);
        let storage = if declaration.any(|it| it == "constant") {
            Storage::ReadOnly
        } else {
            Storage::Memory
        };
        let name = short_name(&plain(&word[1..])).to_owned();
        self.scope.slot(word, name, storage).then(Kind::AddressOf)
    }

    /// An aggregate or a constant expression, whose last word is in brackets.
    fn compound(&mut self, text: &'a str, word: &'a str) -> Option<Expression<'a>> {
        let inside = word.get(1..word.len() - 1)?;
        if !word.starts_with('(') {
            let name = if word.starts_with('<') { "vector" } else { "aggregate" };
            return Some(Expression::pure(name, self.each(&Vec::from_iter(items(inside)))));
        }
        let is_opcode = |word: &&str| {
            matches!(*word, "getelementptr" | "bitcast" | "addrspacecast" | "ptrtoint" | "inttoptr")
        };
        self.operation(words(text).find(is_opcode)?, inside)
    }

    pub(super) fn is_type(&self, word: &str) -> bool {
        word.ends_with('*')
            || word.strip_prefix('i').is_some_and(is_number)
            || matches!(word, "void" | "half" | "float" | "double" | "ptr")
            || word.starts_with('%') && self.metadata.definition(word).is_some()
    }
}

/// LLVM writes a float in decimal only if that is short, and else as the bits of a double.
fn number<'a>(word: &str, typed: &str) -> Option<Expression<'a>> {
    let number = match word.strip_prefix("0x") {
        Some(bits) => f64::from_bits(u64::from_str_radix(bits, 16).ok()?),
        None => word.parse().ok().filter(|_| word.contains('.'))?,
    };
    // A phi's source has no type beside it.
    let is_wide = typed.contains("double") || f64::from(number as f32) != number;
    Some(float(number, is_wide))
}

/// Splits at the blanks outside brackets and quotes.
pub fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_ascii_start();
        let end = find_outside(text, |byte| byte.is_ascii_whitespace()).unwrap_or(text.len());
        let word;
        (word, text) = text.split_at(end);
        (!word.is_empty()).then_some(word)
    })
}

pub fn last_word(text: &str) -> &str {
    words(text).last().unwrap_or_default()
}

/// Whether a type is a struct, and the type of its part at an index.
pub fn part_type<'a>(metadata: Metadata<'a>, kind: &'a str, index: u32) -> (bool, &'a str) {
    let kind = metadata.definition(kind).map_or(kind, last_word);
    match kind.trim_start_matches('<').strip_prefix('{') {
        Some(fields) => (true, items(fields).nth(index as usize).unwrap_or_default()),
        None => {
            let element =
                kind.split_once(" x ").and_then(|(_, rest)| rest.strip_suffix([']', '>']));
            (false, element.unwrap_or_default())
        }
    }
}
