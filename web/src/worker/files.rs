//! The input as a worker sees it. The file last read stays, so that its next function opens at once.

use super::decode;
use crate::input::{Choice, Content, HeaderIndex, Input, Macros};
use js_sys::{Array, Uint8Array};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use structurizer::Strategy;
use structurizer::debug::findings::Linter;
use structurizer::ir::{Diagnostic, Function, Module};
use structurizer::read::{Dependencies, Format, Header, Parsed, Source, check_size};
use structurizer::story::Story;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, FileReaderSync};

/// All of an [`Input`] but its contents.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Manifest {
    revision: u32,
    /// Of the files, and then of the further headers.
    paths: Vec<String>,
    files: usize,
    macros: Macros,
}

/// An input as it is sent to a worker, with a string or a blob for each path.
pub(super) fn for_worker(input: &Input) -> (Manifest, Array) {
    let all = || input.files.iter().chain(&*input.headers);
    let contents = all().map(|file| match &file.content {
        Content::Text(text) => JsValue::from_str(text),
        Content::Blob(blob) => blob.into(),
    });
    let manifest = Manifest {
        revision: input.revision,
        paths: all().map(|file| file.name.clone()).collect(),
        files: input.files.len(),
        macros: Macros::clone(&input.macros),
    };
    (manifest, contents.collect())
}

#[derive(Default)]
pub struct Files {
    manifest: Manifest,
    contents: Array,
    headers: HeaderIndex,
    last: Option<(usize, Result<ReadFile, Diagnostic>)>,
    story: OnceCell<Story>,
}

/// A file that has a text, though perhaps a faulty one.
pub struct ReadFile {
    pub format: Format,
    pub text: String,
    pub module: Result<Module, Diagnostic>,
    pub dependencies: Dependencies,
}

impl ReadFile {
    pub fn linter(&self, strategy: Strategy) -> Linter {
        Linter::new(self.format, &self.text, strategy)
    }
}

impl Files {
    pub(super) fn update(&mut self, manifest: Manifest, contents: Array) {
        if manifest.revision != self.manifest.revision {
            let headers = HeaderIndex::new(&manifest.paths);
            *self = Self { manifest, contents, headers, last: None, story: OnceCell::new() };
        }
    }

    pub fn count(&self) -> usize {
        self.manifest.files
    }

    pub fn path(&self, file: usize) -> &str {
        &self.manifest.paths[file]
    }

    /// A function as read, with its log, unless the input has none such.
    pub fn function(&mut self, choice: Choice) -> Option<&Function> {
        self.read(choice.file).ok()?.module.as_ref().ok()?.functions.get(choice.function)
    }

    /// The story of an input that a [`StoredStory`](super::StoredStory) gave.
    pub fn story(&self) -> &Story {
        self.story.get_or_init(|| decode(&self.bytes(0).expect("the page keeps the blob")))
    }

    pub fn read(&mut self, file: usize) -> Result<&ReadFile, &Diagnostic> {
        let last = self.last.take().filter(|(last, _)| *last == file);
        let read = last.unwrap_or_else(|| (file, self.parse(file)));
        self.last.insert(read).1.as_ref()
    }

    fn parse(&self, file: usize) -> Result<ReadFile, Diagnostic> {
        let bytes = self.bytes(file)?;
        let source = Source::decode(&bytes)?;
        let Parsed { module, dependencies } =
            source.parse_with(&self.manifest.macros.defines(), |include| {
                let header = self.headers.find(include, self.path(file))?;
                Some(Header { path: self.path(header).into(), bytes: self.bytes(header).ok()? })
            });
        Ok(ReadFile { module, dependencies, format: source.format, text: source.text.into_owned() })
    }

    pub fn bytes(&self, file: usize) -> Result<Vec<u8>, Diagnostic> {
        let content = self.contents.get(file as u32);
        content.as_string().map_or_else(|| load(content.unchecked_ref()), |text| Ok(text.into()))
    }
}

fn load(blob: &Blob) -> Result<Vec<u8>, Diagnostic> {
    check_size(blob.size() as u64)?;
    let help = "it may have changed or moved: open it again";
    let unreadable = |_| Diagnostic::new("the browser cannot read this file", help);
    let reader = FileReaderSync::new().map_err(unreadable)?;
    Ok(Uint8Array::new(&reader.read_as_array_buffer(blob).map_err(unreadable)?.into()).to_vec())
}
