//! The input as a worker sees it. The file last read stays, so that its next function opens at once.

use crate::input::Choice;
use js_sys::{Array, Uint8Array};
use structurizer::ir::{Diagnostic, Function, Module};
use structurizer::read::{Format, Source, check_size};
use wasm_bindgen::JsCast;
use web_sys::{Blob, FileReaderSync};

#[derive(Default)]
pub struct Files {
    revision: u32,
    /// A string or a blob for each file.
    contents: Array,
    last: Option<(usize, Result<ReadFile, Diagnostic>)>,
}

/// A file that has a text, though perhaps a faulty one.
pub struct ReadFile {
    pub format: Format,
    pub text: String,
    pub module: Result<Module, Diagnostic>,
}

impl Files {
    pub(super) fn update(&mut self, revision: u32, contents: Array) {
        if revision != self.revision {
            *self = Self { revision, contents, last: None };
        }
    }

    pub fn count(&self) -> usize {
        self.contents.length() as usize
    }

    /// A function as read, with its log, unless the input has none such.
    pub fn function(&mut self, choice: Choice) -> Option<&Function> {
        self.read(choice.file).ok()?.module.as_ref().ok()?.functions.get(choice.function)
    }

    pub fn read(&mut self, file: usize) -> Result<&ReadFile, &Diagnostic> {
        self.last.take_if(|(last, _)| *last != file);
        self.last.get_or_insert_with(|| (file, read(&self.contents, file))).1.as_ref()
    }
}

fn read(contents: &Array, file: usize) -> Result<ReadFile, Diagnostic> {
    let content = contents.get(file as u32);
    let bytes = match content.as_string() {
        Some(text) => text.into_bytes(),
        None => load(content.unchecked_ref())?,
    };
    let source = Source::decode(&bytes)?;
    Ok(ReadFile { module: source.parse(), format: source.format, text: source.text.into_owned() })
}

fn load(blob: &Blob) -> Result<Vec<u8>, Diagnostic> {
    check_size(blob.size() as u64)?;
    let help = "it may have changed or moved: open it again";
    let unreadable = |_| Diagnostic::new("the browser cannot read this file", help);
    let reader = FileReaderSync::new().map_err(unreadable)?;
    Ok(Uint8Array::new(&reader.read_as_array_buffer(blob).map_err(unreadable)?.into()).to_vec())
}
