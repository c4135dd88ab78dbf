//! Every step can be shown and explained.

use crate::graphs::{for_many, parse};
use std::fmt::Write;
use structurizer::read::Source;
use structurizer::story::Event;
use structurizer::trace::{Phrase, StageKind, Subject};
use structurizer::view::listing::{Change, Mark, RowOptions};
use structurizer::{Function, Stage, Story, Strategy, Verdict, check, structurize};

const SEARCH: &str = "entry -> outer\nouter -> inner, done\ninner -> done, next\nnext -> inner, again\nagain -> outer";

/// Run with `BLESS=1` to accept new wording.
#[test]
fn narration_is_unchanged() {
    for strategy in Strategy::ALL {
        let story = Story::record(parse(SEARCH), strategy);
        let mut told = String::new();
        for moment in (0..=story.last_step()).map(|step| story.moment(step)) {
            writeln!(told, "{}: {}", moment.stage().name(), moment.sentence).unwrap();
            for (side, rows) in Change::at(&moment)
                .iter()
                .flat_map(|change| [('-', &change.before), ('+', &change.after)])
            {
                for row in rows {
                    writeln!(
                        told,
                        "  {side} {}{}",
                        "  ".repeat(row.depth as usize),
                        story.names().line(row.line)
                    )
                    .unwrap();
                }
            }
        }
        let path =
            format!("{}/tests/data/narration-{}.txt", env!("CARGO_MANIFEST_DIR"), strategy.name());
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(&path, &told).unwrap();
        }
        assert_eq!(told, std::fs::read_to_string(path).unwrap());
    }
}

#[test]
fn a_far_jump_is_routed_through_the_trampoline() {
    let story = Story::record(parse(SEARCH), Strategy::Vkd3d);
    let moment = story.moment(story.last_step());
    let rows = moment.rows(&story, RowOptions::default());
    let marked = |mark| rows.iter().find(|row| row.mark == Some(mark)).unwrap().subject;
    let done = story
        .function
        .graph
        .blocks()
        .find(|&block| story.function.block_name(block) == "done")
        .unwrap();
    let route = story.explain(marked(Mark::Launcher), &moment).route;
    assert_eq!(route, [marked(Mark::Launcher), marked(Mark::Trampoline), Subject::Block(done)]);
}

#[test]
fn every_step_has_words_and_every_subject_a_reason() {
    for strategy in Strategy::ALL {
        for_many(60, 16, |graph| {
            let story = Story::record(Function::numbered("main", graph.clone()), strategy);
            let size = story.structure.prepared.graph.len()
                + story.structure.prepared.graph.target_count();
            assert!(story.step_count() < 12 + 10 * size);
            for step in 0..=story.last_step() {
                let moment = story.moment(step);
                assert!(moment.sentence.to_string().ends_with('.'));
                let named = moment.sentence.0.iter().filter_map(|phrase| {
                    if let Phrase::Subject(_, subject) = phrase { Some(*subject) } else { None }
                });
                let rows =
                    moment.rows(&story, RowOptions { is_lowered: true, has_instructions: true });
                let shown = rows.iter().map(|row| row.subject).skip(step % 5).step_by(5);
                for subject in named.chain(moment.focus.iter().copied()).chain(shown) {
                    assert!(story.has(subject), "{subject:?}");
                    assert!(story.explain(subject, &moment).sentence.to_string().ends_with('.'));
                }
            }
        });
    }
}

#[test]
fn the_program_is_right_at_every_step_and_replaying_ends_at_the_result() {
    for strategy in Strategy::ALL {
        for_many(120, 30, |graph| {
            let story = Story::record(Function::numbered("main", graph.clone()), strategy);
            let own = story.stages().filter(|stage| matches!(stage, Stage::Own(..)));
            let steps =
                story.first_step_on(StageKind::Writing)..story.steps_of(own.last().unwrap()).end;
            for step in steps.clone() {
                let program = story.moment(step).program.unwrap();
                assert_eq!(
                    check(graph, &program),
                    Verdict::Equivalent,
                    "{strategy:?}, step {step}"
                );
            }
            let last = story.moment(steps.end - 1);
            assert_eq!(last.program.as_ref(), Some(&story.structure.labelled), "{strategy:?}");
            assert!(last.chart.is_placed.iter().all(|&is_placed| is_placed));
        });
    }
}

#[test]
fn steps_are_the_decisions_in_the_order_in_which_they_were_made() {
    for strategy in Strategy::ALL {
        for_many(100, 30, |graph| {
            let story = Story::record(Function::numbered("main", graph.clone()), strategy);
            let mut heard = Vec::new();
            let structure = structurize(graph, story.structure.method, &mut heard);
            assert_eq!(structure.program, structurize(graph, strategy, &mut ()).program);
            let own = (0..story.step_count())
                .filter(|&step| matches!(story.events()[step], Event::Own(_)));
            assert!(own.map(|step| story.stage_at(step)).eq(heard.iter().map(|it| it.stage())));
        });
    }
}

#[test]
fn a_stage_of_any_strategy_leads_to_steps_under_every_other() {
    for strategy in Strategy::ALL {
        let story = Story::record(parse(SEARCH), strategy);
        let has_no_values = [Stage::Copies, Stage::Phis, Stage::Temporaries];
        for stage in Stage::all().into_iter().filter(|stage| !has_no_values.contains(stage)) {
            let found = story.stage_at(story.steps_of(stage).start);
            assert!(found.name() == stage.name() || strategy.stage_named(stage.name()).is_none());
            assert!(!story.steps_of(stage).is_empty() && found.kind() >= stage.kind());
        }
    }
}

#[test]
fn an_edge_and_a_trampoline_name_the_condition_behind_them() {
    let source = "void f(int k) { while (a) { while (b) { if (k > 2) { g(); goto out; } \
                  switch (k) { case 1: h(); } } i(); } j(); out: l(); }";
    let function = Source::of_text(source).unwrap().parse().unwrap().functions.remove(0);
    let story = Story::record(function, Strategy::Vkd3d);
    let (moment, function) = (story.moment(usize::MAX), &story.function);
    let explain = |subject| story.explain(subject, &moment);
    let edges = function.graph.edges().map(|it| explain(Subject::Edge(it)).sentence.to_string());
    let edges: String = edges.collect();
    for test in ["`k > 2`.", "`!(k > 2)`.", "`k > 2` holds in", "`k == 1`.", "`k != 1`."] {
        assert!(edges.contains(&format!("is taken when {test}")), "{test} in {edges}");
    }
    let trampolines = story.structure.crossings.trampolines().iter();
    let mut told = trampolines.map(|it| explain(Subject::Trampoline(it.crossed)));
    let goto = told.find(|it| it.sentence.to_string().contains("`k > 2`")).unwrap();
    assert_eq!(function.text(function.blocks[goto.branch.unwrap()].condition.unwrap()), "k > 2");
}

#[test]
fn a_value_that_a_switch_tests_names_the_test_that_is_out_of_its_reach() {
    let source = "void f() { while (c()) { if (c()) { int op = h(); \
                  switch (op) { case 0: return; case 1: continue; case 2: g(); } } \
                  if (c()) return; break; } }";
    let function = Source::of_text(source).unwrap().parse().unwrap().functions.remove(0);
    let told = Story::record(function, Strategy::Vkd3d).moment(usize::MAX).sentence.to_string();
    assert!(told.starts_with("`op.1` is defined in `if1.then` and read by `op.1 "), "{told}");
    assert!(told.contains("a later test for the switch in `if1.then`."), "{told}");
}
