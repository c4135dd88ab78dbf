//! From a graph in memory to the lowered program, beside vkd3d 1.17.
//!
//! Given files, it times those in place of generated graphs.

use crate::support;
use std::hint::black_box;
use std::process::Command;
use std::time::Duration;
use structurizer::generate::Family;
use structurizer::ir::Graph;
use structurizer::read::Source;
use structurizer::strategy::{Strategy, structurize};

/// Blocks, milliseconds and millions of instructions on the `shader` family. Quoted, not rerun.
const VKD3D: [(usize, f64, f64); 4] =
    [(30, 0.015, 0.28), (100, 0.062, 1.0), (1000, 6.0, 73.0), (10_000, 850.0, 7000.0)];
const SEEDS: u64 = 5;

pub fn run(arguments: &[String]) {
    match arguments {
        [flag, strategy, input] if flag == "--once" => {
            let strategy = Strategy::named(strategy).unwrap();
            graphs(input).iter().for_each(|graph| counted(graph, strategy));
        }
        [] => table(&VKD3D.map(|(blocks, ..)| blocks.to_string())),
        files => table(files),
    }
}

/// The graphs of a file, or generated ones of a size.
fn graphs(input: &str) -> Vec<Graph> {
    if let Ok(size) = input.parse() {
        return (0..SEEDS)
            .map(|seed| Family::Shader.generate(size, support::first_seed() + seed))
            .collect();
    }
    let module = Source::decode(&std::fs::read(input).unwrap()).unwrap().parse().unwrap();
    module.functions.into_iter().map(|function| function.graph).collect()
}

#[inline(never)]
fn counted(graph: &Graph, strategy: Strategy) {
    black_box(structurize(black_box(graph), strategy, &mut ()));
}

fn table(inputs: &[String]) {
    println!(
        "\n| input | strategy | ms | M instructions | vkd3d ms | vkd3d M instructions | faster |"
    );
    println!("| --- | --- | ---: | ---: | ---: | ---: | ---: |");
    for input in inputs {
        let graphs = graphs(input);
        for strategy in Strategy::ALL {
            let time =
                |graph| support::best_time(Duration::from_millis(100), || counted(graph, strategy));
            let ours = graphs.iter().map(time).sum::<f64>() / graphs.len() as f64;
            let instructions = instructions(input, strategy)
                .map_or("-".into(), |all| format!("{:.3}", all / 1e6 / graphs.len() as f64));
            let peer = VKD3D.iter().find(|(blocks, ..)| blocks.to_string() == *input);
            let peer = peer.map_or("| |".into(), |(_, time, count)| {
                format!("{time} | {count} | {:.1}x", time / ours)
            });
            println!("| {input} | {} | {ours:.4} | {instructions} | {peer} |", strategy.name());
        }
    }
}

/// Counted by callgrind, if it is installed.
fn instructions(input: &str, strategy: Strategy) -> Option<f64> {
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--callgrind-out-file=/dev/null", "--toggle-collect=*::counted"])
        .arg(std::env::current_exe().ok()?)
        .args(["structurize", "--once", strategy.name(), input])
        .output()
        .ok()?;
    let report = String::from_utf8(output.stderr).ok()?;
    report.split_once("Collected : ")?.1.lines().next()?.parse().ok()
}
