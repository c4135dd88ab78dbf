//! Looks up a module's metadata, named types and globals.

use super::syntax::{items, name, unescaped};
use crate::ir::Declarations;
use crate::read::text::lines;

#[derive(Clone, Copy)]
pub struct Metadata<'a>(pub &'a Declarations);

impl<'a> Metadata<'a> {
    /// What stands after the `=` of `!5`, `%type` or `@global`.
    pub fn definition(self, name: &str) -> Option<&'a str> {
        self.0.get(name, index)
    }

    /// The node that an operand names or is, such as `!{i32 1}` or `!DIFile(...)`.
    pub fn node(self, operand: &'a str) -> &'a str {
        self.definition(operand).unwrap_or(operand).trim_start_matches("distinct ")
    }

    /// The operands of a plain node.
    pub fn list(self, operand: &'a str) -> impl Iterator<Item = &'a str> {
        self.node(operand).strip_prefix("!{").into_iter().flat_map(items)
    }

    /// The operands of a specialised node, such as `line: 3`.
    pub fn fields(self, operand: &'a str) -> impl Iterator<Item = &'a str> {
        let inside = self.node(operand).strip_prefix("!DI").and_then(|node| node.split_once('('));
        inside.into_iter().flat_map(|(_, fields)| items(fields))
    }

    pub fn field(self, operand: &'a str, key: &str) -> Option<&'a str> {
        self.fields(operand)
            .find_map(|field| Some(field.strip_prefix(key)?.strip_prefix(':')?.trim()))
    }
}

/// The text of `!"name"` or `"name"`.
pub fn string(operand: &str) -> Option<String> {
    let inside = operand.trim_start_matches('!').strip_prefix('"')?.strip_suffix('"')?;
    Some(String::from_utf8_lossy(&unescaped(inside, 0)).into())
}

/// 5 of `i32 5` or of `5`.
pub fn integer(operand: &str) -> Option<u32> {
    operand.rsplit(' ').next()?.parse().ok()
}

fn index(text: &str) -> Vec<(String, &str)> {
    let definitions = lines(text).filter_map(|line| {
        let line = line.trim();
        let (key, rest) = line.split_at(1 + name(line.strip_prefix(['!', '%', '@'])?).len());
        Some((key.into(), rest.trim_start().strip_prefix('=')?.trim_start()))
    });
    definitions.collect()
}
