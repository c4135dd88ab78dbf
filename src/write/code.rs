//! The lowered program as readable code.

use super::{Printable, text};
use crate::strategy::Names;
use crate::view::listing::{Code, CodeRows, MAX_INDENT, Rows};
use std::io::{self, Write};

/// Source code and bare graphs have no instructions to fold, and are written as [`text`] is.
pub fn write(out: &mut impl Write, names: Names) -> io::Result<()> {
    let Names { function, structure } = names;
    let Some(code) = Code::new(names, true) else {
        return text::write(out, names, &Rows::new(Some(function)).lowered(&structure.program));
    };
    text::heading(out, function, &code.parameters)?;
    let CodeRows { rows, pieces } = code.rows(usize::MAX);
    for (row, piece) in rows.iter().zip(&pieces) {
        text::indent_to(out, row.depth.min(MAX_INDENT) + 1)?;
        write!(out, "{}", Printable(code.row_text(piece)))?;
        match row.mark {
            Some(mark) => writeln!(out, "  // {}", mark.name())?,
            None => writeln!(out)?,
        }
    }
    writeln!(out, "}}")
}
