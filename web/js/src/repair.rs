//! Mends a SPIR-V module.

use crate::content::{self, Text};
use crate::to_js;
use js_sys::{TypeError, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Repaired {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    bytes: Uint8Array,
    changes: Vec<Change>,
}

#[derive(Serialize)]
struct Change {
    function: String,
    message: String,
    warnings: Vec<String>,
}

/// Gives a binary SPIR-V module valid control flow, and proves that it computes the same.
#[wasm_bindgen(unchecked_return_type = "Repaired")]
pub fn repair(
    #[wasm_bindgen(unchecked_param_type = "Uint8Array")] module: &JsValue,
) -> Result<JsValue, JsValue> {
    let array = module.dyn_ref().ok_or_else(|| TypeError::new("give a Uint8Array"))?;
    let repaired = structurizer::repair::repair(&content::bytes(array)?)
        .map_err(|fault| Text::none().error(&fault))?;
    let changes = repaired.changes.into_iter().map(|change| Change {
        function: change.function,
        message: change.sentence.to_string(),
        warnings: change.chosen_lanes.iter().map(ToString::to_string).collect(),
    });
    Ok(to_js(&Repaired { bytes: repaired.bytes[..].into(), changes: changes.collect() }))
}
