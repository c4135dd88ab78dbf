//! The choices that a caller makes by name.

use serde::Deserialize;
use structurizer::debug::findings::Kind;
use structurizer::{Function, Irreducible, Module, Strategy};
use wasm_bindgen::prelude::*;

/// The names of the strategies. The first is the default.
#[wasm_bindgen]
pub fn strategies() -> Vec<String> {
    Strategy::ALL.map(|strategy| strategy.name().into()).into()
}

#[derive(Default, Deserialize)]
#[serde(expecting = "an object of options")]
pub struct Options {
    pub function: Option<String>,
    pub strategy: Option<String>,
    pub irreducible: Option<String>,
    pub only: Option<Vec<String>>,
}

impl Options {
    pub fn new(value: JsValue) -> Result<Self, JsValue> {
        Ok(serde_wasm_bindgen::from_value::<Option<_>>(value)?.unwrap_or_default())
    }

    /// By default the first.
    pub fn function<'a>(&self, module: &'a Module) -> Result<&'a Function, JsError> {
        let named = |name: &str| module.functions.iter().find(|function| function.name == name);
        Ok(choose("function", self.function.as_ref(), named)?.unwrap_or(&module.functions[0]))
    }

    pub fn structurizing(&self) -> Result<structurizer::Options, JsError> {
        let strategy = choose("strategy", self.strategy.as_ref(), Strategy::named)?;
        let irreducible = choose("repair", self.irreducible.as_ref(), Irreducible::named)?;
        let irreducible = irreducible.unwrap_or_default();
        Ok(structurizer::Options { irreducible, ..strategy.unwrap_or_default().into() })
    }

    /// By default all.
    pub fn kinds(&self) -> Result<Vec<Kind>, JsError> {
        let Some(names) = &self.only else { return Ok(Kind::ALL.into()) };
        names.iter().filter_map(|it| choose("kind", Some(it), Kind::named).transpose()).collect()
    }
}

fn choose<T>(
    what: &str,
    name: Option<&String>,
    named: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, JsError> {
    let unknown = |name| JsError::new(&format!("there is no {what} named {name}"));
    name.map(|name| named(name).ok_or_else(|| unknown(name))).transpose()
}
