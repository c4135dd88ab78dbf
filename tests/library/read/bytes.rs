//! Files as they are really saved, files of other kinds, and damaged files.

use super::{file, graph, instructions, outline, phis, read, sound, text_file, try_read};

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

fn summary(bytes: &[u8]) -> Vec<(String, Vec<String>, String)> {
    read(bytes).iter().map(|it| (outline(it), phis(it), instructions(it).join("\n"))).collect()
}

#[test]
fn text_reads_the_same_however_it_is_saved() {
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
fn text_reads_the_same_however_it_is_pasted() {
    let margins: [fn(usize, &str) -> String; 14] = [
        |_, line| line.replace(' ', "\u{a0}"),
        |n, line| format!("{n:6}\t{line}"),
        |n, line| format!("{n:4}  {line}").replace(' ', "\u{a0}"),
        |n, line| format!("{}:{line}", n + 97),
        |n, line| format!("{n:3} | {line}").trim_end().into(),
        |n, line| if n == 1 { line.into() } else { format!("{n}. {line}") },
        |n, line| format!("2027-01-02T08:38:05.{n:07}Z {line}"),
        |_, line| format!("[8:38:05 AM] {line}"),
        |n, line| format!("Jan  2 08:38:05 {n:4} {line}"),
        |n, line| format!("[{n:5}.123456] {line}"),
        |_, line| format!("2027-01-02 08:38:05,123 {line}"),
        |_, line| format!("08:38:05.123 [INFO] {line}"),
        |_, line| format!("Jan 02 08:38:05 desk dxc[4711]: {line}"),
        |_, line| line.replace(' ', "\u{2002}\u{200b}"),
    ];
    for text in texts().filter(|text| text.lines().count() > 2) {
        for (index, margin) in margins.iter().enumerate() {
            // In a log, a number after the time is a thread's.
            if index == 8 && text.contains("vsir_") {
                continue;
            }
            let pasted: String =
                (1..).zip(text.lines()).map(|(n, it)| margin(n, it) + "\n").collect();
            assert_eq!(summary(pasted.as_bytes()), summary(text.as_bytes()), "{pasted}");
        }
    }
}

#[test]
fn only_what_pasting_adds_is_taken_out() {
    assert_eq!(graph("1 -> 2\n2 -> 3, 1\n3 -> 4"), "1>2 2>3,1 3>4 4>");
    assert_eq!(graph("1.1 -> 1.2\n1.2 -> 1.1"), "1.1>1.2 1.2>1.1");
    assert_eq!(graph("7 1 -> 2\n8 2 -> 1"), "1>2 2>1");
    assert_eq!(graph("1\na -> b\n2\nb -> c\n3\nc -> a"), "a>b b>c c>a");
    assert_eq!(graph("1:\n br label %2\n2:\n br label %1\n"), "1>2 2>1");
    assert_eq!(instructions(&read("void f() { g(\"\u{a0}\"); }")[0]), ["g(\"\u{a0}\")"]);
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
        (b"\t.text\ndown:\n\tdecl\t%edi\n\tjne\tdown", "assembly for a processor"),
        (b"f(int):\n  push rbp\n  mov rbp, rsp\n  ret", "assembly for a processor"),
        (b"1void f() {\n2  g();\n3}", "line numbers or timestamps"),
        (b"a.ll:1:define void @f() {\na.ll:2:  ret void\na.ll:3:}", "line numbers or timestamps"),
        (b"#if DIGITS == 53\ndouble f() {\nfn = 1;\n}\n#endif", "`DIGITS` is not set"),
        (b"int table[] = {\n1, 2,\n3, 4,\n5, 6,\n7, 8,\n};", "no function with a body"),
        (b"# include<body.h>", "`body.h` was not found"),
        (b"; data alone\n@limit = global i32 7", "no function with a body"),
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
