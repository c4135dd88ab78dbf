//! Each top-level module uses only those above it, so that none import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The library's modules. Each may use only those before it.
const LAYERS: [&str; 15] = [
    "ir",
    "analysis",
    "generate",
    "program",
    "trace",
    "transform",
    "strategy",
    "verify",
    "read",
    "story",
    "view",
    "write",
    "debug",
    "repair",
    "teach",
];

type Uses = BTreeMap<String, BTreeSet<String>>;

/// For each top-level module of a crate, the others that its code names.
fn uses(source: &str) -> Uses {
    fn code(path: &Path) -> String {
        let Ok(entries) = fs::read_dir(path) else {
            let is_rust = path.extension().is_some_and(|extension| extension == "rs");
            return if is_rust { fs::read_to_string(path).unwrap() } else { String::new() };
        };
        entries.map(|entry| code(&entry.unwrap().path())).collect()
    }
    let modules = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(source)).unwrap();
    let paths = modules.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("lib.rs"));
    let named = |path: &Path| {
        let (name, code) = (path.file_stem().unwrap().to_str().unwrap().to_owned(), code(path));
        let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
        let paths = lines.flat_map(|line| line.split("crate::").skip(1));
        let heads = paths.flat_map(|path| match path.strip_prefix('{') {
            Some(group) => group.split('}').next().unwrap().split(", ").collect(),
            None => vec![path],
        });
        let heads =
            heads.filter_map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next());
        let used = heads.filter(|&head| head != name).map(String::from).collect();
        (name, used)
    };
    paths.map(|path| named(&path)).collect()
}

#[test]
fn the_library_is_layered() {
    for (module, used) in uses("src") {
        let layer = LAYERS.iter().position(|&name| name == module).expect(&module);
        for other in used {
            assert!(LAYERS[..layer].contains(&&*other), "`{module}` uses `crate::{other}`");
        }
    }
}

#[test]
fn the_page_has_no_import_cycle() {
    let mut left = uses("web/src");
    assert!(left.len() > 10 && left.values().flatten().all(|used| left.contains_key(used)));
    while let Some(free) =
        left.iter().find(|(_, used)| used.iter().all(|it| !left.contains_key(it)))
    {
        left.remove(&free.0.clone());
    }
    assert!(left.is_empty(), "these are in a cycle, or use one: {left:#?}");
}
