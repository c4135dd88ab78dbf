//! The equivalence checker finds real faults, and only those.

use crate::graphs::{for_many, parse};
use structurizer::analysis::IntervalId;
use structurizer::generate::Family;
use structurizer::ir::{BlockId, Graph, Id};
use structurizer::structure::{Condition, Op, Program, Selector, Strategy, Test, structurize};
use structurizer::verify::{Fault, Verdict, check};

fn fault_of(graph: &str, ops: &[Op]) -> (Vec<usize>, Fault) {
    let program = Program { ops: ops.into(), ..Program::default() };
    let Verdict::Differs(difference) = check(&parse(graph).graph, &program) else {
        panic!("it was accepted")
    };
    (difference.path.into_iter().map(Id::index).collect(), difference.fault)
}

#[test]
fn each_fault_comes_with_its_path() {
    let [a, b, c] = [0, 1, 2].map(BlockId::new);
    let test = |condition| Op::If(Test { condition, is_negated: false });
    let (start, graph) = ([Op::Block(a), Op::Block(b)], "a -> b\nb -> c");
    let after_start = |ops: &[Op]| fault_of(graph, &[&start, ops].concat());
    assert_eq!(fault_of(graph, &[Op::Block(a), Op::Block(c)]), (vec![0], Fault::Runs(c)));
    assert_eq!(after_start(&[]), (vec![0, 1], Fault::Returns));
    assert_eq!(after_start(&[Op::Loop(IntervalId::new(0)), Op::EndLoop]).1, Fault::Spins);
    assert_eq!(after_start(&[Op::Break]).1, Fault::JumpsOutsideLoop);
    assert_eq!(
        after_start(&[test(Condition::Took { block: a, edge: 0 }), Op::EndIf]).1,
        Fault::TestsStale(a)
    );
    let unset = Condition::Equals { selector: Selector::JUMP, value: 0 };
    assert_eq!(after_start(&[test(unset), Op::EndIf]).1, Fault::ReadsUnset(Selector::JUMP));
}

/// Whether a plain interpreter sees the program leave the graph on one random path.
fn strays(graph: &Graph, program: &Program, rng: &mut fastrand::Rng) -> bool {
    let (links, mut selectors) = (program.links(), std::collections::HashMap::new());
    let (mut at, mut expected, mut last) = (0, Some(BlockId::ENTRY), None);
    for _ in 0..400 {
        match program.ops.get(at) {
            None | Some(Op::Return) => return expected.is_some(),
            Some(&Op::Block(block)) if expected != Some(block) => return true,
            Some(&Op::Block(block)) => {
                let edge = rng.usize(..graph.targets(block).len().max(1));
                (expected, last) =
                    (graph.targets(block).get(edge).copied(), Some((block, edge as u32)));
            }
            Some(&Op::Set { selector, value }) => _ = selectors.insert(selector, value),
            Some(Op::If(test)) => {
                let holds = match (test.condition, program.edges_of(&test.condition)) {
                    (Condition::Equals { selector, value }, _) => {
                        selectors.get(&selector).map(|&held| held == value)
                    }
                    (_, asked) => asked
                        .zip(last)
                        .filter(|(asked, last)| asked.0 == last.0)
                        .map(|(asked, last)| asked.1.contains(&last.1)),
                };
                let Some(holds) = holds else { return true };
                at = if holds == test.is_negated { links[at] } else { at };
            }
            Some(Op::Else | Op::EndLoop | Op::Break | Op::Continue) => at = links[at],
            Some(Op::Loop(_) | Op::EndIf) => {}
        }
        at += 1;
    }
    false
}

#[test]
fn mutants_that_a_run_can_expose_are_rejected() {
    let (mut rng, mut exposed) = (fastrand::Rng::with_seed(1), 0);
    for_many(120, 24, |graph| {
        let original = structurize(graph, Strategy::Vkd3d, &mut ()).program;
        assert!(!(0..10).any(|_| strays(graph, &original, &mut rng)));
        for at in 0..original.ops.len() {
            let mut mutant = original.clone();
            mutant.ops[at] = match original.ops[at] {
                Op::If(test) => Op::If(Test { is_negated: !test.is_negated, ..test }),
                Op::Set { selector, value } => Op::Set { selector, value: value ^ 1 },
                Op::Break => Op::Continue,
                Op::Continue => Op::Break,
                Op::Block(_) => Op::Return,
                _ => continue,
            };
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
