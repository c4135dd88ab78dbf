//! How long running, waves, comparing, shrinking and writing shaders take on large graphs.

use crate::support;
use std::convert::Infallible;
use std::time::Duration;
use structurizer::analysis::NextEdges;
use structurizer::debug::compare::compare;
use structurizer::debug::run::RandomEdges;
use structurizer::debug::shrink::{Property, shrink};
use structurizer::debug::waves::{Wave, ambiguities};
use structurizer::generate::Family;
use structurizer::ir::Function;
use structurizer::read::Source;
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use structurizer::write::{spirv, vkd3d};

const BUDGET: Duration = Duration::from_millis(100);

pub fn run() {
    println!("\nDebugging tools, in ms. A shrink also gives the blocks that are left.\n");
    println!(
        "| family | blocks | run to the last block | wave of 32 | ambiguities | compare | SPIR-V \
         | shrink: trampoline | shrink: half the depth |\n| --- |{}",
        " ---: |".repeat(8)
    );
    for (family, size) in [Family::Shader, Family::Goto, Family::Wild, Family::Ladder]
        .map(|it| (it, 1000))
        .into_iter()
        .chain([(Family::Shader, 10_000)])
    {
        let graph = family.generate(size, support::first_seed());
        let story = Story::record(Function::numbered("main", graph), Strategy::Vkd3d);
        let times = times(&story).map(|time| format!("{time:.2}"));
        let depth = Property::DeeperThan(story.structure.counts().depth / 2);
        let shrinks = [Property::Trampoline, depth].map(|property| shrunk(&story, property));
        println!("| {family:?} | {size} | {} | {} |", times.join(" | "), shrinks.join(" | "));
    }
}

fn times(story: &Story) -> [f64; 5] {
    let (graph, structure) = (&story.function.graph, &story.structure);
    let mut reachable = graph.blocks().filter(|&block| structure.loops.reaches(block));
    let last = reachable.next_back().expect("the entry is reachable");
    let mut trace = Vec::new();
    vkd3d::write(&mut trace, story).expect("memory takes all");
    let logged = Source::decode(&trace).and_then(|source| source.parse()).expect("it is a trace");
    [
        support::best_time(BUDGET, || {
            let machine = story.machine();
            machine.reach_block(&machine.walk(&[], &mut |_| None), 0, last)
        }),
        support::best_time(BUDGET, || {
            let exits = NextEdges::to_return(graph);
            let mut choices: Vec<_> =
                (0..32).map(|lane| RandomEdges::new(graph, &exits, 1, lane)).collect();
            Wave::run(&structure.program, 32, &mut |lane, visit| choices[lane].pick(visit.block))
        }),
        support::best_time(BUDGET, || ambiguities(story)),
        support::best_time(BUDGET, || compare(&logged.functions[0])),
        support::best_time(BUDGET, || spirv::to_bytes(&story.function, &structure.program)),
    ]
}

fn shrunk(story: &Story, property: Property) -> String {
    let (graph, mut left) = (&story.function.graph, 0);
    if !property.holds(graph, story.strategy) {
        return "none to keep".into();
    }
    let time = support::best_time(BUDGET, || {
        let Ok(shrunk) =
            shrink::<Infallible>(graph, &mut |graph, _| Ok(property.holds(graph, story.strategy)));
        left = shrunk.graph.len();
    });
    format!("{time:.0}, {left}")
}
