use crate::read::{accesses, conditions, instructions, read, refusal};

#[test]
fn conditionals_choose_as_a_compiler_with_no_options_would() {
    let function = read(
        "#include \"common.h\"\n#define N 4\n#ifndef STEPS\n#define STEPS (N * 2)\n#endif\n\
         void f() {\n#if 0\n don't {\n#if 1\n no();\n#endif\n#elif defined(FOG) || STEPS != 8\n no();\n\
         #elif defined N && !__has_include(<x.h>) && 0x10 >> 2 == N ? 1 : 0\n yes();\n#else\n no();\n#endif\n}",
    )
    .remove(0);
    assert_eq!(instructions(&function), ["yes()"]);
    assert!(function.notes[0].starts_with("Included files are not read"));
    assert!(function.notes[1].starts_with("The file tests `FOG`, `__has_include` with no"));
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
    let deep = format!("#define F(x) x\nint x = {}1{};", "F(".repeat(100), ")".repeat(100));
    assert!(refusal(&deep).starts_with("2:9: macros nest more than 64 deep"));
}
