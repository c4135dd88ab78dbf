//! The checker's report, for people.

use super::Printable;
use super::diagnostic::Reporter;
use crate::ir::Function;
use crate::verify::pair::{Checked, Conclusion, Outcome, Overhead, Report, Side, Visit, Witness};
use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Writes each function's verdict, with the overheads of those that are alike. The reporters are
/// BEFORE's and AFTER's.
pub fn write(out: &mut impl Write, report: &Report, reporters: [&Reporter; 2]) -> io::Result<()> {
    let is_alike = report.conclusion() == Conclusion::Alike;
    for checked in &report.functions {
        write_verdict(out, checked, reporters)?;
        if let (Outcome::Alike(likeness), true) = (&checked.outcome, is_alike) {
            write_overheads(out, &checked.functions[Side::Before], likeness.overhead)?;
        }
    }
    report.doubts.iter().try_for_each(|doubt| writeln!(out, "undecided: {}", Printable(doubt)))
}

/// Writes one function's verdict, with the path to its difference.
pub fn write_verdict(
    out: &mut impl Write,
    checked: &Checked,
    reporters: [&Reporter; 2],
) -> io::Result<()> {
    write!(out, "{}: ", Printable(&checked.functions[Side::Before].name))?;
    let witness = match &checked.outcome {
        Outcome::Alike(_) => return writeln!(out, "alike"),
        Outcome::Undecided(reason) => return writeln!(out, "undecided: {}", Printable(reason)),
        Outcome::Different(witness) => witness,
    };
    writeln!(
        out,
        "different along this path{}",
        if witness.is_shortest { "" } else { ", which may not be the shortest" }
    )?;
    write_path(out, &checked.functions, witness)?;
    writeln!(out, "  There, {}", Printable(&witness.difference))?;
    for side in Side::BOTH {
        if let Some(span) = witness.places[side] {
            writeln!(out, "    {:6}  {}", side.name(), reporters[side].file_and_line(span))?;
        }
    }
    Ok(())
}

fn write_path(
    out: &mut impl Write,
    functions: &[Function; 2],
    witness: &Witness,
) -> io::Result<()> {
    let cell = |side: Side, visit: Option<&Visit>| {
        let Some(Visit { block, reason }) = visit else { return String::new() };
        let reason = reason.as_ref().map(|reason| format!("  ({reason})")).unwrap_or_default();
        Printable(&format!("{}{reason}", functions[side].block_name(*block))).to_string()
    };
    let mut rows = vec![Side::BOTH.map(|side| side.name().to_owned())];
    rows.extend(witness.rows().map(|row| Side::BOTH.map(|side| cell(side, row[side]))));
    let width = rows.iter().map(|[before, _]| before.width()).max().unwrap_or(0);
    rows.iter().try_for_each(|[before, after]| {
        let row = format!("{before}{:1$}    {after}", "", width - before.width());
        writeln!(out, "    {}", row.trim_end())
    })
}

fn write_overheads(out: &mut impl Write, before: &Function, overhead: Overhead) -> io::Result<()> {
    writeln!(
        out,
        "  {:14}{:>7}{:>8}{:>7}{:>7}{:>8}{:>8}{:>12}",
        "added by", "flags", "stores", "tests", "loops", "blocks", "copies", "duplicates"
    )?;
    let steering = |name: &str, Overhead { flags, stores, tests, loops, .. }| {
        format!("  {name:14}{flags:7}{stores:8}{tests:7}{loops:7}")
    };
    let Overhead { blocks, copies, duplicates, .. } = overhead;
    writeln!(out, "{}{blocks:8}{copies:8}{duplicates:12}", steering("AFTER", overhead))?;
    let mut ours = Overhead::of_strategies(&before.graph).into_iter();
    ours.try_for_each(|(strategy, overhead)| {
        writeln!(out, "{}", steering(strategy.name(), overhead))
    })
}
