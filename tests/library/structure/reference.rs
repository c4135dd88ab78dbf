//! vkd3d's order, intervals and rewrites in their slow and obvious form, as a second opinion.

use structurizer::analysis::Loops;
use structurizer::ir::{BlockId, Edge, Graph, Id};
use structurizer::program::{JumpKind, Op, Program};

pub fn order(graph: &Graph, loops: &Loops) -> Vec<BlockId> {
    let (successors, predecessors) = (graph.successors(), graph.predecessors());
    let (mut placed, mut ready, mut open) = (Vec::new(), vec![BlockId::ENTRY], Vec::new());
    while let Some(index) =
        ready.iter().rposition(|&block| open.last().is_none_or(|&id| loops.holds(id, block)))
    {
        let block = ready.remove(index);
        placed.push(block);
        open.extend(loops.headed_by(block));
        open.retain(|&id| loops.blocks(id).iter().any(|member| !placed.contains(member)));
        for &to in successors[block].iter().filter(|to| !placed.contains(to)) {
            let is_awaited = |&from: &BlockId| {
                loops.reaches(from)
                    && !placed.contains(&from)
                    && !loops.is_back_edge(Edge { from, to })
            };
            if !predecessors[to].iter().any(is_awaited) {
                ready.push(to);
            }
        }
    }
    placed
}

/// Each as begin, end and whether it is synthetic.
pub fn intervals(graph: &Graph, loops: &Loops, order: &[BlockId]) -> Vec<(u32, u32, bool)> {
    let position = |block| order.iter().position(|&other| other == block).unwrap() as u32;
    let span = |header, size| (position(header), position(header) + size, false);
    let mut all: Vec<_> =
        loops.iter().map(|(_, natural)| span(natural.header, natural.size)).collect();
    for edge in graph.edges().filter(|edge| loops.reaches(edge.from)) {
        let (source, target) = (position(edge.from), position(edge.to));
        let chosen = all.iter().position(|&(begin, end, is_synthetic)| {
            end == target && (begin <= source || is_synthetic)
        });
        if target <= source + 1 || chosen.is_some_and(|index| all[index].0 <= source) {
            continue;
        }
        let mut lowest = source;
        for &(begin, end, _) in &all {
            if lowest < end && end < target {
                lowest = lowest.min(begin);
            }
        }
        for (begin, end, is_synthetic) in &mut all {
            if *is_synthetic && *begin < target && target < *end {
                *begin = lowest.min(*begin);
            }
        }
        match chosen {
            Some(index) => all[index].0 = lowest,
            None => all.push((lowest, target, true)),
        }
    }
    all.sort_by_key(|&(begin, end, _)| (begin, std::cmp::Reverse(end)));
    all
}

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Other(Op),
    /// The test is given as whether it is negated.
    Jump(JumpKind, usize, Option<bool>),
    If(bool, Vec<Node>, Vec<Node>),
    Loop(usize, Vec<Node>),
}

pub fn nested(program: &Program) -> Vec<Node> {
    /// Reads up to and past the bracket that ends the list, and says whether that is an `Else`.
    fn list(program: &Program, at: &mut usize) -> (Vec<Node>, bool) {
        let mut nodes = Vec::new();
        while let Some(&op) = program.ops.get(*at) {
            let is_conditional = program.is_conditional_jump(*at);
            let jump = program.ops[*at + usize::from(is_conditional)].jump();
            *at += if is_conditional { 3 } else { 1 };
            nodes.push(match (op, jump) {
                (Op::Else | Op::End, _) => return (nodes, op == Op::Else),
                (Op::If(test), Some((kind, to))) => {
                    Node::Jump(kind, to.index(), Some(test.is_negated))
                }
                (_, Some((kind, to))) => Node::Jump(kind, to.index(), None),
                (Op::If(test), None) => {
                    let (yes, has_else) = list(program, at);
                    Node::If(
                        test.is_negated,
                        yes,
                        if has_else { list(program, at).0 } else { Vec::new() },
                    )
                }
                (Op::Loop(label), _) => Node::Loop(label.index(), list(program, at).0),
                _ => Node::Other(op),
            });
        }
        (nodes, false)
    }
    list(program, &mut 0).0
}

pub fn optimise(list: Vec<Node>) -> Vec<Node> {
    let mut replacement = Vec::new();
    let mut output = &mut replacement;
    for node in list {
        let Node::Loop(id, mut body) = node else {
            output.push(node);
            continue;
        };
        body.pop_if(|last| *last == Node::Jump(JumpKind::Continue, id, None));
        let mut body = optimise(body);
        make_selections(&mut body);
        match (final_break(&body), jumps_to(id, &body)) {
            (Some(_), 0) => output.extend(body),
            (Some(target), 1) if target == id => output.extend_from_slice(&body[..body.len() - 1]),
            _ => output.push(Node::Loop(id, body)),
        }
        if matches!(output.last(), Some(Node::If(_, yes, no)) if final_break(yes).or(final_break(no)).is_some())
        {
            let Some(Node::If(_, yes, no)) = output.last_mut() else { unreachable!() };
            output = if final_break(yes).is_some() { no } else { yes };
        }
    }
    hoist_deeply(&mut replacement);
    replacement
}

fn final_break(list: &[Node]) -> Option<usize> {
    if let Some(&Node::Jump(JumpKind::Break, target, None)) = list.last() {
        Some(target)
    } else {
        None
    }
}

fn jumps_to(id: usize, list: &[Node]) -> usize {
    let count = |node: &Node| match node {
        Node::Other(_) => 0,
        Node::Jump(_, target, _) => usize::from(*target == id),
        Node::If(_, yes, no) => jumps_to(id, yes) + jumps_to(id, no),
        Node::Loop(_, body) => jumps_to(id, body),
    };
    list.iter().map(count).sum()
}

fn make_selections(list: &mut Vec<Node>) {
    for index in 0..list.len() {
        if let Node::Jump(kind, target, Some(is_negated)) = list[index] {
            let mut rest = list.split_off(index + 1);
            make_selections(&mut rest);
            list[index] = Node::If(is_negated, vec![Node::Jump(kind, target, None)], rest);
            return hoist(list);
        }
    }
}

fn hoist(list: &mut Vec<Node>) {
    let Some(Node::If(is_negated, yes, no)) = list.last_mut() else { return };
    let Some((first, second)) = final_break(yes).zip(final_break(no)) else { return };
    let hoisted = Node::Jump(JumpKind::Break, first.max(second), None);
    yes.pop_if(|last| *last == hoisted);
    no.pop_if(|last| *last == hoisted);
    if yes.is_empty() {
        std::mem::swap(yes, no);
        *is_negated ^= true;
    }
    list.push(hoisted);
}

fn hoist_deeply(list: &mut Vec<Node>) {
    if let Some(Node::If(_, yes, no)) = list.last_mut() {
        hoist_deeply(yes);
        hoist_deeply(no);
        hoist(list);
    }
}
