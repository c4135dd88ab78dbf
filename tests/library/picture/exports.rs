//! Exported files, as the programs that they are meant for read them.

use crate::graphs::{for_many, parse};
use crate::read::{file, read};
use serde_json::Value;
use std::io::Write;
use std::process::{Command, Stdio};
use structurizer::generate::Family;
use structurizer::ir::{Exit, Function, FunctionBuilder, Span, Undefined};
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use structurizer::trace::Stage;
use structurizer::view::draw::{Drawing, Exporter, GraphOptions, Light, View};
use structurizer::view::listing::RowOptions;
use structurizer::write::{dot, handout, svg, tikz};

const NAMES: [&str; 14] = [
    "<script>x()</script>",
    "say \"hi\" 'there'",
    "back\\slash\\",
    "\\N\\l\\input{x}",
    "%100%",
    "}{",
    "a|b <p> c:",
    "&lt; & ]]> &#65;",
    "$x^2_i$ ~ #1 ^^5c",
    "größe «é»",
    "入口 λ 😀",
    "node",
    "a -> b; --",
    "&1",
];

/// A loop with a jump out of it, whose blocks, instructions and own name are all [`NAMES`].
fn hostile() -> Function {
    let (mut builder, span) = (FunctionBuilder::new(NAMES[0]), Span::default());
    let labels = NAMES.map(|name| builder.label(name, span));
    for (index, name) in NAMES.into_iter().enumerate() {
        let other = match index {
            3 => Some(labels[9]),
            5 => Some(labels[2]),
            _ => None,
        };
        let targets = Vec::from_iter(labels.get(index + 1).copied().into_iter().chain(other));
        builder.begin(labels[index], span).unwrap();
        builder.instruction(name, span);
        builder.end(Exit::with_targets(targets.len()), &targets, span);
    }
    builder.finish(Undefined::Refused).unwrap()
}

fn names(function: &Function) -> Vec<&str> {
    function.graph.blocks().map(|block| function.block_name(block)).collect()
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut out = Vec::new();
    write(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn exporter(story: &Story) -> Exporter<'_> {
    let graph = GraphOptions { has_instructions: true, ..GraphOptions::default() };
    Exporter::new(story, &graph, RowOptions { has_instructions: true, is_lowered: false })
}

fn draw(exporter: &Exporter, view: View, step: usize) -> Drawing {
    let moment = exporter.story.moment(step);
    exporter.whole(view, &moment, &Light::new(exporter.story, &moment, None))
}

/// What a program prints for an input. It must succeed without a warning.
fn through(command: &mut Command, input: &str) -> String {
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("`./run test` installs it");
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
    assert!(output.status.success() && stderr.is_empty(), "{stdout}{stderr}");
    stdout
}

#[test]
fn dot_reads_back_as_the_same_graph() {
    let test = |function: &Function| {
        for has_instructions in [false, true] {
            let back = &read(written(|out| dot::write(out, function, has_instructions)))[0];
            assert_eq!((&back.graph, names(back)), (&function.graph, names(function)));
            assert_eq!(back.name, function.name);
        }
    };
    for_many(60, 40, |graph| test(&Function::numbered("main", graph.clone())));
    test(&parse("a -> switch b\nb -> switch c, entry\nentry -> c, c"));
    test(&parse(&format!("{} -> b", "long".repeat(9000))));
    test(&hostile());
    read(file("terrain.ll")).iter().chain(&read(file("bytecode.ll"))).for_each(test);
}

#[test]
fn graphviz_shows_names_as_they_are() {
    for has_instructions in [false, true] {
        let text = written(|out| dot::write(out, &hostile(), has_instructions));
        let drawn = through(Command::new("dot").arg("-Tjson"), &text);
        let drawn: Value = serde_json::from_str(&drawn).unwrap();
        let nodes = drawn["objects"].as_array().unwrap();
        assert_eq!((nodes.len(), drawn["edges"].as_array().unwrap().len()), (NAMES.len(), 15));
        for (node, name) in nodes.iter().zip(NAMES) {
            let mut texts = node["_ldraw_"].as_array().unwrap().iter();
            let heading = texts.find_map(|op| op["text"].as_str()).unwrap();
            assert!(heading == name || heading == format!("{name}:"), "{heading} for {name}");
        }
    }
}

#[test]
fn svg_is_well_formed_and_keeps_names_as_text() {
    let story = Story::record(hostile(), Strategy::default());
    let exporter = exporter(&story);
    for view in View::ALL {
        let drawing = (NAMES[0].to_owned(), draw(&exporter, view, story.last_step()));
        for count in [1, 2] {
            let text = written(|out| svg::write(out, &vec![drawing.clone(); count]));
            let document = roxmltree::Document::parse(&text).unwrap();
            assert!(!document.descendants().any(|node| node.has_tag_name("script")));
            let texts = Vec::from_iter(document.descendants().filter_map(|node| node.text()));
            NAMES.iter().for_each(|name| assert!(texts.contains(name), "{name} in {view:?}"));
        }
    }
}

#[test]
fn latex_takes_every_view() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("tikz");
    std::fs::create_dir_all(&folder).unwrap();
    let far_jump = "e -> a\na -> b, x\nb -> c, l\nc -> x, b\nl -> switch a, a, a";
    let mut pictures = Vec::new();
    for (function, views) in [(hostile(), &View::ALL[..1]), (parse(far_jump), &View::ALL[..])] {
        let story = Story::record(function, Strategy::default());
        let (exporter, step) = (exporter(&story), story.steps_of(Stage::Launchers).end - 1);
        let picture = |&view| written(|out| tikz::write(out, &draw(&exporter, view, step)));
        pictures.extend(views.iter().map(picture));
    }
    // The first document takes the others' pictures too, as a user's notes would.
    let body = |document: &String| document.split_once("\\begin{document}").unwrap().1.to_owned();
    let all = pictures[0].clone() + &String::from_iter(pictures[1..].iter().map(body));
    std::fs::write(folder.join("all.tex"), all.replacen("\\end{document}", "\\newpage", 4))
        .unwrap();
    let mut latex = Command::new("pdflatex");
    latex.args(["-halt-on-error", "-no-shell-escape", "-interaction=nonstopmode", "all.tex"]);
    let log = latex.current_dir(&folder).output().expect("`./run test` installs it").stdout;
    let log = String::from_utf8_lossy(&log);
    assert!(log.contains("Output written on all.pdf (5 pages"), "{log}");
}

#[test]
fn a_handout_has_each_step_of_its_stage() {
    let story = Story::record(hostile(), Strategy::default());
    for stage in story.stages() {
        assert_eq!(handout::check(&story, stage), Ok(()));
        let page = written(|out| handout::write(out, &exporter(&story), stage));
        assert_eq!(page.matches("<li>").count(), story.steps_of(stage).len());
        assert!(page.matches("<svg").count() >= story.steps_of(stage).len());
        assert!(!page.contains("<script"));
    }
}

#[test]
fn what_is_too_large_for_its_form_is_refused() {
    let function = Function::numbered("main", Family::Ladder.generate(2000, 0));
    let story = Story::record(function, Strategy::default());
    assert!(handout::check(&story, Stage::named("Order").unwrap()).is_err());
    assert!(tikz::check(&draw(&exporter(&story), View::Graph, 0)).is_err());
}
