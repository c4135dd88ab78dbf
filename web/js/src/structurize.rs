//! From a graph to its statements, for a compiler.

use crate::content::{Content, Problem};
use crate::options::Options;
use crate::{data, extend};
use serde::Serialize;
use structurizer::strategy::{Names, Structure};
use structurizer::write::json;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Remarks {
    counts: data::Counts,
    notes: Vec<String>,
    problems: Vec<Problem>,
}

/// Structurizes one function, by default the first. It records no steps.
#[wasm_bindgen(unchecked_return_type = "Structured")]
pub fn structurize(
    #[wasm_bindgen(unchecked_param_type = "Content")] content: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Options")] options: JsValue,
) -> Result<JsValue, JsValue> {
    let options = Options::new(options)?;
    Content::new(content)?.read(|module, _, text| {
        let function = options.function(&module)?;
        let structure = &Structure::of(function, options.structurizing()?);
        // The engine builds nested objects from JSON fastest, and at any depth.
        let mut written = Vec::new();
        json::write(&mut written, Names { function, structure }).map_err(JsError::from)?;
        let structured = js_sys::JSON::parse(str::from_utf8(&written).map_err(JsError::from)?)?;
        let (counts, notes) = (data::counts(structure), data::notes(function, structure));
        Ok(extend(structured, &Remarks { counts, notes, problems: text.problems(&module) }))
    })
}
