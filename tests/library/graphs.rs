//! Graphs to test on.

use structurizer::generate::{Family, relisted};
use structurizer::ir::{Function, Graph};
use structurizer::read::Source;

pub fn parse(text: &str) -> Function {
    Source::decode(text.as_bytes()).unwrap().parse().unwrap().functions.remove(0)
}

/// Calls `test` on `count` graphs of the random families, and on a few of the regular ones.
/// Every other graph lists its blocks in a random order. A failure prints the graph.
pub fn for_many(count: u64, largest: u64, mut test: impl FnMut(&Graph)) {
    let random = [Family::Shader, Family::Goto, Family::Wild, Family::Plain, Family::Goto];
    let regular = [Family::Diamonds, Family::Nest, Family::Ladder, Family::Switch];
    let families = regular.repeat(2).into_iter().chain(random.into_iter().cycle());
    for (seed, family) in (0..count).zip(families) {
        let mut graph = family.generate((4 + seed * 7 % largest) as usize, seed);
        if seed % 2 == 1 {
            let mut order: Vec<_> = graph.blocks().collect();
            fastrand::Rng::with_seed(seed).shuffle(&mut order[1..]);
            graph = relisted(&graph, &order);
        }
        let _report = PrintOnPanic(&graph);
        test(&graph);
    }
}

struct PrintOnPanic<'a>(&'a Graph);

impl Drop for PrintOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprint!("{}", structurizer::write::cfg::to_string(self.0));
        }
    }
}
