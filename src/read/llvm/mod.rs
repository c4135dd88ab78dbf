//! LLVM text, from DXC's dialect of 3.7 to today's. Declarations are read on demand.

mod body;
mod debug;
mod form;
mod meaning;
mod metadata;
mod phases;
mod statements;
mod syntax;

pub use form::pair;
pub use meaning::Llvm;
pub use syntax::is_name_byte;

use super::text::{Input, first_word, is_number, lines};
use crate::ir::{
    Declarations, Diagnostic, Function, FunctionBuilder, InstructionSet, Module, Phase, Undefined,
};
use body::Body;
use debug::DebugInfo;
use metadata::Metadata;
use syntax::{find_outside, items, name, plain};

/// Whether only LLVM text could hold `line`.
pub fn is_llvm_line(line: &str) -> bool {
    let starts = [
        "target datalayout",
        "target triple",
        "source_filename ",
        "; ModuleID",
        "br label %",
        "br i1 ",
        "ret void",
    ];
    starts.iter().any(|start| line.starts_with(start))
        || matches!(first_word(line).0, "define" | "declare") && line.contains('@')
}

pub fn read(text: &str) -> Result<Module, Diagnostic> {
    let input = Input(text);
    let is_definition = |&start: &usize| {
        let before = text[..start].trim_end_matches([' ', '\t', '\u{feff}']);
        (before.is_empty() || before.ends_with(['\n', '\r']))
            && text[start + 6..].starts_with([' ', '\t'])
    };
    let starts: Vec<_> =
        memchr::memmem::find_iter(text.as_bytes(), "define").filter(is_definition).collect();
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let definitions = starts.iter().zip(ends).map(|(&start, end)| &text[start..end]);
    let before = &text[..starts.first().map_or(text.len(), |&first| first)];
    let outside = [before].into_iter().chain(definitions.clone().map(after_body)).collect();
    let declarations = Declarations::new(InstructionSet::Llvm, outside);
    let mut debug = DebugInfo::new(Metadata(&declarations));
    let mut module = Module::default();
    if starts.is_empty() && (text.contains("br label %") || text.contains("br i1 ")) {
        module.extend([blocks_alone(input, &mut debug)]);
    }
    let phases = phases::phases(text);
    module.extend(definitions.map(|text| {
        let (symbol, mut function) = function(text, input, &mut debug)?;
        function.phase = phases.get(symbol).copied();
        Ok(function)
    }));
    // vkd3d takes the control-point phase first, and DXC writes it last.
    module.functions.sort_by_key(|function| function.phase == Some(Phase::PatchConstant));
    debug.embed_sources();
    let sources = debug.sources;
    sources.share(declarations, &mut module);
    Ok(module)
}

/// What follows the last `}` that starts a line.
fn after_body(text: &str) -> &str {
    let mut braces = memchr::memrchr_iter(b'}', text.as_bytes());
    let end = braces.find(|&at| text[..at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']));
    end.map_or("", |end| &text[end + 1..])
}

/// Reads the function that `text` starts with, and gives its name as written.
fn function<'a>(
    text: &'a str,
    input: Input<'a>,
    debug: &mut DebugInfo<'a>,
) -> Result<(&'a str, Function), Diagnostic> {
    let keyword = &text[.."define".len()];
    let (symbol, parameters, body) = heading(text).ok_or_else(|| {
        input.error(
            keyword,
            "this function's heading is incomplete",
            "write `define void @name() {`",
        )
    })?;
    let (mut builder, mut next_number) = (FunctionBuilder::new(short_name(&plain(symbol))), 0);
    for parameter in items(parameters).filter(|&parameter| parameter != "...") {
        let name = match syntax::locals(parameter).last() {
            Some((before, local, "")) if !before.is_empty() => local.into(),
            _ => format!("%{next_number}"),
        };
        next_number += u32::from(is_number(&name[1..]));
        builder.parameter(&name);
    }
    if !(Body { input, builder: &mut builder, debug, next_number }).read(body)? {
        return Err(input.error(
            keyword,
            "this function has no closing `}`",
            "if the file is cut short, save it again",
        ));
    }
    Ok((symbol, builder.finish(Undefined::Refused)?))
}

/// The name, and the text from the parameters and from the first block on.
fn heading(text: &str) -> Option<(&str, &str, &str)> {
    let rest = &text[find_outside(text, |byte| byte == b'@')? + 1..];
    let symbol = name(rest);
    let rest = rest[symbol.len()..].trim_start();
    let parameters = rest.strip_prefix('(')?;
    Some((symbol, parameters, body(rest)?))
}

/// The text after the `{` that opens the body. Metadata and constants before it have braces too.
fn body(mut rest: &str) -> Option<&str> {
    let mut is_after_type = false;
    loop {
        let (before, after) = rest.split_at(find_outside(rest, |byte| b"{;".contains(&byte))?);
        if after.starts_with(';') {
            rest = &after[lines(after).next()?.len()..];
            continue;
        }
        let before = before.trim_ascii_end();
        let word = before.rsplit([' ', '\t', '\n', '\r', ')']).next()?;
        let is_type = matches!(word, "prefix" | "prologue" | "personality");
        let is_constant = is_after_type && before.is_empty()
            || syntax::locals(before).last().is_some_and(|(.., after)| after.is_empty());
        rest = &after[1..];
        if !(is_type || is_constant || before.ends_with('!')) {
            return Some(rest);
        }
        rest = &rest[find_outside(rest, |byte| byte == b'}')? + 1..];
        is_after_type = is_type;
    }
}

/// Blocks pasted with no `define` around them.
fn blocks_alone<'a>(input: Input<'a>, debug: &mut DebugInfo<'a>) -> Result<Function, Diagnostic> {
    let mut builder = FunctionBuilder::new("main");
    Body { input, builder: &mut builder, debug, next_number: 0 }.read(input.0)?;
    builder.finish(Undefined::Refused)
}

/// `Shade` of DXC's `\01?Shade@@YAXXZ`.
fn short_name(symbol: &str) -> &str {
    let mangled = symbol.strip_prefix("\\01?").and_then(|rest| rest.split_once('@'));
    mangled.map_or(symbol, |(name, _)| name)
}
