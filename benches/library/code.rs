//! Readable code: how long it takes, and how long it is beside SPIRV-Cross's.
//!
//! Given folders, it measures their `.spv` files too.

use crate::support::{best_time, first_seed};
use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use structurizer::generate::Family;
use structurizer::ir::{Graph, Id};
use structurizer::strategy::{Names, Strategy, Structure};
use structurizer::view::listing::Code;

const BUDGET: Duration = Duration::from_millis(500);

pub fn run(folders: &[String]) {
    println!("\nblocks  instructions  strategy  code and rows, ms");
    for blocks in [1_000, 10_000, 100_000] {
        let text = llvm(&Family::Shader.generate(blocks, first_seed()));
        let function = &structurizer::parse(text.as_bytes()).unwrap().functions[0];
        for strategy in [Strategy::Vkd3d, Strategy::Lean] {
            let structure = &Structure::of(function, strategy);
            let time = best_time(BUDGET, || {
                Code::new(Names { function, structure }, true).unwrap().rows(100)
            });
            let instructions = function.instructions.items().len();
            println!("{blocks:6}  {instructions:12}  {:8}  {time:17.1}", strategy.name());
        }
    }
    folders.iter().for_each(|folder| compare_sizes(Path::new(folder)));
}

/// Each block has a phi and five other instructions.
fn llvm(graph: &Graph) -> String {
    let mut text =
        String::from("define void @main(ptr %p) {\nstart:\n%sstart = add i32 0, 0\nbr label %b0\n");
    let predecessors = graph.predecessors();
    for block in graph.blocks() {
        let (b, targets) = (block.index(), graph.targets(block));
        let from = predecessors[block].iter().map(|it| format!("[ %s{0}, %b{0} ]", it.index()));
        let from: Vec<_> = from.chain((b == 0).then(|| "[ %sstart, %start ]".into())).collect();
        let label = |edge: usize| format!("label %b{}", targets[edge].index());
        let exit = match targets.len() {
            0 => "ret void".into(),
            1 => format!("br {}", label(0)),
            2 => format!("br i1 %c{b}, {}, {}", label(0), label(1)),
            count => {
                let cases: String =
                    (1..count).map(|edge| format!("i32 {edge}, {} ", label(edge))).collect();
                format!("switch i32 %s{b}, {} [ {cases}]", label(0))
            }
        };
        _ = writeln!(
            text,
            "b{b}:\n%v{b} = phi i32 {}\n%l{b} = load i32, ptr %p\n%m{b} = mul i32 %v{b}, 31\n\
             %s{b} = add i32 %m{b}, %l{b}\nstore i32 %s{b}, ptr %p\n%c{b} = icmp slt i32 %s{b}, {b}\n{exit}",
            from.join(", ")
        );
    }
    text + "}\n"
}

/// Counts characters with blanks and without, since SPIRV-Cross indents twice as far.
fn compare_sizes(folder: &Path) {
    let paths =
        folder.read_dir().expect("the argument is a folder").map(|entry| entry.unwrap().path());
    let (mut totals, mut compared, mut refused) = ([[0; 2]; 2], 0, 0);
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "spv")) {
        let Some(theirs) = functions_by_spirv_cross(&path) else {
            refused += 1;
            continue;
        };
        for (total, text) in totals.iter_mut().zip([our_code(&path), theirs]) {
            total[0] += text.chars().count();
            total[1] += text.chars().filter(|it| !it.is_whitespace()).count();
        }
        compared += 1;
    }
    println!("\n{compared} modules under lean; SPIRV-Cross refused {refused} more");
    for (index, what) in ["characters", "without blanks"].into_iter().enumerate() {
        let [ours, theirs] = totals.map(|total| total[index]);
        println!(
            "{what:14}  ours {ours}  SPIRV-Cross {theirs}  {:.2}x",
            ours as f64 / theirs as f64
        );
    }
}

fn our_code(path: &Path) -> String {
    let mut out = Vec::new();
    for function in &structurizer::parse(&std::fs::read(path).unwrap()).unwrap().functions {
        let structure = &Structure::of(function, Strategy::Lean);
        structurizer::write::code::write(&mut out, Names { function, structure }).unwrap();
    }
    String::from_utf8(out).unwrap()
}

/// Its GLSL without the declarations. A function's braces start their lines, after its heading.
fn functions_by_spirv_cross(path: &Path) -> Option<String> {
    let options = ["--vulkan-semantics", "--version", "460", "--no-es"];
    let output = Command::new("spirv-cross").args(options).arg(path).output();
    let output =
        Some(output.expect("spirv-cross is on the path")).filter(|it| it.status.success())?;
    let (glsl, mut functions, mut is_inside) =
        (String::from_utf8_lossy(&output.stdout), String::new(), false);
    for (line, next) in glsl.lines().zip(glsl.lines().skip(1).chain([""])) {
        is_inside |= line.ends_with(')') && next == "{";
        if is_inside {
            functions.extend([line, "\n"]);
        }
        is_inside &= line != "}";
    }
    Some(functions)
}
