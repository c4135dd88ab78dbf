//! The lines that vkd3d logs for a function, with no prefix and no line split.

use crate::ir::{BlockId, Exit, Id};
use crate::program::{Crossings, LabelKind, Op, Program};
use crate::story::Story;
use crate::strategy::{Chart, Interval, Structure};
use crate::trace::{StageKind, Subject};
use std::io::{self, Write};

/// A repaired graph is traced as repaired, without its unreachable blocks.
pub fn write(out: &mut impl Write, story: &Story) -> io::Result<()> {
    let (structure, Chart { order, intervals }) = (&story.structure, &story.chart);
    let (Structure { prepared, loops, .. }, dominators) = (structure, &story.dominators);
    write_graph(out, structure)?;
    for block in prepared.graph.blocks().filter(|&block| loops.reaches(block)) {
        write!(out, "Block {} dominates:", block.number())?;
        write_blocks(out, &sorted(dominators.dominated(block)))?;
    }
    for edge in structure.back_edges() {
        let id = loops.headed_by(edge.to).expect("a back edge leads to a header");
        write!(out, "Back edge {} -> {} with loop:", edge.from.number(), edge.to.number())?;
        write_blocks(out, &sorted(loops.blocks(id)))?;
    }
    write!(out, "Block order:")?;
    write_blocks(out, order.blocks())?;
    intervals.iter().try_for_each(|(_, &own)| writeln!(out, "{}", interval(own)))?;
    write_program(out, &built(story), &Crossings::default())?;
    write_program(out, &structure.labelled, &structure.crossings)
}

/// The program as first written, before any rewrite.
pub(crate) fn built(story: &Story) -> Program {
    let moment = story.moment(story.first_step_on(StageKind::Rewriting) - 1);
    moment.program.expect("every strategy has a stage that writes")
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

pub(crate) fn interval(Interval { begin, end, kind }: Interval) -> String {
    let kind = if matches!(kind, LabelKind::Natural { .. }) { "Natural" } else { "Synthetic" };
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

fn write_program(out: &mut impl Write, program: &Program, crossings: &Crossings) -> io::Result<()> {
    let mut lines = lines(program, crossings, BlockId::number);
    lines.try_for_each(|(depth, line, _)| writeln!(out, "{}{line}", "  ".repeat(depth)))
}

/// Each line of a program with its depth and its subject. vkd3d's own have no store and no switch.
pub(crate) fn lines(
    program: &Program,
    crossings: &Crossings,
    number: impl Fn(BlockId) -> u32,
) -> impl Iterator<Item = (usize, String, Subject)> {
    let (ops, mut open) = (&program.ops, Vec::new());
    let mut indices = 0..ops.len();
    std::iter::from_fn(move || {
        let is_listed = |&at: &usize| match ops[at] {
            Op::Else => ops[at + 1] != Op::End,
            // A repair's store is a block to vkd3d.
            Op::Set(..) => !matches!(Subject::of_op(program, at), Subject::Block(_)),
            _ => true,
        };
        let first = indices.find(is_listed)?;
        let conditional = if program.is_conditional_jump(first) { "c" } else { "" };
        let at = first + conditional.len();
        indices.by_ref().take(2 * conditional.len()).for_each(drop);
        let is_bracket = matches!(ops[at], Op::Else | Op::Case(_) | Op::End);
        let owner: usize = if is_bracket { open[open.len() - 1] } else { at };
        let line = match (ops[at], ops[owner].label()) {
            (Op::Block(block) | Op::Copy { block, .. } | Op::Invented(block), _) => {
                format!("block {}", number(block))
            }
            (Op::Break(target) | Op::Continue(target), _) => {
                let keyword = ops[at].jump().map_or("", |(kind, _)| kind.keyword());
                let mark = if crossings.launcher(at).is_some() { "  # launch" } else { "" };
                format!("{keyword}{conditional} {}{mark}", target.index())
            }
            (Op::Set(_, value), _) => format!("store {value}"),
            (Op::Return, _) => "ret".into(),
            (Op::Loop(label), _) => format!("{} : loop {{", label.index()),
            (Op::Labelled(label), _) => format!("{} : block {{", label.index()),
            (Op::End, Some(label)) => {
                let mark = if crossings.has_trampoline(label) { ", tramp" } else { "" };
                format!("}}  # {}{mark}", label.index())
            }
            (Op::End, None) => "}".into(),
            (Op::If(_), _) => "if {".into(),
            (Op::Else, _) => "} else {".into(),
            (Op::Switch(_), _) => "switch {".into(),
            (Op::Case(_), _) => "case:".into(),
        };
        let depth = open.len() - usize::from(is_bracket);
        open.truncate(open.len() - usize::from(ops[at] == Op::End));
        open.extend(ops[at].is_opener().then_some(at));
        Some((depth, line, Subject::of_op(program, owner)))
    })
}
