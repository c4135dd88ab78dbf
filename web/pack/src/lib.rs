//! Builds the page: Rust to WebAssembly, then bindings, styles and start-up code into one HTML file.

mod wasm;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::compress_to_vec_zlib;
use std::fs;
use std::path::Path;
pub use wasm::Build;
use wasm::Module;

/// What the site is made from, relative to the workspace.
pub const SOURCES: [&str; 6] = ["Cargo.lock", "Cargo.toml", "index.html", "src", "web", LICENCES];

/// Ours and those of the libraries. They are inside the page, so that no copy of it lacks them.
const LICENCES: &str = "THIRD-PARTY-LICENSES.txt";

/// The files that [`site`] writes.
pub const SITE: [&str; 3] = ["index.html", "structurizer.wasm", "structurizer.html"];

/// The file that [`deflate_module`] writes.
pub const DEFLATED_MODULE: &str = "structurizer.wasm.zz";

/// Writes the static site and the one-file page into `out`.
pub fn site(build: &Build, out: &Path) -> Result<()> {
    let module = build.module("structurizer-web", |bindgen| bindgen.no_modules(true))?;
    let [index, wasm, one_file] = SITE;
    let html = html(&build.workspace, &module)?;
    let inline =
        format!("\"data:application/wasm;base64,{}\"", BASE64_STANDARD.encode(&module.wasm));
    fs::create_dir_all(out)?;
    fs::write(out.join(one_file), html.replacen(&format!("\"{wasm}\""), &inline, 1))?;
    fs::write(out.join(wasm), module.wasm)?;
    Ok(fs::write(out.join(index), html)?)
}

/// Adds to the [`site`] in `out` its module as a server sends it to a browser that takes `deflate`.
pub fn deflate_module(build: &Build, out: &Path) -> Result<()> {
    let [_, wasm, _] = SITE;
    let level = if build.release { 6 } else { 0 };
    let deflated = compress_to_vec_zlib(&fs::read(out.join(wasm))?, level);
    Ok(fs::write(out.join(DEFLATED_MODULE), deflated)?)
}

fn html(workspace: &Path, module: &Module) -> Result<String> {
    let source = |path| read(&workspace.join(path));
    let styles = styles(&workspace.join("web/styles"))? + &source("src/view/draw/style.css")?;
    let licences = source(LICENCES)?;
    ensure!(!licences.to_lowercase().contains("script>"), "a licence would end its element");
    Ok(source("index.html")?
        .replacen("LICENCE_TEXTS", &licences, 1)
        .replacen("MODULE_BYTES", &module.wasm.len().to_string(), 1)
        .replacen("/* styles */", &styles, 1)
        .replacen("/* start */", &source("web/start.js")?, 1)
        .replacen("/* bindings */", &module.bindings, 1))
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

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
