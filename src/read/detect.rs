//! Tells a text's format from its content.

use super::text::lines;
use super::{Format, cfg, log};

/// The first line that only one format could hold decides. Text with no such line is taken for
/// the graph notation, which is what people type.
pub fn text_format(text: &str) -> Format {
    if log::has_prefixed_graph(text) || log::is_bare_trace(text) {
        return Format::Log;
    }
    let mut lines = lines(text).map(str::trim).filter(|line| !line.starts_with('#'));
    lines.find_map(line_format).unwrap_or(Format::Cfg)
}

fn line_format(line: &str) -> Option<Format> {
    if cfg::is_block_line(line) {
        Some(Format::Cfg)
    } else if log::is_log_line(line) {
        Some(Format::Log)
    } else {
        None
    }
}
