//! Drawings as an SVG file that stands alone.

use crate::view::draw::{Drawing, Form, PathData, STYLE, Shape};
use crate::view::layout::{Rect, Size};
use std::fmt;
use std::io::{self, Write};

/// The page's light theme. Few programs other than browsers know CSS variables.
pub(super) const COLOURS: [(&str, &str); 12] = [
    ("paper", "#FFFFFF"),
    ("surface", "#F6F6F3"),
    ("ink", "#1E2128"),
    ("muted", "#5F6570"),
    ("line", "#DCDDD9"),
    ("accent", "#2A57CC"),
    ("natural", "#0B7177"),
    ("synthetic", "#7345B8"),
    ("launcher", "#9C5200"),
    ("trampoline", "#B5246D"),
    ("yes", "#22733A"),
    ("no", "#BB3226"),
];
const FONT: (&str, &str) = ("mono", "'DejaVu Sans Mono', Menlo, Consolas, monospace");

/// The room for a title, where drawings stand side by side.
const TITLE_HEIGHT: i32 = 28;
const TITLE_COLUMN: i32 = 8;

/// Writes drawings side by side, each under its title. A lone title is for screen readers only.
pub fn write(out: &mut impl Write, drawings: &[(String, Drawing)]) -> io::Result<()> {
    let top = if drawings.len() > 1 { TITLE_HEIGHT } else { 0 };
    let width_of = |(title, drawing): &(String, Drawing)| {
        let title = if top > 0 { title.len() as i32 * TITLE_COLUMN } else { 0 };
        drawing.area.width().max(title) + top
    };
    let height = drawings.iter().map(|(_, drawing)| drawing.area.height()).max().unwrap_or(0);
    let size = Size::new(drawings.iter().map(width_of).sum(), top + height);
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" {}>"#, Frame(Rect::new(0, 0, size)))?;
    let title = drawings.first().filter(|_| top == 0).map_or("Functions", |(title, _)| title);
    writeln!(out, "\n<title>{}</title>\n<style>\n{}</style>", Escaped(title), with_theme(STYLE))?;
    writeln!(out, r#"<rect width="100%" height="100%" fill="white"/>"#)?;
    let mut left = 0;
    for entry @ (title, drawing) in drawings {
        let (middle, area) = (left + width_of(entry) / 2, drawing.area);
        if top > 0 {
            writeln!(out, r#"<text x="{middle}" y="20">{}</text>"#, Escaped(title))?;
        }
        let (x, y) = (middle - area.width() / 2 - area.left, top - area.top);
        writeln!(out, r#"<g transform="translate({x} {y})">"#)?;
        figures(out, drawing)?;
        writeln!(out, "</g>")?;
        left += width_of(entry);
    }
    writeln!(out, "</svg>")
}

/// A drawing inside an HTML page that has the style sheet.
pub(super) fn inline(out: &mut impl Write, title: &str, drawing: &Drawing) -> io::Result<()> {
    writeln!(out, r#"<svg role="img" aria-label="{}" {}>"#, Escaped(title), Frame(drawing.area))?;
    figures(out, drawing)?;
    writeln!(out, "</svg>")
}

fn figures(out: &mut impl Write, drawing: &Drawing) -> io::Result<()> {
    for figure in &drawing.figures {
        write!(out, r#"<g class="{}""#, figure.class())?;
        if let Some(name) = &figure.name {
            write!(out, r#" data-block="{}""#, Escaped(name))?;
        }
        write!(out, ">")?;
        for Shape { class, form } in &figure.shapes {
            match form {
                Form::Outlines(outlines) => {
                    write!(out, r#"<path class="{class}" d="{}"/>"#, PathData(outlines))?;
                }
                Form::Text(at, text) => {
                    let (x, y, text) = (at.x, at.y, Escaped(text));
                    write!(out, r#"<text class="{class}" x="{x}" y="{y}">{text}</text>"#)?;
                }
            }
        }
        writeln!(out, "</g>")?;
    }
    Ok(())
}

pub(super) fn with_theme(style: &str) -> String {
    let fill_in = |style: String, (name, value)| style.replace(&format!("var(--{name})"), value);
    COLOURS.into_iter().chain([FONT]).fold(style.into(), fill_in)
}

/// The attributes of an `svg` element that shows an area at its own size.
struct Frame(Rect);

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (Rect { left, top, .. }, Size { width, height }) = (self.0, self.0.size());
        write!(f, r#"class="drawing" width="{width}" height="{height}" "#)?;
        write!(f, r#"viewBox="{left} {top} {width} {height}""#)
    }
}

/// Text for XML or HTML, between tags or in double quotes.
pub(super) struct Escaped<'a>(pub &'a str);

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
