//! The lowered program with its instructions, after the value passes.

use super::{Printable, text};
use crate::ir::Phi;
use crate::strategy::Names;
use crate::transform::aggregates::{Split, copy_at};
use crate::transform::values::{self, hazards, undominated};
use crate::view::listing::{Line, Row, Rows};
use std::io::{self, Write};

pub fn write(out: &mut impl Write, names: Names) -> io::Result<()> {
    let Names { function, structure } = names;
    let found = undominated(function, &structure.program);
    text::heading(out, function, "")?;
    if let Some(sentence) = names.in_memory() {
        line(out, format!("// {}", sentence.to_string().trim()))?;
    }
    let mut hazards = hazards(function).into_iter().peekable();
    for &Phi { value: phi, initial, .. } in &function.values.phis {
        let home = function.block_name(function.values.definitions[phi].block);
        let (temporary, name) = (values::temporary(function, phi), values::name(function, phi));
        let initial = initial.map_or(String::new(), |text| format!(" = {}", function.text(text)));
        line(out, format!("var {temporary}{initial}  // phi: `{name}` in `{home}`"))?;
        while let Some(hazard) = hazards.next_if(|hazard| hazard.phi() == phi) {
            line(out, format!("  // {}", names.hazard(hazard)))?;
        }
    }
    for &found in &found {
        let temporary = values::temporary(function, found.value);
        line(out, format!("var {temporary}  // undominated: {}", names.undominated(found)))?;
    }
    let mut moved = function.clone();
    moved.values.moved = found.iter().map(|found| found.value).collect();
    let rows = Rows::new(Some(&moved)).with_copies(&moved).lowered(&structure.program);
    for row in &rows {
        if let Line::Instruction(block, index) = row.line
            && let Some(copy) = copy_at(function, block, index)
        {
            split(out, &Split::new(&moved, copy), row)?;
        } else {
            text::line(out, Names { function: &moved, structure }, row)?;
        }
    }
    writeln!(out, "}}")
}

/// The parts of a copy, in place of its row.
fn split(out: &mut impl Write, split: &Split, row: &Row) -> io::Result<()> {
    let saved = split.saved.iter().map(|(name, index)| format!("{name} = {index}"));
    let parts = split.parts(split.rounds()).into_iter().map(|part| {
        let noun = if part.sides[0].is_in_buffer { "" } else { "register " };
        let registers = split.locations(&part).map(|locations| format!(", {noun}{locations}"));
        format!("{}  // path {}{}", part.code(), part.paths(), registers.unwrap_or_default())
    });
    for text in [format!("// split: {}", split.statement)].into_iter().chain(saved).chain(parts) {
        text::indent(out, row)?;
        writeln!(out, "{}", Printable(&text))?;
    }
    Ok(())
}

fn line(out: &mut impl Write, text: String) -> io::Result<()> {
    writeln!(out, "  {}", Printable(&text))
}
