//! `structurize site`: writes the static site and the one-file page into a folder.

use super::SiteFile;
use crate::failure::Failure;
use memchr::memmem;
use std::path::Path;
use std::{fs, io};

/// How the module of release 0.1.0 starts, which was packed with LZMA.
const PACKED_MODULE: &[u8] = b"\x04\0\0\x40\0";

pub fn run(folder: &Path) -> Result<(), Failure> {
    Ok(write(folder, super::files()?)?)
}

/// Writes nothing if any of the files would replace one that is not ours.
fn write(folder: &Path, files: &[SiteFile]) -> io::Result<()> {
    for path in files.iter().map(|(name, _)| folder.join(name)) {
        let is_taken = path.symlink_metadata().is_ok();
        if is_taken && !(path.is_file() && fs::read(&path).is_ok_and(|bytes| is_ours(&bytes))) {
            return Err(io::Error::other(format!(
                "{} is not Structurizer's, so nothing was written; move it, or name another folder",
                path.display()
            )));
        }
    }
    let failed = |error| io::Error::other(format!("cannot write {}: {error}", folder.display()));
    fs::create_dir_all(folder).map_err(failed)?;
    files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes).map_err(failed))
}

/// Whether some version of this program wrote a file.
fn is_ours(bytes: &[u8]) -> bool {
    let has = |text: &str| memmem::find(bytes, text.as_bytes()).is_some();
    has("<title>Structurizer</title>") && has("<script id=\"bindings\">")
        || bytes.starts_with(b"\0asm") && has("Structurizer")
        || bytes.starts_with(PACKED_MODULE)
}

#[test]
fn only_our_own_files_are_renewed() {
    let (page, module) = (include_bytes!("../../../index.html"), b"\0asm Structurizer");
    let files: [SiteFile; 2] = [("structurizer.wasm", module), ("index.html", page)];
    let folder = tempfile::tempdir().unwrap();
    let [wasm, index] = files.map(|(name, _)| folder.path().join(name));

    let theirs = "<title>Structurizer</title> My notes";
    fs::write(&index, theirs).unwrap();
    assert!(write(folder.path(), &files).unwrap_err().to_string().contains("index.html is not"));
    assert_eq!((&*fs::read_to_string(&index).unwrap(), wasm.exists()), (theirs, false));

    fs::write(&index, [page, &b"older"[..]].concat()).unwrap();
    fs::write(&wasm, PACKED_MODULE).unwrap();
    for _ in 0..2 {
        write(folder.path(), &files).unwrap();
        assert_eq!([&wasm, &index].map(|path| fs::read(path).unwrap()), files.map(|file| file.1));
    }
}
