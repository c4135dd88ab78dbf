//! How long findings take: for a folder of small shaders, and for one large function.

mod support;

use std::fmt::Write;
use std::time::Duration;
use structurizer::debug::findings::Linter;
use structurizer::generate::Family;
use structurizer::{Graph, Source, Story, Strategy};

const BUDGET: Duration = Duration::from_millis(500);
const FOLDER: usize = 1000;
const SHADERS: [&str; 6] =
    ["bytecode.dxil", "search.dxil", "swap.dxil", "terrain.dxil", "waterfall.dxil", "loop.spv"];

fn main() {
    println!("\nFindings, in ms.\n\n| job | time | findings |\n| --- | ---: | ---: |");
    let folder = std::env::temp_dir().join(format!("structurizer-lint-{}", std::process::id()));
    std::fs::create_dir(&folder).expect("the temporary folder takes a folder");
    let paths: Vec<_> = (0..FOLDER).map(|index| folder.join(index.to_string())).collect();
    for (path, name) in paths.iter().zip(SHADERS.iter().cycle()) {
        let original = format!("{}/tests/data/files/{name}", env!("CARGO_MANIFEST_DIR"));
        std::fs::copy(original, path).expect("the test files are there");
    }
    row("read and lint 1,000 small shaders from disk", || {
        paths.iter().map(|path| lint(&std::fs::read(path).expect("it was just written"))).sum()
    });
    std::fs::remove_dir_all(folder).expect("the folder is ours");

    let text = shader(&Family::Shader.generate(10_000, support::first_seed()));
    let source = Source::of_text(&text).expect("it is text");
    let function = source.parse().expect("it is LLVM").functions.remove(0);
    let story = Story::record(function, Strategy::Vkd3d);
    row("lint 10,000 blocks of 9 instructions, once they are structurized", || {
        Linter::new(source.format, &text, story.strategy).check_story(&story).len()
    });
}

fn row(job: &str, run: impl Fn() -> usize) {
    println!("| {job} | {:.0} | {} |", support::best_time(BUDGET, &run), run());
}

fn lint(bytes: &[u8]) -> usize {
    let source = Source::decode(bytes).expect("it is a shader");
    let linter = Linter::new(source.format, &source.text, Strategy::Vkd3d);
    let functions = source.parse().expect("it is a shader").functions;
    functions.iter().map(|function| linter.check(function).len()).sum()
}

/// DXIL text with a wave operation in every block, so that no check is spared.
fn shader(graph: &Graph) -> String {
    let mut text = String::from("define void @main() {\n");
    for block in graph.blocks() {
        let n = block.number();
        _ = writeln!(text, "b{n}:\n  %v{n}.0 = call i32 @dx.op.waveActiveOp.i32(i32 119, i32 1)");
        (1..9).for_each(|at| _ = writeln!(text, "  %v{n}.{at} = add i32 %v{n}.{}, 1", at - 1));
        let mut labels = graph.targets(block).iter().map(|to| format!("label %b{}", to.number()));
        _ = match labels.next() {
            None => writeln!(text, "  ret void"),
            Some(only) if labels.len() == 0 => writeln!(text, "  br {only}"),
            Some(default) => {
                let cases = labels.enumerate().map(|(case, label)| format!("i32 {case}, {label}"));
                let cases = Vec::from_iter(cases).join(" ");
                writeln!(text, "  switch i32 %v{n}.8, {default} [ {cases} ]")
            }
        };
    }
    text + "}\n"
}
