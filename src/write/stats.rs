//! One line of counts per function.

use super::Printable;
use crate::strategy::Names;
use std::io::{self, Write};

pub fn write(out: &mut impl Write, Names { function, structure }: Names) -> io::Result<()> {
    let counts = structure.counts();
    write!(out, "{}:", Printable(&function.name))?;
    for (name, number) in [
        ("blocks", function.graph.len()),
        ("repairs", structure.prepared.repairs.count()),
        ("natural", counts.natural_loops),
        ("synthetic", counts.synthetic_loops),
        ("trampolines", counts.trampolines),
        ("stores", counts.stores),
        ("tests", counts.tests),
        ("overhead", counts.overhead()),
        ("depth", counts.depth),
    ] {
        write!(out, " {name}={number}")?;
    }
    if counts.copies > 0 {
        write!(out, " copies={}", counts.copies)?;
    }
    writeln!(out)
}
