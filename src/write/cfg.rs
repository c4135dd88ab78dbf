//! A bare graph in the graph notation, its blocks named by number.

use crate::ir::{Exit, Graph};
use std::fmt::Write;

pub fn to_string(graph: &Graph) -> String {
    let mut text = String::new();
    for block in graph.blocks() {
        let keyword = match graph.exit(block) {
            Exit::Return => " return",
            Exit::Switch => " switch",
            Exit::Jump | Exit::Branch => "",
        };
        let targets: Vec<_> =
            graph.targets(block).iter().map(|to| format!(" {}", to.number())).collect();
        writeln!(text, "{} ->{keyword}{}", block.number(), targets.join(","))
            .expect("a string takes all");
    }
    text
}
