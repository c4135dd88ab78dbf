//! A drawing as an SVG file that stands alone.

use crate::draw::{Drawing, Form, STYLE, Shape};
use crate::layout::Rect;
use std::fmt;
use std::io::{self, Write};

/// The page's light theme. Few programs other than browsers know CSS variables.
const THEME: [(&str, &str); 13] = [
    ("paper", "#ffffff"),
    ("surface", "#f6f6f3"),
    ("ink", "#1e2128"),
    ("muted", "#5f6570"),
    ("line", "#dcddd9"),
    ("accent", "#2a57cc"),
    ("natural", "#0b7177"),
    ("synthetic", "#7345b8"),
    ("launcher", "#9c5200"),
    ("trampoline", "#b5246d"),
    ("yes", "#22733a"),
    ("no", "#bb3226"),
    ("mono", "'DejaVu Sans Mono', Menlo, Consolas, monospace"),
];

/// Writes the part of `drawing` that lies in `bounds`, under a title for screen readers.
pub fn write(out: &mut impl Write, title: &str, drawing: &Drawing, bounds: Rect) -> io::Result<()> {
    let (x, y) = (bounds.left - drawing.origin.x, bounds.top - drawing.origin.y);
    let size = format!(r#"width="{}" height="{}""#, bounds.width(), bounds.height());
    let view = format!("{x} {y} {} {}", bounds.width(), bounds.height());
    let namespace = "http://www.w3.org/2000/svg";
    writeln!(out, r#"<svg xmlns="{namespace}" class="drawing" {size} viewBox="{view}">"#)?;
    writeln!(out, "<title>{}</title>\n<style>\n{}</style>", Escaped(title), style())?;
    writeln!(out, r#"<rect x="{x}" y="{y}" {size} fill="white"/>"#)?;
    for figure in &drawing.figures {
        write!(out, r#"<g class="{}""#, figure.class())?;
        if let Some(name) = &figure.name {
            write!(out, r#" data-block="{}""#, Escaped(name))?;
        }
        write!(out, ">")?;
        // Nothing points at a file, so it needs no shapes that are only there to be pointed at.
        for Shape { class, form } in figure.shapes.iter().filter(|shape| shape.class != "reach") {
            match form {
                Form::Path(data) => write!(out, r#"<path class="{class}" d="{data}"/>"#)?,
                Form::Text(at, text) => {
                    let (x, y, text) = (at.x, at.y, Escaped(text));
                    write!(out, r#"<text class="{class}" x="{x}" y="{y}">{text}</text>"#)?;
                }
            }
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

fn style() -> String {
    let fill_in = |style: String, (name, value)| style.replace(&format!("var(--{name})"), value);
    THEME.into_iter().fold(STYLE.into(), fill_in)
}

/// Text for XML or HTML, between tags or in double quotes.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '"' => f.write_str("&quot;"),
            // XML has no way to write these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_str(" "),
            _ => fmt::Write::write_char(f, character),
        })
    }
}
