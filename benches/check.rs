//! How long the checker takes, from bytes to verdict. Further pairs of files may be named, each by
//! an absolute path: `cargo bench --bench check -- BEFORE AFTER`.

mod support;
#[path = "../tests/library/pairs/tools.rs"]
mod tools;

use std::time::Duration;
use structurizer::Id;
use structurizer::generate::{Computation, Family};
use structurizer::read::check_pair;

const BUDGET: Duration = Duration::from_millis(300);

fn main() {
    println!("\nThe checker, in ms.\n");
    println!(
        "| pair | blocks before | blocks after | verdict | time |\n| --- | ---: | ---: | --- | ---: |"
    );
    for size in [30, 1_000, 10_000] {
        let seed = support::first_seed();
        let graph = Family::Shader.generate(size, seed);
        let computation = Computation::new(&graph, |block| seed << 32 | block.index() as u64);
        let (before, shader) = (computation.llvm(), computation.spirv());
        let after = tools::structurizecfg(&before);
        row("LLVM and `structurizecfg`", [before.as_bytes(), after.as_bytes()]);
        let flag = after.rfind("[ true,").expect("a flag is set");
        let flipped = format!("{}[ false,{}", &after[..flag], &after[flag + "[ true,".len()..]);
        row("the same, last flag flipped", [before.as_bytes(), flipped.as_bytes()]);
        row("SPIR-V and itself", [&shader, &shader]);
    }
    let paths = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with("--")));
    for pair in paths.chunks_exact(2) {
        let [before, after] =
            [0, 1].map(|side| std::fs::read(&pair[side]).expect("the file can be read"));
        row(pair[1].rsplit('/').next().unwrap_or_default(), [&before, &after]);
    }
}

fn row(name: &str, files: [&[u8]; 2]) {
    let report = check_pair(files).expect("both files are valid");
    let blocks = |side: usize| {
        report.functions.iter().map(|it| it.functions[side].graph.len()).sum::<usize>()
    };
    let time = support::best_time(BUDGET, || check_pair(files));
    println!(
        "| {name} | {} | {} | {} | {time:.2} |",
        blocks(0),
        blocks(1),
        report.conclusion().name()
    );
}
