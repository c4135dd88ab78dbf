//! Runs the user's command on a file that we write. No shell takes part.

mod process;

pub use process::Interrupt;

use process::Group;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};
use structurizer::read::MAX_INPUT;
use tempfile::TempDir;

/// How the command ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Exit(ExitStatus),
    Timeout,
    /// It was stopped, having printed more than could be read.
    Flood,
}

impl std::fmt::Display for Ending {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Exit(status) => write!(f, "ends with {status}"),
            Self::Timeout => f.write_str("runs out of time"),
            Self::Flood => f.write_str("prints more than 256 MB"),
        }
    }
}

pub struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

impl Run {
    pub fn is_success(&self) -> bool {
        matches!(self.ending, Ending::Exit(status) if status.success())
    }
}

pub struct Runner<'a> {
    /// The file's path takes the place of `{}`, or comes last.
    command: &'a [OsString],
    timeout: Duration,
    interrupt: &'a Interrupt,
    folder: TempDir,
    file: PathBuf,
}

impl<'a> Runner<'a> {
    pub fn new(
        command: &'a [OsString],
        file_name: &str,
        seconds: u64,
        interrupt: &'a Interrupt,
    ) -> io::Result<Self> {
        let folder = TempDir::with_prefix("structurize-")?;
        let (file, timeout) = (folder.path().join(file_name), Duration::from_secs(seconds));
        Ok(Self { command, timeout, interrupt, folder, file })
    }

    pub fn run(&self, input: &[u8]) -> io::Result<Run> {
        fs::write(&self.file, input)?;
        let (program, given) = self.command.split_first().expect("there is a command");
        let fill = |argument: &OsString| match argument.to_str() {
            Some(text) => text.replace("{}", &self.file.to_string_lossy()).into(),
            None => argument.clone(),
        };
        let mut arguments: Vec<OsString> = given.iter().map(fill).collect();
        if arguments == given {
            arguments.push(self.file.clone().into());
        }
        let outputs = ["stdout", "stderr"].map(|name| self.folder.path().join(name));
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null());
        command.stdout(File::create(&outputs[0])?).stderr(File::create(&outputs[1])?);
        let group = Group::spawn(&mut command).map_err(|error| {
            io::Error::other(format!("cannot run {}: {error}", program.display()))
        })?;
        let is_flooded =
            || outputs.iter().any(|it| it.metadata().is_ok_and(|it| it.len() > MAX_INPUT as u64));
        let start = Instant::now();
        let status =
            group.wait(|| start.elapsed() >= self.timeout || is_flooded(), self.interrupt)?;
        let ending =
            if is_flooded() { Ending::Flood } else { status.map_or(Ending::Timeout, Ending::Exit) };
        let read = |path| {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_INPUT as u64).read_to_end(&mut bytes).map(|_| bytes)
        };
        Ok(Run { ending, stdout: read(&outputs[0])?, stderr: read(&outputs[1])? })
    }
}
