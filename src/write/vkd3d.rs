//! The lines that vkd3d logs for a function, with no prefix and no line split.

use crate::analysis::{Dominators, Interval};
use crate::ir::{BlockId, Exit, Id};
use crate::structure::{Item, Structure, Tree};
use std::fmt;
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
    intervals.iter().try_for_each(|(_, &own)| writeln!(out, "{}", interval(own)))?;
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

pub(crate) fn interval(Interval { begin, end, natural }: Interval) -> String {
    let kind = if natural.is_some() { "Natural" } else { "Synthetic" };
    format!("{kind} loop interval {begin} - {end}")
}

pub(crate) fn sorted(blocks: &[BlockId]) -> Vec<BlockId> {
    let mut blocks = blocks.to_vec();
    blocks.sort_unstable();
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
        writeln!(out, "{}", Spelled(*item))?;
        if matches!(item, Item::Loop(_) | Item::If(_) | Item::Else) {
            indent.extend(b"  ");
        }
    }
    Ok(())
}

/// An item's line, without its indentation.
pub(crate) struct Spelled(pub Item);

impl fmt::Display for Spelled {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Item::Block(block) => write!(f, "block {}", block.number()),
            Item::Jump(jump) => {
                let conditional = if jump.test.is_some() { "c" } else { "" };
                let mark = if jump.has_launcher { "  # launch" } else { "" };
                write!(f, "{}{conditional} {}{mark}", jump.kind.keyword(), jump.target.index())
            }
            Item::Store(edge) => write!(f, "store {}", Item::stored(edge)),
            Item::Return => write!(f, "ret"),
            Item::Loop(id) => write!(f, "{} : loop {{", id.index()),
            Item::EndLoop { id, has_trampoline, .. } => {
                write!(f, "}}  # {}{}", id.index(), if has_trampoline { ", tramp" } else { "" })
            }
            Item::If(_) => write!(f, "if {{"),
            Item::Else => write!(f, "}} else {{"),
            Item::EndIf { .. } | Item::End => write!(f, "}}"),
        }
    }
}
