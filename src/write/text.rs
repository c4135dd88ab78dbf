//! The structured program, for people.

use super::Printable;
use crate::ir::Function;
use crate::program::LabelKind;
use crate::strategy::Names;
use crate::view::listing::{Line, MAX_INDENT, Row};
use std::io::{self, Write};

pub fn write(out: &mut impl Write, names: Names, rows: &[Row]) -> io::Result<()> {
    heading(out, names.function, "")?;
    rows.iter().try_for_each(|row| line(out, names, row))?;
    writeln!(out, "}}")
}

pub(super) fn heading(
    out: &mut impl Write,
    function: &Function,
    parameters: &str,
) -> io::Result<()> {
    let phase = function.phase.map(|phase| format!("  // {} phase", phase.name()));
    writeln!(
        out,
        "function {}{parameters} {{{}",
        Printable(&function.name),
        phase.unwrap_or_default()
    )
}

pub(super) fn indent(out: &mut impl Write, row: &Row) -> io::Result<()> {
    indent_to(out, row.depth.min(MAX_INDENT) + 1 + u32::from(row.line.is_inside_block()))
}

/// Padding by `write!` would go blank by blank.
pub(super) fn indent_to(out: &mut impl Write, depth: u32) -> io::Result<()> {
    const BLANKS: &[u8] = &[b' '; 2 * (MAX_INDENT as usize + 2)];
    out.write_all(&BLANKS[..2 * depth as usize])
}

pub(super) fn line(out: &mut impl Write, names: Names, row: &Row) -> io::Result<()> {
    indent(out, row)?;
    names
        .tokens(row.line)
        .iter()
        .try_for_each(|token| write!(out, "{}", Printable(&token.text)))?;
    match (row.line, row.mark) {
        (_, Some(mark)) => writeln!(out, "  // {}", mark.name())?,
        (Line::Loop(id), _)
            if !matches!(names.structure.labelled.labels()[id], LabelKind::Natural { .. }) =>
        {
            writeln!(out, "  // synthetic")?
        }
        _ => writeln!(out)?,
    }
    Ok(())
}
