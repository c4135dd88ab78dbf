//! The lines that vkd3d logs for a function, with no prefix and no line split.

use crate::analysis::Dominators;
use crate::ir::{BlockId, Exit, Id};
use crate::sort::Sort as _;
use crate::structure::{Item, Structure, Tree};
use std::io::{self, Write};

/// A repaired graph is traced as repaired, without its unreachable blocks.
pub fn write(out: &mut impl Write, structure: &Structure) -> io::Result<()> {
    let Structure { prepared, loops, order, intervals, tree, .. } = structure;
    write_graph(out, structure)?;
    let dominators = Dominators::find(&prepared.graph);
    for block in prepared.graph.blocks().filter(|&block| loops.reaches(block)) {
        write!(out, "Block {} dominates:", block.number())?;
        write_blocks(out, &sorted(dominators.dominated(block)))?;
    }
    for id in structure.loops_by_latch() {
        let edge = structure.back_edge(id);
        write!(out, "Back edge {} -> {} with loop:", edge.from.number(), edge.to.number())?;
        write_blocks(out, &sorted(loops.blocks(id)))?;
    }
    write!(out, "Block order:")?;
    write_blocks(out, order.blocks())?;
    for (_, interval) in intervals.iter() {
        let kind = if interval.natural.is_some() { "Natural" } else { "Synthetic" };
        writeln!(out, "{kind} loop interval {} - {}", interval.begin, interval.end)?;
    }
    write_tree(out, &structure.built())?;
    write_tree(out, tree)
}

fn write_graph(out: &mut impl Write, structure: &Structure) -> io::Result<()> {
    let graph = &structure.prepared.graph;
    let successors = graph.successors();
    writeln!(out, "digraph cfg {{")?;
    for block in graph.blocks().filter(|&block| structure.loops.reaches(block)) {
        let shape = match graph.exit(block) {
            Exit::Return => "trapezium",
            Exit::Jump => "ellipse",
            Exit::Branch | Exit::Switch => "box",
        };
        let number = block.number();
        writeln!(out, "  n{number} [label=\"{number}\", shape=\"{shape}\"];")?;
        successors[block]
            .iter()
            .try_for_each(|to| writeln!(out, "  n{number} -> n{};", to.number()))?;
    }
    writeln!(out, "}}")
}

fn sorted(blocks: &[BlockId]) -> Vec<BlockId> {
    let mut blocks = blocks.to_vec();
    blocks.order();
    blocks
}

fn write_blocks(out: &mut impl Write, blocks: &[BlockId]) -> io::Result<()> {
    blocks.iter().try_for_each(|block| write!(out, " {}", block.number()))?;
    writeln!(out)
}

fn write_tree(out: &mut impl Write, tree: &Tree) -> io::Result<()> {
    let mut indent = Vec::new();
    for (_, item) in tree.items().filter(|&(id, _)| !tree.is_empty_else(id)) {
        if matches!(item, Item::EndLoop { .. } | Item::Else | Item::EndIf { .. }) {
            indent.truncate(indent.len() - 2);
        }
        out.write_all(&indent)?;
        match *item {
            Item::Block(block) => writeln!(out, "block {}", block.number()),
            Item::Jump(jump) => {
                let conditional = if jump.test.is_some() { "c" } else { "" };
                let mark = if jump.has_launcher { "  # launch" } else { "" };
                writeln!(out, "{}{conditional} {}{mark}", jump.kind.keyword(), jump.target.index())
            }
            Item::Return => writeln!(out, "ret"),
            Item::Loop(id) => writeln!(out, "{} : loop {{", id.index()),
            Item::EndLoop { id, has_trampoline, .. } => {
                writeln!(out, "}}  # {}{}", id.index(), if has_trampoline { ", tramp" } else { "" })
            }
            Item::If(_) => writeln!(out, "if {{"),
            Item::Else => writeln!(out, "}} else {{"),
            Item::EndIf { .. } | Item::End => writeln!(out, "}}"),
        }?;
        if matches!(item, Item::Loop(_) | Item::If(_) | Item::Else) {
            indent.extend(b"  ");
        }
    }
    Ok(())
}
