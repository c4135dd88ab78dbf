//! The equivalence checker finds real faults, and only those.

use crate::graphs::{for_many, parse};
use structurizer::generate::Family;
use structurizer::program::{
    Builder, Condition, ControlFlow, LabelKind, Op, Operand, Program, Selector,
};
use structurizer::verify::{Fault, Verdict, check};
use structurizer::{BlockId, Graph, Id, Strategy, structurize};

fn fault_of(graph: &str, ops: &[Op]) -> (Vec<usize>, Fault) {
    let mut builder = Builder::default();
    builder.label(LabelKind::Synthetic);
    builder.extend(ops.iter().copied());
    let program = builder.finish().unwrap();
    let Verdict::Differs(difference) = check(&parse(graph).graph, &program) else {
        panic!("it was accepted")
    };
    (difference.path.into_iter().map(Id::index).collect(), difference.fault)
}

#[test]
fn each_fault_comes_with_its_path() {
    let [a, b, c] = [0, 1, 2].map(BlockId::new);
    let test = |condition: Condition| Op::If(condition.into());
    let (start, graph) = ([Op::Block(a), Op::Block(b)], "a -> b\nb -> c");
    let after_start = |ops: &[Op]| fault_of(graph, &[&start, ops].concat());
    assert_eq!(fault_of(graph, &[Op::Block(a), Op::Block(c)]), (vec![0], Fault::Runs(c)));
    assert_eq!(after_start(&[]), (vec![0, 1], Fault::Returns));
    assert_eq!(after_start(&[Op::Loop(Id::new(0)), Op::End]).1, Fault::Spins);
    assert_eq!(after_start(&[test(Condition::Took(a, 0)), Op::End]).1, Fault::TestsStale(a));
    let unset = Condition::Equals(Selector::JUMP, 0);
    assert_eq!(after_start(&[test(unset), Op::End]).1, Fault::ReadsUnset(Selector::JUMP));
}

/// Whether a plain interpreter sees the program leave the graph on one random path.
fn strays(graph: &Graph, program: &Program, rng: &mut fastrand::Rng) -> bool {
    let (flow, mut selectors) = (ControlFlow::new(program), std::collections::HashMap::new());
    let (mut at, mut expected, mut last) = (0, Some(BlockId::ENTRY), None);
    for _ in 0..400 {
        let Some(&op) = program.ops.get(at) else { return expected.is_some() };
        match op {
            Op::Block(block) if expected != Some(block) => return true,
            Op::Block(block) => {
                let edge = rng.usize(..graph.targets(block).len().max(1));
                (expected, last) =
                    (graph.targets(block).get(edge).copied(), Some((block, edge as u32)));
            }
            Op::Set(selector, value) => _ = selectors.insert(selector, value),
            _ => {}
        }
        let value = op.operand().map(|operand| match operand {
            Operand::Selector(selector) => selectors.get(&selector).copied(),
            Operand::Edge(block) => last.filter(|last| last.0 == block).map(|last| last.1),
        });
        if value == Some(None) {
            return true;
        }
        at = flow.successor(at, value.flatten());
    }
    false
}

#[test]
fn mutants_that_a_run_can_expose_are_rejected() {
    let (mut rng, mut exposed) = (fastrand::Rng::with_seed(1), 0);
    for_many(120, 24, |graph| {
        let strategy = Strategy::ALL[rng.usize(..Strategy::ALL.len())];
        let original = structurize(graph, strategy, &mut ()).program;
        assert!(!(0..10).any(|_| strays(graph, &original, &mut rng)));
        for at in 0..original.ops.len() {
            let (mut ops, mut builder) = (original.ops.to_vec(), original.rebuild());
            ops[at] = match ops[at] {
                Op::If(test) => Op::If(!test),
                Op::Set(selector, value) => Op::Set(selector, value ^ 1),
                Op::Break(label) => Op::Continue(label),
                Op::Continue(label) => Op::Break(label),
                Op::Case(_) => Op::Case(builder.set([1000])),
                Op::Block(_) => Op::Return,
                _ => continue,
            };
            builder.extend(ops);
            let mutant = builder.finish().unwrap();
            if (0..10).any(|_| strays(graph, &mutant, &mut rng)) {
                exposed += 1;
                assert!(matches!(check(graph, &mutant), Verdict::Differs(_)), "op {at}");
            }
        }
    });
    assert!(exposed > 1000, "only {exposed} mutants were exposed");
}

#[test]
fn a_big_switch_is_checked_within_the_budget() {
    let graph = Family::Switch.generate(12_000, 0);
    assert_eq!(
        check(&graph, &structurize(&graph, Strategy::Vkd3d, &mut ()).program),
        Verdict::Equivalent
    );
}

#[test]
fn every_strategy_passes_on_graphs_from_random_bytes() {
    let mut rng = fastrand::Rng::with_seed(1);
    for length in 0..80 {
        super::sound::check(&Vec::from_iter((0..2 * length).map(|_| rng.u8(..))));
    }
}
