//! Tells a text's format from its content.
//!
//! DOT, JSON and Bril must open in a way of their own, and a log may hold anything after its first
//! line, so an opening settles those. In the other formats, each line outside a comment votes for
//! the one whose grammar it fits, and the majority wins. So no single odd line decides.

use super::text::{first_word, is_number, lines};
use super::{Format, branches, bril, cfg, dot, llvm, log, source, spirv};

/// The count stops after so many votes.
const VOTES: usize = 1000;

/// A tie goes to the first. Text with no vote at all is thus the notation that people type.
const CANDIDATES: [Format; 6] =
    [Format::Cfg, Format::Log, Format::Llvm, Format::SpirvText, Format::Code, Format::Branches];

/// Whether `bytes` start with more control characters than a text has by accident.
pub fn is_binary(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(1024)];
    let controls = start.iter().filter(|byte| matches!(byte, 0..=6 | 14..=25 | 28..=31)).count();
    encoding_rs::Encoding::for_bom(bytes).is_none() && controls > (start.len() / 32).max(2)
}

pub fn text_format(text: &str) -> Format {
    // A log's graph may lie anywhere among other programs' lines.
    if log::has_prefixed_graph(text) || log::is_bare_trace(text) {
        return Format::Log;
    }
    let code = outside_block_comments(text).filter(|line| !is_comment(line));
    if opens_json(code.clone()) {
        return Format::BrilJson;
    }
    let mut votes = Vec::new();
    for line in code {
        if votes.is_empty()
            && let Some(format) = opening(line)
        {
            return format;
        }
        votes.extend(vote(line));
        if votes.len() == VOTES {
            break;
        }
    }
    let count = |format: &Format| votes.iter().filter(|&vote| vote == format).count();
    CANDIDATES.into_iter().rev().max_by_key(count).expect("there are candidates")
}

/// The lines that hold something outside the `/* */` comments that start a line, trimmed.
pub fn outside_block_comments(text: &str) -> impl Iterator<Item = &str> + Clone {
    let mut is_in_comment = false;
    let lines = lines(text).map(str::trim).filter_map(move |mut line| {
        while is_in_comment || line.starts_with("/*") {
            is_in_comment = true;
            line = line.split_once("*/")?.1.trim_start();
            is_in_comment = false;
        }
        Some(line)
    });
    lines.filter(|line| !line.is_empty())
}

/// In any of the formats. Some tools sign their output in a comment, and that counts.
fn is_comment(line: &str) -> bool {
    line.starts_with("//")
        || line.starts_with('#') && !source::is_directive(line)
        || line.starts_with(';') && !llvm::is_llvm_line(line) && !spirv::is_spirv_line(line)
}

/// An object, or an array of objects or strings. HLSL's attributes open with `[` too.
fn opens_json<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let start =
        String::from_iter(lines.flat_map(str::chars).filter(|c| !c.is_whitespace()).take(3));
    ["{\"", "{}", "[{", "[\""].iter().any(|opening| start.starts_with(opening))
}

fn opening(line: &str) -> Option<Format> {
    let before_body = line.split(['{', '"', '/']).next().unwrap_or(line);
    let is_bril_struct = line.starts_with("struct ")
        && line.split_once('=').is_some_and(|(head, _)| head.split_whitespace().count() == 2);
    if is_graph_line(line) {
        None
    } else if dot::is_heading(line) && !before_body.contains(['(', '=', ';']) {
        Some(Format::Dot)
    } else if bril::text::is_heading(line) || is_bril_struct {
        Some(Format::Bril)
    } else {
        log::is_log_line(line).then_some(Format::Log)
    }
}

/// From the strictest grammar to the loosest.
fn vote(line: &str) -> Option<Format> {
    type Test = fn(&str) -> bool;
    let tests: [(Test, _); 7] = [
        (source::is_directive, Format::Code),
        (is_graph_line, Format::Cfg),
        (is_spirv_instruction, Format::SpirvText),
        (is_llvm_statement, Format::Llvm),
        (branches::is_branch_line, Format::Branches),
        (log::is_log_line, Format::Log),
        (source::is_code_line, Format::Code),
    ];
    tests.into_iter().find(|(test, _)| test(line)).map(|(_, format)| format)
}

/// `a -> b`, but not C's `a->b = c;` or `a->b,`.
pub fn is_graph_line(line: &str) -> bool {
    let line = line.split('#').next().unwrap_or(line).trim_end();
    let targets = line.split_once("->").filter(|_| cfg::is_block_line(line));
    targets.is_some_and(|(_, targets)| {
        !targets.contains(['=', '(', ')', '{', '&', '|'])
            && (targets.starts_with([' ', '\t']) || !targets.ends_with([';', ',']))
    })
}

/// The name that a line assigns, and what follows its `=`.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=')?;
    Some((name.trim_end(), value.trim_start())).filter(|(name, _)| name.len() > 1)
}

fn is_spirv_instruction(line: &str) -> bool {
    let result = assignment(line).filter(|(name, _)| name.starts_with('%'));
    let (opcode, operands) = first_word(result.map_or(line, |(_, operation)| operation));
    let is_opcode = matches!(opcode.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
        && opcode.bytes().all(|byte| byte.is_ascii_alphanumeric());
    spirv::is_spirv_line(line) || is_opcode && !operands.starts_with('=') && !line.ends_with(';')
}

/// Its own keywords, or the definition of a value, a global, a comdat or metadata.
fn is_llvm_statement(line: &str) -> bool {
    let defines = assignment(line).is_some_and(|(name, _)| match name.split_at_checked(1) {
        Some(("%" | "@" | "!" | "$", rest)) => rest.starts_with('"') || !rest.contains([' ', '(']),
        _ => name.strip_prefix("attributes #").is_some_and(is_number),
    });
    llvm::is_llvm_line(line) || defines && !line.ends_with(';')
}
