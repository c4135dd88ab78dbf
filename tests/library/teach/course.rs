//! Each analysis's last table is held against its definition, on graphs of every kind.

use super::{story, story_of};
use crate::graphs::{for_many, parse};
use std::collections::BTreeMap;
use structurizer::analysis::{Dominators, Frontiers, Loops, Paths};
use structurizer::generate::Family;
use structurizer::ir::{BlockId, Graph};
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use structurizer::teach::course::{Frame, MAX_TEXTBOOK_BLOCKS, Topic};
use structurizer::trace::Subject;
use structurizer::write::bril::{self, Relation};

fn frames(story: &Story, topic: Topic) -> Vec<Frame> {
    let course = topic.record(story.names()).unwrap();
    (0..course.steps()).map(|step| course.frame(story.names(), step)).collect()
}

fn last(story: &Story, topic: Topic) -> Frame {
    let course = topic.record(story.names()).unwrap();
    course.frame(story.names(), course.steps() - 1)
}

/// The first and last cell of each row of a table.
fn column(frame: &Frame, table: usize) -> BTreeMap<&str, &str> {
    let rows = frame.tables[table].rows.iter();
    rows.map(|row| (&*row.cells[0].text, &*row.cells[row.cells.len() - 1].text)).collect()
}

pub fn frontier(graph: &Graph, dominators: &Dominators, block: BlockId) -> Vec<BlockId> {
    let is_in = |&to: &BlockId| {
        graph.edges().any(|edge| edge.to == to && dominators.dominates(block, edge.from))
            && (to == block || !dominators.dominates(block, to))
    };
    graph.blocks().filter(is_in).collect()
}

#[test]
fn every_step_is_told_and_points_at_the_graph_as_read() {
    let mut rng = fastrand::Rng::with_seed(3);
    for_many(50, 14, |graph| {
        let story = Story::record(super::ssa::random_program(graph, &mut rng), Strategy::Vkd3d);
        let graph = &story.function.graph;
        for frame in Topic::ALL.into_iter().flat_map(|topic| frames(&story, topic)) {
            let text = frame.sentence.to_string();
            assert!(text.ends_with('.') && !text.contains("  ") && !text.contains(" ."), "{text}");
            let overlay = &frame.overlay;
            for subject in
                overlay.focus.iter().chain(&overlay.witnesses).chain(overlay.badges.keys())
            {
                assert!(match *subject {
                    Subject::Block(block) => story.structure.prepared.is_input(block),
                    Subject::Edge(edge) => graph.targets(edge.from).contains(&edge.to),
                    _ => false,
                });
            }
            assert!(
                frame
                    .tables
                    .iter()
                    .all(|it| it.rows.iter().all(|row| row.cells.len() == it.columns.len()))
            );
        }
    });
}

#[test]
fn both_textbook_methods_find_the_dominators_that_petgraph_finds() {
    let mut most_passes = 0;
    for_many(200, 40, |graph| {
        let (story, expected) =
            (story_of(graph), petgraph::algo::dominators::simple_fast(graph, BlockId::ENTRY));
        for topic in [Topic::Definition, Topic::Iteration] {
            let frame = last(&story, topic);
            let found = column(&frame, 0);
            for block in graph.blocks().skip(1) {
                let parent = expected.immediate_dominator(block).map(|it| it.number().to_string());
                assert_eq!(found.get(&*block.number().to_string()).copied(), parent.as_deref());
            }
        }
        let passes = last(&story, Topic::Iteration).tables[0].columns.len() - 2;
        assert!(passes <= 2 || !Loops::find(graph).is_reducible());
        most_passes = most_passes.max(passes);
    });
    assert!(most_passes > 2);
}

#[test]
fn a_search_numbers_blocks_and_tells_the_four_classes_apart() {
    let story = story("a -> b, d\nb -> c, e\nc -> b, e\nd -> e\nlost -> a");
    let frame = last(&story, Topic::DepthFirst);
    let classes = column(&frame, 1);
    let found = ["a → b", "c → b", "b → e", "d → e"].map(|edge| classes[edge]);
    assert_eq!(found, ["tree", "retreating", "forward", "cross"]);
    assert_eq!(
        column(&frame, 0),
        [("a", "1"), ("d", "2"), ("b", "3"), ("c", "4"), ("e", "5")].into()
    );
    assert!(frame.sentence.to_string().contains("reaches `lost`, so it is left out"));
}

#[test]
fn a_textbooks_graph_has_its_results_told_whole() {
    let chain = story(&String::from_iter((1..10).map(|it| format!("{it} -> {}\n", it + 1))));
    for topic in [Topic::DepthFirst, Topic::Definition, Topic::Frontiers] {
        assert!(frames(&chain, topic).iter().all(|it| !it.sentence.to_string().contains(" more")));
    }
    let order = last(&chain, Topic::DepthFirst).sentence.to_string();
    assert!(order.contains("`1`, `2`, `3`, `4`, `5`, `6`, `7`, `8`, `9` and `10`."), "{order}");
}

#[test]
fn iteration_names_its_numbers_and_ends_on_the_graph_at_hand() {
    let told = |text| {
        let frames = frames(&story(text), Topic::Iteration);
        String::from_iter(frames.iter().map(|frame| frame.sentence.to_string()))
    };
    let (diamond, tangle) = (told("a -> b, c\nb -> d\nc -> d"), told("a -> b, c\nb -> c\nc -> b"));
    assert!(diamond.contains("higher RPO number") && diamond.contains("This graph is reducible"));
    assert!(tangle.contains("This graph is irreducible") && !tangle.contains(" reducible"));
}

#[test]
fn post_dominators_lie_on_every_path_to_an_exit() {
    let mut endless = 0;
    for_many(200, 25, |graph| {
        let frame = last(&story_of(graph), Topic::PostDominators);
        let (found, from_entry) = (column(&frame, 0), Paths::from(graph, BlockId::ENTRY, None));
        let is_exit = |&block: &BlockId| frame.overlay.badges.contains_key(&Subject::Block(block));
        let exits: Vec<_> = graph.blocks().filter(is_exit).collect();
        for &exit in exits.iter().filter(|&&exit| !graph.targets(exit).is_empty()) {
            let onwards = Paths::from(graph, exit, None);
            assert!(exits.iter().all(|&other| other == exit || !onwards.reaches(other)));
            endless += 1;
        }
        for block in graph.blocks().filter(|&block| from_entry.reaches(block)) {
            let name = block.number().to_string();
            let above: Vec<_> =
                std::iter::successors(Some(&*name), |below| found.get(below).copied()).collect();
            for other in graph.blocks() {
                let paths = Paths::from(graph, block, Some(other));
                let is_avoided = exits.iter().any(|&exit| paths.reaches(exit));
                assert_eq!(above.contains(&&*other.number().to_string()), !is_avoided);
            }
        }
    });
    assert!(endless > 5);
}

#[test]
fn frontiers_are_those_of_the_definition() {
    for_many(200, 40, |graph| {
        let dominators = Dominators::find(graph);
        let frontiers = Frontiers::new(graph, &dominators);
        for block in graph.blocks() {
            assert_eq!(frontiers.of(block), frontier(graph, &dominators, block));
        }
    });
}

#[test]
fn a_graph_collapses_exactly_if_it_is_reducible() {
    let mut seen = [0; 2];
    for_many(300, 30, |graph| {
        let is_one_node = last(&story_of(graph), Topic::Collapse).tables[0].total == 1;
        assert_eq!(is_one_node, Loops::find(graph).is_reducible());
        seen[usize::from(is_one_node)] += 1;
    });
    assert!(seen.iter().all(|&count| count > 10));
}

#[test]
fn only_the_quadratic_methods_refuse_a_large_graph() {
    let story = story_of(&Family::Nest.generate(20 * MAX_TEXTBOOK_BLOCKS, 0));
    for topic in [Topic::Definition, Topic::Iteration, Topic::Collapse] {
        assert!(
            topic.record(story.names()).err().unwrap().message.contains("limited to 300 blocks")
        );
    }
    for topic in [Topic::DepthFirst, Topic::PostDominators, Topic::Frontiers] {
        let table = &last(&story, topic).tables[0];
        assert!(table.total >= 6000 && table.rows.len() == 100);
    }
}

#[test]
fn bril_json_gives_an_entry_with_predecessors_a_fresh_one() {
    let function = parse("top -> entry1, out\nentry1 -> top\nlost -> out");
    let written = |relation| {
        let mut text = Vec::new();
        bril::write(&mut text, &function, relation).unwrap();
        let value: serde_json::Value = serde_json::from_slice(&text).unwrap();
        assert_eq!(text, format!("{value:#}\n").as_bytes());
        value.to_string().replace('"', "")
    };
    assert_eq!(
        written(Relation::Dominators),
        "{entry1:[entry1,entry2,top],entry2:[entry2],lost:[],out:[entry2,out,top],top:[entry2,top]}"
    );
    assert_eq!(written(Relation::Tree), "{entry1:[],entry2:[top],lost:[],out:[],top:[entry1,out]}");
    assert_eq!(written(Relation::Frontiers), "{entry1:[top],entry2:[],lost:[],out:[],top:[top]}");
}
