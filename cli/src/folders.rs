//! Several files, or whole folders, in one run.

use crate::arguments::Emit;
use crate::failure::{Failure, contain_panic};
use crate::input::Input;
use crate::remarks;
use std::io;
use std::path::{Path, PathBuf};
use structurizer::ir::Function;

/// Visits all functions, or those of one name, each renamed to `path:name`. What cannot be read or
/// written in the chosen form is reported, and the rest goes on.
pub fn each_function(
    options: &Emit,
    mut visit: impl FnMut(&Function) -> io::Result<()>,
) -> Result<(), Failure> {
    let mut run = Run { options, visited: 0, is_refused: false };
    for input in inputs(&options.files) {
        if let Some(input) = run.survive(input) {
            run.file(&input, &mut visit)?;
        }
    }
    match (run.visited, &options.function) {
        _ if run.is_refused => Err(Failure::Refused),
        (0, Some(name)) => Err(Failure::Usage(format!("no file has a function {name:?}"))),
        (0, None) => Err(no_file()),
        _ => Ok(()),
    }
}

/// Loads each file in turn, and those of each folder.
pub fn inputs(paths: &[PathBuf]) -> impl Iterator<Item = Result<Input, Failure>> {
    let mut todo = Vec::from_iter(paths.iter().rev().cloned());
    std::iter::from_fn(move || {
        while let Some(folder) = todo.pop_if(|path| path.is_dir()) {
            match entries(&folder) {
                Ok(entries) => todo.extend(entries.into_iter().rev()),
                Err(failure) => return Some(Err(failure)),
            }
        }
        todo.pop().map(|path| Input::load(&path))
    })
}

pub fn no_file() -> Failure {
    io::Error::other("there is no file to read").into()
}

struct Run<'a> {
    options: &'a Emit,
    visited: usize,
    is_refused: bool,
}

impl Run<'_> {
    /// Fails only if the output does.
    fn file(
        &mut self,
        input: &Input,
        visit: &mut impl FnMut(&Function) -> io::Result<()>,
    ) -> io::Result<()> {
        let options = self.options;
        let Some(mut chosen) = self.survive(input.choose(None, &options.preprocessor)) else {
            return Ok(());
        };
        self.is_refused |= chosen.outcome.is_err();
        let in_full = |function: &Function| format!("{}:{}", input.name, function.name);
        let mut functions = std::mem::take(&mut chosen.functions);
        if let Some(wanted) = &options.function {
            functions.retain(|function| *wanted == function.name || *wanted == in_full(function));
        }
        let reporter = chosen.reporter();
        self.survive(contain_panic(&input.name, || {
            remarks::report(&functions, chosen.linter(options.options()), &reporter);
            Ok(())
        }));
        for mut function in functions {
            function.name = in_full(&function);
            self.visited += 1;
            let write = || visit(&function).map_err(|error| Failure::of_writing(error, &reporter));
            match contain_panic(&input.name, write) {
                Err(Failure::Io(error)) => return Err(error),
                written => self.is_refused |= written.is_err(),
            }
        }
        Ok(())
    }

    fn survive<T>(&mut self, outcome: Result<T, Failure>) -> Option<T> {
        self.is_refused |= outcome.is_err();
        outcome.map_err(Failure::report).ok()
    }
}

/// A folder's files and folders, by name. Hidden files count, since `opt` names its graphs so.
/// Hidden folders do not, nor do links to folders, which could lead in a circle.
fn entries(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let unreadable = |error| io::Error::other(format!("cannot read {}: {error}", folder.display()));
    let mut paths = Vec::new();
    for entry in folder.read_dir().map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if entry.path().is_file() || entry.file_type().map_err(unreadable)?.is_dir() && !is_hidden {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
