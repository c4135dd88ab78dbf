//! The job that makes a file with the library's writers, which the command line uses too.

use super::{Files, Job};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use std::io::{self, BufWriter, Write};
use std::rc::Rc;
use structurizer::ir::Diagnostic;
use structurizer::story::{Event, Moment, Story};
use structurizer::trace::Subject;
use structurizer::view::draw::{Drawing, Exporter, GraphOptions, Light, Overlay, View};
use structurizer::view::layout::{GraphLayout, Size};
use structurizer::view::listing::{FoldedRows, RowOptions};
use structurizer::write::{code, dot, handout, spirv, svg, text, tikz, wat, wgsl};

/// A file reaches the page in parts, so that none takes long to receive.
const PART_BYTES: usize = 1 << 20;
/// The most pixels of a canvas, along a side and in all.
const MAX_PNG_SIDE: f64 = 32_000.0;
const MAX_PNG_PIXELS: f64 = 64e6;
/// The first is sharp on a projector. Below the second nothing can be made out, and the browser
/// would paint for a long time, which it does on the page's thread.
const BEST_PNG_SCALE: f64 = 2.0;
const LEAST_PNG_SCALE: f64 = 0.1;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Form {
    Svg(View),
    Png(View),
    Tikz(View),
    Handout,
    Dot,
    Text,
    Code,
    Spirv,
    Wgsl,
    Wat,
}

/// A form to write, and all that decides what is on screen. Its input is that of a
/// [`StoredStory`](super::StoredStory).
#[derive(Serialize, Deserialize)]
pub struct Export {
    pub form: Form,
    pub step: usize,
    /// The moment's event, focus and witnesses, which in Inspect are those of a finding.
    pub lit: (Event, Vec<Subject>, Vec<Subject>),
    pub selection: Option<Subject>,
    pub overlay: Option<Rc<Overlay>>,
    pub graph: Rc<GraphOptions>,
    pub rows: RowOptions,
    pub folds: FoldedRows,
}

#[derive(Serialize, Deserialize)]
pub enum ExportReply {
    Part(ByteBuf),
    /// The parts are the whole file.
    Written,
    /// The parts are an SVG, to be painted at this width and height.
    Drawn([f64; 2]),
    Refused(Diagnostic),
}

impl Job for Export {
    const NAME: &str = "export";
    type Reply = ExportReply;

    fn run(self, files: &mut Files, reply: &dyn Fn(&ExportReply)) {
        let ending =
            self.write(files.story(), &mut BufWriter::with_capacity(PART_BYTES, Parts(reply)));
        reply(&ending.unwrap_or_else(ExportReply::Refused));
    }
}

impl Export {
    fn write(&self, story: &Story, out: &mut impl Write) -> Result<ExportReply, Diagnostic> {
        let (function, program) = (&story.function, &story.structure.program);
        let mut ending = ExportReply::Written;
        let written = match self.form {
            Form::Svg(view) => svg::write(out, &[(function.name.clone(), self.draw(story, view)?)]),
            Form::Png(view) => {
                let drawing = self.draw(story, view)?;
                ending = ExportReply::Drawn(png_size(drawing.area.size())?);
                svg::write(out, &[(String::new(), drawing)])
            }
            Form::Tikz(view) => {
                let drawing = self.draw(story, view)?;
                tikz::check(&drawing)?;
                tikz::write(out, &drawing)
            }
            Form::Handout => {
                let (exporter, stage) = (self.exporter(story)?, story.stage_at(self.step));
                handout::check(story, stage)?;
                handout::write(out, &exporter, stage)
            }
            Form::Dot => dot::write(out, function, self.graph.has_instructions),
            Form::Spirv => out.write_all(&spirv::to_bytes(function, program)?),
            Form::Wgsl => out.write_all(wgsl::to_string(function, program)?.as_bytes()),
            Form::Wat => {
                out.write_all(wat::to_string(function, &story.structure.labelled).as_bytes())
            }
            Form::Code => code::write(out, story.names()),
            Form::Text => {
                let rows = story.moment(story.last_step()).rows(story, self.rows);
                text::write(out, story.names(), &rows)
            }
        };
        written.and_then(|()| out.flush()).expect("the page takes every part");
        Ok(ending)
    }

    fn exporter<'a>(&self, story: &'a Story) -> Result<Exporter<'a>, Diagnostic> {
        GraphLayout::check(&story.function.graph)?;
        Ok(Exporter::new(story, &self.graph, self.rows))
    }

    fn draw(&self, story: &Story, view: View) -> Result<Drawing, Diagnostic> {
        let mut moment = story.moment(self.step);
        (moment.event, moment.focus, moment.witnesses) = self.lit.clone();
        let light = light(story, &moment, self.selection, self.overlay.as_deref());
        Ok(self.exporter(story)?.folding(self.folds.clone()).whole(view, &moment, &light))
    }
}

/// What the views light, on screen and in a file alike.
pub fn light(
    story: &Story,
    moment: &Moment,
    selection: Option<Subject>,
    overlay: Option<&Overlay>,
) -> Light {
    match overlay {
        Some(overlay) => Light::of_overlay(overlay, moment, selection),
        None => Light::new(story, moment, selection),
    }
}

fn png_size(Size { width, height }: Size) -> Result<[f64; 2], Diagnostic> {
    let [width, height] = [width, height].map(f64::from);
    let fitting = (MAX_PNG_SIDE / width.max(height)).min((MAX_PNG_PIXELS / width / height).sqrt());
    if fitting < LEAST_PNG_SCALE {
        let message = "this view is more than ten times too large for a PNG";
        return Err(Diagnostic::new(message, "fold some of it, or export it as SVG"));
    }
    Ok([width, height].map(|side| side * fitting.min(BEST_PNG_SCALE)))
}

/// Sends what is written to the page.
struct Parts<'a>(&'a dyn Fn(&ExportReply));

impl Write for Parts<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let part = &bytes[..bytes.len().min(PART_BYTES)];
        self.0(&ExportReply::Part(ByteBuf::from(part)));
        Ok(part.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
