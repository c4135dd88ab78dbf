//! `-D` and `-I`, and the search for headers on disk.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use structurizer::Diagnostic;
use structurizer::read::{Define, Header, Include, MAX_INPUT};

/// What a compiler's preprocessor would be told.
#[derive(Clone, clap::Args)]
pub struct Preprocessor {
    /// In source code, set this macro, to 1 if no value is given
    #[arg(short = 'D', value_name = "MACRO[=VALUE]", value_parser = define)]
    pub defines: Vec<Define>,
    /// In source code, look for headers in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    pub include_folders: Vec<PathBuf>,
}

fn define(text: &str) -> Result<Define, String> {
    text.parse().map_err(|problem: Diagnostic| problem.help)
}

/// Finds the headers of one file.
pub struct Search<'a> {
    file: &'a Path,
    folders: &'a [PathBuf],
    /// The one name of each real file, however many paths lead to it.
    names: HashMap<PathBuf, String>,
    /// Where each name was first found.
    paths: HashMap<String, PathBuf>,
}

impl<'a> Search<'a> {
    /// The headers of `-` lie in the current folder.
    pub fn new(file: &'a Path, preprocessor: &'a Preprocessor) -> Self {
        let folders = &preprocessor.include_folders;
        Self { file, folders, names: HashMap::new(), paths: HashMap::new() }
    }

    /// `"name"` is sought beside the file that includes it and then in the folders of `-I`, and
    /// `<name>` the other way round. Both are sought beside the first file last.
    pub fn find(&mut self, include: Include) -> Option<Header> {
        let includer = include.from.map_or(self.file, |from| &self.paths[from]);
        let mut folders = Vec::from_iter(self.folders.iter().map(PathBuf::as_path));
        folders.insert(if include.is_angled { folders.len() } else { 0 }, includer.parent()?);
        folders.extend(self.file.parent());
        // A header that includes `<its own name>` means the system's.
        let is_other = |path: &PathBuf| !include.is_angled || path != includer;
        let mut candidates = folders.iter().map(|folder| folder.join(include.name));
        let path = candidates.find(|path| path.is_file() && is_other(path))?;

        let mut bytes = Vec::new();
        File::open(&path).ok()?.take(MAX_INPUT as u64).read_to_end(&mut bytes).ok()?;
        let real = path.canonicalize().ok()?;
        let name = self.names.entry(real).or_insert_with(|| path.display().to_string());
        self.paths.entry(name.clone()).or_insert(path);
        Some(Header { path: name.clone(), bytes })
    }
}
