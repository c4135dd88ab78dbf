//! Graphs that vkd3d refuses get an answer, and the step says why.

use crate::graphs::{for_many, parse};
use structurizer::ir::BlockId;
use structurizer::steps::{Stage, Story};
use structurizer::structure::{Op, Strategy, structurize};
use structurizer::verify::{Verdict, check};

#[track_caller]
fn check_steps(graph: &str, expected: &[&str]) {
    let story = Story::record(parse(graph), Strategy::Vkd3d);
    let sentences: Vec<_> = story
        .steps_of(Stage::Prepare)
        .map(|step| story.moment(step).sentence.to_string())
        .collect();
    assert_eq!(sentences.len(), expected.len(), "{sentences:#?}");
    for (sentence, part) in sentences.iter().zip(expected) {
        assert!(sentence.contains(part), "{sentence}");
    }
}

#[test]
fn dead_blocks_are_named() {
    check_steps("a -> b\nx -> y\ny -> x, b", &["reaches `x` and `y`. vkd3d would have refused"]);
}

#[test]
fn latches_are_named() {
    check_steps(
        "h -> a, b\na -> h\nb -> h, end",
        &["back to `h`: `a` and `b`. vkd3d would have refused"],
    );
}

#[test]
fn a_ladder_can_add_a_latch() {
    check_steps("h -> switch h, h, end", &["becomes a ladder", "back to `h`: `h` and `h.case1`"]);
}

#[test]
fn a_cycle_and_its_entries_are_named() {
    check_steps(
        "top -> a, b\na -> c\nc -> b\nb -> a, end",
        &[
            "through `a`, `c` and `b` can be entered at `a` and `b`, so vkd3d would have refused",
            "back to `a.dispatch`",
        ],
    );
}

#[test]
fn any_graph_gives_an_equivalent_program_with_each_reachable_block_once() {
    for strategy in Strategy::ALL {
        for_many(1500, 120, |graph| {
            let structure = structurize(graph, strategy, &mut ());
            assert_eq!(check(graph, &structure.program), Verdict::Equivalent);
            let blocks = structure
                .program
                .ops
                .iter()
                .filter_map(|op| if let Op::Block(block) = op { Some(*block) } else { None });
            let mut written: Vec<_> = blocks.collect();
            written.sort();
            let mut reachable: Vec<_> = petgraph::visit::Walker::iter(
                petgraph::visit::Dfs::new(graph, BlockId::ENTRY),
                graph,
            )
            .collect();
            reachable.sort();
            assert_eq!(written, reachable);
        });
    }
}
