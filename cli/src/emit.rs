//! The main job: structurize a file's functions and write them in one form.

use crate::arguments::{Emit, Form};
use crate::failure::Failure;
use crate::input::{Input, only_file};
use crate::{console, folders, pictures, remarks};
use std::io::{self, BufWriter, IsTerminal, Write};
use structurizer::ir::Function;
use structurizer::story::Story;
use structurizer::strategy::{Names, Structure};
use structurizer::transform::ssa;
use structurizer::view::listing::Rows;
use structurizer::write::bril::{self, Relation};
use structurizer::write::{
    Printable, cfg, code, dot, ir, json, spirv, stats, text, vkd3d, wat, wgsl,
};

pub fn run(options: &Emit) -> Result<(), Failure> {
    let path = match only_file(&options.files) {
        Err(_) if options.form != Form::Svg && !options.form.takes_one_function() => {
            return run_on_many(options);
        }
        path => path?,
    };
    let input = Input::load(path)?;
    let chosen = input.choose(options.function.as_deref(), &options.preprocessor)?;
    if options.form.takes_one_function() {
        chosen.only()?;
    }
    check_terminal(options.form)?;
    let reporter = chosen.reporter();
    remarks::report(&chosen.functions, chosen.linter(options.options()), &reporter);
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write_all(&mut out, &chosen.functions, options)
        .map_err(|error| Failure::of_writing(error, &reporter))?;
    out.flush()?;
    chosen.outcome
}

/// Writes the functions as they are read, so that only one file is in memory at a time.
fn run_on_many(options: &Emit) -> Result<(), Failure> {
    let [start, separator, end] = brackets(options.form);
    let (mut out, mut before) = (BufWriter::with_capacity(1 << 16, io::stdout().lock()), "");
    out.write_all(start.as_bytes())?;
    let outcome = folders::each_function(options, |function| {
        out.write_all(std::mem::replace(&mut before, separator).as_bytes())?;
        write(&mut out, function, options)
    });
    out.write_all(end.as_bytes())?;
    out.flush()?;
    outcome
}

/// What comes before, between and after the functions.
fn brackets(form: Form) -> [&'static str; 3] {
    match form {
        Form::Json => [json::START, ",", json::END],
        Form::Text | Form::Code | Form::Ir => ["", "\n", ""],
        _ => [""; 3],
    }
}

pub fn check_terminal(form: Form) -> Result<(), Failure> {
    if form == Form::Spirv && io::stdout().is_terminal() {
        return Err(Failure::Usage("SPIR-V is binary; send it to a file with > FILE.spv".into()));
    }
    Ok(())
}

/// If the form cannot express a function, the error holds a `Diagnostic`.
pub fn write_all(out: &mut impl Write, functions: &[Function], options: &Emit) -> io::Result<()> {
    if options.form == Form::Svg {
        return pictures::write(out, functions, options);
    }
    let [start, separator, end] = brackets(options.form);
    for (index, function) in functions.iter().enumerate() {
        out.write_all(if index == 0 { start } else { separator }.as_bytes())?;
        write(out, function, options)?;
    }
    out.write_all(end.as_bytes())
}

fn write(out: &mut impl Write, function: &Function, options: &Emit) -> io::Result<()> {
    let structurized = || {
        let structure = Structure::of(function, options.options());
        remarks::splitting(Names { function, structure: &structure });
        structure
    };
    match options.form {
        Form::Cfg => out.write_all(cfg::to_string(&function.graph).as_bytes()),
        Form::Dot => dot::write(out, function, options.instructions),
        Form::BrilDom => bril::write(out, function, Relation::Dominators),
        Form::BrilTree => bril::write(out, function, Relation::Tree),
        Form::BrilFront => bril::write(out, function, Relation::Frontiers),
        Form::Svg | Form::Tikz | Form::Handout => {
            pictures::write(out, std::slice::from_ref(function), options)
        }
        Form::Vkd3d => {
            let story = Story::record(function.clone(), options.options());
            remarks::splitting(story.names());
            vkd3d::write(out, &story)
        }
        // A shader that nests too deeply is refused, and only for the limit of its own language.
        Form::Spirv => {
            let bytes = spirv::to_bytes(function, &structurized().program);
            out.write_all(&bytes.map_err(io::Error::other)?)
        }
        Form::Wgsl => {
            let text = wgsl::to_string(function, &structurized().program);
            out.write_all(text.map_err(io::Error::other)?.as_bytes())
        }
        Form::Wat => out.write_all(wat::to_string(function, &structurized().labelled).as_bytes()),
        Form::Text if options.lowered => in_ssa(function, options, |it| listing(out, it, options)),
        Form::Text => as_read(function, options, |names| listing(out, names, options)),
        Form::Code => as_read(function, options, |names| code::write(out, names)),
        Form::Stats => as_read(function, options, |names| stats::write(out, names)),
        Form::Json => in_ssa(function, options, |names| json::write(out, names)),
        Form::Ir => in_ssa(function, options, |names| ir::write(out, names)),
    }
}

/// Structurizes a function, warns if it nests too deeply, and has its program written.
fn as_read(
    function: &Function,
    options: &Emit,
    write: impl FnOnce(Names) -> io::Result<()>,
) -> io::Result<()> {
    let names = Names { function, structure: &Structure::of(function, options.options()) };
    remarks::splitting(names);
    if let Some(warning) = names.structure.program.depth_warning() {
        console::say(&format!("warning: `{}` {warning}", Printable(&function.name)));
    }
    write(names)
}

/// The same, for a form that shows values.
fn in_ssa(
    function: &Function,
    options: &Emit,
    write: impl FnOnce(Names) -> io::Result<()>,
) -> io::Result<()> {
    let ssa = ssa::form(function).map_err(io::Error::other)?;
    as_read(ssa.as_ref().unwrap_or(function), options, write)
}

fn listing(out: &mut impl Write, names: Names, options: &Emit) -> io::Result<()> {
    let Names { function, structure } = names;
    let has_instructions = options.instructions || function.is_source;
    let rows = Rows::new(has_instructions.then_some(function)).with_copies(function);
    let rows = if options.lowered {
        rows.lowered(&structure.program)
    } else {
        rows.marked(&structure.labelled, &structure.crossings, |_| true)
    };
    text::write(out, names, &rows)
}
