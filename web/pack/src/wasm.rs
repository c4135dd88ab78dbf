//! One crate of the workspace to a WebAssembly module and its JavaScript bindings.

use anyhow::{Context, Result, ensure};
use std::env;
use std::path::PathBuf;
use std::process::Command;
use wasm_bindgen_cli_support::Bindgen;

const TARGET: &str = "wasm32-unknown-unknown";

/// Keeps LLVM from inlining whole passes into their one caller. A browser optimises a function once
/// any loop in it is hot, and with such giants that took longer than opening a file.
const SMALL_FUNCTIONS: &str = "-Cllvm-args=-inline-max-stacksize=32";

/// Where and how to compile.
pub struct Build {
    pub workspace: PathBuf,
    /// Cargo's target directory. A build script cannot use the profile that is building it.
    pub target_dir: PathBuf,
    /// Small and fast, or else quick to build.
    pub release: bool,
}

pub(crate) struct Module {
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
            .remove_name_section(self.release)
            .remove_producers_section(true);
        let mut output = bindgen.generate_output()?;
        let (bindings, types) = (output.js().into(), output.ts().unwrap_or_default().into());
        Ok(Module { wasm: output.wasm_mut().emit_wasm(), bindings, types })
    }

    fn compile(&self, package: &str) -> Result<PathBuf> {
        let (profile, folder) = if self.release { ("page", "page") } else { ("dev", "debug") };
        let mut flags = path_remapping();
        flags.extend(self.release.then(|| SMALL_FUNCTIONS.into()));
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo
            .current_dir(&self.workspace)
            .args(["build", "--package", package, "--target", TARGET, "--profile", profile])
            .arg("--target-dir")
            .arg(&self.target_dir)
            // These replace an outer build's flags, which are meant for the host.
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        ensure!(
            cargo.status().context("cannot run cargo")?.success(),
            "the page did not compile. If the target is missing, run `rustup target add {TARGET}`, \
             or leave the page out with `--no-default-features`"
        );
        let file = format!("{}.wasm", package.replace('-', "_"));
        Ok(self.target_dir.join(TARGET).join(folder).join(file))
    }
}

/// Hides the builder's folders: a panic's message names its file, and the page is published.
fn path_remapping() -> Vec<String> {
    let mut private: Vec<_> =
        env::home_dir().into_iter().chain(env::var_os("CARGO_HOME").map(PathBuf::from)).collect();
    // Otherwise the flags depend on how the build was started, and a change rebuilds every crate.
    private.dedup_by(|inner, outer| inner.starts_with(outer));
    private.iter().map(|folder| format!("--remap-path-prefix={}=~", folder.display())).collect()
}
