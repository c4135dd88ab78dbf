//! Runs the user's command on a graph. No shell takes part, and the graph has only numbers.

use super::process::{Group, Interrupt};
use super::{Options, nothing_to_keep};
use crate::{console, emit};
use clap::ValueEnum;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;
use structurizer::ir::{Diagnostic, Function, Graph};
use tempfile::TempDir;

/// How the command ended. None if it ran out of time.
type Status = Option<ExitStatus>;

pub struct Trial<'a> {
    options: &'a Options,
    interrupt: &'a Interrupt,
    folder: TempDir,
    file: PathBuf,
    /// How it fails on the whole graph. Any other failure is another bug.
    status: Status,
}

impl<'a> Trial<'a> {
    pub fn new(options: &'a Options, interrupt: &'a Interrupt, graph: &Graph) -> io::Result<Self> {
        let folder = TempDir::with_prefix("structurize-")?;
        let form = options.given_as.to_possible_value().expect("no form is hidden");
        let extension = match form.get_name() {
            "spirv" => "spv",
            "tikz" => "tex",
            "handout" => "html",
            "vkd3d" => "log",
            name => name,
        };
        let file = folder.path().join("graph").with_extension(extension);
        let mut trial = Self { options, interrupt, folder, file, status: None };
        trial.write(graph)?;
        trial.status = trial.run()?;
        if trial.status.is_some_and(|status| status.success()) {
            return Err(nothing_to_keep("the command does not fail on the whole graph"));
        }
        if !trial.has_printed()? {
            return Err(nothing_to_keep(
                "the command does not print that text for the whole graph",
            ));
        }
        let failure =
            trial.status.map_or("runs out of time".into(), |it| format!("ends with {it}"));
        console::say(&format!("on the whole graph, the command {failure}"));
        Ok(trial)
    }

    pub fn fails_alike(&self, graph: &Graph) -> io::Result<bool> {
        match self.write(graph).map_err(io::Error::downcast::<Diagnostic>) {
            Ok(()) => Ok(self.run()? == self.status && self.has_printed()?),
            // The form cannot express this graph.
            Err(Ok(_)) => Ok(false),
            Err(Err(error)) => Err(error),
        }
    }

    fn write(&self, graph: &Graph) -> io::Result<()> {
        let mut bytes = Vec::new();
        let functions = [Function::numbered("main", graph.clone())];
        emit::write_all(&mut bytes, &functions, &self.options.emit)?;
        fs::write(&self.file, bytes)
    }

    fn run(&self) -> io::Result<Status> {
        let (program, given) = self.options.command.split_first().expect("there is a command");
        let fill = |argument: &OsString| match argument.to_str() {
            Some(text) => text.replace("{}", &self.file.to_string_lossy()).into(),
            None => argument.clone(),
        };
        let mut arguments: Vec<OsString> = given.iter().map(fill).collect();
        if arguments == given {
            arguments.push(self.file.clone().into());
        }
        let output = File::create(self.output())?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        let group = Group::spawn(&mut command).map_err(|error| {
            io::Error::other(format!("cannot run {}: {error}", program.display()))
        })?;
        group.wait(Duration::from_secs(self.options.timeout), self.interrupt)
    }

    fn output(&self) -> PathBuf {
        self.folder.path().join("output")
    }

    fn has_printed(&self) -> io::Result<bool> {
        let Some(text) = &self.options.prints else { return Ok(true) };
        Ok(String::from_utf8_lossy(&fs::read(self.output())?).contains(text))
    }
}
