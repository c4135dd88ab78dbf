//! Files that people may well try, but that no reader takes: what each is, and what to do.

use super::cfg;
use super::text::lines;
use crate::ir::Diagnostic;
use crate::teach::lesson::Lesson;
use memchr::memmem;

const READABLE: &str =
    "open source code, a vkd3d log, DXIL, LLVM text, SPIR-V, DOT, Bril or the graph notation";
const UNPACK: &str = "unpack it, and open the files inside";
const NO_PICTURES: &str = "open the DOT file or the shader that it was made from";

const MAGIC_NUMBERS: [(&[u8], &str, &str); 16] = [
    (b"PK\x03\x04", "a zip archive", UNPACK),
    (b"PK\x05\x06", "an empty zip archive", READABLE),
    (b"\x1f\x8b", "compressed with gzip", UNPACK),
    (b"\x28\xb5\x2f\xfd", "compressed with Zstandard", UNPACK),
    (b"\xfd7zXZ", "compressed with xz", UNPACK),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (b"Rar!\x1a", "a RAR archive", UNPACK),
    (b"\x89PNG", "a PNG picture", NO_PICTURES),
    (b"\xff\xd8\xff", "a JPEG picture", NO_PICTURES),
    (b"GIF87a", "a GIF picture", NO_PICTURES),
    (b"GIF89a", "a GIF picture", NO_PICTURES),
    (b"%PDF-", "a PDF document", NO_PICTURES),
    (
        b"\x7fELF",
        "machine code",
        "compile the source with `clang -S -emit-llvm`, and open the result",
    ),
    (b"\0asm", "WebAssembly, whose control flow is already structured", READABLE),
    (
        b"Microsoft C/C++ MSF",
        "a PDB file of debug information",
        "open the compiled shader beside it",
    ),
    (b"\xff\xfe\0\0", "UTF-32 text", "save it as UTF-8"),
];

/// Says what a file is, if its magic number is of something else.
pub fn by_magic_number(bytes: &[u8]) -> Option<Diagnostic> {
    let (_, what, help) = MAGIC_NUMBERS.iter().find(|(magic, ..)| bytes.starts_with(magic))?;
    Some(Diagnostic::new(format!("this file is {what}"), *help))
}

/// Says what can be said of a file that is not text.
pub fn binary(bytes: &[u8]) -> Diagnostic {
    let inner = |magic: &[u8], what| Some((memmem::find(bytes, magic)?, what));
    let is_wide = |half: usize| bytes.iter().skip(half).step_by(2).take(16).all(|&byte| byte == 0);
    if let Some((start, what)) =
        inner(b"DXBC", "a DXBC container").or(inner(b"\x03\x02\x23\x07", "SPIR-V"))
    {
        let message =
            format!("this file is a package of unknown format, with {what} inside at byte {start}");
        Diagnostic::new(message, "open the shader as the compiler wrote it, before it was packed")
    } else if is_wide(0) != is_wide(1) {
        Diagnostic::new(
            "this file seems to be UTF-16 text with no byte-order mark",
            "save it as UTF-8",
        )
    } else {
        Diagnostic::new("this is a binary file of unknown format", READABLE)
    }
}

/// What a line near the top of other text starts with.
const LINE_STARTS: [(&[&str], &str, &str); 9] = [
    (&["```"], "Markdown", "keep only the code between its fences"),
    (&["version https://git-lfs"], "a Git LFS pointer", "fetch the file with `git lfs pull`"),
    (
        &["<?xml", "<svg", "<!DOCTYPE", "<!doctype", "<html"],
        "a web page or an SVG picture",
        NO_PICTURES,
    ),
    (
        &["dcl_globalFlags", "dcl_temps ", "dcl_input", "dcl_output", "dcl_constantbuffer"],
        "shader model 4 or 5 assembly, whose control flow is already structured",
        "open the HLSL source, or compile it with `dxc`",
    ),
    (&["// Module Version "], "glslang's own listing of SPIR-V", "open the `.spv` file"),
    (&["0x07230203,"], "SPIR-V written out as numbers", "open the `.spv` file"),
    (
        &[";; Function "],
        "one of gcc's dumps as text",
        "add `-graph` to the option, as in `-fdump-tree-cfg-graph`, and open the DOT file",
    ),
    (
        &["bb0: {", "let mut _0: "],
        "rustc's MIR as text",
        "open what `rustc -Z unpretty=mir-cfg` prints",
    ),
    (
        &["fn ", "pub fn ", "@compute", "@fragment", "@vertex"],
        "Rust or WGSL",
        "compile it with `rustc --emit llvm-ir` or to SPIR-V, and open the result",
    ),
];

/// Says what a text is that its reader refuses, if it is plainly something else.
pub fn text(text: &str) -> Option<Diagnostic> {
    let is_graph = |line: &&str| cfg::is_block_line(line);
    let lines = lines(text).map(str::trim).filter(|line| !line.is_empty()).take(200);
    if Lesson::is_one(lines.clone().next()?) {
        let help = "open it as a file in the page, or with `structurize view FILE`";
        return Some(Diagnostic::new("this file is a lesson", help));
    }
    let (_, what, help) = LINE_STARTS.iter().find(|(starts, ..)| {
        let mut lines = lines.clone().filter(|line| !is_graph(line));
        lines.any(|line| starts.iter().any(|start| line.starts_with(start)))
    })?;
    Some(Diagnostic::new(format!("this file is {what}"), *help))
}
