//! A back end that writes a graph as C with no `goto`: `cargo run --example backend [STRATEGY]`.

use structurizer::program::Operand;
use structurizer::{BlockId, Exit, Graph, Id, Op, Strategy, structurize};

/// Looks for two factors of 91. Each block has its code, which sets `edge`, and its targets.
const BLOCKS: [(&str, &[usize]); 6] = [
    ("a = 0;", &[1]),
    ("b = a++; edge = a < 20 ? 0 : 1;", &[2, 5]),
    ("edge = ++b < 20 ? 0 : 1;", &[3, 1]),
    ("edge = a * b == 91 ? 0 : 1;", &[4, 2]),
    (r#"printf("%d x %d\n", a, b);"#, &[5]),
    ("", &[]),
];

fn main() {
    let mut graph = Graph::default();
    for (_, targets) in BLOCKS {
        graph.push(Exit::with_targets(targets.len()), targets.iter().copied().map(BlockId::new));
    }
    let strategy = std::env::args().nth(1).and_then(|name| Strategy::named(&name));
    let structure = structurize(&graph, strategy.unwrap_or(Strategy::Lean), &mut ());
    let program = structure.program.with_switches_up_to(0);

    println!("#include <stdio.h>\nint main(void) {{\nint a, b, edge, selector[8];");
    for &op in program.ops.iter() {
        match op {
            Op::Block(block) | Op::Copy { of: block, .. } => {
                println!("{}", BLOCKS[block.index()].0)
            }
            Op::If(test) => {
                let operand = match test.condition.operand() {
                    Operand::Edge(_) => "edge".into(),
                    Operand::Selector(selector) => format!("selector[{}]", selector.0),
                };
                let values = program.values(&test.condition).iter();
                let any =
                    Vec::from_iter(values.map(|it| format!("{operand} == {it}"))).join(" || ");
                println!("if ({}({any})) {{", if test.is_negated { "!" } else { "" });
            }
            Op::Else => println!("}} else {{"),
            Op::Loop(_) => println!("for (;;) {{"),
            Op::End => println!("}}"),
            Op::Break(_) => println!("break;"),
            Op::Continue(_) => println!("continue;"),
            Op::Return => println!("return 0;"),
            Op::Set(selector, value) => println!("selector[{}] = {value};", selector.0),
            // Lowering leaves no labelled block, and the switches became `if`s above.
            Op::Invented(_) | Op::Labelled(_) | Op::Switch(_) | Op::Case(_) => {}
        }
    }
    println!("}}");
}
