//! What the views show as the steps go by.

use crate::graphs::for_many;
use std::collections::HashMap;
use std::iter::repeat;
use structurizer::generate::Family;
use structurizer::ir::Function;
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use structurizer::trace::{Stage, Subject};
use structurizer::view::draw::{
    Diagram, Diagrams, Drawing, Exporter, Form, GraphOptions, Light, Scene, View, Viewport,
};
use structurizer::view::layout::{Point, Rect, Size};
use structurizer::view::listing::RowOptions;

#[test]
fn no_block_moves_once_the_graph_is_prepared() {
    for_many(16, 12, |graph| {
        for strategy in Strategy::ALL {
            let story = Story::record(Function::numbered("main", graph.clone()), strategy);
            let exporter = Exporter::new(&story, &GraphOptions::default(), RowOptions::default());
            let mut places: HashMap<(&str, Subject), Form> = HashMap::new();
            for step in story.steps_of(Stage::Prepare).start..story.step_count() {
                let moment = story.moment(step);
                let light = Light::new(&story, &moment, None);
                for view in [View::Graph, View::Dominators, View::Intervals] {
                    let figures = exporter.whole(view, &moment, &light).figures;
                    let blocks = figures.iter().filter(|figure| figure.name.is_some());
                    for block in blocks.filter(|figure| !figure.class().contains("waiting")) {
                        let plate = block.shapes.iter().find(|it| it.class == "plate").unwrap();
                        let first = places.entry((view.name(), block.subject.unwrap()));
                        assert_eq!(*first.or_insert(plate.form.clone()), plate.form);
                    }
                }
            }
            let (blocks, placed) = (&story.structure.prepared.graph, story.chart.order.blocks());
            assert_eq!(places.len(), blocks.len() + 2 * placed.len());
        }
    });
}

#[test]
fn a_window_holds_few_figures_however_large_the_graph() {
    for family in Family::ALL {
        let function = Function::numbered("main", family.generate(5000, 1));
        let story = Story::record(function, Strategy::default());
        let (diagrams, moment) = (Diagrams::new(&story), story.moment(story.last_step()));
        let scene =
            Scene { story: &story, moment: &moment, light: &Light::new(&story, &moment, None) };
        let graph = Diagram::Graph(diagrams.graph(&moment));
        for diagram in
            [graph, Diagram::Tree(&diagrams.tree), Diagram::Intervals(&diagrams.intervals)]
        {
            let block = story.chart.order.blocks()[story.chart.order.blocks().len() / 2];
            let middle = diagram.locate(&story, Subject::Block(block)).unwrap();
            for zoom in [1, 4, 50, 1000] {
                let area = Rect::new(middle.left, middle.top, Size::default())
                    .grown(400 * zoom, 400 * zoom);
                let figures = scene
                    .draw(diagram, Viewport::Window { area, scale: 1.0 / f64::from(zoom) })
                    .figures;
                assert!((1..3000).contains(&figures.len()), "{family:?} {zoom} {}", figures.len());
                let is_drawn = figures.iter().any(|it| it.subject == Some(Subject::Block(block)));
                assert!(is_drawn || zoom > 1, "{family:?}");
            }
        }
    }
}

#[test]
fn pointing_finds_blocks_and_merging_loses_no_shape() {
    let pieces = |drawing: &Drawing| {
        let mut pieces = Vec::new();
        for (figure, shape) in drawing.figures.iter().flat_map(|it| repeat(it).zip(&it.shapes)) {
            let look = format!("{} {}", figure.class(), shape.class);
            match &shape.form {
                Form::Outlines(all) => pieces.extend(all.iter().map(|it| format!("{look} {it:?}"))),
                text => pieces.push(format!("{look} {text:?}")),
            }
        }
        pieces.sort();
        pieces
    };
    for_many(24, 30, |graph| {
        let story = Story::record(Function::numbered("main", graph.clone()), Strategy::default());
        let (diagrams, moment) =
            (Diagrams::new(&story), story.moment(story.steps_of(Stage::Loops).start));
        let scene =
            Scene { story: &story, moment: &moment, light: &Light::new(&story, &moment, None) };
        let diagram = Diagram::Graph(diagrams.graph(&moment));
        let drawing = scene.draw(diagram, Viewport::Whole(diagram.bounds()));
        assert_eq!(pieces(&drawing.merged()), pieces(&drawing));
        for subject in graph.blocks().map(Subject::Block) {
            let middle = diagram.locate(&story, subject).unwrap().centre();
            assert_eq!(drawing.figure_at(middle, 6).unwrap().subject, Some(subject));
        }
        assert_eq!(drawing.figure_at(Point::new(0, -100), 6), None);
    });
}
