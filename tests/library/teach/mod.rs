//! The course analyses, SSA construction, exercises and lessons.

mod course;
mod exercises;
mod lessons;
mod ssa;

use structurizer::ir::{Function, Graph};
use structurizer::story::Story;
use structurizer::strategy::Strategy;

fn story(text: &str) -> Story {
    Story::record(crate::graphs::parse(text), Strategy::Vkd3d)
}

fn story_of(graph: &Graph) -> Story {
    Story::record(Function::numbered("main", graph.clone()), Strategy::Vkd3d)
}
