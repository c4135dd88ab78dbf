use super::{assert_alike, assert_differs, assert_refused, assert_verdict, edited, report};
use structurizer::read::check_pair;
use structurizer::verify::pair::{Conclusion, Outcome, Overhead, Side};

/// A function of `i32 %x` and `i1 %c`. A `|` parts its lines.
fn f(body: &str) -> String {
    let body = body.replace('|', "\n").replace("use(", "call void @use(i32 ");
    format!(
        "declare void @use(i32)\ndeclare i1 @ask()\ndefine void @f(i32 %x, i1 %c) {{\n{body}\n}}\n"
    )
}

const DIAMOND: &str =
    "e: br i1 %c, label %a, label %b | a: use(1) | br label %j | b: use(2) | br label %j
    j: %p = phi i32 [ %x, %a ], [ 7, %b ] | use(%p) | ret void";
const FLAGGED: &str = "e: br i1 %c, label %a, label %flow | a: use(1) | br label %flow
    flow: %f = phi i1 [ false, %a ], [ true, %e ] | %q = phi i32 [ %x, %a ], [ undef, %e ]
    br i1 %f, label %b, label %j | b: use(2) | br label %j
    j: %p = phi i32 [ %q, %flow ], [ 7, %b ] | use(%p) | ret void";

#[test]
fn a_flag_is_counted_and_its_blocks_are_marked() {
    let checked = report(&f(DIAMOND), &f(FLAGGED)).functions.remove(0);
    let Outcome::Alike(likeness) = checked.outcome else { panic!() };
    let expected =
        Overhead { flags: 1, stores: 2, tests: 1, blocks: 1, copies: 1, ..Overhead::default() };
    assert_eq!(likeness.overhead, expected);
    let roles = likeness
        .roles
        .values()
        .iter()
        .map(|it| [it.is_added, it.is_launcher, it.is_trampoline].map(u8::from));
    assert_eq!(Vec::from_iter(roles), [[0, 1, 0], [0, 1, 0], [1, 0, 1], [0; 3], [0; 3]]);
}

#[test]
fn a_wrong_flag_gives_the_shortest_path_and_its_values() {
    let checked = report(&f(DIAMOND), &f(&edited(FLAGGED, "true", "false"))).functions.remove(0);
    let Outcome::Different(witness) = checked.outcome else { panic!() };
    let path = |side: Side| {
        let visits = witness.rows().filter_map(|row| row[side]);
        Vec::from_iter(
            visits.map(|it| (checked.functions[side].block_name(it.block), it.reason.as_deref())),
        )
    };
    assert_eq!(path(Side::Before), [("e", None), ("b", Some("%c = false"))]);
    assert_eq!(
        path(Side::After),
        [("e", None), ("flow", Some("%c = false")), ("j", Some("%f = false"))]
    );
}

#[test]
fn a_join_hides_no_undef() {
    assert_differs(&f(DIAMOND), &f(&edited(DIAMOND, "[ 7,", "[ undef,")), "which is undefined");
    let branching = "e: br i1 %c, label %a, label %j | a: br label %j | j: %f = phi i1 [ true, %a ], [ true, %e ]
        use(0) | br i1 %f, label %k, label %k | k: ret void";
    assert_differs(&f(branching), &f(&edited(branching, "true", "undef")), "depends on `%f`");
}

#[test]
fn what_is_undefined_before_allows_anything() {
    assert_alike(&f(&edited(DIAMOND, "[ 7,", "[ undef,")), &f(DIAMOND));
    assert_alike(&f("br i1 undef, label %a, label %a | a: use(1) | ret void"), &f("ret void"));
    let (ends, stops) = (f("use(1) | ret void"), f("use(1) | unreachable"));
    assert_alike(&stops, &ends);
    assert_differs(&ends, &stops, "unreachable");
}

#[test]
fn phis_copy_in_parallel() {
    let swap = "e: br label %l | l: %a = phi i32 [ 1, %e ], [ %b, %l ] | %b = phi i32 [ 2, %e ], [ %a, %l ]
        use(%a) | br label %l";
    assert_alike(
        &f(swap),
        &f("e: br label %l | l: use(1) | br label %m | m: use(2) | br label %l"),
    );
    assert_differs(&f(swap), &f(&edited(swap, "[ %a, %l ]", "[ %b, %l ]")), "which is 2");
}

#[test]
fn a_switch_is_its_lowered_tree() {
    let cases = "| a: use(1) | ret void | d: use(2) | ret void";
    let switch = f(&format!(
        "switch i32 %x, label %d [ i32 -1, label %a i32 0, label %a i32 1, label %a ] {cases}"
    ));
    let tree = f(&format!(
        "%o = add i32 %x, 1 | %t = icmp ule i32 %o, 2 | br i1 %t, label %a, label %d {cases}"
    ));
    assert_alike(&switch, &tree);
    assert_differs(&switch, &edited(&tree, "%o, 2", "%o, 3"), "BEFORE gives 2");
}

#[test]
fn a_comparison_may_be_inverted() {
    let test = |predicate: &str, targets: &str| {
        f(&format!("%y = sitofp i32 %x to float | %t = fcmp {predicate} float %y, 1.0 | br i1 %t, {targets}
            a: use(1) | ret void | b: ret void"))
    };
    assert_alike(&test("olt", "label %a, label %b"), &test("uge", "label %b, label %a"));
    assert_differs(&test("olt", "label %a, label %b"), &test("oge", "label %b, label %a"), "fcmp");
}

#[test]
fn flags_may_be_variables_or_be_computed() {
    let after = "e: %v = alloca i32 | %n = select i1 %c, i32 %x, i32 7 | store i32 %n, ptr %v
        %k = zext i1 %c to i32 | switch i32 %k, label %b [ i32 1, label %a ]
        a: use(1) | br label %j | b: use(2) | br label %j | j: %p = load i32, ptr %v | use(%p) | ret void";
    assert_alike(&f(DIAMOND), &f(after));
    assert_differs(&f(DIAMOND), &f(&edited(after, "store", "store volatile")), "alloca");
}

#[test]
fn an_operand_counts_though_its_result_is_not_used() {
    assert_differs(
        &f("%a = add i32 %x, 1 | ret void"),
        &f("%a = add i32 %x, 2 | ret void"),
        "gives 2",
    );
}

#[test]
fn returns_of_any_constant_may_be_merged() {
    for (kind, [a, b]) in [
        ("float", ["1.0e+00", "1.0e+01"]),
        ("<2 x i8>", ["<i8 1, i8 2>", "<i8 1, i8 3>"]),
        ("ptr", ["null", "@use"]),
    ] {
        let start = "e: br i1 %c, label %a, label %b";
        let before = f(&format!("{start} | a: ret {kind} {a} | b: ret {kind} {b}"));
        let merged = |b| {
            f(&format!(
                "{start} | a: br label %b | b: %r = phi {kind} [ {a}, %a ], [ {b}, %e ] | ret {kind} %r"
            ))
        };
        assert_alike(&before, &merged(b));
        assert_differs(&before, &merged(a), "ret");
    }
}

#[test]
fn a_loop_without_work_is_seen() {
    let (spins, ends) = (f("e: br label %l | l: br label %l"), f("ret void"));
    assert_alike(&spins, &spins);
    assert_differs(&ends, &spins, "AFTER loops for ever");
    assert_differs(&spins, &ends, "BEFORE loops for ever");
}

#[test]
fn many_branches_without_work_do_not_multiply() {
    let diamond = |n: usize| {
        format!("d{n}: br i1 %c{n}, label %e{n}, label %d{0} | e{n}: br label %d{0} |", n + 1)
    };
    let asks = String::from_iter((0..60).map(|n| format!("%c{n} = call i1 @ask() |")));
    let text = f(&format!(
        "{asks} br label %d0 | {} d60: ret void",
        String::from_iter((0..60).map(diamond))
    ));
    assert_alike(&text, &text);
}

#[test]
fn broken_ssa_is_refused() {
    for (old, new, words) in [
        ("[ 7, %b ]", "[ 7, %e ]", "AFTER: this phi has a value too many for block `e`"),
        (", [ 7, %b ]", "", "lacks a value for block `b`"),
        ("use(2)", "use(%p)", "`%p` is not defined on every path"),
        ("use(2)", "use(%z)", "`%z` is never defined"),
    ] {
        assert_refused(&f(DIAMOND), &f(&edited(DIAMOND, old, new)), words);
    }
}

#[test]
fn the_rest_of_the_module_counts() {
    let module = "%T = type { i32 }\n@g = internal global i32 1\ndeclare void @use(ptr) #0
        define internal void @callee() {\n call void @use(ptr @g)\n ret void\n}
        define void @main(ptr %p) {\n %v = load %T, ptr %p, !range !0\n call void @callee()\n ret void\n}
        attributes #0 = { nounwind }\n!0 = !{i32 0, i32 2}\n";
    let renamed = [
        ("@g", "@h"),
        ("@callee", "@other"),
        ("%T", "%U"),
        ("#0", "#5"),
        ("!0", "!9"),
        ("%p", "%q"),
    ];
    assert_alike(
        module,
        &renamed.iter().fold(module.into(), |text: String, (old, new)| text.replace(old, new)),
    );
    for (old, new, conclusion, words) in [
        ("global i32 1", "global i32 2", Conclusion::Different, "in `callee`"),
        ("call void @use", "call void @abuse", Conclusion::Different, "@abuse"),
        ("{ i32 }", "{ i64 }", Conclusion::Undecided, "`%T`"),
        ("nounwind", "noreturn", Conclusion::Undecided, "`@use`"),
        ("i32 2}", "i32 1}", Conclusion::Undecided, "metadata"),
        (
            "attributes",
            "define void @more() {\n ret void\n}\nattributes",
            Conclusion::Undecided,
            "AFTER only",
        ),
    ] {
        assert_verdict(module, &edited(module, old, new), conclusion, words);
    }
}

#[test]
fn dxil_is_checked_as_a_binary_or_as_text() {
    let read = |name: &str| {
        std::fs::read(format!("{}/tests/data/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    let verdict = |before, after| check_pair([&read(before), &read(after)]).unwrap().conclusion();
    assert_eq!(verdict("search.dxil", "search.dxil"), Conclusion::Alike);
    assert_eq!(verdict("terrain.ll", "terrain.ll"), Conclusion::Alike);
    assert_eq!(verdict("search.dxil", "swap.dxil"), Conclusion::Different);
    // Our disassembly has no attributes to compare.
    assert_eq!(verdict("search.dxil", "search.ll"), Conclusion::Undecided);
}
