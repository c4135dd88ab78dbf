//! The `vkd3d` strategy gives vkd3d's results, and each is right.

use super::reference;
use crate::graphs::{for_many, parse};
use std::fs;
use structurizer::generate::Family;
use structurizer::strategy::Names;
use structurizer::trace::StageKind;
use structurizer::view::listing::Rows;
use structurizer::{Function, Story, Strategy, Verdict, check, write};

/// The traces were logged by vkd3d 1.17.
#[test]
fn traces_equal_vkd3ds() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/traces")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    let graphs: Vec<_> = paths.filter(|path| path.extension().unwrap() == "cfg").collect();
    assert!(!graphs.is_empty());
    for path in graphs {
        let function = parse(&fs::read_to_string(&path).unwrap());
        let mut trace = Vec::new();
        write::vkd3d::write(&mut trace, &Story::record(function, Strategy::Vkd3d)).unwrap();
        let expected = fs::read_to_string(path.with_extension("trace")).unwrap();
        assert_eq!(String::from_utf8(trace).unwrap(), expected, "{}", path.display());
    }
}

#[test]
fn the_fast_passes_agree_with_the_obvious_ones() {
    for_many(1500, 90, |graph| {
        let story = Story::record(Function::numbered("main", graph.clone()), Strategy::Vkd3d);
        let (structure, built) = (&story.structure, story.first_step_on(StageKind::Writing));
        let (graph, loops) = (&structure.prepared.graph, &structure.loops);
        let order = reference::order(graph, loops);
        assert_eq!(story.chart.order.blocks(), order);
        let spans = story
            .chart
            .intervals
            .iter()
            .map(|(label, it)| (it.begin, it.end, structure.loop_of(label).is_none()));
        assert_eq!(spans.collect::<Vec<_>>(), reference::intervals(graph, loops, &order));
        assert_eq!(
            reference::nested(&structure.labelled),
            reference::optimise(reference::nested(&story.moment(built).program.unwrap()))
        );
    });
}

#[test]
fn deep_graphs_fit_a_small_stack() {
    let run = || {
        for strategy in Strategy::ALL {
            for family in [Family::Nest, Family::Ladder, Family::Switch, Family::Diamonds] {
                let story =
                    Story::record(Function::numbered("deep", family.generate(6000, 0)), strategy);
                let Names { function, structure } = story.names();
                assert_ne!(story.moment(story.last_step()).sentence.0, []);
                assert!(!matches!(check(&function.graph, &structure.program), Verdict::Differs(_)));
                let (mut json, mut text) = (Vec::new(), Vec::new());
                write::json::write(&mut json, story.names()).unwrap();
                write::text::write(
                    &mut text,
                    story.names(),
                    &Rows::new(None).marked(&structure.labelled, &structure.crossings, |_| true),
                )
                .unwrap();
                assert!(
                    json.len().max(text.len()) < 1000 * function.graph.len(),
                    "{family:?} is not linear"
                );
            }
        }
    };
    std::thread::Builder::new().stack_size(96 << 10).spawn(run).unwrap().join().unwrap();
}
