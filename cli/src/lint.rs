//! `structurize lint`: lists the findings of files and folders.

use crate::arguments::strategies;
use crate::console::counted;
use crate::failure::{Failure, contain_panic};
use crate::headers::Preprocessor;
use crate::input::{Chosen, Input};
use crate::{console, folders, remarks};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use structurizer::debug::findings::{Finding, Kind, Tally};
use structurizer::write::diagnostic::Reporter;
use structurizer::{Function, Strategy};

#[derive(clap::Args)]
pub struct Options {
    /// Files in any supported format, folders of them, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Only findings of these kinds
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = kinds())]
    only: Vec<Kind>,
    /// Write the findings as JSON
    #[arg(long)]
    json: bool,
    /// The strategy whose depth of nesting and grouping of lanes are judged
    #[arg(long, default_value = "vkd3d", value_parser = strategies())]
    strategy: Strategy,
    #[command(flatten)]
    preprocessor: Preprocessor,
}

fn kinds() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.map(Kind::name))
        .try_map(|name| Kind::named(&name).ok_or("no such kind"))
}

/// The findings of one file, as they are printed.
#[derive(Default)]
struct Report {
    text: String,
    json: Vec<Value>,
    functions: usize,
    tally: Tally,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let (mut reports, mut is_refused) = (Vec::new(), false);
    for input in folders::inputs(&options.files) {
        let outcome = input.and_then(|input| check(&input, options, &mut reports));
        is_refused |= outcome.map_err(Failure::report).is_err();
    }
    if reports.is_empty() && !is_refused {
        return Err(folders::no_file());
    }
    // The file with the gravest findings comes first.
    reports.sort_by_key(|report| std::cmp::Reverse(report.tally));
    let total: Tally = reports.iter().map(|report| report.tally).sum();
    let functions = reports.iter().map(|report| report.functions).sum();
    let written = write(&reports, functions, options.json);
    if !options.json {
        console::say(&summary(total, functions, reports.len()));
    }
    // The verdict stands even if nobody reads the list to its end.
    match (total.has_fault(), is_refused) {
        (true, _) => Err(Failure::Differs),
        (false, true) => Err(Failure::Refused),
        (false, false) => Ok(written?),
    }
}

/// Fails if the file cannot be read, or a part of it.
fn check(input: &Input, options: &Options, reports: &mut Vec<Report>) -> Result<(), Failure> {
    let chosen = input.choose(None, &options.preprocessor)?;
    reports.push(contain_panic(&input.name, || Ok(report(input, &chosen, options)))?);
    chosen.outcome
}

fn report(input: &Input, chosen: &Chosen, options: &Options) -> Report {
    let kinds = if options.only.is_empty() { &Kind::ALL[..] } else { &options.only };
    let (linter, reporter) = (chosen.linter(options.strategy).only(kinds), chosen.reporter());
    let remarks = remarks::gather(&chosen.functions, &linter);
    let tally = Tally::of(remarks.iter().map(|remark| &remark.finding));
    let mut report = Report { functions: chosen.functions.len(), tally, ..Report::default() };
    for remark in &remarks {
        if options.json {
            let entry = |function| to_json(&input.name, function, &remark.finding, &reporter);
            report.json.extend(remark.functions.iter().copied().map(entry));
        } else {
            report.text += &remark.lines(chosen.functions.len(), &reporter);
        }
    }
    report
}

fn to_json(file: &str, function: &Function, finding: &Finding, reporter: &Reporter) -> Value {
    let mut entry = json!(finding.entry(function, |span| Some(reporter.line_and_column(span))));
    entry["file"] = file.into();
    entry
}

fn write(reports: &[Report], functions: usize, is_json: bool) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    if is_json {
        let findings: Vec<_> = reports.iter().flat_map(|report| &report.json).collect();
        let all = json!({ "files": reports.len(), "functions": functions, "findings": findings });
        writeln!(out, "{all:#}")?;
    } else {
        reports.iter().try_for_each(|report| out.write_all(report.text.as_bytes()))?;
    }
    out.flush()
}

/// "3 errors, 1 note in 40 functions of 12 files".
fn summary(total: Tally, functions: usize, files: usize) -> String {
    let found = Vec::from_iter(total.found().map(|(it, count)| counted(count, it.name())));
    let found = if found.is_empty() { "no findings".into() } else { found.join(", ") };
    format!("{found} in {} of {}", counted(functions, "function"), counted(files, "file"))
}
