//! The readers.

mod branches;
mod bril;
mod bytes;
mod cfg;
mod debug_info;
mod detect;
mod dot;
mod lines;
mod llvm;
mod log;
mod sound;
mod source;
mod spirv;

use structurizer::ir::{Diagnostic, Function, Module};
use structurizer::read::Source;

pub fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn text_file(name: &str) -> String {
    String::from_utf8(file(name)).unwrap()
}

pub fn try_read(bytes: impl AsRef<[u8]>) -> Result<Module, Diagnostic> {
    Source::decode(bytes.as_ref())?.parse()
}

/// The functions of a file that has no problem.
#[track_caller]
pub fn read(bytes: impl AsRef<[u8]>) -> Vec<Function> {
    let module = try_read(bytes).unwrap();
    assert_eq!(module.problems, []);
    module.functions
}

/// A graph on one line, as in `a>b,c b>c c>`.
pub fn outline(function: &Function) -> String {
    let blocks = function.graph.blocks().map(|block| {
        let targets = function.graph.targets(block).iter().map(|&to| function.block_name(to));
        format!("{}>{}", function.block_name(block), targets.collect::<Vec<_>>().join(","))
    });
    blocks.collect::<Vec<_>>().join(" ")
}

/// The outline of a file's only function.
#[track_caller]
pub fn graph(bytes: impl AsRef<[u8]>) -> String {
    let functions = read(bytes);
    assert_eq!(functions.len(), 1);
    outline(&functions[0])
}

/// A refusal, as `line:column: message`.
#[track_caller]
pub fn refusal(text: &str) -> String {
    let error = try_read(text).unwrap_err();
    assert!(!error.help.is_empty());
    let (line, column) = error.span.expect("a place").line_and_column(text);
    format!("{line}:{column}: {error}")
}

pub fn names(functions: &[Function]) -> Vec<&str> {
    functions.iter().map(|function| function.name.as_str()).collect()
}

pub fn instructions(function: &Function) -> Vec<&str> {
    function.instructions.items().iter().map(|line| function.text(line.text)).collect()
}

pub fn conditions(function: &Function) -> Vec<&str> {
    let conditions = function.blocks.values().iter().filter_map(|block| block.condition);
    conditions.map(|text| function.text(text)).collect()
}

/// The variables that each instruction and condition accesses, as in `x= x y`.
pub fn accesses(function: &Function) -> Vec<String> {
    let variables = &function.variables;
    let texts = function.graph.blocks().flat_map(|block| {
        let instructions = function.instructions[block].iter();
        instructions
            .flat_map(|line| variables.long_forms(line.text))
            .chain(function.blocks[block].condition)
    });
    let line = |text| {
        let names = variables.accesses_in(text).iter().map(|access| {
            let name = function.text(variables.declared[access.variable].name);
            assert_eq!(name, function.text(access.at));
            format!("{name}{}", if access.is_assignment { "=" } else { "" })
        });
        names.collect::<Vec<_>>().join(" ")
    };
    texts.map(line).collect()
}

/// Each phi, as in `x = a:0 b:y`.
pub fn phis(function: &Function) -> Vec<String> {
    let phis = function.values.phis.iter().map(|phi| {
        let sources = phi.sources.iter().map(|source| {
            format!(" {}:{}", function.block_name(source.from), function.text(source.operand))
        });
        let name = function.text(function.values.definitions[phi.value].name);
        format!("{name} ={}", sources.collect::<String>())
    });
    phis.collect()
}
