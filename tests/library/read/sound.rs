//! What must hold for any bytes at all. The fuzzer shares this with the tests.

use structurizer::ir::{Function, Id};
use structurizer::read::Source;
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use structurizer::trace::Stage;
use structurizer::write::diagnostic::Reporter;
use structurizer::write::ir;

/// Reading gives errors that can be shown, or functions that the later passes can take.
pub fn check(bytes: &[u8]) {
    let Ok(source) = Source::decode(bytes) else { return };
    let (functions, problems) = match source.parse() {
        Ok(module) => (module.functions, module.problems),
        Err(problem) => (Vec::new(), vec![problem]),
    };
    let reporter = Reporter::new("", &source.text);
    for problem in problems {
        assert!(problem.span.is_none_or(|span| source.text.get(span.range()).is_some()));
        assert!(!problem.help.is_empty());
        reporter.error(&problem);
    }
    functions.into_iter().for_each(|function| check_function(function, &source.text));
}

fn check_function(function: Function, text: &str) {
    let graph = &function.graph;
    assert!(!graph.is_empty() && graph.len() == function.blocks.len());
    assert!(graph.edges().all(|edge| edge.to.index() < graph.len()));
    let blocks = function.blocks.values().iter().map(|block| block.span);
    let mut spans = blocks.chain(function.instructions.items().iter().map(|line| line.span));
    assert!(spans.all(|span| text.get(span.range()).is_some()));

    let story = Story::record(function, Strategy::Vkd3d);
    ir::write(&mut std::io::sink(), story.ssa_names()).unwrap();
    for stage in [Stage::Copies, Stage::Phis, Stage::Temporaries] {
        story.steps_of(stage).take(4).for_each(|step| drop(story.moment(step)));
    }
}
