//! Splits the page's module in two, so that the tools behind its menus are not in the first load.
//!
//! The first module imports each function that it leaves to the second, and `web/modules.js` loads
//! the second when one is called. So any split works, and the lists below decide only its size.
//! The second shares the first's memory, tables and globals, and has copies of whatever it calls.

use anyhow::Result;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use walrus::ir::{Visitor, dfs_in_order};
use walrus::passes::gc;
use walrus::{
    ElementItems, ExportItem, Function, FunctionId, FunctionKind, GlobalKind, ImportKind,
    ImportedFunction, Module, ModuleConfig,
};

/// The Rust modules whose code can wait.
const TOOLS: &[&str] = &[
    "structurizer::transform::aggregates",
    "structurizer::debug::compare",
    "structurizer::teach::course",
    "structurizer::teach::exercise",
    "structurizer::generate",
    "structurizer::teach::lesson",
    "structurizer::debug::run",
    "structurizer::debug::shrink",
    "structurizer::transform::ssa",
    "structurizer::steps::narrate::aggregates",
    "structurizer::steps::narrate::lean",
    "structurizer::structure::lean",
    "structurizer::debug::waves",
    "structurizer::write",
    "structurizer_web::debug",
    "structurizer_web::export",
    "structurizer_web::keep::share",
    "structurizer_web::library::table",
    "structurizer_web::shell::help",
    "structurizer_web::shell::search",
    "structurizer_web::shell::top::Examples",
    "structurizer_web::shell::top::Settings",
    "structurizer_web::teach",
    "structurizer_web::versus",
    "structurizer_web::widgets::dialog",
    "structurizer_web::worker::survey::Survey",
];
/// Their parts that the first picture runs. A browser test fails if one is missing here: the
/// console then gives the function's number, and `tools.txt` in Cargo's target directory its name.
const AT_START: &[&str] = &[
    // A closed menu compares its items, without drawing them.
    "Mountable>::mountable_eq",
    "structurizer::teach::lesson::Lesson>::is_one",
    "structurizer::transform::ssa::form",
    "structurizer_web::debug::alerts",
    "structurizer_web::debug::compare::report::Report",
    "structurizer_web::debug::entrance",
    "structurizer_web::debug::menu",
    "structurizer_web::export::ExportMenu",
    "structurizer_web::teach::FAMILY",
    "structurizer_web::teach::glossary",
    "structurizer_web::teach::lesson::open_lesson",
    "structurizer_web::teach::menu::LearnMenu",
    "structurizer_web::versus::menu",
];
/// A function of fewer instructions costs no more than its import, and may have been merged with
/// an identical one of another name.
const SMALL: u64 = 24;

/// The first module, the second, and a list of the functions that load it. `wasm` must
/// have its functions' names.
pub fn split(wasm: &[u8]) -> Result<([Vec<u8>; 2], String)> {
    let mut config = ModuleConfig::new();
    // Functions of like names are alike, and so compress well together.
    config.generate_name_section(false).function_order(|module, functions| {
        functions.sort_by_key(|function| &module.funcs.get(function.id()).name);
    });
    let (mut first, mut second) = (config.parse(wasm)?, config.parse(wasm)?);
    // Names what they share, so that halves of different builds refuse to link.
    let mut hasher = DefaultHasher::new();
    wasm.hash(&mut hasher);
    let shared = |kind: &str, index: usize| format!("{kind}{index}-{:x}", hasher.finish());

    let kept = kept(&first);
    for function in first.funcs.iter_mut().filter(|it| !kept.contains(&it.id())) {
        if let FunctionKind::Local(local) = &function.kind {
            let (ty, name) = (local.ty(), function.id().index().to_string());
            let import = first.imports.add("tools", &name, function.id());
            function.kind = FunctionKind::Import(ImportedFunction { import, ty });
        }
    }
    lend(&mut first, shared);
    gc::run(&mut first);
    let left = first.imports.iter().filter(|import| import.module == "tools");
    let left: HashSet<_> = left.map(|import| import.name.clone()).collect();

    borrow(&mut second, shared);
    let mut list = String::new();
    for function in second.funcs.iter() {
        if let Some(name) = left.get(&function.id().index().to_string()) {
            second.exports.add(name, function.id());
            list += &format!("{name} {}\n", function.name.as_deref().unwrap_or_default());
        }
    }
    gc::run(&mut second);
    Ok(([first.emit_wasm(), second.emit_wasm()], list))
}

/// The functions that the first module reaches without entering a tool.
fn kept(module: &Module) -> HashSet<FunctionId> {
    let exported = module.exports.iter().filter_map(|export| match export.item {
        ExportItem::Function(id) => Some(id),
        _ => None,
    });
    let in_tables = module.elements.iter().flat_map(|element| match &element.items {
        ElementItems::Functions(ids) => &ids[..],
        ElementItems::Expressions(..) => &[],
    });
    // Generic code for a tool's types is the tool's too, unless the page calls it outright.
    let is_for_tool = |id| tool_at(module.funcs.get(id)).is_some();
    let is_in_tool = |id| tool_at(module.funcs.get(id)).is_some_and(|at| at <= "<".len());
    let in_tables = in_tables.copied().filter(|&id| !is_for_tool(id));
    let mut wanted = Callees(exported.chain(module.start).chain(in_tables).collect());
    let mut kept = HashSet::new();
    while let Some(id) = wanted.0.pop() {
        if let FunctionKind::Local(local) = &module.funcs.get(id).kind
            && !is_in_tool(id)
            && kept.insert(id)
        {
            dfs_in_order(&mut wanted, local, local.entry_block());
        }
    }
    kept
}

/// Where a function's name first mentions a tool, if it is worth leaving out.
fn tool_at(function: &Function) -> Option<usize> {
    let FunctionKind::Local(local) = &function.kind else { return None };
    // Crates are spelled `name[hash]`.
    let name: String = function.name.as_ref()?.split(['[', ']']).step_by(2).collect();
    let stays = local.size() < SMALL || AT_START.iter().any(|path| name.contains(path));
    TOOLS.iter().filter_map(|path| name.find(path)).min().filter(|_| !stays)
}

struct Callees(Vec<FunctionId>);

impl Visitor<'_> for Callees {
    fn visit_function_id(&mut self, id: &FunctionId) {
        self.0.push(*id);
    }
}

/// Exports all of a module's state.
fn lend(module: &mut Module, name: impl Fn(&str, usize) -> String) {
    for id in module.memories.iter().map(|it| it.id()) {
        module.exports.add(&name("memory", id.index()), id);
    }
    for id in module.tables.iter().map(|it| it.id()) {
        module.exports.add(&name("table", id.index()), id);
    }
    for id in module.globals.iter().map(|it| it.id()) {
        module.exports.add(&name("global", id.index()), id);
    }
}

/// Imports all of a module's state, and removes whatever would set it up or keep code alive.
fn borrow(module: &mut Module, name: impl Fn(&str, usize) -> String) {
    let mut import =
        |kind, index, item: ImportKind| module.imports.add("page", &name(kind, index), item);
    for memory in module.memories.iter_mut() {
        let id = memory.id();
        memory.import = Some(import("memory", id.index(), id.into()));
        memory.data_segments.drain().for_each(|data| module.data.delete(data));
    }
    for table in module.tables.iter_mut() {
        table.import = Some(import("table", table.id().index(), table.id().into()));
        table.elem_segments.drain().for_each(|element| module.elements.delete(element));
    }
    for id in module.globals.iter().map(|it| it.id()).collect::<Vec<_>>() {
        module.globals.get_mut(id).kind =
            GlobalKind::Import(import("global", id.index(), id.into()));
    }
    for id in module.exports.iter().map(|it| it.id()).collect::<Vec<_>>() {
        module.exports.delete(id);
    }
    module.start = None;
}
