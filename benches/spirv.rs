//! `lint` and `repair` on shaders of 10,000 blocks, beside spirv-val.

#[path = "../tests/shaders/programs.rs"]
#[allow(dead_code, reason = "no shader is run here")]
mod programs;
mod support;

use programs::{Program, assemble, tool};
use std::time::Duration;
use structurizer::debug::findings::{Kind, Linter};
use structurizer::generate::Family;
use structurizer::repair::{Draft, repair};
use structurizer::{Source, Strategy};

const BUDGET: Duration = Duration::from_millis(500);

fn main() {
    println!("\nSPIR-V, from bytes, in ms. spirv-val is timed as a process, and checks more.\n");
    println!(
        "| blocks | kB | repair | with its self-check | `lint --only invalid` | `lint` | spirv-val \
         | `lint` of the input |"
    );
    println!("|{}", " ---: |".repeat(8));
    for blocks in [100, 1000, 10_000] {
        let graph = Family::Shader.generate(blocks, support::first_seed());
        let input = assemble(&Program::new(&graph).assembly());
        let valid = repair(&input).expect("it can be repaired").bytes;
        let times = [
            support::best_time(BUDGET, || Draft::new(&input).is_ok()),
            support::best_time(BUDGET, || repair(&input)),
            support::best_time(BUDGET, || lint(&valid, &[Kind::Invalid])),
            support::best_time(BUDGET, || lint(&valid, &Kind::ALL)),
            support::best_time(BUDGET, || tool("spirv-val", &[], &valid).expect("it is valid")),
            support::best_time(BUDGET, || lint(&input, &[Kind::Invalid])),
        ];
        let times = times.map(|time| format!("{time:.1}")).join(" | ");
        println!("| {blocks} | {} | {times} |", input.len() / 1000);
    }
}

fn lint(bytes: &[u8], kinds: &[Kind]) -> usize {
    let source = Source::decode(bytes).expect("it is a shader");
    let linter = Linter::new(source.format, &source.text, Strategy::default()).only(kinds);
    let functions = source.parse().expect("it is a shader").functions;
    functions.iter().map(|function| linter.check(function).len()).sum()
}
