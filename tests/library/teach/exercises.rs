//! Questions, their answers and their reasons.

use super::{story, story_of};
use crate::graphs::for_many;
use structurizer::analysis::Loops;
use structurizer::ir::BlockId;
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use structurizer::teach::exercise::{Difficulty, Kind, Question, Task, round};
use structurizer::trace::{Stage, Subject};
use structurizer::view::listing::RowOptions;

const SEARCH: &str = include_str!("../../../web/examples/search.cfg");

/// The reason for an answer given by labels, after whether it is right.
fn answer(story: &Story, question: Question, labels: &[&str]) -> String {
    let task = Task::new(story, question);
    let find =
        |label: &&str| *task.choices.iter().find(|&&it| Task::label(story, it) == *label).unwrap();
    let verdict = task.judge(story, &Vec::from_iter(labels.iter().map(find)));
    format!("{}: {}", verdict.is_right, verdict.reason)
}

fn block(story: &Story, name: &str) -> BlockId {
    story.function.graph.blocks().find(|&block| story.function.block_name(block) == name).unwrap()
}

#[test]
fn a_wrong_answer_gets_its_reason() {
    let story = story(SEARCH);
    let dominator = Question::Dominator(block(&story, "done"));
    let outer = Question::LoopBlocks(structurizer::ir::Edge {
        from: block(&story, "next"),
        to: block(&story, "rows"),
    });
    let next = Question::NextBlock(block(&story, "test"));
    let cases: [(_, &[&str], _); 13] = [
        (dominator, &["rows"], "true: Every path to `done` passes through `rows`"),
        (
            dominator,
            &["test"],
            "false: The path `entry → rows → done` gets to `done` without passing `test`",
        ),
        (dominator, &["entry"], "false: `entry` does dominate `done`, but it is not the last"),
        (Question::BackEdges, &["next → rows", "test → cells"], "true"),
        (
            Question::BackEdges,
            &["next → rows"],
            "false: Every path to `test` passes through `cells`",
        ),
        (
            Question::BackEdges,
            &["cells → next"],
            "false: The path `entry → rows → cells` gets to `cells` without",
        ),
        (
            outer,
            &["rows", "cells", "next"],
            "false: `test` reaches the latch without passing the header, by `test → cells → next`",
        ),
        (outer, &["entry"], "false: `entry` gets to the latch only through the header"),
        (next, &["next"], "false: `next` is ready, but lies outside the loop of `cells`"),
        (next, &["done"], "false: `done` is not ready: its predecessor `test`"),
        (
            Question::Trampolines,
            &["loop 0", "loop 1"],
            "false: Every jump inside loop 0 targets that loop",
        ),
        (Question::Launchers, &["break 0 (test → done)"], "false: The `break 1` after `cells`"),
        (Question::Launchers, &["break 0 (rows → done)"], "false: The innermost loop around"),
    ];
    for (question, labels, expected) in cases {
        let found = answer(&story, question, labels);
        assert!(found.starts_with(expected), "{found}");
    }
}

#[test]
fn an_edge_up_into_a_cycle_with_two_entries_is_no_back_edge() {
    let story = story("entry -> ping, pong\nping -> pong\npong -> ping, done");
    assert!(answer(&story, Question::BackEdges, &[]).starts_with("true"));
    assert!(
        answer(&story, Question::BackEdges, &["pong → ping"])
            .contains("`entry → pong` gets to `pong` without")
    );
}

#[test]
fn on_any_graph_only_the_answer_is_right_and_the_views_do_not_show_it() {
    let mut strategies = [Strategy::Vkd3d].into_iter().chain(Strategy::ALL).cycle();
    for_many(120, 16, |graph| {
        let story = Story::record(story_of(graph).function, strategies.next().unwrap());
        let loops = Loops::find(graph);
        for question in round(&story, None, 7) {
            let task = Task::new(&story, question);
            assert!(task.judge(&story, &task.answer).is_right);
            for &choice in &task.choices {
                let mut picked = task.answer.clone();
                picked.retain(|&other| other != choice);
                picked.extend((!task.answer.contains(&choice)).then_some(choice));
                let verdict = task.judge(&story, &picked);
                assert!(
                    !verdict.is_right && verdict.reason.to_string().len() > 35,
                    "{}",
                    verdict.reason
                );
            }
            let moment = story.moment(task.step);
            let rows = moment.rows(&story, RowOptions::default());
            let is_marked =
                |name| rows.iter().any(|row| row.mark.is_some_and(|mark| mark.name() == name));
            match question {
                Question::NextBlock(block) => {
                    assert_eq!(
                        moment.chart.is_placed.iter().filter(|&&it| it).count(),
                        story.chart.order.position(block) as usize
                    )
                }
                Question::Trampolines => assert!(!is_marked("trampoline") && !rows.is_empty()),
                Question::Launchers => assert!(is_marked("trampoline") && !is_marked("launcher")),
                Question::MergeNodes | Question::Arcs(_) => {
                    assert_eq!(moment.stage(), Stage::Loops)
                }
                _ => assert_eq!(moment.stage(), Stage::Read),
            }
            if question == Question::BackEdges && loops.is_reducible() {
                let is_back =
                    |it: &&Subject| matches!(**it, Subject::Edge(edge) if loops.is_back_edge(edge));
                assert!(task.choices.iter().filter(is_back).eq(&task.answer));
            }
        }
    });
}

#[test]
fn a_random_graph_has_every_kind_of_question_and_follows_from_its_seed() {
    for (difficulty, size) in Difficulty::ALL.into_iter().zip([6, 9, 12]) {
        let graphs = [1, 2, 3].map(|seed| difficulty.graph(seed));
        assert!(graphs[0] == difficulty.graph(1) && graphs[0] != graphs[1]);
        for story in graphs.iter().map(|text| story(text)) {
            let mut kinds: Vec<_> =
                round(&story, None, 0).into_iter().map(Question::kind).collect();
            kinds.dedup();
            assert_eq!(
                (story.function.graph.len(), kinds),
                (
                    size,
                    Vec::from_iter(Kind::ALL.into_iter().filter(|it| it.suits(Strategy::Vkd3d)))
                )
            );
        }
    }
}

#[test]
fn a_strategy_is_asked_about_in_its_own_terms() {
    let under = |strategy| Story::record(story(SEARCH).function, strategy);
    let (ramsey, bahmann) = (under(Strategy::Ramsey), under(Strategy::Bahmann));
    assert!(answer(&ramsey, Question::MergeNodes, &["done"]).starts_with("true"));
    let header = answer(&ramsey, Question::MergeNodes, &["rows"]);
    assert!(header.starts_with("false: `entry → rows` is the only forward edge"), "{header}");
    let (arcs, all) =
        (Question::Arcs(block(&bahmann, "cells")), ["test → cells", "test → done", "cells → next"]);
    assert!(answer(&bahmann, arcs, &all).starts_with("true"));
    assert!(answer(&bahmann, arcs, &all[..2]).ends_with("so it is an exit arc."));
    let kinds = |story| Vec::from_iter(round(story, None, 0).into_iter().map(Question::kind));
    assert!(
        kinds(&ramsey).contains(&Kind::Trampolines) && !kinds(&ramsey).contains(&Kind::NextBlock)
    );
    assert!(kinds(&bahmann).contains(&Kind::Arcs) && !kinds(&bahmann).contains(&Kind::Trampolines));
}
