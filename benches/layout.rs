//! The graph's layout: its crossings beside Graphviz's, and how its time and memory grow.
//!
//! `GRAPHS` names a folder of files to count crossings on, in place of generated graphs.

#[path = "../tests/library/picture/crossings.rs"]
mod crossings;
mod support;

use crossings::Line;
use peak_alloc::PeakAlloc;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;
use structurizer::draw::{GraphOptions, GraphSheet, Sheets};
use structurizer::generate::Family;
use structurizer::ir::Function;
use structurizer::read::Source;
use structurizer::steps::Story;
use structurizer::structure::Strategy;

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

fn compare(title: &str, functions: Vec<Function>) {
    let (count, mut blocks, mut ours, mut theirs) = (functions.len(), 0, 0, 0);
    for function in functions {
        blocks += function.graph.len();
        theirs += crossings::count(&graphviz_lines(&function));
        let story = Story::record(function, Strategy::default());
        let sheet = GraphSheet::new(&story, false, &GraphOptions::default());
        ours += crossings::count(&crossings::lines_of(&sheet.layout));
    }
    let ratio = ours as f64 / theirs.max(1) as f64;
    println!("| {title} | {count} | {blocks} | {ours} | {theirs} | {ratio:.2} |");
}

/// Lays out each distinct edge once, as ours does, and with no labels to make room for.
fn graphviz_lines(function: &Function) -> Vec<Line> {
    let mut dot = Command::new("dot");
    dot.arg("-Tplain").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut dot = dot.spawn().expect("Graphviz is installed");
    let edges = function.graph.edges();
    let edges = edges.map(|edge| format!("{} -> {}\n", edge.from.number(), edge.to.number()));
    let text = format!("strict digraph {{ node [shape=box]\n{}}}", String::from_iter(edges));
    dot.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let plain = String::from_utf8(dot.wait_with_output().unwrap().stdout).unwrap();
    let flatten = |edge: &str| {
        let numbers = Vec::from_iter(edge.split(' ').skip(3).map_while(|it| it.parse().ok()));
        let controls = Vec::from_iter(numbers.chunks(2).map(|point| [point[0], point[1]]));
        let curves = controls.windows(4).step_by(3);
        let points = curves.flat_map(|curve| (1..=PIECES).map(|piece| along(curve, piece)));
        controls[..1].iter().copied().chain(points).collect()
    };
    plain.lines().filter_map(|line| line.strip_prefix("edge ")).map(flatten).collect()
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
            let time = support::best_time(Duration::from_millis(100), || Sheets::new(&story));
            (time, (MEMORY.peak_usage() - MEMORY.current_usage()) as f64)
        });
        let (time, memory) = (large.0 / small.0, large.1 / small.1);
        println!("| {family:?} | {:.1} | {:.0} | {time:.1}x | {memory:.1}x |", small.0, large.0);
    }
}
