//! Graphs that vkd3d refuses get an answer, and the step says why.

use crate::graphs::{for_many, parse};
use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;
use structurizer::analysis::Loops;
use structurizer::ir::{BlockId, Graph, Id};
use structurizer::program::Op;
use structurizer::story::Story;
use structurizer::strategy::{Strategy, structurize};
use structurizer::trace::Stage;
use structurizer::transform::prepare::{Origin, Prepared, repair};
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

/// Steensgaard's forest by its definition: the entries of each cycle that has several.
fn entries_by_definition(
    graph: &Graph,
    inside: &[BlockId],
    live: &[BlockId],
    found: &mut Vec<Vec<BlockId>>,
) {
    let edges =
        graph.edges().filter(|edge| inside.contains(&edge.from) && inside.contains(&edge.to));
    let numbered = edges.map(|edge| (edge.from.index() as u32, edge.to.index() as u32));
    for nodes in
        tarjan_scc(&DiGraph::<(), ()>::from_edges(numbered)).iter().filter(|it| it.len() > 1)
    {
        let mut cycle: Vec<_> = nodes.iter().map(|node| BlockId::new(node.index())).collect();
        cycle.sort();
        let enters =
            |from: &BlockId, to| !cycle.contains(from) && graph.targets(*from).contains(&to);
        let (entries, rest): (Vec<_>, Vec<_>) = cycle
            .iter()
            .partition(|&&to| to == BlockId::ENTRY || live.iter().any(|from| enters(from, to)));
        found.extend((entries.len() > 1).then_some(entries));
        entries_by_definition(graph, &rest, live, found);
    }
}

#[test]
fn dispatchers_are_those_of_the_definition() {
    let check = |graph: &Graph| {
        let live = Loops::find(graph).reachable().to_vec();
        let mut expected = Vec::new();
        entries_by_definition(graph, &live, &live, &mut expected);
        let (prepared, _) = repair(Prepared::unchanged(graph));
        let is_header =
            |&it: &BlockId| matches!(prepared.origins[it], Origin::Dispatch { index: 0, .. });
        let mut found: Vec<_> =
            prepared.invented().filter(is_header).map(|it| prepared.entries(it)).collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected);
    };
    for_many(300, 60, check);
    // Two-way chains with a few other edges nest deeply, and fall apart on the way.
    for seed in 0..100 {
        let mut random = fastrand::Rng::with_seed(seed);
        let line = |n: u32| {
            let back = if random.u8(..6) == 0 { random.u32(1..=40) } else { n.max(2) - 1 };
            format!("b{n} -> b{back}, b{}\n", n + 1)
        };
        check(
            &parse(&format!("entry -> b1, b40\n{}", String::from_iter((1..=40).map(line)))).graph,
        );
    }
}
