//! Loads a file, and shows what is wrong with it.

use crate::failure::Failure;
use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use structurizer::ir::{Diagnostic, Function, Module};
use structurizer::read::{MAX_INPUT, Source, check_size};
use structurizer::write::diagnostic;

pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The functions that the user asked for.
pub struct Chosen<'a> {
    /// What their spans refer to.
    pub text: Cow<'a, str>,
    pub functions: Vec<Function>,
    /// Fails if some of those could not be read.
    pub outcome: Result<(), Failure>,
}

impl Chosen<'_> {
    /// The function, for a job that takes only one.
    pub fn only(&self) -> Result<&Function, Failure> {
        match &self.functions[..] {
            [function] => Ok(function),
            all => Err(Failure::Usage(format!("choose one with --function; {}", choices(all)))),
        }
    }
}

impl Input {
    pub fn load(path: &Path) -> Result<Self, Failure> {
        let is_stdin = path.as_os_str() == "-";
        let name = if is_stdin { "<stdin>".into() } else { path.display().to_string() };
        let mut input = Self { name, bytes: Vec::new() };
        let unreadable =
            |error| io::Error::other(format!("cannot read {}: {error}", path.display()));
        let reader: Box<dyn Read> = if is_stdin {
            Box::new(io::stdin())
        } else {
            let file = File::open(path).map_err(unreadable)?;
            let size = file.metadata().map_err(unreadable)?.len();
            check_size(size).map_err(|problem| input.refuse(&problem, ""))?;
            input.bytes.reserve(size as usize + 1);
            Box::new(file)
        };
        reader.take(MAX_INPUT as u64 + 1).read_to_end(&mut input.bytes).map_err(unreadable)?;
        Ok(input)
    }

    /// Reads all functions, or the one named.
    pub fn choose(&self, name: Option<&str>) -> Result<Chosen<'_>, Failure> {
        let source = Source::decode(&self.bytes).map_err(|problem| self.refuse(&problem, ""))?;
        let Module { mut functions, problems } =
            source.parse().map_err(|problem| self.refuse(&problem, &source.text))?;
        if let Some(index) = functions.iter().position(|function| Some(&*function.name) == name) {
            let functions = vec![functions.swap_remove(index)];
            return Ok(Chosen { text: source.text, functions, outcome: Ok(()) });
        }
        let mut outcome = Ok(());
        for problem in &problems {
            outcome = Err(self.refuse(problem, &source.text));
        }
        match name {
            None => Ok(Chosen { text: source.text, functions, outcome }),
            Some(name) => outcome.and(Err(Failure::Usage(format!(
                "there is no function {name:?}; {}",
                choices(&functions)
            )))),
        }
    }

    pub fn refuse(&self, problem: &Diagnostic, text: &str) -> Failure {
        eprint!("{}", diagnostic::render(problem, &self.name, text));
        Failure::Refused
    }
}

/// The path, for a job that takes only one file.
pub fn only_file(paths: &[PathBuf]) -> Result<&Path, Failure> {
    match paths {
        [path] if !path.is_dir() => Ok(path),
        _ => Err(Failure::Usage("this takes one file, not several or a folder".into())),
    }
}

pub fn choices(functions: &[Function]) -> String {
    const NAMED: usize = 20;
    let names: Vec<_> =
        functions.iter().take(NAMED).map(|function| format!("{:?}", function.name)).collect();
    let more = if functions.len() > NAMED { ", … (--emit stats lists all)" } else { "" };
    format!("the file has {}{more}", names.join(", "))
}
