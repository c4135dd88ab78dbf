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
    Diagram, Diagrams, Drawing, Exporter, Form, Geometry, GraphOptions, Light, Overlay, Scene,
    View, Viewport,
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

#[test]
fn no_letter_of_the_opening_example_lies_on_a_loops_border() {
    let function = crate::graphs::parse(include_str!("../../../web/examples/search.cfg"));
    let story = Story::record(function, Strategy::default());
    let exporter = Exporter::new(&story, &GraphOptions::default(), RowOptions::default());
    let figures = exporter.whole(View::Graph, &story.moment(usize::MAX), &Light::default()).figures;
    let (mut letters, mut loops) = (Vec::new(), Vec::new());
    for shape in figures.iter().flat_map(|figure| &figure.shapes) {
        match (shape.class, &shape.form) {
            ("choice", &Form::Text(at, _)) => letters.push(Rect::at(at.moved(0, -4)).grown(3, 4)),
            ("tint", Form::Outlines(outlines)) => loops.extend(boxes(outlines)),
            _ => {}
        }
    }
    assert_eq!((letters.len(), loops.len()), (6, 2));
    for letter in letters {
        assert!(loops.iter().all(|it| it.holds(letter) || !it.meets(letter)), "{letter:?}");
    }
}

/// Checks the graph as read, in which switches are still whole, and counts its cases.
fn assert_labels_apart(function: Function) -> usize {
    let story = Story::record(function, Strategy::default());
    let exporter = Exporter::new(&story, &GraphOptions::default(), RowOptions::default());
    let Drawing { area, figures, .. } =
        exporter.whole(View::Graph, &story.moment(0), &Light::default());
    let (mut taken, mut cases) = (Vec::<Rect>::new(), 0);
    for shape in figures.iter().flat_map(|figure| &figure.shapes) {
        let rect = match (shape.class, &shape.form) {
            ("choice", &Form::Text(at, _)) => Rect::at(at.moved(0, -4)).grown(3, 4),
            ("case", Form::Text(at, text)) => {
                cases += 1;
                Rect::new(at.x, at.y - 8, Size::new(text.chars().count() as i32 * 20 / 3, 8))
            }
            ("plate", Form::Outlines(outlines)) => Rect::around(boxes(outlines)),
            _ => continue,
        };
        assert_eq!(taken.iter().find(|it| it.meets(rect)), None, "{shape:?}");
        assert!(shape.class != "case" || area.holds(rect), "{shape:?} is cut off");
        taken.push(rect);
    }
    cases
}

#[test]
fn labels_keep_off_each_other_and_off_blocks() {
    let cycle = "e -> a, b, c\na -> x, b, c, a\nb -> x, c, a, y\nc -> x, a, b, y\ny -> x";
    assert_eq!(assert_labels_apart(crate::graphs::parse(cycle)), 15);
    let mut cases = 0;
    for_many(300, 70, |graph| {
        cases += assert_labels_apart(Function::numbered("main", graph.clone()))
    });
    assert!(cases > 800, "{cases}");
}

fn boxes(outlines: &[Geometry]) -> impl Iterator<Item = Rect> {
    outlines
        .iter()
        .filter_map(|it| if let &Geometry::Box(rect, _) = it { Some(rect) } else { None })
}

#[test]
fn an_export_holds_every_badge_whole_and_leaves_out_what_is_folded() {
    let function = crate::graphs::parse("a -> b\nb -> c, d\nc -> b\n");
    let story = Story::record(function, Strategy::default());
    let moment = story.moment(usize::MAX);
    let badges = story.function.graph.blocks().map(|it| (Subject::Block(it), "●".repeat(8)));
    let overlay = Overlay { badges: badges.collect(), ..Overlay::default() };
    let light = Light::of_overlay(&overlay, &moment, None);
    let pills = |exporter: &Exporter, view| {
        let Drawing { area, figures, .. } = exporter.whole(view, &moment, &light);
        let shapes = figures.iter().flat_map(|it| &it.shapes).filter(|it| it.class == "pill");
        let is_whole =
            |form: &Form| matches!(form, Form::Outlines(it) if boxes(it).all(|it| area.holds(it)));
        shapes.filter(|shape| is_whole(&shape.form)).count()
    };
    let exporter = Exporter::new(&story, &GraphOptions::default(), RowOptions::default());
    assert_eq!(View::ALL.map(|view| pills(&exporter, view)), [4; 4]);
    let rows = moment.rows(&story, RowOptions::default());
    let loops = rows.iter().filter(|row| row.line.label().is_some()).map(|row| row.statement);
    assert_eq!(pills(&exporter.folding(loops.collect()), View::Structure), 2);
}
