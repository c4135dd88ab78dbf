//! Tells a text's format from its content.

use super::text::lines;
use super::{Format, branches, bril, cfg, dot, llvm, log, source, spirv};

/// Whether `bytes` start as no text does.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().take(256).any(|byte| matches!(byte, 0..=6 | 14..=25 | 28..=31))
}

/// The first line that only one format could hold decides. Text with no such line is taken for
/// the graph notation, which is what people type.
pub fn text_format(text: &str) -> Format {
    if log::has_prefixed_graph(text) || log::is_bare_trace(text) {
        return Format::Log;
    }
    if text
        .trim_start()
        .strip_prefix(['{', '['])
        .is_some_and(|rest| rest.trim_start().starts_with(['"', '{', '}', '[']))
    {
        return Format::BrilJson;
    }
    let mut code = code_lines(text);
    match code.find_map(line_format) {
        // `b c d` may be a line of the graph notation that has lost its arrow.
        Some(Format::Branches) if code.any(cfg::is_block_line) => Format::Cfg,
        format => format.unwrap_or(Format::Cfg),
    }
}

/// The lines outside `#`, `//` and `/* */` comments.
fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut is_in_comment = false;
    let lines = lines(text).map(str::trim).filter_map(move |mut line| {
        while is_in_comment || line.starts_with("/*") {
            is_in_comment = true;
            line = line.split_once("*/")?.1.trim_start();
            is_in_comment = false;
        }
        Some(line)
    });
    let is_comment =
        |line: &str| line.starts_with('#') && !source::is_directive(line) || line.starts_with("//");
    lines.filter(move |line| !line.is_empty() && !is_comment(line))
}

fn line_format(line: &str) -> Option<Format> {
    type Test = fn(&str) -> bool;
    let tests: [(Test, _); 9] = [
        (source::is_directive, Format::Code),
        (cfg::is_block_line, Format::Cfg),
        (dot::is_heading, Format::Dot),
        (llvm::is_llvm_line, Format::Llvm),
        (spirv::is_spirv_line, Format::SpirvText),
        (bril::text::is_heading, Format::Bril),
        (branches::is_branch_line, Format::Branches),
        (log::is_log_line, Format::Log),
        (source::is_code_line, Format::Code),
    ];
    tests.into_iter().find(|(test, _)| test(line)).map(|(_, format)| format)
}
