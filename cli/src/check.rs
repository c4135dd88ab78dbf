//! `structurize check`: decides whether a structurizer's output behaves as its input.

use crate::failure::{Failure, contain_panic};
use crate::headers::Preprocessor;
use crate::input::Input;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use structurizer::read::{Refusal, Source, check_sources};
use structurizer::strategy::{Strategy, structurize};
use structurizer::verify::pair::{Checked, Conclusion, Report, Side};
use structurizer::write::diagnostic::Reporter;
use structurizer::write::report;

#[derive(clap::Args)]
pub struct Options {
    /// LLVM, DXIL, SPIR-V or Bril, or a graph in any format; - is standard input
    before: PathBuf,
    /// The same once structurized, or a program in our JSON or text form. Without it, our own
    /// results for BEFORE are checked
    after: Option<PathBuf>,
    /// Only BEFORE's function of this name
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Of our own results, only this strategy's
    #[arg(long, value_parser = crate::arguments::strategies(), conflicts_with = "after")]
    strategy: Option<Strategy>,
    #[command(flatten)]
    preprocessor: Preprocessor,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    if options.before.as_os_str() == "-" && options.after.as_ref() == Some(&options.before) {
        return Err(Failure::Usage("only one of the two files can be standard input".into()));
    }
    let before = Input::load(&options.before)?;
    let Some(after) = &options.after else { return check_ours(&before, options) };
    let inputs = [before, Input::load(after)?];
    let refuse = |side: Side, problem, text| {
        Failure::refusal(&problem, &Reporter::new(&inputs[side].name, text))
    };
    let decode =
        |side: Side| Source::decode(&inputs[side].bytes).map_err(|it| refuse(side, it, ""));
    let sources = [decode(Side::Before)?, decode(Side::After)?];
    let only = options.function.as_deref();
    if only.is_some() {
        inputs[Side::Before].choose(only, &options.preprocessor)?;
    }
    let report = contain_panic(&inputs[Side::After].name, || {
        let report = check_sources(sources.each_ref(), only);
        report.map_err(|Refusal { side, problem }| refuse(side, problem, &sources[side].text))
    })?;
    let reporters = Side::BOTH.map(|side| Reporter::new(&inputs[side].name, &sources[side].text));
    let mut out = BufWriter::new(io::stdout().lock());
    let written = report::write(&mut out, &report, reporters.each_ref()).and_then(|()| out.flush());
    // The verdict stands even if nobody reads the report to its end.
    outcome(report.conclusion()).and(Ok(written?))
}

fn check_ours(input: &Input, options: &Options) -> Result<(), Failure> {
    let chosen = input.choose(options.function.as_deref(), &options.preprocessor)?;
    let strategies =
        Strategy::ALL.into_iter().filter(|&it| options.strategy.is_none_or(|only| only == it));
    let (reporter, mut report, mut out) = (chosen.reporter(), Report::default(), Vec::new());
    for strategy in strategies {
        for function in &chosen.functions {
            let checked = Checked::of_program(
                function,
                &structurize(&function.graph, strategy, &mut ()).program,
                &[],
            );
            write!(out, "{}: ", strategy.name())?;
            report::write_verdict(&mut out, &checked, [&reporter; 2])?;
            report.functions.push(checked);
        }
    }
    let written = io::stdout().write_all(&out);
    outcome(report.conclusion()).and(chosen.outcome).and(Ok(written?))
}

pub fn outcome(conclusion: Conclusion) -> Result<(), Failure> {
    match conclusion {
        Conclusion::Alike => Ok(()),
        Conclusion::Different => Err(Failure::Differs),
        Conclusion::Undecided => Err(Failure::Undecided),
    }
}
