//! Node splitting repairs a cycle with copies in place of a selector, within its budget.

use crate::graphs::{for_many, parse};
use structurizer::view::draw::{Exporter, GraphOptions, Light, View};
use structurizer::view::listing::RowOptions;
use structurizer::{Function, Irreducible, Options, Story, Strategy, Verdict, check, structurize};

fn splitting(strategy: Strategy) -> Options {
    Options { irreducible: Irreducible::Split, ..strategy.into() }
}

#[test]
fn the_entry_that_needs_fewer_copies_stays_the_header() {
    let story =
        Story::record(parse("top -> a, c\na -> b\nb -> c\nc -> a, end"), splitting(Strategy::Lean));
    let counts = story.structure.counts();
    assert_eq!(
        (counts.copies, counts.stores, story.structure.prepared.repairs.dispatchers),
        (1, 0, 0)
    );
    let told = story.moment(1).sentence.to_string();
    assert!(told.contains("before `a` is copied: `c`"), "{told}");
}

#[test]
fn every_strategy_is_right_with_copies() {
    let mut with_copies = 0;
    for strategy in Strategy::ALL {
        for_many(200, 30, |graph| {
            let structure = structurize(graph, splitting(strategy), &mut ());
            assert_eq!(check(graph, &structure.program), Verdict::Equivalent);
            let has_stopped = structure.prepared.splitting_note().is_some();
            assert!(has_stopped || structure.prepared.repairs.dispatchers == 0);
            with_copies += usize::from(structure.counts().copies > 0);
        });
    }
    assert!(with_copies > 100, "{with_copies}");
}

#[test]
fn past_its_budget_it_falls_back_and_says_so() {
    let names: Vec<_> = (0..12).map(|index| format!("n{index}")).collect();
    let all = names.join(", ");
    let clique: String = names.iter().map(|name| format!("{name} -> {all}\n")).collect();
    let graph = parse(&format!("top -> {all}\n{clique}")).graph;
    let structure = structurize(&graph, splitting(Strategy::Ramsey), &mut ());
    assert!((1..=4 * graph.len()).contains(&structure.counts().copies));
    assert!(structure.prepared.splitting_note().unwrap().contains("at most 52 copies"));
    assert_eq!(check(&graph, &structure.program), Verdict::Equivalent);
}

#[test]
fn copies_are_told_and_drawn_at_every_step() {
    let graph = parse("top -> a, b\na -> switch b, a, c\nb -> switch end, a, c\nc -> b, end").graph;
    for strategy in Strategy::ALL {
        let story = Story::record(Function::numbered("main", graph.clone()), splitting(strategy));
        let graph_options = GraphOptions { has_instructions: true, ..GraphOptions::default() };
        let exporter = Exporter::new(&story, &graph_options, RowOptions::default());
        for moment in (0..story.step_count()).map(|step| story.moment(step)) {
            let light = Light::new(&story, &moment, moment.focus.first().copied());
            View::ALL.into_iter().for_each(|view| drop(exporter.whole(view, &moment, &light)));
        }
        let rows = story.moment(story.last_step()).rows(&story, RowOptions::default());
        assert!(rows.iter().any(|row| story.names().line(row.line).contains(".copy")));
    }
}
