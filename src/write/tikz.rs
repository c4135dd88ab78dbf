//! A drawing as a LaTeX document that holds one TikZ picture, with a style for each class.

use super::Printable;
use super::svg::COLOURS;
use crate::ir::Diagnostic;
use crate::view::draw::{Drawing, Form, Geometry, Shape, corner_radius};
use crate::view::layout::{Point, Size};
use std::fmt::{self, Write as _};
use std::io::{self, Write};

/// TeX's numbers end at 16,383, and its memory at some thousands of figures.
const MAX_SIDE: i32 = 16_000;
const MAX_FIGURES: usize = 4000;

/// Why TeX could not take a drawing.
pub fn check(drawing: &Drawing) -> Result<(), Diagnostic> {
    let Size { width, height } = drawing.area.size();
    if width.max(height) <= MAX_SIDE && drawing.figures.len() <= MAX_FIGURES {
        return Ok(());
    }
    let message = "this drawing is too large for TeX, which takes 16,000 pixels and 4,000 figures";
    Err(Diagnostic::new(message, "fold some loops in the page, or export it as SVG"))
}

pub fn write(out: &mut impl Write, drawing: &Drawing) -> io::Result<()> {
    let (area, Size { width, height }) = (drawing.area, drawing.area.size());
    let paper = format!("paperwidth={}pt,paperheight={}pt", width * 3 / 5 + 2, height * 3 / 5 + 14);
    out.write_all(include_str!("tikz.tex").replace("PAPER", &paper).as_bytes())?;
    for (name, value) in COLOURS {
        writeln!(out, "\\definecolor{{{name}}}{{HTML}}{{{}}}", &value[1..])?;
    }
    writeln!(out, "\\useasboundingbox (0,0) rectangle ({width},{height});")?;
    let at = |point: Point| format!("({},{})", point.x - area.left, point.y - area.top);
    for figure in &drawing.figures {
        writeln!(out, "\\begin{{scope}}[as/.list={{{}}}]", figure.class().replace(' ', ","))?;
        for Shape { class, form } in &figure.shapes {
            match form {
                Form::Outlines(outlines) => {
                    let paths = Vec::from_iter(outlines.iter().map(|outline| path(outline, &at)));
                    writeln!(out, "  \\path[as={class}] {};", paths.join(" "))?;
                }
                Form::Text(point, text) => {
                    let text = Escaped(&Printable(text).to_string()).to_string();
                    writeln!(out, "  \\node[as={class}] at {} {{{text}}};", at(*point))?;
                }
            }
        }
        writeln!(out, "\\end{{scope}}")?;
    }
    writeln!(out, "\\end{{tikzpicture}}\n\\end{{document}}")
}

fn path(outline: &Geometry, at: &dyn Fn(Point) -> String) -> String {
    match *outline {
        Geometry::Box(rect, radius) => {
            let (near, far) =
                (Point::new(rect.left, rect.top), Point::new(rect.right, rect.bottom));
            format!("[bend by={radius}] {} rectangle {}", at(near), at(far))
        }
        Geometry::Line(ref points) => {
            let radius = points.windows(3).map(corner_radius).min();
            let corners = Vec::from_iter(points.iter().copied().map(at)).join(" -- ");
            radius.map_or(String::new(), |radius| format!("[bend by={radius}] ")) + &corners
        }
        Geometry::Triangle(points) => points.map(at).join(" -- ") + " -- cycle",
    }
}

/// Text in a typewriter font, for any of LaTeX's engines.
struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' | ' ' => write!(f, "\\{character}"),
            // These are commands, form ligatures, or are active in some languages.
            '\\' | '^' | '~' | '<' | '>' | '-' | ',' | '`' | '"' | '|' | ';' | ':' | '!' | '?' => {
                write!(f, "\\symbol{{{}}}", character as u32)
            }
            '\'' => f.write_str("\\textquotesingle{}"),
            '↻' => f.write_str("\\cfgnatural{}"),
            '◇' => f.write_str("$\\diamond$"),
            '▲' => f.write_str("\\cfglauncher{}"),
            '◆' => f.write_str("\\cfgtrampoline{}"),
            '●' => f.write_str("\\cfgcolumn{$\\bullet$}"),
            '○' => f.write_str("\\cfgcolumn{$\\circ$}"),
            '…' => f.write_str("\\cfgdots{}"),
            '→' => f.write_str("\\cfgcolumn{$\\scriptstyle\\to$}"),
            '\0'..='\x7f' => f.write_char(character),
            _ => write!(f, "\\cfgunicode{{{character}}}{{{:04X}}}", character as u32),
        })
    }
}
