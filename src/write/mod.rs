//! One file per output form.

pub mod bril;
pub mod cfg;
pub mod code;
pub mod diagnostic;
pub mod dot;
pub mod handout;
pub mod ir;
pub mod json;
pub mod report;
pub mod shader;
pub mod spirv;
pub mod stats;
pub mod svg;
pub mod text;
pub mod tikz;
pub mod vkd3d;
pub mod wat;
pub mod wgsl;

use std::fmt;

/// The user's text on one line, with nothing in it that a terminal would obey.
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return f.write_str(self.0);
        }
        let mut written = 0;
        for (start, control) in self.0.match_indices(char::is_control) {
            f.write_str(&self.0[written..start])?;
            match control {
                "\t" => f.write_str(" ")?,
                _ => control.escape_default().fmt(f)?,
            }
            written = start + control.len();
        }
        f.write_str(&self.0[written..])
    }
}
