//! Builds the page: Rust to WebAssembly, then bindings, styles and start-up code into one HTML file.

mod packed;
mod split;
mod wasm;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::fs;
use std::path::Path;
pub use wasm::Build;

/// What the site is made from, relative to the workspace.
pub const SOURCES: [&str; 5] = ["Cargo.lock", "Cargo.toml", "index.html", "src", "web"];

/// The files that [`site`] writes.
pub const SITE: [&str; 4] = ["index.html", "structurizer.wasm", "tools.wasm", "structurizer.html"];

const EMPTY_MODULE: &[u8] = b"\0asm\x01\0\0\0";

/// Writes the static site and the one-file page into `out`.
pub fn site(build: &Build, out: &Path) -> Result<()> {
    let module = build.module("structurizer-web", |bindgen| bindgen.no_modules(true))?;
    let [index, page, tools, one_file] = SITE;
    let mut html = html(&build.workspace, &unpacker(build)?, &module.bindings)?;
    fs::create_dir_all(out)?;
    fs::write(out.join(index), &html)?;
    for (name, wasm) in [page, tools].into_iter().zip(page_and_tools(build, module.wasm)?) {
        let inline = format!("\"data:application/wasm;base64,{}\"", BASE64_STANDARD.encode(&wasm));
        html = html.replacen(&format!("\"{name}\""), &inline, 1);
        fs::write(out.join(name), wasm)?;
    }
    Ok(fs::write(out.join(one_file), html)?)
}

/// A development build is neither split nor packed.
fn page_and_tools(build: &Build, wasm: Vec<u8>) -> Result<[Vec<u8>; 2]> {
    if !build.release {
        return Ok([wasm, EMPTY_MODULE.into()]);
    }
    let pack = |half| packed::pack(&build.shrink(half)?);
    let ([page, tools], list) = split::split(&wasm)?;
    fs::write(build.target_dir.join("tools.txt"), list)?;
    Ok([pack(page)?, pack(tools)?])
}

/// A script that defines `unpack`. Its small module starts on use, as most workers never need it.
fn unpacker(build: &Build) -> Result<String> {
    let module = build.module("structurizer-unpack", |bindgen| {
        bindgen.remove_name_section(true).no_modules(true)?.no_modules_global("unpacker")
    })?;
    let wasm = BASE64_STANDARD.encode(build.shrink(module.wasm)?);
    let bytes = format!("Uint8Array.from(atob(\"{wasm}\"), (byte) => byte.charCodeAt(0))");
    let body = format!("unpacker.initSync({{ module: {bytes} }}); return unpacker.unpack(packed);");
    Ok(format!("{}\nfunction unpack(packed) {{ {body} }}\n", module.bindings))
}

fn html(workspace: &Path, unpacker: &str, bindings: &str) -> Result<String> {
    const IMPORTS: &str = "= __wbg_get_imports();";
    ensure!(bindings.contains(IMPORTS), "wasm-bindgen gathers its imports in a new way");
    let bindings = bindings.replace(IMPORTS, "= withTools(__wbg_get_imports(), () => wasm);");
    let source = |path| read(&workspace.join(path));
    let styles = styles(&workspace.join("web/styles"))? + &source("src/view/draw/style.css")?;
    Ok(source("index.html")?
        .replacen("/* styles */", &trimmed(&styles), 1)
        .replacen("/* start */", &trimmed(&source("web/start.js")?), 1)
        .replacen("/* modules */", &trimmed(&source("web/modules.js")?), 1)
        .replacen("/* bindings */", &trimmed(&(bindings + unpacker)), 1))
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
    Ok(fs::write(out.join("structurizer.wasm"), build.shrink(module.wasm)?)?)
}

/// Every stylesheet of a folder, in order of name.
fn styles(folder: &Path) -> Result<String> {
    let entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut sheets = entries.collect::<Result<Vec<_>>>()?;
    sheets.retain(|path| path.extension().is_some_and(|extension| extension == "css"));
    sheets.sort();
    sheets.iter().map(|sheet| read(sheet)).collect()
}

/// Code without its indentation, its blank lines and the comments that start a line.
fn trimmed(code: &str) -> String {
    let (mut rest, mut kept) = (code.trim_start(), String::new());
    while !rest.is_empty() {
        let (line, after) =
            rest.split_once(if rest.starts_with("/*") { "*/" } else { "\n" }).unwrap_or((rest, ""));
        if !line.starts_with("/*") && !line.starts_with("//") {
            kept.extend([line, "\n"]);
        }
        rest = after.trim_start();
    }
    kept
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}
