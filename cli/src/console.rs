//! Standard error, which may be closed or full. A message that is lost changes no result.

use std::io::{self, Write};

/// Writes `text` as it is.
pub fn show(text: &str) {
    io::stderr().write_all(text.as_bytes()).ok();
}

/// "1 block", "2 blocks".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Writes a line.
pub fn say(line: &str) {
    show(&format!("{line}\n"));
}
