//! Prints a seeded graph in the graph notation: `cargo run --example graph shader 1000 7`.

use std::error::Error;
use std::io::{BufWriter, Write, stdout};
use structurizer::generate::Family;
use structurizer::ir::Exit;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [family, blocks, seed] = &arguments[..] else {
        return Err("give FAMILY BLOCKS SEED".into());
    };
    let is_named = |known: &Family| format!("{known:?}").eq_ignore_ascii_case(family);
    let family = Family::ALL.into_iter().find(is_named).ok_or("there is no such family")?;
    let (graph, mut out) =
        (family.generate(blocks.parse()?, seed.parse()?), BufWriter::new(stdout()));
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
    Ok(out.flush()?)
}
