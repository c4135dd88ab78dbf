//! One stage as an HTML page to print: each step's sentence, over the views that it changes.

use super::svg::{self, Escaped};
use crate::ir::Diagnostic;
use crate::story::{Moment, Story};
use crate::trace::{Phrase, Stage, Subject};
use crate::view::draw::{Drawing, Exporter, Light, STYLE, Scene, View, structure};
use crate::view::listing::Change;
use std::io::{self, Write};

const MAX_STEPS: usize = 400;

/// Why a stage makes no handout.
pub fn check(story: &Story, stage: Stage) -> Result<(), Diagnostic> {
    let (name, steps) = (stage.name(), story.steps_of(stage).len());
    let (message, help) = match steps {
        1..=MAX_STEPS => return Ok(()),
        0 => (format!("this run has no {name} stage"), "choose another stage"),
        _ => (
            format!("{name} has {steps} steps, and a handout holds {MAX_STEPS}"),
            "export single steps as SVG",
        ),
    };
    Err(Diagnostic::new(message, help))
}

pub fn write(out: &mut impl Write, exporter: &Exporter, stage: Stage) -> io::Result<()> {
    let (story, steps) = (exporter.story, exporter.story.steps_of(stage));
    let title = format!("{}: {}", Escaped(&story.function.name), stage.name());
    let style = svg::with_theme(&[include_str!("handout.css"), STYLE].concat());
    writeln!(out, "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">")?;
    writeln!(out, "<title>{title}</title>\n<style>\n{style}</style>\n<h1>{title}</h1>")?;
    let (strategy, count) = (story.strategy.name(), story.step_count());
    writeln!(
        out,
        "<p class=\"about\">The {strategy} strategy, which takes {count} steps in all</p>"
    )?;
    writeln!(out, "<ol start=\"{}\">", steps.start + 1)?;
    for step in steps.clone() {
        let moment = story.moment(step);
        write!(out, "<li><p>")?;
        moment.sentence.0.iter().try_for_each(|phrase| say(out, phrase))?;
        writeln!(out, "</p><div>")?;
        for (title, drawing) in drawings(exporter, &moment, steps.len() == 1) {
            write!(out, "<figure><figcaption>{title}</figcaption>")?;
            svg::inline(out, title, &drawing)?;
            write!(out, "</figure>")?;
        }
        writeln!(out, "</div></li>")?;
    }
    writeln!(out, "</ol>\n</html>")
}

fn say(out: &mut impl Write, phrase: &Phrase) -> io::Result<()> {
    match phrase {
        Phrase::Text(text) | Phrase::Subject(text, Subject::Label(_) | Subject::Trampoline(_)) => {
            write!(out, "{}", Escaped(text))
        }
        Phrase::Code(text) | Phrase::Subject(text, _) => {
            write!(out, "<code>{}</code>", Escaped(text))
        }
    }
}

fn drawings(exporter: &Exporter, moment: &Moment, is_whole: bool) -> Vec<(&'static str, Drawing)> {
    let light = &Light::new(exporter.story, moment, None);
    if let Some(change) = &Change::at(moment) {
        let scene = Scene { story: exporter.story, moment, light };
        let sides = [("Before", &change.before), ("After", &change.after)];
        return sides.map(|(title, rows)| (title, structure(scene, rows, 0..rows.len()))).into();
    }
    let draw = if is_whole { Exporter::whole } else { Exporter::excerpt };
    View::of_stage(moment.stage())
        .iter()
        .map(|&view| (view.title(), draw(exporter, view, moment, light)))
        .collect()
}
