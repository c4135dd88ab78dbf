//! The graph's layout: its crossings beside Graphviz's, and how its time and memory grow.
//!
//! `GRAPHS` names a folder of files to count crossings on, in place of generated graphs.

#[path = "../tests/library/picture/crossings.rs"]
mod crossings;
mod support;

use crossings::Line;
use peak_alloc::PeakAlloc;
use std::fs::File;
use std::process::{Command, Stdio};
use std::time::Duration;
use structurizer::generate::Family;
use structurizer::ir::Function;
use structurizer::read::Source;
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use structurizer::view::draw::{Diagrams, GraphDiagram, GraphOptions};

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

/// The straight pieces that stand for one of Graphviz's curves.
const PIECES: u8 = 8;

fn main() {
    println!("\nEdge crossings, counted for each pair of edges\n");
    println!(
        "| graphs | count | blocks | ours | Graphviz | ratio |\n| --- |{}",
        " ---: |".repeat(5)
    );
    if let Some(folder) = std::env::var_os("GRAPHS") {
        let files = std::fs::read_dir(&folder).expect("GRAPHS is a folder");
        let read = |bytes: Vec<u8>| Some(Source::decode(&bytes).ok()?.parse().ok()?.functions);
        let modules = files.filter_map(|file| read(std::fs::read(file.ok()?.path()).ok()?));
        return compare(&folder.to_string_lossy(), modules.flatten().collect());
    }
    for family in [Family::Plain, Family::Shader, Family::Goto] {
        let graph =
            |index| family.generate(20 + 10 * index as usize, support::first_seed() + index);
        let functions = (0..20).map(|index| Function::numbered("main", graph(index)));
        compare(&format!("{family:?}"), functions.collect());
    }
    growth();
}

/// A graph on which Graphviz breaks down counts for neither.
fn compare(title: &str, functions: Vec<Function>) {
    let (all, mut count, mut blocks, mut ours, mut theirs) = (functions.len(), 0, 0, 0, 0);
    for (lines, function) in graphviz(&functions).into_iter().zip(functions) {
        let Some(lines) = lines else { continue };
        (count, blocks) = (count + 1, blocks + function.graph.len());
        theirs += crossings::count(&lines);
        let story = Story::record(function, Strategy::default());
        let diagram = GraphDiagram::new(&story, false, &GraphOptions::default());
        let own = crossings::count(&crossings::lines_of(&diagram.layout));
        ours += own;
    }
    let ratio = ours as f64 / theirs.max(1) as f64;
    println!("| {title} | {count} of {all} | {blocks} | {ours} | {theirs} | {ratio:.2} |");
}

/// Has Graphviz draw each distinct edge once, as we do, and with no labels to make room for.
fn graphviz(functions: &[Function]) -> Vec<Option<Vec<Line>>> {
    let dot = |Function { graph, .. }: &Function| {
        let nodes = graph.blocks().map(|block| format!("{}; ", block.number()));
        let edges = graph.edges().map(|it| format!("{} -> {}; ", it.from.number(), it.to.number()));
        format!("strict digraph {{ node [shape=box]; {}}}\n", String::from_iter(nodes.chain(edges)))
    };
    let input = concat!(env!("CARGO_TARGET_TMPDIR"), "/graphs.dot");
    std::fs::write(input, String::from_iter(functions.iter().map(dot))).unwrap();
    let mut node = Command::new("node");
    node.arg("benches/graphviz.js").stdin(File::open(input).unwrap()).stderr(Stdio::inherit());
    let plain = String::from_utf8(node.output().expect("Node is installed").stdout).unwrap();
    let lines =
        |graph: &str| (graph != "failed\n").then(|| graph.lines().filter_map(flatten).collect());
    let drawings = Vec::from_iter(plain.split_terminator("stop\n").map(lines));
    assert_eq!(drawings.len(), functions.len());
    drawings
}

/// Reads `edge TAIL HEAD COUNT X Y ...`, whose points control cubic curves.
fn flatten(line: &str) -> Option<Line> {
    let words = line.strip_prefix("edge ")?.split(' ').skip(3);
    let numbers = Vec::from_iter(words.map_while(|word| word.parse().ok()));
    let controls = Vec::from_iter(numbers.chunks(2).map(|point| [point[0], point[1]]));
    let curves = controls.windows(4).step_by(3);
    let points = curves.flat_map(|curve| (1..=PIECES).map(|piece| along(curve, piece)));
    Some([controls[0]].into_iter().chain(points).collect())
}

fn along(curve: &[[f64; 2]], piece: u8) -> [f64; 2] {
    let t = f64::from(piece) / f64::from(PIECES);
    let s = 1.0 - t;
    let weights = [s * s * s, 3.0 * s * s * t, 3.0 * s * t * t, t * t * t];
    [0, 1].map(|axis| curve.iter().zip(weights).map(|(point, weight)| point[axis] * weight).sum())
}

fn growth() {
    println!("\nLayout of all views, natively. Linear growth is 10x\n");
    println!("| family | ms at 10,000 | ms at 100,000 | growth in time | in memory |");
    println!("| --- |{}", " ---: |".repeat(4));
    for family in Family::ALL {
        let [small, large] = [10_000, 100_000].map(|size| {
            let function = Function::numbered("main", family.generate(size, support::first_seed()));
            let story = Story::record(function, Strategy::default());
            MEMORY.reset_peak_usage();
            let time = support::best_time(Duration::from_millis(100), || Diagrams::new(&story));
            (time, (MEMORY.peak_usage() - MEMORY.current_usage()) as f64)
        });
        let (time, memory) = (large.0 / small.0, large.1 / small.1);
        println!("| {family:?} | {:.1} | {:.0} | {time:.1}x | {memory:.1}x |", small.0, large.0);
    }
}
