//! One crate of the workspace to a WebAssembly module and its JavaScript bindings.

use anyhow::{Context, Result, ensure};
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

pub struct Build {
    pub workspace: PathBuf,
    /// Cargo's target directory. A build script cannot use the profile that is building it.
    pub target_dir: PathBuf,
    /// Small and fast, or else quick to build.
    pub release: bool,
}

pub struct Module {
    pub wasm: Vec<u8>,
    pub bindings: String,
    pub types: String,
}

impl Build {
    pub(crate) fn module(
        &self,
        package: &str,
        flavour: impl FnOnce(&mut Bindgen) -> Result<&mut Bindgen>,
    ) -> Result<Module> {
        let mut bindgen = Bindgen::new();
        flavour(&mut bindgen)?
            .input_path(self.compile(package)?)
            .out_name("structurizer")
            .remove_producers_section(true);
        let mut output = bindgen.generate_output()?;
        let mut bindings = output.js().to_owned();
        if self.release {
            shorten_imports(output.wasm_mut(), &mut bindings);
        }
        let wasm = output.wasm_mut().emit_wasm();
        Ok(Module { wasm, bindings, types: output.ts().unwrap_or_default().into() })
    }

    fn compile(&self, package: &str) -> Result<PathBuf> {
        let (profile, folder) = if self.release { ("page", "page") } else { ("dev", "debug") };
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo
            .current_dir(&self.workspace)
            .args(["build", "--package", package, "--target", TARGET, "--profile", profile])
            .arg("--target-dir")
            .arg(&self.target_dir)
            // These replace an outer build's flags, which are meant for the host.
            .env("CARGO_ENCODED_RUSTFLAGS", flags().join("\x1f"));
        ensure!(
            cargo.status().context("cannot run cargo")?.success(),
            "the page did not compile. If the target is missing, run `rustup target add {TARGET}`, \
             or leave the page out with `--no-default-features`"
        );
        let file = format!("{}.wasm", package.replace('-', "_"));
        Ok(self.target_dir.join(TARGET).join(folder).join(file))
    }

    /// Runs Binaryen's optimiser where a recent one is installed, which saves about 2%.
    pub(crate) fn shrink(&self, wasm: Vec<u8>) -> Result<Vec<u8>> {
        if !self.release {
            return Ok(wasm);
        }
        let path = self.target_dir.join("shrunk.wasm");
        fs::write(&path, &wasm)?;
        let features = ["bulk-memory", "multivalue", "nontrapping-float-to-int", "reference-types"];
        let mut optimiser = Command::new("wasm-opt");
        optimiser.args(features.map(|feature| format!("--enable-{feature}")));
        // Inlining a function that has one caller makes it compress worse.
        optimiser.args(["-Oz", "--one-caller-inline-max-function-size=20"]);
        let status = optimiser.arg(&path).arg("-o").arg(&path).status();
        Ok(if status.is_ok_and(|status| status.success()) { fs::read(path)? } else { wasm })
    }
}

/// Each import's name ends in a hash, and those do not compress.
fn shorten_imports(module: &mut walrus::Module, bindings: &mut String) {
    for import in module.imports.iter_mut().filter(|import| import.name.starts_with("__wbg_")) {
        let short = format!("_{}", import.id().index());
        *bindings = bindings.replace(&std::mem::replace(&mut import.name, short), &import.name);
    }
}

fn flags() -> Vec<String> {
    // Names then say which types generic code is for, which is how the page is split.
    let mangling = "-Csymbol-mangling-version=v0".to_owned();
    // A panic's message names its file, and the page is published.
    let private = [env::home_dir(), env::var_os("CARGO_HOME").map(PathBuf::from)];
    let hide = |folder: PathBuf| format!("--remap-path-prefix={}=~", folder.display());
    private.into_iter().flatten().map(hide).chain([mangling]).collect()
}
