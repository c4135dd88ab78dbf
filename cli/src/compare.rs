//! `structurize compare`: holds each function of a vkd3d log against our own results.

use crate::failure::Failure;
use crate::headers::Preprocessor;
use crate::input::Input;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use structurizer::debug::compare::{Comparison, ExcerptLine, compare};
use structurizer::ir::{Diagnostic, Function};
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use structurizer::write::Printable;
use structurizer::write::diagnostic::Reporter;
use unicode_width::UnicodeWidthStr;

#[derive(clap::Args)]
pub struct Options {
    /// A log made with VKD3D_SHADER_DEBUG=trace, or - for standard input
    log: PathBuf,
    /// Only the function of this name
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    #[command(flatten)]
    preprocessor: Preprocessor,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let input = Input::load(&options.log)?;
    let chosen = input.choose(options.function.as_deref(), &options.preprocessor)?;
    let (mut out, mut agrees) = (BufWriter::new(io::stdout().lock()), true);
    let reporter = chosen.reporter();
    let mut written = Ok(());
    for function in &chosen.functions {
        let Some(comparison) = compare(function) else {
            let help = "compare takes what vkd3d prints with VKD3D_SHADER_DEBUG=trace";
            return Err(Failure::refusal(
                &Diagnostic::new("this is not a vkd3d log", help),
                &reporter,
            ));
        };
        agrees &= comparison.agrees();
        written = written.and_then(|()| write(&mut out, function, &comparison, &reporter));
    }
    // The verdict stands even if nobody reads the report to its end.
    let written = written.and_then(|()| out.flush());
    if !agrees {
        return Err(Failure::Differs);
    }
    chosen.outcome.and(Ok(written?))
}

fn write(
    out: &mut impl Write,
    function: &Function,
    comparison: &Comparison,
    reporter: &Reporter,
) -> io::Result<()> {
    writeln!(out, "{}: {}", Printable(&function.name), Printable(&comparison.summary()))?;
    let mut differences = comparison.differences();
    let Some((stage, difference)) = differences.next() else {
        return match &comparison.refusal {
            Some(refusal) => writeln!(out, "  {}", reporter.file_and_line(refusal.span)),
            None => Ok(()),
        };
    };
    writeln!(out, "  {}", reporter.file_and_line(difference.span))?;
    write_side(out, "the log", &difference.logged)?;
    write_side(out, "ours", &difference.ours)?;
    let story = Story::record(function.clone(), Strategy::Vkd3d);
    let step = difference.step(stage, &story);
    let reason = story.moment(step).sentence.to_string();
    writeln!(out, "  our step {}: {}", step + 1, Printable(&reason))?;
    let later: Vec<_> = differences.map(|(stage, _)| stage.name()).collect();
    if later.is_empty() { Ok(()) } else { writeln!(out, "  also different: {}", later.join(", ")) }
}

fn write_side(out: &mut impl Write, title: &str, lines: &[ExcerptLine]) -> io::Result<()> {
    writeln!(out, "  {title}:{}", if lines.is_empty() { " nothing" } else { "" })?;
    for line in lines {
        let [before, changed, after] =
            [&line.before, &line.changed, &line.after].map(|part| Printable(part).to_string());
        writeln!(out, "  {} {before}{changed}{after}", if line.differs { '>' } else { ' ' })?;
        if line.differs && !(before.trim().is_empty() && after.is_empty()) {
            writeln!(out, "    {:1$}{2}", "", before.width(), "^".repeat(changed.width().max(1)))?;
        }
    }
    Ok(())
}
