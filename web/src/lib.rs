//! The Structurizer page. One WebAssembly module serves both the page and its worker.
//!
//! [`state`] is one reducer that knows no DOM. Components select what they show from it and
//! dispatch actions to it, and [`worker`] does all that takes time.
//!
//! A module uses only those that come before it in this table:
//!
//! | layer | modules |
//! | --- | --- |
//! | the browser | [`browser`], [`crash`], [`widgets`] |
//! | data | [`input`], [`worker`], [`state`], [`examples`] |
//! | in and out | [`opening`], [`keep`], [`export`] |
//! | views | [`components`], [`source`], [`canvas`], [`structure`], [`functions`] |
//! | modes | [`versus`], [`teach`], [`debug`] |
//! | the whole | [`inspect`], [`shell`], [`app`] |

mod app;
mod browser;
mod canvas;
mod components;
mod crash;
mod debug;
mod examples;
mod export;
mod functions;
mod input;
mod inspect;
mod keep;
mod opening;
mod shell;
mod source;
mod state;
mod structure;
mod teach;
mod versus;
mod widgets;
mod worker;

use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;

/// Starts the page, given what a worker needs to run this module too.
#[wasm_bindgen]
pub fn start(module: JsValue, bindings: &str) -> Result<(), JsValue> {
    crash::install();
    shell::restore_theme();
    worker::WorkerScript::install(module, bindings)?;
    yew::Renderer::<app::App>::new().render();
    Ok(())
}

/// Runs the job of this name, in a worker.
#[wasm_bindgen]
pub fn work(name: &str, job: &Uint8Array, manifest: &Uint8Array, contents: Array) {
    let of_modes = app::MODE_GROUPS.iter().flat_map(|group| group.jobs);
    let handler = worker::JOBS.iter().chain(of_modes).find(|handler| handler.name == name);
    worker::serve(handler.expect("every job is listed"), job, manifest, contents);
}
