//! How long the findings of one large function take, once it is structurized.

use crate::support;
use std::fmt::Write;
use std::time::Duration;
use structurizer::debug::findings::Linter;
use structurizer::generate::Family;
use structurizer::{Graph, Source, Story, Strategy};

const BUDGET: Duration = Duration::from_millis(500);

pub fn run() {
    let text = shader(&Family::Shader.generate(10_000, support::first_seed()));
    let source = Source::of_text(&text).expect("it is text");
    let function = source.parse().expect("it is LLVM").functions.remove(0);
    let story = Story::record(function, Strategy::Vkd3d);
    let lint = || Linter::new(source.format, &text, story.strategy).check_story(&story);
    let (time, count) = (support::best_time(BUDGET, lint), lint().len());
    println!("\n{count} findings for 10,000 blocks of 9 instructions: {time:.0} ms");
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
