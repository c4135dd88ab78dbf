//! The forms that show a run's steps: SVG, TikZ and handouts.

use crate::arguments::{Emit, Form};
use crate::remarks;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::io::{self, Write};
use structurizer::ir::{Diagnostic, Function};
use structurizer::story::Story;
use structurizer::trace::{Stage, StageKind};
use structurizer::view::draw::{Drawing, Exporter, GraphOptions, Light, View};
use structurizer::view::layout::GraphLayout;
use structurizer::view::listing::RowOptions;
use structurizer::write::{handout, svg, tikz};

#[derive(Args)]
pub struct Options {
    /// In svg and tikz, what to draw
    #[arg(long, default_value = "graph", value_parser = one_of(View::ALL.into(), View::name))]
    view: View,
    /// In svg and tikz, the step to draw, from 1 as in the page [default: the result]
    #[arg(long, value_name = "N", conflicts_with = "stage")]
    step: Option<std::num::NonZeroUsize>,
    /// The stage of a handout; in svg and tikz, its last step
    #[arg(long, ignore_case = true, required_if_eq("form", "handout"))]
    #[arg(value_parser = one_of(Stage::all(), Stage::name))]
    stage: Option<Stage>,
}

fn one_of<T: Copy + Send + Sync + 'static>(
    all: Vec<T>,
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(move |given| {
        all.iter().copied().find(|&it| name(it).eq_ignore_ascii_case(&given)).ok_or("unknown")
    })
}

/// Only SVG takes several functions. If the form cannot be made, the error holds a `Diagnostic`.
pub fn write(out: &mut impl Write, functions: &[Function], options: &Emit) -> io::Result<()> {
    let has_instructions = options.instructions;
    let graph = GraphOptions { has_instructions, ..GraphOptions::default() };
    let rows = RowOptions { has_instructions, is_lowered: options.lowered };
    let mut drawings = Vec::new();
    for function in functions {
        GraphLayout::check(&function.graph).map_err(io::Error::other)?;
        let story = Story::record(function.clone(), options.options());
        remarks::splitting(story.names());
        let exporter = Exporter::new(&story, &graph, rows);
        if let (Form::Handout, Some(stage)) = (options.form, options.pictures.stage) {
            handout::check(&story, stage).map_err(io::Error::other)?;
            return handout::write(out, &exporter, stage);
        }
        let drawing = draw(&exporter, &options.pictures).map_err(io::Error::other)?;
        if options.form == Form::Tikz {
            tikz::check(&drawing).map_err(io::Error::other)?;
            return tikz::write(out, &drawing);
        }
        drawings.push((function.name.clone(), drawing));
    }
    svg::write(out, &drawings)
}

fn draw(exporter: &Exporter, options: &Options) -> Result<Drawing, Diagnostic> {
    let (story, count) = (exporter.story, exporter.story.step_count());
    let stage_end = story.steps_of(options.stage.unwrap_or(Stage::Lower)).end;
    let step = options.step.map_or(stage_end, usize::from);
    let first = match options.view {
        View::Structure => story.first_step_on(StageKind::Writing) + 1,
        _ => 1,
    };
    if !(first..=count).contains(&step) {
        let (name, view) = (&story.function.name, options.view.name());
        let message = format!("{name:?} has no {view} at step {step}");
        return Err(Diagnostic::new(message, format!("give a step from {first} to {count}")));
    }
    let moment = story.moment(step - 1);
    Ok(exporter.whole(options.view, &moment, &Light::new(story, &moment, None)))
}
