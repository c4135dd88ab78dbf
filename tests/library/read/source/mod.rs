//! HLSL, GLSL and C.

mod compiled;
mod errors;
mod preprocessed;
mod preprocessor;
mod syntax;
mod variables;

use super::{accesses, conditions, graph, instructions, names, outline, read, text_file};
use structurizer::ir::{Function, Phase};

/// A function with this body, which starts on line 1.
#[track_caller]
fn body(statements: &str) -> Function {
    read(format!("void f(int a, int b) {{ {statements} }}")).remove(0)
}

#[test]
fn each_statement_gives_its_textbook_graph() {
    for (statements, expected) in [
        ("", "entry>"),
        ("if (a) x(); y();", "entry>if1.then,if1.end if1.then>if1.end if1.end>"),
        ("if (a) return; else x(); y();", "entry>if1.then,if1.else if1.then> if1.else>"),
        (
            "while (a) { if (b) break; x(); }",
            "entry>while1.test while1.test>while1.body,while1.end while1.body>while1.end,if1.end \
             if1.end>while1.test while1.end>",
        ),
        (
            "for (i = 0; i < a; i++) { if (b) continue; x(); }",
            "entry>for1.test for1.test>for1.body,for1.end for1.body>for1.step,if1.end \
             if1.end>for1.step for1.step>for1.test for1.end>",
        ),
        ("do x(); while (a);", "entry>do1.body do1.body>do1.body,do1.end do1.end>"),
        ("do { x(); } while (0); y();", "entry>do1.body do1.body>"),
        ("while (true) x();", "entry>while1.body while1.body>while1.body"),
        (
            "switch (a) { case 1: case 2: x(); default: y(); break; case N + 1: discard; }",
            "entry>switch1.default,switch1.case_2,switch1.case_2,switch1.arm3 \
             switch1.case_2>switch1.default switch1.default>switch1.end switch1.arm3> switch1.end>",
        ),
        (
            "switch (a) { default: break; case 0: x(); }",
            "entry>switch1.end,switch1.case_0 switch1.case_0>switch1.end switch1.end>",
        ),
        ("goto entry; x(); entry: ;", "function.entry>entry line1.dead>entry entry>"),
        (
            "if (a && !(b || c)) x();",
            "entry>if1.and2,if1.end if1.and2>if1.end,if1.or3 if1.or3>if1.end,if1.then \
             if1.then>if1.end if1.end>",
        ),
    ] {
        assert_eq!(outline(&body(statements)), expected, "{statements}");
    }
}

#[test]
fn statements_and_conditions_stay_as_written() {
    let function = body(
        "float3 p = 0, q[2] = {p, /* same */ p};\n  if (a ? b && c : d) q[0].x = (float)-a\n + 1; \
         if (t.Load<uint, 2>(a) < b || *(const char **)&p) return a, b;",
    );
    assert_eq!(
        instructions(&function),
        ["float3 p = 0", "float3 q[2] = {p, p}", "q[0].x = (float)-a + 1", "return a, b"]
    );
    assert_eq!(
        conditions(&function),
        ["a ? b && c : d", "t.Load<uint, 2>(a) < b", "*(const char **)&p"]
    );
}

#[test]
fn shaders_open_as_they_are_and_blocks_know_their_lines() {
    let text = text_file("raymarch.ps.hlsl");
    let functions = read(&text);
    assert_eq!(names(&functions), ["march", "main"]);
    let march = &functions[0];
    let source = |name| {
        let block = march.graph.blocks().find(|&block| march.block_name(block) == name).unwrap();
        &text[march.blocks[block].span.range()]
    };
    assert_eq!(source("if14.then"), "id = i; return true");
    assert_eq!(source("for10.test"), "i < sphere_count");
    let phases = read(text_file("terrain.hs.hlsl")).into_iter().map(|function| function.phase);
    assert!(phases.eq([Some(Phase::PatchConstant), Some(Phase::ControlPoint)]));
}

#[test]
fn functions_are_found_among_all_that_real_files_hold() {
    let functions = read(
        r#"#version 450
        layout(local_size_x = 8) in;
        precision highp float;
        layout(std140, binding = 0) uniform Scene { mat4 view; vec3 lights[4]; } scene;
        cbuffer Frame : register(b0, space1) { float time : packoffset(c0); }
        CBUFFER(Pass, 1) { float2 size; };
        Texture2D<float4> albedo : register(t0);
        SamplerState linear_wrap { Filter = MIN_MAG_MIP_LINEAR; };
        float gain < string UIName = "Gain"; > = 1;
        typedef struct node { struct node *next; unsigned flag : 1; } node, *list;
        static int (*const table[])(int) = { [0] = first, 0 };
        int prototype(char *, ...);
        int old(a, b) int a; char *b; { return APPLY(+, a, va_arg(CAST b, long *)); }
        namespace light { template <typename T = float> T fade(T x) { return x; } }
        struct Ray { float3 at(float t) { return o + t; } float3 o; Ray operator+(Ray r) { return r; } };
        extern "C" { static inline struct node *last(list l) { void (*(*p)(int))() = (void (*(*)(int))())*(int (**)(T *))l; while (l->next) l = l->next; return l; } }
        float[2] pair(in vec2 v) { Image half = 0; float[2] both = float[](v.x, v.y); return both; }
        [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { [[unroll]] for (;;) {} }
        technique10 T { pass P { SetPixelShader(CompileShader(ps_4_0, main())); } }"#,
    );
    assert_eq!(
        names(&functions),
        ["old", "fade", "Ray::at", "Ray::operator+", "last", "pair", "main"]
    );
}

#[test]
fn bare_statements_are_a_function() {
    let function = read("int a[] = {1};\nx = 1;\nwhile (y < n) y += x;").remove(0);
    assert_eq!(function.graph.len(), 4);
    assert_eq!(accesses(&function), ["", "x=", "y", "y= y x"]);
}

#[test]
fn a_condition_that_is_not_tested_just_once_is_a_statement() {
    for (statements, expected) in [
        ("if (log() < 0) {}", &["cond = log() < 0"][..]),
        (
            "if (a && init()) ; switch (pop()) { default: break; }",
            &["cond = init()", "switch_value = pop()"],
        ),
        (
            "volatile int v; switch (v) { case 1: case 2: ; }",
            &["volatile int v", "switch_value = v"],
        ),
        ("while (a-- > cond) ;", &["cond_2 = a-- > cond"]),
        ("while (a = get(), a) ;", &["a = get()"]),
        ("switch (a) { case 1: ; } if (b) {} if (test()) return;", &[]),
    ] {
        assert_eq!(instructions(&body(statements)), expected, "{statements}");
    }
}

#[test]
fn what_leaves_a_shader_depends_on_its_language() {
    let leaves = |head: &str, statement: &str| {
        let function =
            read(format!("{head} void f() {{ if (a) {statement}; x(); }}")).pop().unwrap();
        outline(&function).contains("if1.then> ")
    };
    assert!(leaves("vec4 v;", "discard") && !leaves("float4 v;", "discard"));
    assert!(body("discard;").notes[0].contains("in HLSL it would go on"));
    for statement in [
        "IgnoreHit()",
        "AcceptHitAndEndSearch()",
        "terminateRayEXT",
        "terminateRayNV()",
        "EmitMeshTasksEXT(1, 1, 1)",
    ] {
        assert!(leaves("", statement), "{statement}");
    }
    assert!(!leaves("void IgnoreHit() {}", "IgnoreHit()") && !leaves("vec4 v;", "demote"));
}

#[test]
fn any_depth_is_read_on_a_small_stack() {
    let depth = 20_000;
    let nested = |open: &str, inside: &str, close: &str| {
        [open.repeat(depth), inside.into(), close.repeat(depth)].concat()
    };
    let texts = [
        (nested("while (a) {", "x();", "}"), depth + 3),
        (nested("if (a) x(); else ", "y();", ""), 2 * depth + 2),
        (format!("if ({}) x();", nested("!(a && ", "b", ")")), depth + 3),
        (format!("int x[{0}] = {0};", nested("(", "1", ")")), 1),
    ];
    let check = move || {
        for (statements, blocks) in texts {
            let text = format!("void f() {{ {statements} }}");
            assert_eq!(graph(text).split(' ').count(), blocks);
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(check).unwrap().join().unwrap();
}
