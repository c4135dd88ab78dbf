//! A run with every step, for showing how a structurizer works.

use crate::content::{Content, Problem};
use crate::options::Options;
use crate::{data, to_js};
use structurizer::read::Format;
use structurizer::write::wat;
use structurizer::{Module, Story, Structure, check};
use wasm_bindgen::prelude::*;

/// A file that has been read.
#[wasm_bindgen]
pub struct Input {
    format: Format,
    module: Module,
    problems: Vec<Problem>,
}

#[wasm_bindgen]
impl Input {
    /// Reads any supported format, told by content. Throws an `Error` that is also a `Problem`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Content")] content: &JsValue,
    ) -> Result<Self, JsValue> {
        Content::new(content)?.read(|module, format, text| {
            Ok(Self { format, problems: text.problems(&module), module })
        })
    }

    #[wasm_bindgen(getter)]
    pub fn format(&self) -> String {
        self.format.name().into()
    }

    /// The names of the functions that have a body. There is at least one.
    #[wasm_bindgen(getter)]
    pub fn functions(&self) -> Vec<String> {
        self.module.functions.iter().map(|function| function.name.clone()).collect()
    }

    /// The parts that could not be read.
    #[wasm_bindgen(getter, unchecked_return_type = "Problem[]")]
    pub fn problems(&self) -> JsValue {
        to_js(&self.problems)
    }

    /// Structurizes a function, by default the first, and records each step.
    pub fn structurize(
        &self,
        name: Option<String>,
        strategy: Option<String>,
        irreducible: Option<String>,
    ) -> Result<Run, JsError> {
        let options = Options { function: name, strategy, irreducible, only: None };
        Ok(Run(Story::record(options.function(&self.module)?.clone(), options.structurizing()?)))
    }

    /// A function's control flow as WebAssembly text. It records no steps.
    pub fn wat(
        &self,
        name: Option<String>,
        strategy: Option<String>,
        irreducible: Option<String>,
    ) -> Result<String, JsError> {
        let options = Options { function: name, strategy, irreducible, only: None };
        let function = options.function(&self.module)?;
        let structure = Structure::of(function, options.structurizing()?);
        Ok(wat::to_string(function, &structure.labelled))
    }
}

/// One function, structurized, with every step that led there.
#[wasm_bindgen]
pub struct Run(Story);

#[wasm_bindgen]
impl Run {
    #[wasm_bindgen(unchecked_return_type = "Outcome")]
    pub fn outcome(&self) -> JsValue {
        to_js(&data::Outcome::new(&self.0))
    }

    #[wasm_bindgen(getter, js_name = stepCount)]
    pub fn step_count(&self) -> usize {
        self.0.step_count()
    }

    /// A step, counted from 0. Each call takes time linear in the function's size.
    #[wasm_bindgen(unchecked_return_type = "Step")]
    pub fn step(&self, index: usize) -> Result<JsValue, JsValue> {
        if index >= self.step_count() {
            return Err(js_sys::RangeError::new("there is no such step").into());
        }
        Ok(to_js(&data::Step::new(&self.0, &self.0.moment(index))))
    }

    /// Checks the lowered program against the graph.
    #[wasm_bindgen(unchecked_return_type = "Verdict")]
    pub fn check(&self) -> JsValue {
        let verdict = check(&self.0.function.graph, &self.0.structure.program);
        to_js(&data::Verdict::new(&self.0, &verdict))
    }
}
