//! Files as they are really saved, files of other kinds, and damaged files.

use super::{file, instructions, outline, phis, read, sound, text_file, try_read};

const BINARIES: [&str; 3] = ["terrain.dxil", "bytecode.dxil", "loop.spv"];
const FILES: [&str; 10] = [
    "terrain.hs.hlsl",
    "bytecode.cs.hlsl",
    "swap.log",
    "swap.ll",
    "loop.spvasm",
    "count.bril",
    "count.json",
    "gcc.dot",
    "opt.dot",
    "mir.dot",
];

fn texts() -> impl Iterator<Item = String> {
    let typed = [
        include_str!("../../../web/examples/copies.hlsl"),
        "//\n#define OR(a, ...) a || __VA_ARGS__\n#if defined(OR) && 1 < 2\nif (OR(x, y)) goto z; z: ;\n#endif",
        "# Größe.\nä -> ö, ü\nö -> switch ä\n",
        "c entry a b\nb a b\nphi b a entry\n",
        "digraph { a:s -> {b \"c\" + \"d\"} -> é, f [label=<x>] }",
    ];
    FILES.into_iter().map(text_file).chain(typed.map(String::from))
}

#[test]
fn text_reads_the_same_however_it_is_saved() {
    let summary =
        |bytes: &[u8]| {
            Vec::from_iter(read(bytes).iter().map(|function| {
                (outline(function), phis(function), instructions(function).join("\n"))
            }))
        };
    for text in texts() {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let indented =
            text.lines().map(|line| line.replacen("  ", "\t", usize::from(line.starts_with(' '))));
        let forms: [Vec<u8>; 7] = [
            text.replace(' ', "\x1b[0m \x1b[1;33m").into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into(),
            text.replace('\n', "\r").into(),
            // Source code names its blocks by their lines, so those must stay.
            format!("{}{}", if text.starts_with("//") { "" } else { "\n\n" }, text.trim_end())
                .into(),
            Vec::from_iter(indented).join("\n").into(),
        ];
        for form in forms {
            assert_eq!(summary(&form), summary(text.as_bytes()));
        }
    }
}

#[test]
fn logs_and_source_code_may_come_from_a_web_page() {
    for text in ["swap.log", "terrain.hs.hlsl"].map(text_file) {
        let outlines = |text: &str| Vec::from_iter(read(text).iter().map(outline));
        assert_eq!(
            outlines(&text.replace(" un", "\u{a0}un").replace("  ", " \u{a0}")),
            outlines(&text)
        );
    }
}

#[test]
fn other_files_are_told_what_they_are() {
    let model_5 =
        [&b"DXBC"[..], &[0; 16], b"\x01\0\0\0\x2c\0\0\0\x01\0\0\0\x24\0\0\0SHEX\0\0\0\0"].concat();
    let packed = [&b"FSH\x0b\0\0"[..], &file("swap.dxil")].concat();
    for (bytes, expected) in [
        (&b"PK\x03\x04\x14\0"[..], "a zip archive"),
        (b"\x89PNG\r\n\x1a\n", "a PNG picture"),
        (&model_5, "shader model 4 or 5 bytecode"),
        (&packed, "a DXBC container inside at byte 6"),
        (&file("swap.dxil")[..900], "cut short or corrupt"),
        (b"\x01\x02\x03", "a binary file of unknown format"),
        (b"a\0 \0-\0>\0 \0b\0", "UTF-16 text with no byte-order mark"),
        (b"\xe4 -> \xf6", "not UTF-8"),
        (b"vkd3d:1:trace:vkd3d_shader_compile compile_info 0x1.", "holds no control-flow graph"),
        (
            b"fn f(_1: u8) -> u8 {\n  let mut _0: u8;\n  bb0: {\n return;\n}\n}",
            "rustc's MIR as text",
        ),
        (b";; Function f (f)\nint f ()\n{\n  <bb 2> :\n}", "gcc's dumps as text"),
        (b"const uint32_t code[] = {\n\t0x07230203,0x00010000\n};", "SPIR-V written out"),
        (b"@fragment\nfn main() { loop { break; } }", "Rust or WGSL"),
        (b"declare void @f()", "no function with a body"),
    ] {
        let error = try_read(bytes).unwrap_err();
        assert!(error.message.contains(expected) && !error.help.is_empty(), "{error}");
    }
}

fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    let at = random.usize(..bytes.len());
    let piece = at..bytes.len().min(at + random.usize(1..40));
    match random.u8(..6) {
        0 => bytes[at] ^= 1 << random.u8(..8),
        1 => bytes[at] = random.choice(*b"\0\xff\"\\{}[]<>%;:#\n").unwrap(),
        2 => bytes.truncate(at + 1),
        3 => drop(bytes.splice(piece, *b" ")),
        4 => drop(bytes.splice(at..at, "é".bytes())),
        _ => {
            let (copy, to) = (bytes[piece].to_vec(), random.usize(..bytes.len()));
            bytes.splice(to..to, copy);
        }
    }
}

#[test]
fn damaged_files_give_sound_functions_or_errors() {
    let mut random = fastrand::Rng::with_seed(1);
    for original in texts().map(String::into_bytes).chain(BINARIES.map(file)) {
        for _ in 0..150 {
            let mut bytes = original.clone();
            (0..random.u8(1..4)).for_each(|_| mutate(&mut bytes, &mut random));
            sound::check(&bytes);
        }
    }
}
