//! Several files, or whole folders, in one run.

use crate::failure::Failure;
use crate::input::Input;
use std::io;
use std::path::{Path, PathBuf};
use structurizer::ir::Function;

/// Visits all functions, or those of one name, each renamed to `path:name`. A file that cannot be
/// read is reported, and the others go on.
pub fn each_function(
    paths: &[PathBuf],
    wanted: Option<&str>,
    mut visit: impl FnMut(&Function) -> io::Result<()>,
) -> Result<(), Failure> {
    let (mut todo, mut outcome) = (Vec::from_iter(paths.iter().rev().cloned()), Ok(()));
    let mut count = 0;
    while let Some(path) = todo.pop() {
        let mut functions = Vec::new();
        let read = match path.is_dir() {
            true => entries(&path).map(|entries| todo.extend(entries.into_iter().rev())),
            false => read_into(&mut functions, &path),
        };
        if let Err(failure) = read {
            failure.report();
            outcome = Err(Failure::Refused);
        }
        for mut function in functions {
            let name = format!("{}:{}", path.display(), function.name);
            if wanted.is_none_or(|wanted| wanted == name || wanted == function.name) {
                function.name = name;
                count += 1;
                visit(&function)?;
            }
        }
    }
    match (count, wanted) {
        (0, Some(name)) => {
            outcome.and(Err(Failure::Usage(format!("no file has a function {name:?}"))))
        }
        (0, None) => outcome.and(Err(io::Error::other("there is no file to read").into())),
        _ => outcome,
    }
}

/// Gives the functions that can be read, even if it fails for others.
fn read_into(functions: &mut Vec<Function>, path: &Path) -> Result<(), Failure> {
    let input = Input::load(path)?;
    let chosen = input.choose(None)?;
    *functions = chosen.functions;
    chosen.outcome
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
