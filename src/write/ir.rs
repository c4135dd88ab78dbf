//! The lowered program with its instructions, after the value passes.

use super::{Printable, text};
use crate::ir::Phi;
use crate::listing::{Names, Rows};
use crate::values::{self, hazards, undominated};
use std::io::{self, Write};

pub fn write(out: &mut impl Write, names: Names) -> io::Result<()> {
    let Names { function, structure } = names;
    let found = undominated(function, &structure.program);
    text::heading(out, function)?;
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
    let rows =
        Rows::new(Some(&moved)).with_copies(&moved).of_program(&structure.program, &structure.tree);
    text::body(out, Names { function: &moved, structure }, &rows)
}

fn line(out: &mut impl Write, text: String) -> io::Result<()> {
    writeln!(out, "  {}", Printable(&text))
}
