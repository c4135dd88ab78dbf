//! Prints one function's body.
//!
//! Names come last in its block, so instructions are first printed with marks in their place.

use super::instructions::Printed;
use super::operands::{BLOCK_MARK, LOCAL_MARK, Operands};
use super::stream::Block;
use super::types::TypeId;
use super::values::{Meaning, Values};
use super::{Fallible, SYMBOL_BLOCK, TOO_LARGE, debug, metadata, symbol};
use foldhash::HashMap;
use std::fmt::Write;

const SAME_LOCATION: u64 = 33;
const LOCATION: u64 = 35;

/// What a function's values and blocks are called.
#[derive(Clone, Copy)]
pub enum Locals {
    /// By the names that it gives them, if it does.
    Named,
    Numbered,
}

/// A local or a block, by its mark and its number.
type Key = (char, u64);

struct Names {
    given: HashMap<Key, String>,
    known: HashMap<Key, String>,
    /// What has no name is numbered, values and blocks together.
    next_number: usize,
}

impl Names {
    fn add(&mut self, key: Key) -> &str {
        let name = self.given.remove(&key).unwrap_or_else(|| {
            self.next_number += 1;
            format!("%{}", self.next_number - 1)
        });
        self.known.entry(key).or_insert(name)
    }

    fn fill_in(&self, mut marked: &str, limit: usize) -> Fallible<String> {
        let mut text = String::with_capacity(marked.len());
        while let Some(start) = marked.find([LOCAL_MARK, BLOCK_MARK]) {
            let mark = char::from(marked.as_bytes()[start]);
            let (number, rest) = marked[start + 1..].split_once(mark).unwrap_or_default();
            let name = number.parse().ok().and_then(|number| self.known.get(&(mark, number)));
            text.extend([
                &marked[..start],
                name.ok_or("it refers to a value or block that it lacks")?,
            ]);
            marked = rest;
            if text.len() > limit {
                return Err(TOO_LARGE);
            }
        }
        Ok(text + marked)
    }
}

/// The text from the parameters on, up to `limit` bytes.
pub fn print<'a>(
    body: &'a Block,
    parameters: &[TypeId],
    values: &mut Values<'a>,
    locals: Locals,
    first_node: usize,
    limit: usize,
) -> Fallible<String> {
    body.damage.map_or(Ok(()), Err)?;
    let given = match locals {
        Locals::Named => given_names(body)?,
        Locals::Numbered => HashMap::default(),
    };
    let nodes = (first_node, &metadata::numbered(body)?[..]);
    let mut names = Names { given, known: HashMap::default(), next_number: 0 };
    let parameters = parameters.iter().map(|&kind| {
        values.table.push((kind, Meaning::Local));
        format!(
            "{} {}",
            values.types.text(kind),
            names.add((LOCAL_MARK, values.table.len() as u64 - 1))
        )
    });
    let mut text = format!("({}) {{", Vec::from_iter(parameters).join(", "));
    values.add_constants(body)?;
    let (mut declared, mut ended, mut is_open) = (0, 0, false);
    // The latest location, and where the latest instruction has room for it.
    let (mut location, mut code_end) = (String::new(), None);
    for (code, operands) in body.records() {
        if let (1, &[count]) = (code, operands) {
            declared = count;
            continue;
        }
        if code == LOCATION {
            location = debug::location(operands);
        }
        if matches!(code, LOCATION | SAME_LOCATION) {
            code_end.take().inspect(|&end| text.insert_str(end, &location));
            continue;
        }
        let printed = Operands { rest: operands, values, nodes }.instruction(code)?;
        if !is_open {
            text += &label(names.add((BLOCK_MARK, ended)), ended);
            is_open = true;
        }
        let start = text.len();
        match printed {
            Printed::Value(line, kind) => {
                _ = writeln!(
                    text,
                    "  {} = {line}",
                    names.add((LOCAL_MARK, values.table.len() as u64))
                );
                values.table.push((kind, Meaning::Local));
            }
            Printed::Effect(line) => _ = writeln!(text, "  {line}"),
            Printed::Jump(line) => {
                _ = writeln!(text, "  {line}");
                (ended, is_open) = (ended + 1, false);
            }
        }
        code_end = Some(text[start..].rfind(")  ; ").map_or(text.len() - 1, |end| start + end + 1));
        if text.len() > limit {
            return Err(TOO_LARGE);
        }
    }
    if is_open || ended != declared {
        return Err("its blocks are not as many as it declares");
    }
    names.fill_in(&(text + "}\n"), limit)
}

fn given_names(body: &Block) -> Fallible<HashMap<Key, String>> {
    let names = body.records_in(SYMBOL_BLOCK)?.filter_map(|(code, operands)| {
        let (&number, name) = operands.split_first().filter(|(_, name)| !name.is_empty())?;
        Some(((if code == 2 { BLOCK_MARK } else { LOCAL_MARK }, number), symbol('%', name)))
    });
    Ok(names.collect())
}

/// As DXC has it, an entry with no name has no label.
fn label(name: &str, block: u64) -> String {
    match &name[1..] {
        name if !name.starts_with(|c: char| c.is_ascii_digit()) => format!("\n{name}:\n"),
        _ if block == 0 => "\n".into(),
        number => format!("\n; <label>:{number}\n"),
    }
}
