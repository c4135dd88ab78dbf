//! Prints a seeded graph in the graph notation: `cargo run --example graph shader 1000 7`.
//! A fourth argument, `llvm` or `spirv`, makes it a program that computes.

use std::error::Error;
use std::io::{self, BufWriter, Write, stdout};
use structurizer::generate::{Computation, Family};
use structurizer::ir::{Exit, Graph};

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
        None => write_notation(&mut out, &graph)?,
        Some("llvm") => out.write_all(computation().llvm().as_bytes())?,
        Some("spirv") => out.write_all(&computation().spirv())?,
        Some(_) => return Err("there is no such form".into()),
    }
    Ok(out.flush()?)
}

fn write_notation(out: &mut impl Write, graph: &Graph) -> io::Result<()> {
    for block in graph.blocks() {
        let keyword = match graph.exit(block) {
            Exit::Return => "return",
            Exit::Switch => "switch ",
            Exit::Jump | Exit::Branch => "",
        };
        let targets: Vec<_> =
            graph.targets(block).iter().map(|to| to.number().to_string()).collect();
        writeln!(out, "{} -> {keyword}{}", block.number(), targets.join(", "))?;
    }
    Ok(())
}
