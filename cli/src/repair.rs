//! `structurize repair`: writes a SPIR-V module whose control flow is valid.

use crate::console;
use crate::failure::{Failure, contain_panic};
use crate::input::Input;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use structurizer::repair::repair;
use structurizer::verify::structured::SCOPE;
use structurizer::write::diagnostic::Reporter;

#[derive(clap::Args)]
pub struct Options {
    /// A binary SPIR-V module, or - for standard input
    file: PathBuf,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    if io::stdout().is_terminal() {
        return Err(Failure::Usage("the result is a binary, so add `> FILE.spv`".into()));
    }
    let input = Input::load(&options.file)?;
    let reporter = Reporter::new(&input.name, "");
    let repaired = contain_panic(&input.name, || {
        repair(&input.bytes).map_err(|problem| Failure::refusal(&problem, &reporter))
    })?;
    let say = |level, message: &str| console::show(&reporter.remark(level, None, message));
    for change in &repaired.changes {
        say("note", &format!("in `{}`: {}", change.function, change.sentence));
        for lanes in &change.chosen_lanes {
            say("warning", &format!("in `{}`: {lanes}", change.function));
        }
    }
    let verdict = if repaired.changes.is_empty() { "Nothing had to change. " } else { "" };
    say("note", &format!("{verdict}{SCOPE}"));
    let mut out = io::stdout().lock();
    Ok(out.write_all(&repaired.bytes).and_then(|()| out.flush())?)
}
