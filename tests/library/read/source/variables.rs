//! Which locals are variables, and what they are called.

use super::body;
use crate::read::{accesses, instructions, read};
use structurizer::transform::ssa;

fn in_ssa(statements: &str) -> String {
    instructions(&ssa::form(&body(statements)).unwrap().unwrap()).join("; ")
}

/// Why the local `x` of a file's first function stays in memory, if it does.
fn reason(text: &str) -> Option<String> {
    let locals = read(text).remove(0).variables.in_memory;
    locals.into_iter().find(|local| local.name == "x").map(|local| local.reason)
}

#[test]
fn each_read_and_assignment_is_an_access() {
    let function = body("int i = 0, j; i++; j = i; a *= i + 1; if (i) b;");
    assert_eq!(accesses(&function), ["i=", "", "i= i", "j= i", "a= a i", "i", ""]);
}

#[test]
fn assignments_inside_expressions_get_versions() {
    for (statements, expected) in [
        ("a = b = 0;", "a.1 = b.1 = 0"),
        ("a *= b + 1; --a;", "a.1 = a * (b + 1); a.2 = a.1 - 1"),
        ("a += b -= 2;", "a.1 = a + (b.1 = b - 2)"),
        ("*a++ = *++b;", "*a = *(b.1 = b + 1); a.1 = a + 1"),
        ("g((a)++, (b) = 2);", "g((a), (b.1) = 2); a.1 = a + 1"),
        ("*(char *)a = (char)b--; a = 0;", "*(char *)a = (char)b; b.1 = b - 1; a.1 = 0"),
        ("if ((a = get()) != 0) return a++;", "cond.1 = (a.1 = get()) != 0; return a.1"),
        ("if (a-- > 1) g();", "cond.1 = a > 1; a.1 = a - 1; g()"),
        ("char *p = malloc(sizeof *p); g(p);", "char *p.1 = malloc(sizeof *p); g(p.1)"),
    ] {
        assert_eq!(in_ssa(statements), expected);
    }
    let snippet = ssa::form(&read("while (n-- > 1) s += (n);")[0]).unwrap().unwrap();
    assert_eq!(snippet.values.phis.len(), 2);
}

#[test]
fn what_may_change_in_any_other_way_stays_in_memory() {
    let reason = |rest: &str| {
        reason(&format!(
            "void g(int i, out int o); float4 f() {{ T x = 0; {rest}; }} void later(out T t) {{}}"
        ))
    };
    for rest in [
        "g(x, y)",
        "*x = 1",
        "x->y++",
        "y = z[x] & x",
        "y.x = 1",
        "y = x = 1",
        "((x))--",
        "y = sin(x) + float2(x, x) + (T)(x)",
        "asuint(x)",
        "t.Sample(s, x)",
        "b.InterlockedAdd(x, x)",
        "unknown(x + 1)",
        "y = x + x++",
    ] {
        assert_eq!(reason(rest), None, "{rest}");
    }
    for (rest, expected) in [
        ("g(y, x)", "`g` may write"),
        ("g(y, y, x)", "`g` is not declared"),
        ("unknown(x.xy)", "`unknown` is not declared"),
        ("later((x))", "`later` is not declared"),
        ("asuint(d, y, x)", "`asuint` may"),
        ("sincos(y, x, z)", "`sincos` may"),
        ("t.Sample(s, uv, 0, 0, x)", "`Sample` may"),
        ("b.Load<uint2>(0, x)", "`Load` may"),
        ("InterlockedCompareExchangeFloatBitwise(d, 0, 1, x)", "may write"),
        ("sparseTextureARB(s, uv, x)", "may write"),
        ("x.y = 1", "in part"),
        ("x[0]++", "in part"),
        ("x.reset()", "a method"),
        ("y = (T *)&x", "address"),
        ("y = z && (x = 1)", "may not run"),
        ("y = z ? 1, x++ : 2", "may not run"),
        ("y = (x = 1, x)", "uses it again"),
        ("x = z[x++]", "uses it again"),
    ] {
        assert!(reason(rest).is_some_and(|reason| reason.contains(expected)), "{rest}");
    }
}

#[test]
fn only_c_is_sure_to_pass_by_value() {
    let is_memory = |head: &str, call: &str| {
        reason(&format!("{head}\nvoid f() {{ int x = 0; {call}(x); }}")).is_some()
    };
    assert!(!is_memory("", "g") && !is_memory("#include <stdio.h>", "g"));
    assert!(is_memory("char c;", "SWAP") && is_memory("char c; void h(int &r);", "g"));
    assert!(is_memory("#include \"common.hlsli\"", "g") && is_memory("float y;", "g"));
    assert!(is_memory("void g(INOUT(int) i);", "g"));
}

#[test]
fn a_local_that_shares_its_name_gets_another() {
    for (statements, expected) in [
        ("int x = 1; { int x = 2; g(x); } g(x);", "int x = 1; int x_2 = 2; g(x_2); g(x)"),
        ("{ int a[2], a_2; a[0] = s.a; } g(a);", "int a_3[2]; int a_2; a_3[0] = s.a; g(a)"),
        ("{ int global = 1; } g(global);", "int global_2 = 1; g(global)"),
        ("{ static int n; n++; } { static int n; n--; }", "n++; n_2--"),
        ("{ int i = 0; } { int i = 1; }", "int i = 0; int i = 1"),
        ("\n#define GET a\n{ int a = 1; g(GET); } g(GET);", "int a_2 = 1; g(a_2); g(GET)"),
        ("vec2 v; { vec2 v = v * 2; }", "vec2 v; vec2 v_2 = v * 2"),
    ] {
        assert_eq!(instructions(&body(statements)).join("; "), expected);
    }
}
