//! What must hold for any graph at all. The fuzzer shares this with the tests.

use structurizer::ir::{BlockId, Exit, Function, Graph, Id};
use structurizer::{Irreducible, Options, Story, Strategy, Verdict};

const MOST_BLOCKS: usize = 48;

/// Any bytes spell a graph: the number of blocks, then each block's number of targets and those.
fn graph(bytes: &[u8]) -> Graph {
    let mut numbers = bytes.iter().map(|&byte| usize::from(byte));
    let mut below = |limit: usize| numbers.next().unwrap_or(0) % limit;
    let (mut graph, blocks) = (Graph::default(), 1 + below(MOST_BLOCKS));
    for _ in 0..blocks {
        let count = [0, 1, 1, 2, 2, 2, 3, 5][below(8)];
        graph.push(Exit::with_targets(count), (0..count).map(|_| BlockId::new(below(blocks))));
    }
    graph
}

/// Every strategy, with either repair, writes programs that the checker accepts, and has words for
/// its steps.
pub fn check(bytes: &[u8]) {
    let function = Function::numbered("main", graph(bytes));
    for strategy in Strategy::ALL {
        for irreducible in Irreducible::ALL {
            let story = Story::record(function.clone(), Options { irreducible, ..strategy.into() });
            for program in [&story.structure.labelled, &story.structure.program] {
                let verdict = structurizer::check(&function.graph, program);
                assert_eq!(verdict, Verdict::Equivalent, "{strategy:?}, {irreducible:?}");
            }
            for steps in story.stages().map(|stage| story.steps_of(stage)) {
                let step = steps.clone().nth(bytes.len() % steps.len().max(1));
                assert!(step.is_none_or(|at| !story.moment(at).sentence.to_string().is_empty()));
            }
        }
    }
}
