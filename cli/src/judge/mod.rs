//! `structurize judge`: gives a structurizer seeded programs, and checks what it prints.

mod attempt;
mod link;

use crate::failure::Failure;
use crate::runner::{Interrupt, Runner};
use crate::{check, console};
use attempt::{Attempt, Grade};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use structurizer::debug::judge::{Case, Form};
use structurizer::verify::pair::Conclusion;

#[derive(clap::Args)]
pub struct Options {
    /// What the command reads. It prints the same form or, for cfg, a program in our JSON or text
    #[arg(long = "as", value_name = "FORM", value_parser = forms())]
    form: Form,
    /// How many programs to try
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Picks another set of programs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Give it no irreducible graph
    #[arg(long)]
    reducible: bool,
    /// Stop the command after so long
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    timeout: u64,
    /// Try every program, and print one line of JSON to mark by
    #[arg(long)]
    json: bool,
    /// Write the shrunk failure to this folder, as `before` and `after`
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// Where the page is, for the link to a failure. This one is `structurize view`'s
    #[arg(long, value_name = "URL", default_value = "http://127.0.0.1:8437/")]
    page: String,
    /// The structurizer. The program's file takes the place of {}, or comes last
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

fn forms() -> impl TypedValueParser<Value = Form> {
    PossibleValuesParser::new(Form::ALL.map(Form::name)).try_map(|name| {
        Form::ALL.into_iter().find(|form| form.name() == name).ok_or("no such form")
    })
}

#[derive(Default)]
struct Tally {
    /// By grade.
    counts: [usize; Grade::ALL.len()],
    /// Of the answers that are alike.
    unstructured: usize,
    flags: usize,
    blocks: usize,
    /// The first failure or, failing that, the first that is undecided, with its number from 1.
    first: Option<(usize, Attempt)>,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let interrupt = Interrupt::listen()?;
    let name = format!("program.{}", options.form.extension());
    let runner = Runner::new(&options.command, &name, options.timeout, &interrupt)?;
    let tally = try_all(options, &runner).and_then(|tally| shrink_first(tally, options, &runner));
    let tally =
        tally.map_err(|error| interrupt.signal().map_or(error.into(), Failure::Interrupted))?;
    if let (Some(folder), Some((_, attempt))) = (&options.save, &tally.first) {
        attempt.save(folder)?;
    }
    let mut out = io::stdout().lock();
    let written = if options.json {
        write_row(&mut out, &tally, options)
    } else {
        write(&mut out, &tally, options)
    };
    let conclusion =
        tally.first.map_or(Conclusion::Alike, |(_, attempt)| attempt.grade.conclusion());
    // The verdict stands even if nobody reads the report to its end.
    check::outcome(conclusion).and(Ok(written?))
}

fn try_all(options: &Options, runner: &Runner) -> io::Result<Tally> {
    let (mut tally, count) = (Tally::default(), options.count as usize);
    for index in 0..count {
        let case = Case::nth(index, count, options.seed, !options.reducible);
        let attempt = Attempt::make(case, options.form, runner)?;
        let conclusion = attempt.grade.conclusion();
        tally.counts[attempt.grade as usize] += 1;
        if let Some((overhead, is_structured)) = attempt.success() {
            tally.unstructured += usize::from(!is_structured);
            tally.flags += overhead.flags;
            tally.blocks += overhead.blocks;
        } else if tally
            .first
            .as_ref()
            .is_none_or(|(_, first)| first.grade.conclusion() < conclusion)
        {
            tally.first = Some((index + 1, attempt));
        }
        if conclusion == Conclusion::Different && !options.json {
            break;
        }
    }
    Ok(tally)
}

fn shrink_first(mut tally: Tally, options: &Options, runner: &Runner) -> io::Result<Tally> {
    let Some((number, first)) = &mut tally.first else { return Ok(tally) };
    let family = format!("{:?}", first.case.family).to_lowercase();
    let size = console::counted(first.case.size(options.form), "block");
    console::say(&format!(
        "program {number} ({family}, {size}): {}; shrinking it",
        first.grade.name()
    ));
    // The last to fail is kept, since a command may not do the same twice.
    first.case.clone().shrunk(&mut |case| {
        let attempt = Attempt::make(case.clone(), options.form, runner)?;
        let is_same = attempt.fails_as(first);
        if is_same {
            *first = attempt;
        }
        io::Result::Ok(is_same)
    })?;
    Ok(tally)
}

fn write(out: &mut impl Write, tally: &Tally, options: &Options) -> io::Result<()> {
    if let Some((_, attempt)) = &tally.first {
        attempt.write(out)?;
        if let Some(link) = attempt.link(&options.page) {
            writeln!(out, "\nWith `structurize view` running, this opens it:\n{link}")?;
        }
        writeln!(out)?;
    }
    let counts = Grade::ALL.into_iter().zip(tally.counts).filter(|&(_, count)| count > 0);
    let counts = Vec::from_iter(counts.map(|(grade, count)| format!("{count} {}", grade.name())));
    let tried: usize = tally.counts.iter().sum();
    writeln!(out, "Tried {tried} of {}: {}.", options.count, counts.join(", "))?;
    match tally.unstructured {
        0 => Ok(()),
        count => writeln!(out, "Of those alike, {count} came back unstructured."),
    }
}

fn write_row(out: &mut impl Write, tally: &Tally, options: &Options) -> io::Result<()> {
    let failure = tally.first.as_ref().map(|(number, attempt)| {
        serde_json::json!({
            "program": number,
            "kind": attempt.grade.name(),
            "blocks": attempt.case.size(options.form),
            "reason": attempt.reason(),
            "link": attempt.link(&options.page),
        })
    });
    let mut row = serde_json::json!({
        "command": Vec::from_iter(options.command.iter().map(|word| word.to_string_lossy())),
        "form": options.form.name(),
        "seed": options.seed,
        "count": options.count,
        "unstructured": tally.unstructured,
        "added_flags": tally.flags,
        "added_blocks": tally.blocks,
        "failure": failure,
    });
    Grade::ALL
        .into_iter()
        .zip(tally.counts)
        .for_each(|(grade, count)| row[grade.name()] = count.into());
    writeln!(out, "{row}")
}
