//! Structurizer for JavaScript. `types.d.ts` describes the values that [`data`] makes.

mod data;

use serde::Serialize;
use structurizer::ir::{Diagnostic, Function, LineIndex, Module};
use structurizer::read::{Format, Source};
use structurizer::story::Story;
use structurizer::strategy::{Irreducible, Options, Strategy, Structure};
use structurizer::verify::check;
use structurizer::write::wat;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

/// A file that has been read.
#[wasm_bindgen]
pub struct Input {
    format: Format,
    module: Module,
    problems: Vec<data::Problem>,
}

#[wasm_bindgen]
impl Input {
    /// Reads any supported format, told by content. Throws an `Error` that is also a `Problem`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "string | Uint8Array")] content: &JsValue,
    ) -> Result<Self, JsValue> {
        let bytes = match (content.as_string(), content.dyn_ref::<js_sys::Uint8Array>()) {
            (Some(text), _) => text.into_bytes(),
            (_, Some(bytes)) => bytes.to_vec(),
            _ => return Err(js_sys::TypeError::new("give a string or a Uint8Array").into()),
        };
        let source = Source::decode(&bytes).map_err(|fault| error(&fault, ""))?;
        let module = source.parse().map_err(|fault| error(&fault, &source.text))?;
        let lines = LineIndex::new(&source.text);
        let problems = module
            .problems
            .iter()
            .map(|fault| data::Problem::new(fault, &source.text, &lines))
            .collect();
        Ok(Self { format: source.format, module, problems })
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
        let function = self.function(name)?.clone();
        Ok(Run(Story::record(function, options(strategy, irreducible)?)))
    }

    /// A function's control flow as WebAssembly text. It records no steps.
    pub fn wat(
        &self,
        name: Option<String>,
        strategy: Option<String>,
        irreducible: Option<String>,
    ) -> Result<String, JsError> {
        let function = self.function(name)?;
        let structure = Structure::of(function, options(strategy, irreducible)?);
        Ok(wat::to_string(function, &structure.labelled))
    }

    fn function(&self, name: Option<String>) -> Result<&Function, JsError> {
        let functions = &self.module.functions;
        let named = |name: &str| functions.iter().find(|function| function.name == name);
        choose("function", name, named, &functions[0])
    }
}

/// The names of the strategies. The first is the default.
#[wasm_bindgen]
pub fn strategies() -> Vec<String> {
    Strategy::ALL.map(|strategy| strategy.name().into()).into()
}

fn options(strategy: Option<String>, irreducible: Option<String>) -> Result<Options, JsError> {
    let strategy = choose("strategy", strategy, Strategy::named, Strategy::default())?;
    let irreducible = choose("repair", irreducible, Irreducible::named, Irreducible::default())?;
    Ok(Options { irreducible, ..strategy.into() })
}

fn choose<T>(
    kind: &str,
    name: Option<String>,
    named: impl Fn(&str) -> Option<T>,
    default: T,
) -> Result<T, JsError> {
    let Some(name) = name else { return Ok(default) };
    named(&name).ok_or_else(|| JsError::new(&format!("there is no {kind} named {name}")))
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

fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("the values are plain data")
}

fn error(fault: &Diagnostic, text: &str) -> JsValue {
    let problem = to_js(&data::Problem::new(fault, text, &LineIndex::new(text)));
    js_sys::Object::assign(&js_sys::Error::new(&fault.message), problem.unchecked_ref()).into()
}
