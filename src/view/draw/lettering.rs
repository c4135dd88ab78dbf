//! The room that text takes. All of it is monospaced, so no font has to be measured.

use crate::ir::{BlockId, Function};
use crate::program::LabelKind;
use crate::view::layout::Size;
use std::borrow::Cow;
use unicode_width::UnicodeWidthChar;

pub const NATURAL: &str = "↻";
pub const SYNTHETIC: &str = "◇";
pub const LABELLED: &str = "↴";
pub const LAUNCHER: &str = "▲";
pub const TRAMPOLINE: &str = "◆";

/// The height of a block of the graph that shows only its name.
pub const NAME_HEIGHT: i32 = 28;
pub const INSTRUCTION_HEIGHT: i32 = 15;
const NAME_COLUMNS: usize = 22;
const INSTRUCTION_COLUMNS: usize = 46;
const INSTRUCTIONS: usize = 6;

/// Font sizes, as the style sheet has them.
#[derive(Clone, Copy)]
pub enum Font {
    Name = 15,
    Chip = 13,
    Small = 11,
}

impl Font {
    /// An even width that holds `text`.
    pub fn width(self, text: &str) -> i32 {
        (self.advance(columns(text)) + 2) & !1
    }

    /// The width of a number of columns. Monospaced fonts are at most 0.602 em wide.
    pub fn advance(self, columns: usize) -> i32 {
        (columns as i64 * self as i64 * 602 / 1000) as i32
    }
}

pub fn columns(text: &str) -> usize {
    text.chars().map(character_columns).sum()
}

fn character_columns(character: char) -> usize {
    character.width().unwrap_or(1)
}

/// The number of bytes of the first `characters` that fit in `columns`.
fn fitting(characters: impl Iterator<Item = char>, columns: usize) -> usize {
    let mut used = 0;
    let fits = |&character: &char| {
        used += character_columns(character);
        used <= columns
    };
    characters.take(4 * columns).take_while(fits).map(char::len_utf8).sum()
}

/// A name, without its middle if it is long: names differ at both ends.
pub fn short_name(name: &str) -> Cow<'_, str> {
    if fitting(name.chars(), NAME_COLUMNS) == name.len() {
        return name.into();
    }
    let start = fitting(name.chars(), NAME_COLUMNS / 2 - 1);
    let end = fitting(name[start..].chars().rev(), NAME_COLUMNS / 2);
    format!("{}…{}", &name[..start], &name[name.len() - end..]).into()
}

fn short_instruction(text: &str) -> Cow<'_, str> {
    if fitting(text.chars(), INSTRUCTION_COLUMNS) == text.len() {
        return text.into();
    }
    format!("{}…", &text[..fitting(text.chars(), INSTRUCTION_COLUMNS - 1)]).into()
}

/// A block's first instructions and its last, which is most often what it tests.
pub fn instructions(function: &Function, block: BlockId) -> Vec<Cow<'_, str>> {
    let all = function.blocks.get(block).map_or(&[][..], |_| &function.instructions[block]);
    let line = |index: usize| short_instruction(function.text(all[index].text));
    if all.len() <= INSTRUCTIONS {
        return (0..all.len()).map(line).collect();
    }
    let gap = format!("… {} more", all.len() - INSTRUCTIONS + 1).into();
    (0..INSTRUCTIONS - 2).map(line).chain([gap, line(all.len() - 1)]).collect()
}

/// The size of a block of the graph.
pub fn block_size(title: &str, lines: &[Cow<str>]) -> Size {
    let widths = lines.iter().map(|line| Font::Small.width(line));
    let width = widths.fold(Font::Name.width(title), i32::max) + 20;
    let body = if lines.is_empty() { 0 } else { lines.len() as i32 * INSTRUCTION_HEIGHT + 7 };
    Size::new(width.max(60), NAME_HEIGHT + body)
}

/// The width of a block in the other views.
pub fn chip_width(name: &str) -> i32 {
    (Font::Chip.width(&short_name(name)) + 14).max(32)
}

/// The class and the glyph of a kind of label.
pub fn of_label(kind: LabelKind) -> (&'static str, &'static str) {
    match kind {
        LabelKind::Natural { .. } => ("natural", NATURAL),
        LabelKind::Synthetic => ("synthetic", SYNTHETIC),
        LabelKind::Block => ("synthetic", LABELLED),
    }
}
