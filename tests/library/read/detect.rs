//! Telling the format of a text.

use structurizer::read::{Format, Source};

#[test]
fn no_odd_line_decides_the_format() {
    for (format, text) in [
        (
            Format::Llvm,
            "attributes #0 = { a }\n; int f(int v){ v; }\ndefine void @f() {\nret void\n}",
        ),
        (Format::Llvm, "; the function \x01?go\ndefine void @go() {\n  ret void\n}"),
        (Format::Llvm, "%T = type { i32 }\n$f = comdat any\n!0 = !{}"),
        (Format::Llvm, "Output of the compiler (dxc)\ndefine void @f() {\n  ret void\n}"),
        (Format::SpirvText, "; void main() {\n; a -> b\n%a = OpLabel\nOpReturn"),
        (Format::Code, "[[vk::binding(0, 0)]] Buffer<uint> counts;"),
        (Format::Code, "graph build(int n) {\n  return make(n);\n}"),
        (Format::Code, "p->next = q;\nwhile (p) p = p->next;"),
        (Format::Code, "switch (f(a, b))\n{ case 1: g(); }"),
        (Format::Code, "enum {\nOpNop = 0,\nOpLabel = 1,\nOpName,\nOpLine\n};\nvoid f() {\n}"),
        (Format::Code, "void f() { g(\np->a,\np->b,\np->c,\np->d); }"),
        (Format::Code, "/*\na -> b\nb -> c\ndigraph {\n*/ void f() {}"),
        (Format::Bril, "struct pair = {\n  left: int;\n  right: int;\n}\n@main {\n}"),
        (Format::BrilJson, "// Made by hand.\n {\n\"functions\": []}"),
        (Format::Dot, "// f() {\ndigraph \"f(x)\" {\na -> b;\nb -> c;\n}"),
        (Format::Cfg, "#define the loop\na -> b\nb -> a"),
        (Format::Cfg, "b c d\na -> b"),
        (Format::Cfg, "DXBC -> b"),
        (Format::Branches, "# a -> b\nb entry a\nc a a b"),
    ] {
        assert_eq!(Source::of_text(text).unwrap().format, format, "{text}");
    }
}
