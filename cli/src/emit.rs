//! The main job: structurize a file's functions and write them in one form.

use crate::arguments::{Emit, Form};
use crate::failure::Failure;
use crate::input::Input;
use std::io::{self, BufWriter, Write};
use structurizer::ir::Function;
use structurizer::listing::{Names, Rows};
use structurizer::structure::structurize;
use structurizer::write::{ir, json, stats, text, vkd3d};

pub fn run(options: &Emit) -> Result<(), Failure> {
    let input = Input::load(options.file.as_deref().expect("clap requires it"))?;
    let chosen = input.choose(options.function.as_deref())?;
    let [start, separator, end] = match options.form {
        Form::Json => [json::START, ",", json::END],
        Form::Text | Form::Ir => ["", "\n", ""],
        _ => [""; 3],
    };
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for (index, function) in chosen.functions.iter().enumerate() {
        out.write_all(if index == 0 { start } else { separator }.as_bytes())?;
        write(&mut out, function, options)?;
    }
    out.write_all(end.as_bytes())?;
    out.flush()?;
    chosen.outcome
}

fn write(out: &mut impl Write, function: &Function, options: &Emit) -> io::Result<()> {
    let structure = &structurize(&function.graph, options.strategy, &mut ());
    let names = Names { function, structure };
    match options.form {
        Form::Text => {
            let rows = Rows::new(options.instructions.then_some(function)).with_copies(function);
            let rows = if options.lowered {
                rows.of_program(&structure.program, &structure.tree)
            } else {
                rows.of_tree(&structure.tree, |_| true)
            };
            text::write(out, names, &rows)
        }
        Form::Vkd3d => vkd3d::write(out, structure),
        Form::Json => json::write(out, names),
        Form::Ir => ir::write(out, names),
        Form::Stats => stats::write(out, names),
    }
}
