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
    let (mut todo, mut outcome, mut count) =
        (Vec::from_iter(paths.iter().rev().cloned()), Ok(()), 0);
    while let Some(path) = todo.pop() {
        let loaded = if path.is_dir() {
            entries(&path).map(|entries| todo.extend(entries.into_iter().rev())).map(|()| None)
        } else {
            Input::load(&path).map(Some)
        };
        let chosen = match &loaded {
            Ok(None) => continue,
            Ok(Some(input)) => input.choose(None).map(|chosen| (&input.name, chosen)),
            Err(Failure::Io(error)) => {
                eprintln!("error: {error}");
                Err(Failure::Refused)
            }
            Err(_) => Err(Failure::Refused),
        };
        let Ok((file, chosen)) = chosen else {
            outcome = Err(Failure::Refused);
            continue;
        };
        outcome = outcome.and(chosen.outcome);
        for mut function in chosen.functions {
            let name = format!("{file}:{}", function.name);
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
