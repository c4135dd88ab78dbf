use crate::read::{accesses, conditions, instructions, names, outline, read, refusal, try_read};
use structurizer::read::{Define, Header, Parsed, Source};

pub fn with_headers(text: &str, defines: &[&str], headers: &[(&str, &str)]) -> Parsed {
    let defines: Vec<Define> = defines.iter().map(|define| define.parse().unwrap()).collect();
    Source::of_text(text).unwrap().parse_with(&defines, |include| {
        let &(path, text) = headers.iter().find(|(path, _)| *path == include.name)?;
        Some(Header { path: path.into(), bytes: text.into() })
    })
}

fn holds(start: &str, condition: &str) -> bool {
    let text = format!("{start}\nvoid f() {{\n#if {condition}\nyes();\n#endif\n}}");
    instructions(&read(text)[0]) == ["yes()"]
}

#[test]
fn conditionals_choose_as_a_compiler_with_no_options_would() {
    let function = read(
        "#include \"common.h\"\n#define N 4\n#ifndef STEPS\n#define STEPS (N * 2)\n#endif\n\
         void f() {\n#if 0\n don't {\n#if 1\n no();\n#endif\n#elif defined(FOG) || STEPS != 8\n no();\n\
         #elif defined N && !__has_include(<x.h>) && 0x10 >> 2 == N ? 1 : 0\n yes();\n#else\n no();\n#endif\n}",
    )
    .remove(0);
    assert_eq!(instructions(&function), ["yes()"]);
    assert!(function.notes[0].starts_with("The header `common.h` was not found"));
    assert_eq!(function.notes[1], "Code is left out because the macro `FOG` is not set.");
}

#[test]
fn a_macro_is_shown_as_written_unless_it_hides_a_jump_or_a_variable() {
    let function = read(
        "#define MAX 16\n#define SQR(x) ((x) * (x))\n#define LAST v[i]\n\
         #define CHECK(c, ...) do { \\\n if (!(c)) return fail(#c, ## __VA_ARGS__); } while (0)\n\
         #define JOIN(a, b) a ## b\n#define self self + 1\n\
         void f() { int i = MAX; i = SQR(i); g(LAST); CHECK(i < MAX); JOIN(re, turn) self; }",
    )
    .remove(0);
    assert_eq!(
        instructions(&function),
        ["int i = MAX", "i = SQR(i)", "g(v[i])", "return fail(\"i < MAX\")", "JOIN(re, turn) self"]
    );
    assert_eq!(conditions(&function), ["!(i < 16)"]);
    assert_eq!(accesses(&function)[..4], ["i=", "i= i", "i", "i"]);
}

#[test]
fn macros_that_never_end_are_refused_quickly() {
    let doubling = (0..40).map(|level| format!("#define M{} M{level} M{level}\n", level + 1));
    let text = doubling.collect::<String>() + "void f() { M40 }";
    assert!(refusal(&text).starts_with("41:12: by here, macros have made millions"));
    let long = text.replace("M40 }", "M18 }").replacen("M0", &"x".repeat(20_000), 1);
    assert!(refusal(&long).starts_with("41:12: by here, macros have made millions"));
    let deep = format!("#define F(x) x\nint x = {}1{};", "F(".repeat(100), ")".repeat(100));
    assert!(refusal(&deep).starts_with("2:9: macros nest more than 64 deep"));
}

#[test]
fn the_version_sets_the_macros_of_glsl() {
    assert!(holds("#version 450", "__VERSION__ == 450 && GL_core_profile && !defined GL_ES"));
    assert!(holds("#version 300 es", "GL_ES && GL_es_profile && !defined GL_core_profile"));
    assert!(holds("#version 100", "GL_ES && GL_FRAGMENT_PRECISION_HIGH && !defined __STDC__"));
    assert!(holds("#version 330 compatibility", "GL_compatibility_profile"));
    assert!(!holds("#version 120", "defined GL_core_profile || defined GL_ES"));
    assert!(holds("#line 100", "__LINE__ == 101 && __STDC__ && -1 > 0u"));
}

#[test]
fn the_macros_that_hide_code_are_named() {
    let text = "#version 130\n#ifndef GUARD\n#define GUARD\n#ifdef GL_ES\nprecision highp float;\n#endif\n\
                #ifdef QUIET\n#pragma optimize(off)\n#endif\n#if defined(VERTEX)\nvoid v() {}\n\
                #elif FRAGMENT > 1\n#ifdef INNER\n#endif\nvoid f() {}\n#endif\n#endif";
    let Parsed { module, dependencies } = with_headers(text, &[], &[]);
    assert_eq!(dependencies.hiding, ["VERTEX", "FRAGMENT"]);
    assert!(module.unwrap_err().message.ends_with("`VERTEX` and `FRAGMENT` are not set"));

    let functions = with_headers(text, &["FRAGMENT=2"], &[]).module.unwrap().functions;
    assert_eq!(names(&functions), ["f"]);
    assert_eq!(functions[0].notes, ["Code is left out because the macro `VERTEX` is not set."]);
}

#[test]
fn a_define_is_one_macro() {
    for text in ["", "=1", "1A", "A B", "A=1\n#define B", "A=/*", "A=\\", "F(x", "F(1)=2"] {
        assert!(text.parse::<Define>().is_err(), "{text}");
    }
    for text in ["A", "A=", "A=b == c", "F(x, ...)=x"] {
        assert_eq!(text.parse::<Define>().unwrap().to_string(), text);
    }
}

#[test]
fn a_header_gives_its_macros_and_declarations_but_not_its_functions() {
    let headers = [
        ("a.h", "#pragma once\n#include \"sub\\b.h\"\nvoid get(out int x) { x = 1; }"),
        ("sub/b.h", "#include <a.h>\n#include <gone.h>\n#define CHECK(c) if (!(c)) return"),
    ];
    let text = "#define A \"a.h\"\n#include A\nvoid f(int x) { CHECK(x); g(); }";
    let Parsed { module, dependencies } = with_headers(text, &[], &headers);
    assert_eq!(dependencies.included, ["a.h", "sub/b.h"]);
    assert_eq!(dependencies.missing, ["gone.h"]);
    let functions = module.unwrap().functions;
    assert_eq!(names(&functions), ["f"]);
    assert_eq!(outline(&functions[0]), "entry>if3.then,if3.end if3.then> if3.end>");
}

#[test]
fn a_file_with_no_function_shows_those_of_its_headers() {
    let text = "#define N 3\n#include \"body.h\"\n";
    let header = "#define MORE(i) i < N\nvoid main() { for (int i = 0; MORE(i); i++) g(N); }";
    let functions = with_headers(text, &[], &[("body.h", header)]).module.unwrap().functions;
    assert_eq!(instructions(&functions[0]), ["int i = 0", "g(N)", "i++"]);
    assert_eq!(conditions(&functions[0]), ["MORE(i)"]);
    let mut spans = functions[0].blocks.values().iter().map(|block| &text[block.span.range()]);
    assert!(spans.all(|at| at == "include \"body.h\""));
}

#[test]
fn an_error_in_a_header_names_its_line_and_stands_at_the_include() {
    let text = "\n#include \"a.h\"\nvoid f() {}";
    for (inner, expected) in [
        ("\n\n#if 1\n", "in b.h:3: this `#if` is never closed"),
        ("#endif", "in b.h:1: this `#endif` has no `#if`"),
        ("\r\n/* x", "in b.h:2: this comment is never closed"),
        ("#define F(a) a\nF(1, 2);", "in b.h:2: the macro `F` is given 2 arguments, but takes 1"),
        ("#include \"a.h\"", "in b.h:1: headers nest more than 64 deep here, which is the limit"),
    ] {
        let headers = [("a.h", "#if 1\n#include \"b.h\"\n#endif"), ("b.h", inner)];
        let module = with_headers(text, &[], &headers).module;
        let error = module.map_or_else(|error| error, |mut module| module.problems.remove(0));
        assert_eq!(error.message, expected);
        assert_eq!(error.span.unwrap().line_and_column(text), (2, 2));
    }
}

#[test]
fn headers_that_multiply_are_refused_unless_they_are_guarded() {
    let parse = |guard: fn(usize, String) -> String| {
        let twice = |level| format!("#include \"{0}\"\n#include \"{0}\"\n", level + 1);
        let headers = Vec::from_iter((0..40).map(|n| (n.to_string(), guard(n, twice(n)))));
        let headers = Vec::from_iter(headers.iter().map(|(name, text)| (&**name, &**text)));
        with_headers(&("#include \"0\"\n".repeat(20_000) + "void f() {}"), &[], &headers).module
    };
    assert!(parse(|_, text| text).unwrap_err().message.contains("more than 10000 times"));
    assert!(parse(|n, text| format!("#ifndef G{n}\n#define G{n}\n{text}#endif")).is_ok());
}

#[test]
fn an_error_names_the_headers_that_are_missing() {
    let error = try_read("#include \"each.h\"\nvoid f() { EACH(x, list) { g(); } }").unwrap_err();
    assert!(error.help.contains("The header `each.h` was not found"), "{}", error.help);
}

#[test]
fn a_function_of_a_header_is_known_as_the_users_own() {
    let headers = [("a.h", "float ddx(float x) { return x; }")];
    let module = with_headers("#include \"a.h\"\nvoid f() {}", &[], &headers).module.unwrap();
    assert_eq!(*module.functions[0].defined, ["ddx", "f"]);
}
