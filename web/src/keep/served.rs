//! The file that `structurize view` serves with the page.

use crate::browser;
use crate::input::{File, Macros};
use js_sys::Promise;
use serde::Deserialize;
use std::rc::Rc;
use structurizer::ir::Diagnostic;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

/// The file's name, if there is one.
pub fn name() -> Option<String> {
    browser::document().body()?.dataset().get("input")
}

async fn fetch(path: &str, body: fn(&Response) -> Result<Promise, JsValue>) -> Option<JsValue> {
    let response: Response =
        JsFuture::from(browser::window().fetch_with_str(path)).await.ok()?.into();
    JsFuture::from(body(&response).ok().filter(|_| response.ok())?).await.ok()
}

/// The file as it is now.
pub async fn file(name: String) -> Result<File, Diagnostic> {
    let help = "check that the file is still there, and that structurize view still runs";
    match fetch("input", Response::blob).await {
        Some(blob) => Ok(File::blob(name, blob.into())),
        None => Err(Diagnostic::new(format!("the file {name} cannot be read now"), help)),
    }
}

/// The program's `-D`, and the headers that it found for the file.
pub struct Preprocessor {
    pub macros: Rc<Macros>,
    pub headers: Rc<[File]>,
}

/// `None` unless the served file has this name.
pub async fn preprocessor(file: &str) -> Option<Preprocessor> {
    #[derive(Deserialize)]
    struct Sent {
        macros: Vec<String>,
        headers: Vec<(String, Vec<u8>)>,
    }
    name().filter(|served| served == file)?;
    let json = fetch("preprocessor", Response::text).await?.as_string()?;
    let Sent { macros, headers } = serde_json::from_str(&json).ok()?;
    let headers = headers.into_iter().map(|(path, bytes)| File::blob(path, browser::blob(&bytes)));
    Some(Preprocessor {
        macros: Macros::parse(&macros.join("\n")).into(),
        headers: headers.collect(),
    })
}
