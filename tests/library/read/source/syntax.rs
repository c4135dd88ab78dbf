//! The rarer syntax of real files.

use super::body;
use crate::read::{graph, instructions, names, read};
use structurizer::read::{Header, Include, Source};

#[test]
fn types_may_stand_in_expressions() {
    for value in [
        "first((size_t[]){a, b})",
        "(const item[2][2]){{a}, {b}}[0]",
        "(union { int whole; char low; }){1}.low",
        "sizeof(struct { int a; }) + (struct s { int b; } *)0",
        "*(volatile void *volatile *)a",
        "(char *__restrict const)a + (__typeof__(b))a",
        "float[][](float[](0.5), float[](2.5))",
        "same<int, float>",
        "same<T, U> && size<vector<T, 2>> == 1",
    ] {
        let statement = format!("x = {value}");
        assert_eq!(instructions(&body(&format!("{statement};"))), [statement]);
    }
}

#[test]
fn a_condition_may_declare_its_variable() {
    let function = body("while (int d = next(a)) g(d); if (T *d = find()) g(d); else h(d);");
    assert_eq!(
        instructions(&function),
        ["int d = next(a)", "g(d)", "T *d = find()", "g(d)", "h(d)"]
    );
    assert_eq!(function.block_name(function.graph.blocks().nth(1).unwrap()), "while1.test");
    assert_eq!(function.instructions[function.graph.blocks().nth(1).unwrap()].len(), 1);
}

#[test]
fn types_may_be_named_in_other_ways() {
    for head in [
        "using Link = uint;",
        "template <typename T> using Link = vector<T, 2>;",
        "layout(buffer_reference) buffer Link; layout(buffer_reference) buffer Link { Link next; };",
    ] {
        let function =
            read(format!("{head}\nvoid f() {{ using namespace n; Link at = 0; }}")).remove(0);
        assert_eq!(
            (instructions(&function), function.variables.declared.len()),
            (vec!["Link at = 0"], 1)
        );
    }
}

#[test]
fn a_function_is_not_named_after_a_template_argument() {
    let functions = read(
        "template <> int bigger<int>(int a) { return a; }
         template <> void fill<vector<T, 2>>() {}
         float generic<T : Light>(T t) { return 0; }
         auto late(int a) -> decltype(a) { return a; }
         template <typename T> struct User { typename Outer<T>::template Inner<2> at; };",
    );
    assert_eq!(names(&functions), ["bigger", "fill", "generic", "late"]);
}

#[test]
fn shaderlab_is_read_for_its_programs() {
    let shader = |start: &str, end: &str| {
        format!(
            "Shader \"Demo\" {{\n Properties {{ _Map (\"Map\", 2D) = \"white\" {{}} }}\n SubShader {{ Pass {{\n\
             {start}\n#pragma fragment paint\nhalf4 paint() : SV_Target {{ if (a) return 1; return 0; }}\n{end}\n}} }} }}"
        )
    };
    for (start, end) in [("CGPROGRAM", "ENDCG"), ("HLSLPROGRAM", "ENDHLSL"), ("CGINCLUDE", "ENDCG")]
    {
        assert_eq!(graph(shader(start, end)), "entry>if6.then,if6.end if6.then> if6.end>");
    }
}

#[test]
fn each_shaderlab_pass_has_macros_of_its_own() {
    let pass = |name: &str, first: &str| {
        format!(
            "Pass {{ CGPROGRAM\n{first}\n#include \"clip.h\"\nvoid {name}() {{\n\
             #ifdef FOG\nSKIP(fog);\n#endif\n#ifdef SHARED\nSKIP(all);\n#endif\n}}\nENDCG }}\n"
        )
    };
    let passes = [pass("fog", "#define FOG"), pass("bare", "#undef SHARED"), pass("plain", "")];
    let text =
        format!("Shader \"Demo\" {{ CGINCLUDE\n#define SHARED\nENDCG\n{} }}", passes.concat());
    let header = b"#pragma once\n#define SKIP(c) if (c) return";
    let find = |_: Include| Some(Header { path: "clip.h".into(), bytes: header.into() });
    let module = Source::of_text(&text).unwrap().parse_with(&[], find).module.unwrap();
    let sizes = Vec::from_iter(module.functions.iter().map(|function| function.graph.len()));
    assert_eq!(sizes, [5, 1, 3]);
}
