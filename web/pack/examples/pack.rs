//! Builds the page alone into `dist/`, or with `npm` the JavaScript package into `target/npm/`.
//! Run it from the workspace. It is an example so that `cargo install` finds only one program.

use anyhow::Result;
use std::env;
use structurizer_pack::{Build, npm_package, site};

fn main() -> Result<()> {
    let workspace = env::current_dir()?;
    let is_given = |word| env::args().any(|argument| argument == word);
    let build =
        Build { target_dir: workspace.join("target"), workspace, release: is_given("--release") };
    if is_given("npm") {
        npm_package(&build, &build.target_dir.join("npm"))
    } else {
        site(&build, &build.workspace.join("dist"))
    }
}
