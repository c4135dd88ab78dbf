//! Builds the page, which `structurize view` serves.

#[cfg(feature = "page")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::path::PathBuf;
    use std::{env, fs};
    use structurizer_pack::{Build, DEFLATED_MODULE, SITE, SOURCES, deflate_module, site};

    let workspace = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("..");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for source in SOURCES {
        println!("cargo::rerun-if-changed=../{source}");
    }
    // Clippy makes no program, so it needs the files only to exist.
    if env::var_os("CLIPPY_ARGS").is_some() {
        let mut files = SITE.into_iter().chain([DEFLATED_MODULE]);
        return Ok(files.try_for_each(|file| fs::write(out.join(file), ""))?);
    }
    let release = env::var("PROFILE")? == "release";
    // Lets builds share the dependencies that they compile to WebAssembly.
    let shared = env::var_os("STRUCTURIZER_WASM_TARGET_DIR");
    let target_dir = shared.map_or_else(|| out.join("target"), PathBuf::from);
    let build = Build { workspace, target_dir, release };
    site(&build, &out)?;
    Ok(deflate_module(&build, &out)?)
}

#[cfg(not(feature = "page"))]
fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}
