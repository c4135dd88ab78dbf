//! Every step can be shown and explained.

use crate::graphs::{for_many, parse};
use std::fmt::Write;
use structurizer::ir::Function;
use structurizer::steps::{Phrase, RowOptions, Story, Subject};
use structurizer::structure::Strategy;
use structurizer::view::listing::Mark;

const SEARCH: &str = "entry -> outer\nouter -> inner, done\ninner -> done, next\nnext -> inner, again\nagain -> outer";

/// Run with `BLESS=1` to accept new wording.
#[test]
fn narration_is_unchanged() {
    for strategy in Strategy::ALL {
        let story = Story::record(parse(SEARCH), strategy);
        let mut told = String::new();
        for moment in (0..=story.last_step()).map(|step| story.moment(step)) {
            writeln!(told, "{}: {}", moment.stage().name(), moment.sentence).unwrap();
            for (side, rows) in moment
                .change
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
            assert!(story.events().len() < 12 + 8 * size);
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
            let replayed = story.moment(story.last_step()).tree.unwrap();
            assert!(replayed.items().eq(story.structure.tree.items()));
        });
    }
}

#[test]
fn a_moment_is_the_same_from_any_other() {
    for strategy in Strategy::ALL {
        for_many(25, 12, |graph| {
            let story = Story::record(Function::numbered("main", graph.clone()), strategy);
            let (mut rng, mut known) = (fastrand::Rng::with_seed(1), story.moment(0));
            for _ in 0..40 {
                let step = (known.step + rng.usize(..12)) % story.events().len();
                known = story.moment_from(Some(&known), step);
                assert_eq!(format!("{known:?}"), format!("{:?}", story.moment(step)));
            }
        });
    }
}
