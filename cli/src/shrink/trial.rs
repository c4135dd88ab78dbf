//! Tries the user's command on a graph, which has only numbers.

use super::{Options, nothing_to_keep};
use crate::runner::{Ending, Interrupt, Run, Runner};
use crate::{console, emit};
use clap::ValueEnum;
use std::io;
use structurizer::ir::{Diagnostic, Function, Graph};

pub struct Trial<'a> {
    options: &'a Options,
    runner: Runner<'a>,
    /// How it fails on the whole graph. Any other failure is another bug.
    ending: Ending,
}

impl<'a> Trial<'a> {
    pub fn new(options: &'a Options, interrupt: &'a Interrupt, graph: &Graph) -> io::Result<Self> {
        let form = options.given_as.to_possible_value().expect("no form is hidden");
        let extension = match form.get_name() {
            "spirv" => "spv",
            "tikz" => "tex",
            "handout" => "html",
            "vkd3d" => "log",
            name => name,
        };
        let runner = Runner::new(
            &options.command,
            &format!("graph.{extension}"),
            options.timeout,
            interrupt,
        )?;
        let run = runner.run(&written(graph, options)?)?;
        if run.is_success() {
            return Err(nothing_to_keep("the command does not fail on the whole graph"));
        }
        if !has_printed(&run, options) {
            return Err(nothing_to_keep(
                "the command does not print that text for the whole graph",
            ));
        }
        console::say(&format!("on the whole graph, the command {}", run.ending));
        Ok(Self { options, runner, ending: run.ending })
    }

    pub fn fails_alike(&self, graph: &Graph) -> io::Result<bool> {
        match written(graph, self.options).map_err(io::Error::downcast::<Diagnostic>) {
            Ok(bytes) => {
                let run = self.runner.run(&bytes)?;
                Ok(run.ending == self.ending && has_printed(&run, self.options))
            }
            // The form cannot express this graph.
            Err(Ok(_)) => Ok(false),
            Err(Err(error)) => Err(error),
        }
    }
}

fn written(graph: &Graph, options: &Options) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    emit::write_all(&mut bytes, &[Function::numbered("main", graph.clone())], &options.emit)?;
    Ok(bytes)
}

fn has_printed(run: &Run, options: &Options) -> bool {
    let holds = |text: &String| {
        [&run.stdout, &run.stderr].iter().any(|it| String::from_utf8_lossy(it).contains(text))
    };
    options.prints.as_ref().is_none_or(holds)
}
