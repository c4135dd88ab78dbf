//! Instructions and conditions as they read once values live in temporaries.
//!
//! The temporary of `%7` is `$7`. No input language has names of that form.

use super::saved;
use crate::ir::{BlockId, Function, Text, ValueId};
use std::borrow::Cow;

/// The value's own name.
pub fn name(function: &Function, value: ValueId) -> &str {
    function.text(function.values.definitions[value].name)
}

pub fn temporary(function: &Function, value: ValueId) -> String {
    let name = name(function, value);
    format!("${}", name.strip_prefix('%').unwrap_or(name))
}

/// Where a temporary is [`saved`] before copies overwrite it.
pub fn old_name(function: &Function, value: ValueId) -> String {
    format!("old{}", temporary(function, value))
}

/// An instruction or an operand, with temporaries in place of their values.
pub fn rewritten(function: &Function, text: Text) -> Cow<'_, str> {
    replace(function, text, |value| temporary(function, value))
}

/// What a block's branch or switch tests, at any place after the block's copies.
pub fn condition(function: &Function, block: BlockId) -> Option<Cow<'_, str>> {
    let spell = |value| match saved(function, block).any(|saved| saved == value) {
        true => old_name(function, value),
        false => temporary(function, value),
    };
    Some(replace(function, function.blocks[block].condition?, spell))
}

fn replace(function: &Function, text: Text, spell: impl Fn(ValueId) -> String) -> Cow<'_, str> {
    let (values, whole) = (&function.values, function.text(text));
    let definitions = values.defined_in(text).map(|value| (value, values.definitions[value].name));
    let mentions = definitions.chain(values.uses_in(text).iter().map(|used| (used.value, used.at)));
    let mut mentions: Vec<_> = mentions.filter(|&(value, _)| values.is_temporary(value)).collect();
    if mentions.is_empty() {
        return whole.into();
    }
    mentions.sort_by_key(|(_, at)| at.within(text).start);
    let (mut result, mut copied) = (String::new(), 0);
    for (value, at) in mentions {
        let place = at.within(text);
        result.extend([&whole[copied..place.start], &spell(value)]);
        copied = place.end;
    }
    (result + &whole[copied..]).into()
}
