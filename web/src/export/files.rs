//! Makes each file with the library's writers, which the command line uses too.

use super::png;
use crate::browser;
use crate::state::State;
use std::io::Write;
use structurizer::ir::Diagnostic;
use structurizer::trace::Stage;
use structurizer::view::draw::{Exporter, View};
use structurizer::view::layout::GraphLayout;
use structurizer::write::{code, dot, handout, spirv, svg, text, tikz, wat, wgsl};
use wasm_bindgen::UnwrapThrowExt;
use yew::Callback;

#[derive(Clone, Copy)]
pub enum Export {
    Svg(View),
    Png(View),
    Tikz(View),
    Handout(Stage),
    Dot,
    Text,
    Code,
    Spirv,
    Wgsl,
    Wat,
}

/// Offers the file to the user. A PNG is made later, and may still call `refuse`.
pub fn save(
    state: &State,
    export: Export,
    refuse: &Callback<Diagnostic>,
) -> Result<(), Diagnostic> {
    let (Some(story), Some(moment)) = (state.story(), &state.moment) else { return Ok(()) };
    if matches!(export, Export::Svg(_) | Export::Png(_) | Export::Tikz(_) | Export::Handout(_)) {
        GraphLayout::check(&story.function.graph)?;
    }
    let rows = state.row_options();
    let exporter = || Exporter::new(story, &state.graph, rows);
    let draw =
        |view| exporter().folding((*state.program_folds).clone()).whole(view, moment, &state.light);
    let (function, program, out) = (&story.function, &story.structure.program, &mut Vec::new());
    let written = match export {
        Export::Svg(view) => svg::write(out, &[(function.name.clone(), draw(view))]),
        Export::Png(view) => {
            png::save(file_name(state, export), draw(view), refuse.clone());
            return Ok(());
        }
        Export::Tikz(view) => {
            let drawing = draw(view);
            tikz::check(&drawing)?;
            tikz::write(out, &drawing)
        }
        Export::Handout(stage) => {
            handout::check(story, stage)?;
            handout::write(out, &exporter(), stage)
        }
        Export::Dot => dot::write(out, function, state.graph.has_instructions),
        Export::Spirv => out.write_all(&spirv::to_bytes(function, program)?),
        Export::Wgsl => out.write_all(wgsl::to_string(function, program)?.as_bytes()),
        Export::Wat => {
            out.write_all(wat::to_string(function, &story.structure.labelled).as_bytes())
        }
        Export::Code => code::write(out, story.names()),
        Export::Text => {
            let rows = story.moment(story.last_step()).rows(story, rows);
            text::write(out, story.names(), &rows)
        }
    };
    written.expect_throw("memory takes every write");
    browser::save(&file_name(state, export), out);
    Ok(())
}

/// Such as `main-graph-41.svg`.
fn file_name(state: &State, export: Export) -> String {
    let function = state.story().map_or("", |story| &story.function.name);
    let tame = |character: char| if character.is_alphanumeric() { character } else { '_' };
    let stem = String::from_iter(function.chars().take(60).map(tame));
    let at_step = |view: View, ending| format!("-{}-{}.{ending}", view.name(), state.step + 1);
    stem + &match export {
        Export::Svg(view) => at_step(view, "svg"),
        Export::Png(view) => at_step(view, "png"),
        Export::Tikz(view) => at_step(view, "tex"),
        Export::Handout(stage) => format!("-{}.html", stage.name().to_ascii_lowercase()),
        Export::Dot => ".dot".into(),
        Export::Text => ".txt".into(),
        Export::Code => "-code.txt".into(),
        Export::Spirv => ".spv".into(),
        Export::Wgsl => ".wgsl".into(),
        Export::Wat => ".wat".into(),
    }
}
