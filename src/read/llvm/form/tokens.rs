//! The words and signs of LLVM text, and its types and integers.

use crate::read::llvm::syntax::{find_outside, name};
use crate::read::text::lines;
use crate::verify::pair::Numbers;

/// Names keep their `%`, `@`, `!` or `#`. Comments are left out.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        while text.starts_with(';') {
            text = text[lines(text).next()?.len()..].trim_start();
        }
        let first = text.chars().next()?;
        let sign = usize::from("%@!#".contains(first));
        let mut length = (sign + name(&text[sign..]).len()).max(first.len_utf8());
        // A float's exponent, as in `1.0e+00`.
        if sign == 0 && text[..length].ends_with('e') && text[length..].starts_with('+') {
            length += 1 + name(&text[length + 1..]).len();
        }
        let token;
        (token, text) = text.split_at(length);
        Some(token)
    })
}

/// `i32*` and `%p` of `i32* %p`.
pub fn split_type(item: &str) -> (&str, &str) {
    let mut rest = item;
    loop {
        let end = find_outside(rest, |byte| byte.is_ascii_whitespace()).unwrap_or(rest.len());
        rest = rest[end..].trim_ascii_start();
        if !(rest.starts_with(['(', '*']) || rest.starts_with("addrspace(")) {
            return (item[..item.len() - rest.len()].trim_ascii_end(), rest);
        }
    }
}

/// The width of an integer type of at most 64 bits.
pub fn integer_bits(kind: &str) -> Option<u32> {
    kind.strip_prefix('i')?.parse().ok().filter(|bits| (1..=64).contains(bits))
}

/// The same, where a pointer counts as an integer.
pub fn scalar_bits(kind: &str) -> Option<u32> {
    let is_pointer = kind.starts_with("ptr") || kind.ends_with('*');
    if is_pointer { Some(64) } else { integer_bits(kind) }
}

pub fn integer(token: &str, bits: u32) -> Option<u64> {
    Some(token.parse::<i128>().ok()? as u64 & Numbers::mask(bits))
}
