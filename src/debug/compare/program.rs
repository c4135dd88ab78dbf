//! Holds the log's last program against its graph, lowered as its own marks say.

use crate::ir::{BlockId, Function};
use crate::program::{
    Builder, Condition, ControlFlow, JumpKind, Label, LabelKind, Op, Program, Selector, Test,
};
use crate::verify::pair::{Checked, Outcome};
use foldhash::HashMap;

#[derive(Clone, Copy)]
enum Line {
    Block(BlockId),
    Loop(u32),
    If,
    Else,
    End { has_trampoline: bool },
    Jump { kind: JumpKind, target: u32, is_conditional: bool, has_launcher: bool },
    Return,
}

/// None if the lines are no whole program, or run fewer than `least_blocks`.
pub fn check(
    function: &Function,
    lines: &[&str],
    block: impl Fn(&str) -> Option<BlockId>,
    least_blocks: usize,
) -> Option<Outcome> {
    let lines: Vec<_> = lines.iter().map(|line| parse(line, &block)).collect::<Option<_>>()?;
    if lines.iter().filter(|line| matches!(line, Line::Block(_))).count() < least_blocks {
        return None;
    }
    let edges = edges(function, &assemble(&lines, None)?);
    Some(Checked::of_program(function, &assemble(&lines, Some(&edges))?, &[]).outcome)
}

fn parse(line: &str, block: impl Fn(&str) -> Option<BlockId>) -> Option<Line> {
    Some(match Vec::from_iter(line.split(' '))[..] {
        ["block", number] => Line::Block(block(number)?),
        [number, ":", "loop", "{"] => Line::Loop(number.parse().ok()?),
        ["if", "{"] => Line::If,
        ["}", "else", "{"] => Line::Else,
        ["}", ..] => Line::End { has_trampoline: line.ends_with("tramp") },
        ["ret"] => Line::Return,
        [keyword @ ("break" | "breakc" | "continue" | "continuec"), target, ..] => Line::Jump {
            kind: if keyword.starts_with('b') { JumpKind::Break } else { JumpKind::Continue },
            target: target.parse().ok()?,
            is_conditional: keyword.ends_with('c'),
            has_launcher: line.ends_with("launch"),
        },
        _ => return None,
    })
}

/// A log has no conditions, so each test is taken to be for the edge that fits where it leads.
fn edges(function: &Function, program: &Program) -> Vec<u32> {
    let flow = ControlFlow::new(program);
    let next_block = |start: usize| {
        let path = std::iter::successors(Some(start), |&at| {
            program.ops.get(at).and_then(|_| flow.successors(at).next())
        });
        path.take(program.ops.len()).find_map(|at| program.ops.get(at)?.runs())
    };
    let edge = |(at, op): (usize, &Op)| {
        let Op::If(Test { condition: Condition::Took(block, _), .. }) = *op else { return None };
        let (targets, mut arms) =
            (function.graph.targets(block), flow.successors(at).map(next_block));
        let (then, otherwise) = (arms.next()?, arms.next()?);
        let is_first = then == targets.first().copied() || otherwise == targets.get(1).copied();
        Some(u32::from(!is_first))
    };
    program.ops.iter().enumerate().filter_map(edge).collect()
}

/// With the edge of each test, it lowers the program as vkd3d would. Without, jumps go straight to
/// their targets.
fn assemble(lines: &[Line], edges: Option<&[u32]>) -> Option<Program> {
    let (mut builder, is_lowered, mut edges) =
        (Builder::default(), edges.is_some(), edges.into_iter().flatten());
    let (mut labels, mut last) = (HashMap::<u32, Label>::default(), BlockId::ENTRY);
    let (mut loops, mut is_loop) = (Vec::<(u32, Label)>::new(), Vec::new());
    let mut test =
        |block| Op::If(Condition::Took(block, edges.next().copied().unwrap_or(0)).into());
    let code = |number: u32, kind| number.wrapping_mul(2) + u32::from(kind == JumpKind::Continue);
    let selects = |number, kind| Test::from(Condition::Equals(Selector::JUMP, code(number, kind)));
    for &line in lines {
        match line {
            Line::Block(block) => {
                last = block;
                builder.push(Op::Block(block));
            }
            Line::Loop(number) => {
                let label = builder.label(LabelKind::Synthetic);
                labels.insert(number, label);
                loops.push((number, label));
                is_loop.push(true);
                builder.push(Op::Loop(label));
            }
            Line::If => {
                is_loop.push(false);
                builder.push(test(last));
            }
            Line::Else => _ = builder.push(Op::Else),
            Line::Return => _ = builder.push(Op::Return),
            Line::End { has_trampoline } => {
                builder.push(Op::End);
                let closed = if is_loop.pop()? { loops.pop() } else { None };
                if let (Some((own, _)), Some(&(outer, label)), true) =
                    (closed, loops.last(), has_trampoline && is_lowered)
                {
                    builder.extend([
                        Op::If(selects(outer, JumpKind::Continue)),
                        Op::Continue(label),
                        Op::End,
                    ]);
                    builder.extend([
                        Op::If(!selects(own, JumpKind::Break)),
                        Op::Break(label),
                        Op::End,
                    ]);
                }
            }
            Line::Jump { kind, target, is_conditional, has_launcher } => {
                let &(innermost, label) = loops.last()?;
                let jump = if is_lowered && target != innermost {
                    Op::Break(label)
                } else {
                    kind.to(*labels.get(&target)?)
                };
                builder.extend(has_launcher.then(|| Op::Set(Selector::JUMP, code(target, kind))));
                builder.extend(is_conditional.then(|| test(last)));
                builder.push(jump);
                builder.extend(is_conditional.then_some(Op::End));
            }
        }
    }
    builder.finish().ok()
}
