//! `structurize shrink`: reduces a graph while a property holds, or while a command fails on it.

mod trial;

use crate::arguments::{Emit, Form};
use crate::console::counted;
use crate::failure::Failure;
use crate::input::Input;
use crate::runner::Interrupt;
use crate::{console, emit, remarks};
use clap::{ArgGroup, ValueEnum};
use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};
use structurizer::debug::shrink::{Property, shrink};
use structurizer::ir::{Function, Graph};
use trial::Trial;

/// Everything that is asked for must stay true.
#[derive(clap::Args)]
#[group(id = "shrink")]
#[command(override_usage = "structurize shrink [OPTIONS] <FILE> [-- <COMMAND>...]")]
#[command(group = ArgGroup::new("kept").required(true).multiple(true))]
#[command(mut_arg("form", |form| form.default_value("cfg").help("How to write the result")))]
pub struct Options {
    /// Keep a trampoline
    #[arg(long, group = "kept")]
    trampoline: bool,
    /// Keep the need for a repair
    #[arg(long, group = "kept", value_enum)]
    repair: Vec<Repair>,
    /// Keep the program nested deeper than this
    #[arg(long, group = "kept", value_name = "N")]
    deeper_than: Option<usize>,
    /// Keep the strategies' overheads different
    #[arg(long, group = "kept")]
    strategies_differ: bool,
    /// The form in which the command gets the graph
    #[arg(
        long = "as",
        value_name = "FORM",
        value_enum,
        default_value = "cfg",
        requires = "command"
    )]
    given_as: Form,
    /// Keep this text in what the command prints, too
    #[arg(long, value_name = "TEXT", requires = "command")]
    prints: Option<String>,
    /// Stop the command after so long. Running out of time is a failure of its own kind
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "command")]
    timeout: u64,
    #[command(flatten)]
    emit: Emit,
    /// Keep this failing with the same status. The graph's file takes the place of {}, or comes last
    #[arg(last = true, group = "kept")]
    command: Vec<OsString>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Repair {
    /// A block that no path reaches
    Unreachable,
    /// A cycle with several entries
    Irreducible,
    /// A header with several latches
    Latches,
}

impl Options {
    fn properties(&self) -> Vec<Property> {
        let repairs = self.repair.iter().map(|repair| match repair {
            Repair::Unreachable => Property::Unreachable,
            Repair::Irreducible => Property::Irreducible,
            Repair::Latches => Property::Latches,
        });
        repairs
            .chain(self.trampoline.then_some(Property::Trampoline))
            .chain(self.deeper_than.map(Property::DeeperThan))
            .chain(self.strategies_differ.then_some(Property::StrategiesDiffer))
            .collect()
    }
}

pub fn run(mut options: Options) -> Result<(), Failure> {
    emit::check_terminal(options.emit.form)?;
    let input = Input::load(crate::input::only_file(&options.emit.files)?)?;
    let chosen = input.choose(options.emit.function.as_deref(), &options.emit.preprocessor)?;
    let graph = &chosen.only()?.graph;
    remarks::notes(&chosen.functions, chosen.linter(options.emit.options()), &chosen.reporter());

    let result_form = std::mem::replace(&mut options.emit.form, options.given_as);
    let interrupt = Interrupt::listen()?;
    let mut progress = Progress { start: Instant::now(), next: Duration::ZERO, tries: 0 };
    let mut best = graph.clone();
    let outcome = search(&options, &interrupt, &mut best, &mut progress);
    let stopped = if outcome.is_ok() { "" } else { "stopped early; " };
    let outcome = match (outcome, interrupt.signal()) {
        (Ok(()), _) => Ok(()),
        (Err(_), Some(signal)) => Err(Failure::Interrupted(signal)),
        (Err(error), None) => return Err(error.into()),
    };
    progress.say(&format!("{stopped}{} shrank to {}", size(graph), size(&best)), "\n");

    options.emit.form = result_form;
    let mut out = io::stdout().lock();
    emit::write_all(&mut out, &[Function::numbered("main", best)], &options.emit)?;
    out.flush()?;
    outcome.and(chosen.outcome)
}

/// Leaves the smallest graph so far in `graph`, even if it fails.
fn search(
    options: &Options,
    interrupt: &Interrupt,
    graph: &mut Graph,
    progress: &mut Progress,
) -> io::Result<()> {
    let properties = options.properties();
    let lacking =
        |graph: &Graph| properties.iter().find(|it| !it.holds(graph, options.emit.options()));
    if let Some(property) = lacking(graph) {
        return Err(nothing_to_keep(&format!("this is not a graph that {}", property.predicate())));
    }
    let has_command = !options.command.is_empty();
    let trial = has_command.then(|| Trial::new(options, interrupt, graph)).transpose()?;
    let keeps_all = |candidate: &Graph| {
        interrupt.check()?;
        let fails = || trial.as_ref().map_or(Ok(true), |trial| trial.fails_alike(candidate));
        if lacking(candidate).is_some() { Ok(false) } else { fails() }
    };
    let shrunk = shrink(&graph.clone(), &mut |candidate, best| {
        progress.count(&best.graph);
        keeps_all(candidate).inspect_err(|_| graph.clone_from(&best.graph))
    })?;
    *graph = shrunk.graph;
    Ok(())
}

fn nothing_to_keep(reason: &str) -> io::Error {
    io::Error::other(format!("there is nothing to keep: {reason}"))
}

fn size(graph: &Graph) -> String {
    format!("{} and {}", counted(graph.len(), "block"), counted(graph.target_count(), "edge"))
}

/// One line that changes on a terminal, and otherwise a new line now and then.
struct Progress {
    start: Instant,
    /// When to speak again.
    next: Duration,
    tries: usize,
}

impl Progress {
    fn count(&mut self, best: &Graph) {
        self.tries += 1;
        let now = self.start.elapsed();
        if now >= self.next {
            let (pause, end) = if io::stderr().is_terminal() { (100, "") } else { (2000, "\n") };
            if self.tries > 1 {
                self.say(&format!("down to {}", size(best)), end);
            }
            self.next = now + Duration::from_millis(pause);
        }
    }

    fn say(&self, news: &str, end: &str) {
        let wipe = if io::stderr().is_terminal() { "\r\x1b[K" } else { "" };
        let seconds = self.start.elapsed().as_secs_f64();
        console::show(&format!("{wipe}{news} ({} tried in {seconds:.1} s){end}", self.tries));
    }
}
