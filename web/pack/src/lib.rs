//! Builds the page: Rust to WebAssembly, then bindings, styles and start-up code into one HTML file.

mod packed;
mod wasm;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::fs;
use std::path::Path;
pub use wasm::Build;

/// What the site is made from, relative to the workspace.
pub const SOURCES: [&str; 5] = ["Cargo.lock", "Cargo.toml", "index.html", "src", "web"];

/// The files that [`site`] writes.
pub const SITE: [&str; 3] = ["index.html", "structurizer.wasm", "structurizer.html"];

/// Writes the static site and the one-file page into `out`.
pub fn site(build: &Build, out: &Path) -> Result<()> {
    let mut module = build.module("structurizer-web", |bindgen| bindgen.no_modules(true))?;
    if build.release {
        module.wasm = packed::pack(&module.wasm, build.bare_module("structurizer-unpack")?)?;
    }
    let styles = styles(&build.workspace.join("web/styles"))?
        + &read(&build.workspace.join("src/draw/style.css"))?;
    let (styles, bindings) = (trimmed(&styles), trimmed(&module.bindings));
    let page = read(&build.workspace.join("index.html"))?
        .replacen("/* styles */", &styles, 1)
        .replacen("/* start */", &read(&build.workspace.join("web/start.js"))?, 1)
        .replacen("/* bindings */", &bindings, 1);
    let inline = format!("data:application/wasm;base64,{}", BASE64_STANDARD.encode(&module.wasm));
    let [index, wasm, one_file] = SITE;
    fs::create_dir_all(out)?;
    fs::write(out.join(one_file), page.replacen(wasm, &inline, 1))?;
    fs::write(out.join(wasm), module.wasm)?;
    Ok(fs::write(out.join(index), page)?)
}

/// Writes the JavaScript package into `out`, ready for `npm pack`.
pub fn npm_package(build: &Build, out: &Path) -> Result<()> {
    let module = build.module("structurizer-js", |bindgen| bindgen.typescript(true).web(true))?;
    let sources = build.workspace.join("web/js/package");
    let manifest =
        read(&sources.join("package.json"))?.replacen("0.0.0", env!("CARGO_PKG_VERSION"), 1);
    fs::create_dir_all(out)?;
    fs::write(out.join("package.json"), manifest)?;
    fs::write(out.join("structurizer.js"), module.bindings + &read(&sources.join("load.js"))?)?;
    fs::write(out.join("structurizer.d.ts"), module.types)?;
    Ok(fs::write(out.join("structurizer.wasm"), module.wasm)?)
}

/// Every stylesheet of a folder, in order of name.
fn styles(folder: &Path) -> Result<String> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut sheets = entries.collect::<Result<Vec<_>>>()?;
    sheets.retain(|path| path.extension().is_some_and(|extension| extension == "css"));
    sheets.sort();
    sheets.iter().map(|sheet| read(sheet)).collect()
}

/// Code without its indentation and blank lines.
fn trimmed(code: &str) -> String {
    let lines = code.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.flat_map(|line| [line, "\n"]).collect()
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
