//! Structurizer for JavaScript. `types.d.ts` describes the values that it takes and gives.

mod check;
mod content;
mod data;
mod lint;
mod options;
mod repair;
mod run;
mod structurize;

use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("the values are plain data")
}

/// Gives an object the properties of `more` too.
fn extend(object: JsValue, more: &impl Serialize) -> JsValue {
    js_sys::Object::assign(object.unchecked_ref::<js_sys::Object>(), to_js(more).unchecked_ref())
        .into()
}
