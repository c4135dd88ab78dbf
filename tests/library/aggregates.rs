//! Splitting copies of structs, arrays and matrices.

use crate::read::read;
use structurizer::story::Story;
use structurizer::strategy::{Names, Strategy, structurize};
use structurizer::trace::Stage;
use structurizer::transform::aggregates::Split;
use structurizer::transform::ssa;
use structurizer::write;

const SCENE: &str = include_str!("../../web/examples/copies.hlsl");

/// Each part of the function's copies, with its registers.
fn parts(text: &str) -> Vec<String> {
    let function = read(text).remove(0);
    let splits = function.aggregates.copies.ids().map(|copy| Split::new(&function, copy));
    let lines = splits.flat_map(|split| {
        let parts = split.parts(split.rounds());
        assert_eq!(parts.len() as u32, split.type_of(&split.whole).lines(split.rounds()));
        let line = |part| format!("{}: {}", split.locations(part).unwrap_or_default(), part.code());
        Vec::from_iter(parts.iter().map(line))
    });
    lines.collect()
}

/// The register of each part of a struct with these fields.
fn packed(fields: &str) -> String {
    let parts = parts(&format!(
        "struct P {{ float2 p; }}; struct S {{ {fields} }}; void f(S a, S b) {{ a = b; }}"
    ));
    Vec::from_iter(parts.iter().map(|part| part.split([' ', ':']).next().unwrap())).join(" ")
}

fn ir(text: &str) -> String {
    let function = read(text).remove(0);
    let function = &ssa::form(&function).unwrap().unwrap_or(function);
    let structure = &structurize(&function.graph, Strategy::Vkd3d, &mut ());
    let mut out = Vec::new();
    write::ir::write(&mut out, Names { function, structure }).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn parts_pack_as_hlsl_has_them() {
    for (fields, expected) in [
        ("float2 a; float b; float2 c; float2 d;", "r0.xy r0.z r1.xy r1.zw"),
        ("float a; float3 b; bool c;", "r0.x r0.yzw r1.x"),
        ("float a, b[2], c;", "r0.x r1.x r2.x r2.y"),
        ("float a; P b; float c; P d[2];", "r0.x r1.xy r1.z r2.xy r3.xy"),
        ("float a; float3x2 m; float b;", "r0.x r1.xyz r2.xyz r2.w"),
        ("row_major matrix<float, 3, 2> m; float2 b;", "r0.xy r1.xy r2.xy r2.zw"),
        ("float a; float2x1 m;", "r0.x r0.yz"),
        ("mat2x3 m; static float s; void method(); vec2 v;", "r0.xyz r1.xyz r2.xy"),
        ("float a; double b; int c;", "r0.x r0.zw r1.x"),
        ("float16_t a, b; float c; half2 d;", "r0.bytes[0..2] r0.bytes[2..4] r0.y r0.z"),
        ("float3 a; uint16_t3 b; int16_t c;", "r0.xyz r1.bytes[0..6] r1.bytes[6..8]"),
        ("half a; min16float2 b;", "r0.x r0.yz"),
        ("float a; Unknown u; float b;", "r0.x  "),
    ] {
        assert_eq!(packed(fields), expected, "{fields}");
    }
}

#[test]
fn a_structured_buffer_aligns_each_number_to_its_own_size() {
    for (fields, expected) in [
        ("float3 a; float2 b; float c[2];", "0 12 20 24"),
        ("float a; float3x2 m; float b;", "0 4 16 28"),
        ("float a; P b[2]; float c;", "0 8 16 24 32 40"),
        ("float16_t a; uint16_t3 b; float16_t c; float d;", "0 2 8 12"),
    ] {
        let parts = parts(&format!(
            "struct P {{ double d; float f; }}; struct S {{ {fields} }}; RWStructuredBuffer<S> all;
             void f(int i) {{ all[0] = all[i]; }}"
        ));
        let bytes = parts.iter().map(|part| part.strip_prefix("byte ").unwrap().split(':').next());
        assert_eq!(Vec::from_iter(bytes.flatten()).join(" "), expected, "{fields}");
    }
}

#[test]
fn a_matrix_splits_into_its_major_vectors() {
    let first = |head: &str, ty: &str| {
        parts(&format!("{head}\nvoid f({ty} b) {{ {ty} a = b; }}")).remove(0)
    };
    assert_eq!(first("", "float3x2"), "r0.xyz: a.column[0] = b.column[0]");
    assert_eq!(first("#pragma pack_matrix(row_major)", "float3x2"), "r0.xy: a[0] = b[0]");
    assert_eq!(first("", "mat3x2"), "r0.xy: a[0] = b[0]");
}

#[test]
fn copies_are_found_through_buffers_blocks_and_pointers() {
    let first = |head: &str, statement: &str| {
        let text = format!(
            "typedef struct L {{ vec4 x, y; }} T; {head} void f(T a, T *p) {{ {statement}; }}"
        );
        parts(&text).into_iter().nth(1).unwrap_or_default()
    };
    assert_eq!(
        first("StructuredBuffer<L> all;", "a = all[i]"),
        "r1.xyzw ← byte 16: a.y = all[i].y"
    );
    assert_eq!(
        first("const int N = 2; layout(std430) buffer B { vec4 v; L all[]; };", "all[N + 1] = a"),
        "r7.xyzw ← r1.xyzw: all[3].y = a.y"
    );
    assert_eq!(first("", "*p = a"), "r1.xyzw: (*p).y = a.y");
    for other in ["a = g()", "a = (T)0", "a.x = p->y", "p = p", "a = unknown", "a += a"] {
        assert_eq!(first("", other), "", "{other}");
    }
}

#[test]
fn the_ir_has_paths_registers_and_the_names_of_the_value_passes() {
    let text = ir(SCENE);
    assert!(
        text.contains(
            "a.lights[1].colour = b.lights[1].colour  // path [2, 1, 2], register r6.xyz\n"
        ),
        "{text}"
    );
    assert!(text.contains(
        "best.radius = a.lights[i].radius  // path [1] ← [2, i, 1], register r0.w ← r[2*i + 3].w\n"
    ));

    let text =
        ir("void f(float a[8][2], int k) { for (int i = 0; i < 7; i++) a[i] = a[g(k++) + i]; }");
    assert!(text.contains("$index1 = g($k.1) + $i.2\n"), "{text}");
    assert!(text.contains("a[$i.2][1] = a[$index1][1]  //"), "{text}");
    assert!(text.contains("k.2 = $k.1 + 1\n"), "{text}");

    let text = ir("void f(float2x2 m, int k) { g(k++); { float2x2 m = n; float2x2 o = m; } }");
    assert!(text.contains("o.column[1] = m_2.column[1]"), "{text}");
}

#[test]
fn huge_types_take_a_few_lines() {
    let huge =
        parts("struct S { float4 v[4000000000][3000000]; float w; }; void f(S a, S b) { a = b; }");
    assert_eq!(
        huge,
        [
            "r[3000000*$k1 + $k2].xyzw: \
             for $k1 in 0..4000000000: for $k2 in 0..3000000: a.v[$k1][$k2] = b.v[$k1][$k2]",
            "r12000000000000000.x: a.w = b.w"
        ]
    );
    let doubling =
        (0..100).map(|n| format!("struct S{} {{ S{n} a, b; }};\n", n + 1)).collect::<String>();
    assert!(parts(&(doubling + "void f(S100 a, S100 b) { a = b; }")).len() <= 4096);
    let unsized_copy = read("void f(float a[N], float b[N]) { a = b; }").remove(0);
    assert!(
        unsized_copy.aggregates.copies.is_empty() && unsized_copy.notes[0].contains("left whole")
    );
}

#[test]
fn each_round_is_a_narrated_step() {
    let story = Story::record(read(SCENE).remove(0), Strategy::Vkd3d);
    let steps = story.steps_of(Stage::Copies);
    let sentences = Vec::from_iter(steps.map(|step| story.moment(step).sentence.to_string()));
    assert_eq!(sentences.len(), 8);
    for (step, expected) in [
        (0, "`Scene a = b` copies a struct `Scene`"),
        (0, "one copy per field: `size`, `view` and `lights`."),
        (1, "`a.view` is still a matrix `float3x2`. It becomes one copy per column"),
        (2, "Nothing is left to split."),
        (3, "`a.lights[1].colour`, the path `[2, 1, 2]`, is `r6.xyz`."),
        (6, "Only a run knows `i`"),
    ] {
        assert!(sentences[step].contains(expected), "{}", sentences[step]);
    }
    let plain = Story::record(read("void f() { }").remove(0), Strategy::Vkd3d);
    assert!(plain.stages().all(|stage| stage != Stage::Copies));
}
