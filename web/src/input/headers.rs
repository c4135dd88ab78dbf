//! Which of the opened files an `#include` means.
//!
//! The page knows no include folders, and files that were picked one by one have no folder at all.
//! So after the place beside the includer, it tries each file whose path ends like the name.

use foldhash::HashMap;
use structurizer::read::Include;

const ENDINGS: [&str; 12] =
    ["h", "hh", "hpp", "hxx", "inc", "inl", "hlsli", "fxh", "glslh", "cginc", "ush", "sh"];

/// Whether a file is named as headers are.
pub fn is_header(path: &str) -> bool {
    let ending = path.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
    ending.is_some_and(|ending| ENDINGS.contains(&&*ending))
}

/// The last part of a path. Shaders are often written where case does not count.
pub fn base_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase()
}

/// A path's parts, with each `..` resolved as far as it can be.
fn parts(path: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part.to_lowercase()),
        }
    }
    parts
}

#[derive(Default)]
pub struct HeaderIndex {
    /// Each file's index and path, by its [`base_name`].
    by_name: HashMap<String, Vec<(usize, Vec<String>)>>,
}

impl HeaderIndex {
    pub fn new(paths: &[String]) -> Self {
        let mut index = Self::default();
        for (file, path) in paths.iter().enumerate() {
            index.by_name.entry(base_name(path)).or_default().push((file, parts(path)));
        }
        index
    }

    /// `main` is the path of the file being read. Where two fit equally well, neither is taken.
    pub fn find(&self, include: Include, main: &str) -> Option<usize> {
        let includer = include.from.unwrap_or(main);
        let (own, name) = (parts(includer), parts(include.name));
        let beside = parts(&format!("{includer}/../{}", include.name));
        let fit = |path: &Vec<String>| {
            let is_beside = *path == beside && !(include.is_angled && *path == own);
            // `<sys/types.h>` does not mean a `types.h` of the user's.
            let is_alike = path.ends_with(&name) || (!include.is_angled && name.ends_with(path));
            let nearness = path.iter().zip(&own).take_while(|(a, b)| a == b).count();
            (is_beside || (is_alike && *path != own)).then_some((is_beside, nearness))
        };
        let named = self.by_name.get(&base_name(include.name))?.iter();
        let fits: Vec<_> = named.filter_map(|(file, path)| Some((fit(path)?, *file))).collect();
        let &(best, file) = fits.iter().max()?;
        (fits.iter().filter(|(fit, _)| *fit == best).count() == 1).then_some(file)
    }
}

#[test]
fn finds_the_nearest_file_that_fits_and_does_not_guess() {
    let paths = ["p/a/main.c", "p/a/x.h", "p/b/x.h", "p/b/y.h", "p/c/y.h", "p/i/l/Z.h", "flat.h"];
    let index = HeaderIndex::new(&paths.map(String::from));
    for (name, is_angled, from, expected) in [
        ("x.h", false, None, Some("p/a/x.h")),
        ("../b/x.h", false, None, Some("p/b/x.h")),
        ("x.h", false, Some("p/b/y.h"), Some("p/b/x.h")),
        ("l/z.h", true, None, Some("p/i/l/Z.h")),
        ("../common/flat.h", false, None, Some("flat.h")),
        ("sys/flat.h", true, None, None),
        ("y.h", false, None, None),
        ("flat.h", true, Some("flat.h"), None),
    ] {
        let found = index.find(Include { name, is_angled, from }, paths[0]);
        assert_eq!(found.map(|file| paths[file]), expected, "{name}");
    }
}
