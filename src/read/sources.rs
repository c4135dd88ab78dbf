//! Collects the source files that a module's debug information names.

use super::text::first_word;
use crate::ir::{Declarations, FileId, Id, Module, SourceFile, SourceFiles, SourceLine};
use foldhash::fast::RandomState;
use indexmap::IndexMap;
use std::sync::Arc;

/// Each file's text by its path.
#[derive(Default)]
pub struct Sources(IndexMap<String, Option<String>, RandomState>);

impl Sources {
    /// Compilers spell one path in several ways.
    pub fn file(&mut self, path: &str) -> FileId {
        let entry = self.0.entry(normalised(path));
        let file = FileId::new(entry.index());
        entry.or_default();
        file
    }

    /// Adds to a file's text.
    pub fn embed(&mut self, file: FileId, text: &str) {
        self.0[file.index()].get_or_insert_default().push_str(text);
    }

    pub fn has_text(&self, file: FileId) -> bool {
        self.0[file.index()].is_some()
    }

    /// Gives each function of a module the files and the declarations.
    pub fn share(self, declarations: Declarations, module: &mut Module) {
        let files = self.0.into_iter().map(|(path, text)| {
            let text = text.filter(|text| !text.is_empty()).map(|text| renumbered(&text, &path));
            SourceFile { path, text }
        });
        let (files, declarations) =
            (Arc::<SourceFiles>::new(files.collect()), Arc::new(declarations));
        for function in &mut module.functions {
            (function.sources, function.declarations) = (files.clone(), Some(declarations.clone()));
        }
    }
}

/// Line 0 stands for code that the compiler made up.
pub fn source_line(file: FileId, number: &str) -> Option<SourceLine> {
    Some(SourceLine { file, number: number.parse().ok().filter(|&number| number > 0)? })
}

fn normalised(path: &str) -> String {
    path.replace('\\', "/").trim_start_matches("./").into()
}

/// Moves each line to where the `#line` directives put it, and leaves out those of other files.
fn renumbered(text: &str, path: &str) -> String {
    let (mut lines, mut next, mut is_own) = (Vec::new(), 0, true);
    for line in text.trim_start_matches('\u{feff}').lines() {
        let directive = line.trim_start().strip_prefix("#line ").map(|it| first_word(it.trim()));
        match directive.and_then(|(number, file)| Some((number.parse::<usize>().ok()?, file))) {
            Some((number, file)) => {
                let named = file.split('"').nth(1).map(|it| normalised(&it.replace("\\\\", "/")));
                (next, is_own) = (number.saturating_sub(1), named.map_or(is_own, |it| it == path));
            }
            // The text stays in proportion to the module.
            None if is_own && next <= text.len() => {
                lines.resize(lines.len().max(next + 1), "");
                lines[next] = line;
                next += 1;
            }
            None => {}
        }
    }
    lines.join("\n")
}
