//! What the user has opened or typed: one file, or many.

mod headers;
mod macros;
mod text;

pub use headers::{HeaderIndex, base_name, is_header};
pub use macros::Macros;
pub use text::{IndexedText, MAX_EDITABLE};

use serde::{Deserialize, Serialize};
use std::rc::Rc;
use web_sys::Blob;

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Text(Rc<str>),
    /// Bytes that only a worker reads, so that their size costs the page nothing.
    Blob(Blob),
}

#[derive(Clone, Debug, PartialEq)]
pub struct File {
    pub name: String,
    pub content: Content,
}

impl File {
    pub fn text(name: &str, text: &str) -> Self {
        Self { name: name.into(), content: Content::Text(text.into()) }
    }

    pub fn blob(name: String, blob: Blob) -> Self {
        Self { name, content: Content::Blob(blob) }
    }
}

/// A named text that the page holds whole, to store, save or open.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextFile {
    pub name: String,
    pub text: Rc<str>,
}

impl From<TextFile> for File {
    fn from(TextFile { name, text }: TextFile) -> Self {
        Self { name, content: Content::Text(text) }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Input {
    /// Differs after every change, which tells a worker when to read again.
    pub revision: u32,
    pub files: Rc<[File]>,
    /// Further files that an `#include` may name. Their functions are not listed.
    pub headers: Rc<[File]>,
    pub macros: Rc<Macros>,
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        self.revision == other.revision
    }
}

impl Input {
    /// The same files, with one of them changed.
    pub fn edited(&self, file: usize, text: Rc<str>) -> Self {
        let mut files = self.files.to_vec();
        files[file].content = Content::Text(text);
        Self { files: files.into(), ..self.clone() }
    }
}

/// One function of an [`Input`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub file: usize,
    pub function: usize,
}
