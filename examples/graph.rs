//! Prints a seeded graph in the graph notation: `cargo run --example graph shader 1000 7`.
//! A fourth argument, `llvm` or `spirv`, makes it a program that computes.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use structurizer::generate::{Computation, Family};
use structurizer::write::cfg;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [family, blocks, seed, form @ ..] = &arguments[..] else {
        return Err("give FAMILY BLOCKS SEED [llvm|spirv]".into());
    };
    let is_named = |known: &Family| format!("{known:?}").eq_ignore_ascii_case(family);
    let family = Family::ALL.into_iter().find(is_named).ok_or("there is no such family")?;
    let seed = seed.parse()?;
    let (graph, mut out) = (family.generate(blocks.parse()?, seed), BufWriter::new(stdout()));
    let computation = || Computation::new(&graph, |block| seed << 32 | u64::from(block.number()));
    match form.first().map(String::as_str) {
        None => out.write_all(cfg::to_string(&graph).as_bytes())?,
        Some("llvm") => out.write_all(computation().llvm().as_bytes())?,
        Some("spirv") => out.write_all(&computation().spirv())?,
        Some(_) => return Err("there is no such form".into()),
    }
    Ok(out.flush()?)
}
