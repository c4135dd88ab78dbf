//! How fast each reader is, from bytes to functions. An argument picks readers by name.
//!
//! Each format is given a generated shader of 30 blocks, and one of 30,000. Source code is a
//! real shader, once and repeated. DXIL is one of the tests' files, since only DXC can write it.

use crate::support;
use rspirv::binary::Assemble;
use rspirv::spirv::{FunctionControl, SelectionControl};
use std::fmt::Write;
use std::time::Duration;
use structurizer::generate::Family;
use structurizer::ir::{Graph, Id};
use structurizer::read::Source;

/// Each block's targets, of which there are two at most.
type Blocks = Vec<Vec<usize>>;

type Writer = fn(&Blocks) -> Vec<u8>;

const FORMATS: [(&str, Writer); 10] = [
    ("graph notation", cfg),
    ("vkd3d log", log),
    ("LLVM text", llvm),
    ("SPIR-V text", |blocks| Source::decode(&spirv(blocks)).unwrap().text.into_owned().into()),
    ("SPIR-V binary", spirv),
    ("Bril text", bril),
    ("Bril JSON", bril_json),
    ("dxil-spirv", branches),
    ("DOT, bare", |blocks| dot(blocks, "")),
    ("DOT, labelled", |blocks| dot(blocks, &"  %sum = add nsw i32 %left, %right\\l".repeat(4))),
];

pub fn run(filters: &[String]) {
    let is_wanted = |name: &str| filters.iter().all(|filter| name.contains(filter));
    println!("\n| reader | bytes | ms | MB/s | time beside `graphviz_rust::parse` |");
    println!("| --- | ---: | ---: | ---: | ---: |");
    for (name, write) in FORMATS.into_iter().filter(|(name, _)| is_wanted(name)) {
        for size in [30, 30_000] {
            report(name, &write(&blocks(&Family::Plain.generate(size, support::first_seed()))));
        }
    }
    if is_wanted("source code") {
        let shader = include_str!("../../tests/data/files/raymarch.ps.hlsl");
        for copies in [1, 2000] {
            report("source code", shader.repeat(copies).as_bytes());
        }
    }
    if is_wanted("DXIL") {
        report("DXIL", include_bytes!("../../tests/data/files/terrain.dxil"));
    }
}

fn report(name: &str, bytes: &[u8]) {
    const BUDGET: Duration = Duration::from_millis(400);
    let read = || Source::decode(bytes).unwrap().parse().unwrap();
    assert_eq!(read().problems, []);
    let time = support::best_time(BUDGET, read);
    let peer = name.starts_with("DOT").then(|| {
        let text = str::from_utf8(bytes).unwrap();
        format!(
            "{:.2}x ",
            time / support::best_time(BUDGET, || graphviz_rust::parse(text).unwrap())
        )
    });
    let (size, speed) = (bytes.len(), bytes.len() as f64 / time / 1e3);
    println!("| {name} | {size} | {time:.3} | {speed:.0} | {}|", peer.unwrap_or_default());
}

fn blocks(graph: &Graph) -> Blocks {
    graph
        .blocks()
        .map(|block| graph.targets(block).iter().map(|target| target.index()).collect())
        .collect()
}

/// Joins the text of each block, given its number and targets.
fn each(blocks: &Blocks, text: impl Fn(usize, &[usize]) -> String) -> String {
    blocks.iter().enumerate().map(|(n, targets)| text(n, targets)).collect()
}

fn cfg(blocks: &Blocks) -> Vec<u8> {
    let line = |n, targets: &[usize]| match targets {
        [to] => format!("block{n} -> block{to}\n"),
        [yes, no] => format!("block{n} -> block{yes}, block{no}\n"),
        _ => format!("block{n} -> return\n"),
    };
    each(blocks, line).into()
}

fn branches(blocks: &Blocks) -> Vec<u8> {
    let line = |n, targets: &[usize]| match targets {
        [to] => format!("b block{n} block{to}\n"),
        [yes, no] => format!("c block{n} block{yes} block{no}\n"),
        _ => String::new(),
    };
    format!("b entry block0\n{}", each(blocks, line)).into()
}

fn dot(blocks: &Blocks, code: &str) -> Vec<u8> {
    let statements = each(blocks, |n, targets| {
        let node = format!("  n{n} [shape=record, label=\"{{b{n}:\\l{code}}}\"];\n");
        let edges = targets.iter().map(|to| format!("  n{n} -> n{to};\n"));
        (!code.is_empty()).then_some(node).into_iter().chain(edges).collect()
    });
    format!("digraph {{\n{statements}}}\n").into()
}

fn log(blocks: &Blocks) -> Vec<u8> {
    let listing = each(blocks, |n, targets| {
        let jump = match targets {
            [to] => format!("branch l{to}"),
            [yes, no] => format!("branch sr{n}1 <s:bool>, l{yes}, l{no}"),
            _ => "ret".into(),
        };
        format!(
            "label l{n}\n  iadd sr{n}0 <s:uint>, sr00 <s:uint>, l(1) <s:uint>\n  ult sr{n}1 <s:bool>, sr{n}0 <s:uint>, l(9) <s:uint>\n  {jump}\n"
        )
    });
    let graph = each(blocks, |n, targets| {
        let node = format!(
            "  n{n} [label=\"{n}\", shape=\"{}\"];\n",
            ["trapezium", "ellipse", "box"][targets.len()]
        );
        [node].into_iter().chain(targets.iter().map(|to| format!("  n{n} -> n{to};\n"))).collect()
    });
    let mut text = String::new();
    for (function, lines) in [
        ("program_trace", listing),
        ("program_structurize", "Structurizing a non-hull shader.".into()),
        ("cfg_dump_dot", format!("digraph cfg {{\n{graph}}}")),
        ("cfg_structure_dump", each(blocks, |n, _| format!("block {n}\n"))),
    ] {
        lines
            .lines()
            .for_each(|line| writeln!(text, "vkd3d:1234:trace:vsir_{function} {line}").unwrap());
    }
    text.into()
}

fn llvm(blocks: &Blocks) -> Vec<u8> {
    let body = each(blocks, |n, targets| {
        let jump = match targets {
            [to] => format!("br label %b{to}"),
            [yes, no] => format!("br i1 %cmp{n}, label %b{yes}, label %b{no}"),
            _ => "ret void".into(),
        };
        format!(
            "b{n}:\n  %v{n} = load i32, ptr %p, align 4, !tbaa !5\n  %sum{n} = add nsw i32 %v{n}, %v0\n  %cmp{n} = icmp slt i32 %sum{n}, 9\n  {jump}\n\n"
        )
    });
    format!("define void @main(ptr %p) {{\n{body}}}\n").into()
}

fn bril(blocks: &Blocks) -> Vec<u8> {
    let body = each(blocks, |n, targets| {
        let jump = match targets {
            [to] => format!("jmp .b{to}"),
            [yes, no] => format!("br less{n} .b{yes} .b{no}"),
            _ => "ret".into(),
        };
        format!(
            ".b{n}:\n  sum{n}: int = add sum0 one;\n  less{n}: bool = lt sum{n} one;\n  {jump};\n"
        )
    });
    format!("@main(one: int) {{\n{body}}}\n").into()
}

fn bril_json(blocks: &Blocks) -> Vec<u8> {
    let instructions = blocks.iter().enumerate().flat_map(|(n, targets)| {
        let (less, labels) =
            (format!("less{n}"), Vec::from_iter(targets.iter().map(|to| format!("b{to}"))));
        let tested = Vec::from_iter((labels.len() == 2).then_some(&less));
        let jump = ["ret", "jmp", "br"][labels.len()];
        [
            serde_json::json!({"label": format!("b{n}")}),
            serde_json::json!({"op": "lt", "dest": less, "type": "bool", "args": ["x", "y"]}),
            serde_json::json!({"op": jump, "args": tested, "labels": labels}),
        ]
    });
    let program = serde_json::json!({"functions": [{"name": "main", "instrs": Vec::from_iter(instructions)}]});
    serde_json::to_vec_pretty(&program).unwrap()
}

fn spirv(blocks: &Blocks) -> Vec<u8> {
    let mut module = rspirv::dr::Builder::new();
    let (void, bool, int) = (module.type_void(), module.type_bool(), module.type_int(32, 1));
    let (one, signature) = (module.constant_bit32(int, 1), module.type_function(void, []));
    let labels = Vec::from_iter(blocks.iter().map(|_| module.id()));
    module.begin_function(void, None, FunctionControl::NONE, signature).unwrap();
    for (&label, targets) in labels.iter().zip(blocks) {
        module.begin_block(Some(label)).unwrap();
        let sum = module.i_add(int, None, one, one).unwrap();
        let less = module.s_less_than(bool, None, sum, one).unwrap();
        match targets[..] {
            [to] => module.branch(labels[to]),
            [yes, no] => module
                .selection_merge(labels[no], SelectionControl::NONE)
                .and_then(|()| module.branch_conditional(less, labels[yes], labels[no], [])),
            _ => module.ret(),
        }
        .unwrap();
    }
    module.end_function().unwrap();
    module.module().assemble().into_iter().flat_map(u32::to_le_bytes).collect()
}
