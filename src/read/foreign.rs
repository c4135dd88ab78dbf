//! Files that people may well try, but that no reader takes: what each is, and what to do.

use super::detect::{is_graph_line, outside_block_comments};
use super::pasted::has_margin;
use super::text::first_word;
use crate::ir::Diagnostic;
use memchr::memmem;

const READABLE: &str =
    "open source code, a vkd3d log, DXIL, LLVM text, SPIR-V, DOT, Bril or the graph notation";
const UNPACK: &str = "unpack it, and open the files inside";
const COMPILE: &str = "open the source, or what `clang -S -emit-llvm` makes of it";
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
    (b"\x7fELF", "machine code", COMPILE),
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

/// Whether a line is one that only some kind of text has.
type Sign = fn(&str) -> bool;

/// The kinds of text that no reader takes: the sign of each, what it is, and what to do.
const TEXTS: [(Sign, &str, &str); 10] = [
    (
        |line| starts(line, &["```"]),
        "Markdown",
        "keep only the code between its fences, or if it is a lesson, start it with `structurizer lesson 1`",
    ),
    (
        |line| starts(line, &["version https://git-lfs"]),
        "a Git LFS pointer",
        "fetch the file with `git lfs pull`",
    ),
    (
        |line| starts(line, &["<?xml", "<svg", "<!DOCTYPE", "<!doctype", "<html"]),
        "a web page or an SVG picture",
        NO_PICTURES,
    ),
    (
        |line| {
            starts(
                line,
                &["dcl_globalFlags", "dcl_temps ", "dcl_input", "dcl_output", "dcl_constantbuffer"],
            )
        },
        "shader model 4 or 5 assembly, whose control flow is already structured",
        "open the HLSL source, or compile it with `dxc`",
    ),
    (
        |line| starts(line, &["// Module Version "]),
        "glslang's own listing of SPIR-V",
        "open the `.spv` file",
    ),
    (
        |line| starts(line, &["0x07230203,"]),
        "SPIR-V written out as numbers",
        "open the `.spv` file",
    ),
    (
        |line| starts(line, &[";; Function "]),
        "one of gcc's dumps as text",
        "add `-graph` to the option, as in `-fdump-tree-cfg-graph`, and open the DOT file",
    ),
    (
        |line| starts(line, &["bb0: {", "let mut _0: "]),
        "rustc's MIR as text",
        "open what `rustc -Z unpretty=mir-cfg` prints",
    ),
    (
        is_rust_or_wgsl,
        "Rust or WGSL",
        "compile it with `rustc --emit llvm-ir` or to SPIR-V, and open the result",
    ),
    (is_assembly, "assembly for a processor", COMPILE),
];

fn starts(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

fn is_rust_or_wgsl(line: &str) -> bool {
    let name = line.trim_start_matches("pub ").strip_prefix("fn ");
    let after = name.map(|name| name.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'));
    after.is_some_and(|after| after.starts_with(['(', '<']))
        || starts(line, &["@compute", "@fragment", "@vertex"])
}

/// By an assembler's directives, or by instructions that every function for x86, Arm or AMD's
/// GPUs is likely to have.
fn is_assembly(line: &str) -> bool {
    let (word, operands) = first_word(line);
    let is_among = |words: &str| words.split(' ').any(|known| known == word);
    is_among(".text .globl .global .section .intel_syntax .p2align .cfi_startproc retq s_endpgm")
        || is_among("mov movl movq push pushq cmp cmpl jne ldr stp")
            && operands.starts_with(|c: char| c.is_ascii_alphabetic() || "%$.".contains(c))
            && !line.ends_with(';')
        || line.starts_with("Disassembly of section")
}

/// Says what a text is that its reader refuses, if it is plainly something else.
pub fn text(text: &str) -> Option<Diagnostic> {
    let lines = Vec::from_iter(outside_block_comments(text).take(200));
    if is_lesson(lines.first()?) {
        let help = "open it as a file in the page, or with `structurize view FILE`";
        return Some(Diagnostic::new("this file is a lesson", help));
    }
    let others = || lines.iter().copied().filter(|line| !is_graph_line(line));
    if let Some((_, what, help)) = TEXTS.iter().find(|(sign, ..)| others().any(sign)) {
        return Some(Diagnostic::new(format!("this file is {what}"), *help));
    }
    let with_margin = others().filter(|line| has_margin(line) && !line.contains('→')).count();
    (with_margin > (lines.len() / 2).max(2)).then(|| {
        let message = "these lines seem to start with line numbers or timestamps";
        Diagnostic::new(message, "copy the text again without them")
    })
}

/// How a lesson file starts. Its version follows.
pub(crate) const LESSON_MAGIC: &str = "structurizer lesson";

/// Whether a text means to be a lesson, of whatever version, even if its first line is misspelt.
pub(crate) fn is_lesson(text: &str) -> bool {
    const MAX_TYPOS: usize = 3;
    let start = text.trim_start_matches('\u{feff}').trim_start().chars();
    let line = start.take(2 * LESSON_MAGIC.len()).take_while(|it| !"\r\n".contains(*it));
    let line = String::from_iter(line).to_ascii_lowercase();
    let words = line.trim_end_matches(|it: char| it.is_ascii_digit() || it == ' ');
    // A comment that speaks of a lesson starts no lesson.
    line.starts_with(LESSON_MAGIC)
        || line.starts_with(char::is_alphabetic)
            && strsim::levenshtein(words, LESSON_MAGIC) <= MAX_TYPOS
}
