//! What a caller gives us to read: a file, or a graph as data.

use crate::extend;
use js_sys::{Array, TypeError, Uint8Array};
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use structurizer::ir::{Diagnostic, Exit, FunctionBuilder, LineIndex, Module, Span, Undefined};
use structurizer::read::{Format, Source};
use structurizer::{Function, read};
use wasm_bindgen::prelude::*;

pub enum Content {
    File(Vec<u8>),
    Graph(Box<Function>),
}

impl Content {
    pub fn new(value: &JsValue) -> Result<Self, JsValue> {
        if let Some(text) = value.as_string() {
            return Ok(Self::File(text.into_bytes()));
        }
        match value.dyn_ref() {
            Some(array) => bytes(array).map(Self::File),
            None => graph(value).map(|function| Self::Graph(function.into())),
        }
    }

    /// Reads the functions, and gives them with the text that their spans refer to.
    pub fn read<T>(
        self,
        then: impl FnOnce(Module, Format, &Text) -> Result<T, JsValue>,
    ) -> Result<T, JsValue> {
        match self {
            Self::Graph(function) => then((*function).into(), Format::Cfg, &Text::none()),
            Self::File(bytes) => {
                let source = Source::decode(&bytes).map_err(|fault| Text::none().error(&fault))?;
                let text = Text::of(&source);
                then(source.parse().map_err(|fault| text.error(&fault))?, source.format, &text)
            }
        }
    }
}

/// Refuses a file that is too large before it is copied into the module's memory.
pub fn bytes(array: &Uint8Array) -> Result<Vec<u8>, JsValue> {
    read::check_size(array.length().into()).map_err(|fault| Text::none().error(&fault))?;
    Ok(array.to_vec())
}

#[derive(Deserialize)]
struct Graph {
    name: Option<String>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    blocks: Array,
}

#[derive(Deserialize)]
struct Block {
    name: String,
    successors: Vec<String>,
}

fn graph(value: &JsValue) -> Result<Function, JsValue> {
    let Graph { name, blocks } = serde_wasm_bindgen::from_value(value.clone()).map_err(|_| {
        TypeError::new("give a string, a Uint8Array, or a graph with an array of `blocks`")
    })?;
    let mut builder = FunctionBuilder::new(name.unwrap_or_else(|| "main".into()));
    let (nowhere, refuse) = (Span::default(), |fault| Text::none().error(&fault));
    for (index, block) in blocks.into_iter().enumerate() {
        let Block { name, successors } = serde_wasm_bindgen::from_value(block).map_err(|_| {
            TypeError::new(&format!("blocks[{index}] needs a `name` and `successors`, all strings"))
        })?;
        let label = builder.label(name, nowhere);
        builder.begin(label, nowhere).map_err(refuse)?;
        let targets = Vec::from_iter(successors.into_iter().map(|to| builder.label(to, nowhere)));
        builder.end(Exit::with_targets(targets.len()), &targets, nowhere);
    }
    builder.finish(Undefined::Refused).map_err(refuse)
}

/// Tells where a span is. Data has no text, and so no places.
pub struct Text<'a> {
    pub text: Option<&'a str>,
    lines: OnceCell<LineIndex>,
}

#[derive(Serialize)]
pub struct Problem {
    message: String,
    help: String,
    line: Option<usize>,
    column: Option<usize>,
}

impl<'a> Text<'a> {
    pub fn none() -> Self {
        Self { text: None, lines: OnceCell::new() }
    }

    pub fn of(source: &'a Source) -> Self {
        Self { text: Some(&source.text), lines: OnceCell::new() }
    }

    pub fn line_and_column(&self, span: Span) -> Option<(usize, usize)> {
        let text = self.text?;
        Some(self.lines.get_or_init(|| LineIndex::new(text)).line_and_column(span, text))
    }

    pub fn problems(&self, module: &Module) -> Vec<Problem> {
        module.problems.iter().map(|fault| self.problem(fault)).collect()
    }

    /// An `Error` that is also a `Problem`.
    pub fn error(&self, fault: &Diagnostic) -> JsValue {
        extend(js_sys::Error::new(&fault.message).into(), &self.problem(fault))
    }

    fn problem(&self, fault: &Diagnostic) -> Problem {
        let (line, column) = fault.span.and_then(|span| self.line_and_column(span)).unzip();
        Problem { message: fault.message.clone(), help: fault.help.clone(), line, column }
    }
}
