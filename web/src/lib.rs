//! The Structurizer page. One WebAssembly module serves both the page and its worker.
//!
//! [`state`] is one reducer that knows no DOM. Components read it and dispatch actions to it, and
//! [`worker`] does all that takes time.

mod app;
mod browser;
mod canvas;
mod crash;
mod debug;
mod examples;
mod export;
mod input;
mod keep;
mod library;
mod mode;
mod opening;
mod shell;
mod source;
mod state;
mod structure;
mod teach;
mod versus;
mod widgets;
mod worker;

use wasm_bindgen::prelude::*;

/// Starts the page, given what a worker needs to run this module too.
#[wasm_bindgen]
pub fn start(module: JsValue, bindings: &str) -> Result<(), JsValue> {
    crash::install();
    shell::restore_theme();
    worker::Program::install(module, bindings)?;
    yew::Renderer::<app::App>::new().render();
    Ok(())
}
