//! The Structurizer page. One WebAssembly module serves both the page and its worker.

use wasm_bindgen::prelude::*;
use yew::prelude::*;

#[component]
fn App() -> Html {
    html! { <h1>{ "Structurizer" }</h1> }
}

/// Starts the page.
#[wasm_bindgen]
pub fn start(_module: JsValue, _bindings: &str) {
    yew::Renderer::<App>::new().render();
}
