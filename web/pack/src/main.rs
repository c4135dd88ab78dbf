//! Builds the page alone into `dist/`, for quick work on it. Run it from the workspace.

use anyhow::Result;
use std::env;
use structurizer_pack::{Build, site};

fn main() -> Result<()> {
    let workspace = env::current_dir()?;
    let release = env::args().any(|argument| argument == "--release");
    let out = workspace.join("dist");
    site(&Build { target_dir: workspace.join("target"), workspace, release }, &out)
}
