mod compare;
mod costs;
mod findings;
mod run;
mod shrink;
mod torn;
mod waves;

use structurizer::ir::{Function, Graph};
use structurizer::read::Source;
use structurizer::story::Story;
use structurizer::strategy::Strategy;

fn stories(graph: &Graph) -> impl Iterator<Item = Story> {
    let record = |strategy| Story::record(Function::numbered("main", graph.clone()), strategy);
    Strategy::ALL.into_iter().map(record)
}

fn data(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn functions(bytes: &[u8]) -> Vec<Function> {
    Source::decode(bytes).unwrap().parse().unwrap().functions
}
