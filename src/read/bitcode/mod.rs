//! Disassembles DXIL, which is LLVM 3.7's bitcode, to the text that DXC would print.
//!
//! Attributes, and debug information other than lines and names, are left out. The record codes are those of LLVM's
//! "Bitcode File Format".

mod container;
mod debug;
mod function;
mod instructions;
mod metadata;
mod module;
mod operands;
mod operations;
mod stream;
mod types;
mod values;

pub use container::is_wrapped_or_bare;
pub use operations::name as operation_name;

use super::MAX_INPUT;
use super::llvm::is_name_byte;
use super::text::CORRUPT;
use crate::ir::Diagnostic;
use container::damaged;
use function::Locals;
use std::fmt::Write;

const MODULE_BLOCK: u64 = 8;
const IDENTIFICATION_BLOCK: u64 = 13;
const SYMBOL_BLOCK: u64 = 14;

/// The error says how the file is damaged.
type Fallible<T> = Result<T, &'static str>;

const MALFORMED: &str = "a record is malformed";
const TOO_LARGE: &str = "its disassembly is out of all proportion to it";

/// Lists and strings are cut here, so that no operand is much longer than a line.
const MAX_ITEMS: usize = 1024;

pub fn disassemble(bytes: &[u8]) -> Result<String, Diagnostic> {
    let program = container::bitcode(bytes)?;
    let limit = bytes.len().saturating_mul(200).clamp(1 << 20, MAX_INPUT);
    with_debug_info(bytes, limit).map_or_else(|| without_debug_info(program, bytes, limit), Ok)
}

/// A container's `ILDB` is its program before debug information was stripped. Its values and
/// blocks are numbered here as they are in the program, which is what a driver sees.
fn with_debug_info(container: &[u8], limit: usize) -> Option<String> {
    let top = stream::read(container::companion(container, b"ILDB")?);
    let module = top.children(MODULE_BLOCK).next()?;
    let text = module::print(module, Locals::Numbered, limit).ok()?;
    (!text.contains(CORRUPT) && text.contains("\ndefine ")).then_some(text)
}

fn without_debug_info(
    program: &[u8],
    container: &[u8],
    limit: usize,
) -> Result<String, Diagnostic> {
    let top = stream::read(program);
    let module = top.children(MODULE_BLOCK).next();
    let version = module.and_then(|module| module.records().find(|&(code, _)| code == 1));
    if top.children(IDENTIFICATION_BLOCK).next().is_some()
        && version.is_some_and(|(_, version)| version != [1])
    {
        let message = "this bitcode is from a newer LLVM than DXIL's, which is 3.7";
        return Err(Diagnostic::new(message, "turn it into text with `llvm-dis`, and open that"));
    }
    let module =
        module.ok_or_else(|| damaged(top.damage.unwrap_or("its bitcode holds no module")))?;
    let text = module::print(module, Locals::Named, limit).map_err(damaged)?;
    Ok(text + &reflection(container, limit).unwrap_or_default())
}

/// DXC strips the names of resources and of their members from the program, and keeps them in the
/// module of `STAT`.
fn reflection(container: &[u8], limit: usize) -> Option<String> {
    let top = stream::read(container::companion(container, b"STAT")?);
    module::print_reflection(top.children(MODULE_BLOCK).next()?, limit).ok()
}

/// A number whose lowest bit is its sign.
fn signed(number: u64) -> i64 {
    match number {
        1 => i64::MIN,
        _ if number & 1 == 1 => -((number >> 1) as i64),
        _ => (number >> 1) as i64,
    }
}

/// Joins items with commas, and ends a long list with `...`.
fn list(items: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    for item in items {
        if text.len() > MAX_ITEMS {
            return text + ", ...";
        }
        text.extend([if text.is_empty() { "" } else { ", " }, &item]);
    }
    text
}

/// A name after its `%` or `@`, in quotes if it needs them.
fn symbol(sign: char, letters: &[u64]) -> String {
    let is_plain =
        |&letter: &u64| letter < 128 && letter != u64::from(b'$') && is_name_byte(letter as u8);
    let is_bare = letters.iter().all(is_plain)
        && letters.first().is_some_and(|&first| !(first as u8).is_ascii_digit());
    let quoted = quoted(letters);
    format!("{sign}{}", if is_bare { quoted.trim_matches('"') } else { &quoted })
}

fn quoted(letters: &[u64]) -> String {
    quoted_whole(&letters[..letters.len().min(MAX_ITEMS)])
}

fn quoted_whole(letters: &[u64]) -> String {
    let mut text = String::from('"');
    for letter in letters.iter().map(|&letter| letter as u8) {
        match letter {
            b' '..=b'~' if letter != b'"' && letter != b'\\' => text.push(letter.into()),
            _ => _ = write!(text, "\\{letter:02X}"),
        }
    }
    text + "\""
}
