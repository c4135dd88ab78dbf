//! The pieces of a line of LLVM text.

use std::borrow::Cow;

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'$' | b'-' | 0x80..)
}

/// The name, bare or in quotes, that `text` starts with. It may be empty.
pub fn name(text: &str) -> &str {
    let length = match text.strip_prefix('"') {
        Some(rest) => rest.find('"').map(|end| end + 2),
        None => text.bytes().position(|byte| !is_name_byte(byte)),
    };
    &text[..length.unwrap_or(text.len())]
}

/// A name without its `%`, quotes and escapes.
pub fn plain(name: &str) -> Cow<'_, str> {
    let name = name.strip_prefix('%').unwrap_or(name);
    let Some(name) = name.strip_prefix('"').map(|name| name.trim_end_matches('"')) else {
        return name.into();
    };
    String::from_utf8(unescaped(name, b' ')).map_or(name.into(), Cow::Owned)
}

/// The bytes that a string stands for. The escapes of those below `least` stay as they are.
pub fn unescaped(text: &str, least: u8) -> Vec<u8> {
    let mut pieces = text.split('\\');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) if byte >= least => {
                bytes.extend([byte].iter().chain(&piece.as_bytes()[2..]))
            }
            _ => bytes.extend([b'\\'].iter().chain(piece.as_bytes())),
        }
    }
    bytes
}

/// Each `%name` in `text`, with what stands before and after it.
pub fn locals(text: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + memchr::memchr2(b'%', b'"', &text.as_bytes()[at..])?;
            let is_local = text.as_bytes()[start] == b'%';
            at = start + usize::from(is_local);
            at += name(&text[at..]).len();
            if is_local {
                return Some((&text[..start], &text[start..at], &text[at..]));
            }
        }
    })
}

/// The blocks that an instruction names with `label`.
pub fn labels(text: &str) -> impl Iterator<Item = &str> {
    locals(text).filter(|(before, ..)| last_word(before) == "label").map(|(_, label, _)| label)
}

/// The values that an instruction reads. Types are named with `%` too, and may share a name.
pub fn operands(text: &str) -> impl Iterator<Item = &str> {
    let is_operand = |(before, _, after): &(&str, &str, &str)| {
        let is_typed = matches!(after.as_bytes(), [b'*', ..] | [b' ', b'%' | b'@' | b'{', ..]);
        let is_after_keyword = matches!(
            last_word(before),
            "label"
                | "alloca"
                | "load"
                | "volatile"
                | "getelementptr"
                | "inbounds"
                | "nuw"
                | "x"
                | "to"
                | "phi"
        );
        !is_typed && !is_after_keyword && !before.ends_with('(')
    };
    locals(text).filter(is_operand).map(|(_, local, _)| local)
}

fn last_word(text: &str) -> &str {
    let text = text.trim_ascii_end();
    let length = text.bytes().rev().take_while(|&byte| is_name_byte(byte) || byte == b'%').count();
    &text[text.len() - length..]
}

/// The place of the first byte outside quotes and brackets that `is_wanted`. A bracket that closes
/// none counts as outside.
pub fn find_outside(text: &str, is_wanted: impl Fn(u8) -> bool) -> Option<usize> {
    let (mut depth, mut is_quoted) = (0u32, false);
    text.bytes().position(|byte| {
        is_quoted ^= byte == b'"';
        match byte {
            _ if is_quoted => {}
            _ if depth == 0 && is_wanted(byte) => return true,
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        false
    })
}

/// The items of a list, up to the bracket that closes it.
pub fn items(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut rest = Some(text);
    let items = std::iter::from_fn(move || {
        let text = rest?;
        let end = find_outside(text, |byte| b",)]}".contains(&byte)).unwrap_or(text.len());
        rest = text[end..].strip_prefix(',');
        Some(text[..end].trim_ascii())
    });
    items.filter(|item| !item.is_empty())
}
