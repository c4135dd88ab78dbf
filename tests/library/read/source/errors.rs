use crate::read::{names, refusal, text_file, try_read};
use fastrand::Rng;
use structurizer::transform::ssa;

const ROUNDS: usize = 1000;

#[test]
fn half_typed_statements_are_refused_at_the_spot() {
    for (statements, expected) in [
        ("x = 1\ny = 2;", "2:5: `;` is missing after `1`"),
        ("int x\ny = 2;", "2:5: `;` is missing after `x`"),
        ("x = 1 if (a) y();", "2:7: `;` is missing before `if`"),
        ("x = ;", "2:5: a value is missing before `;`"),
        ("x = a +", "2:7: a value is missing after `+`"),
        ("x = g(a, b;", "2:6: this `(` is never closed"),
        ("x = g(1 2);", "2:9: an operator or a comma is missing before `2`"),
        ("x = a);", "2:6: this `)` closes nothing"),
        ("x = a ? b;", "2:7: this `?` has no `:`"),
        ("x = a.;", "2:7: a member's name is missing before `;`"),
        ("x = \"abc;", "2:5: this quote is not closed on its line"),
        ("x = a ≥ b;", "2:7: `≥` cannot stand here"),
        ("if a > 1 { }", "2:4: `(` is missing before `a`"),
        ("if () x();", "2:5: a condition is missing before `)`"),
        ("if (a { x(); }", "2:4: this `(` is never closed"),
        ("if (a)", "2:6: a statement is missing after `)`"),
        ("if (a) x(); y(); else z();", "2:18: this `else` has no `if`"),
        ("for (i = 0; i < 3) x();", "2:1: this `for` needs two `;` in its parentheses"),
        ("do x();", "2:7: the `while (...);` of a `do` is missing after `;`"),
        ("break;", "2:1: this `break` is not in a loop or a `switch`"),
        ("switch (a) { case 1: continue; }", "2:22: this `continue` is not in a loop"),
        ("case 1: x();", "2:1: this `case` is not in a `switch`"),
        ("switch (a) { defualt: x(); }", "2:14: `defualt` looks like a misspelt `default`"),
        ("goto out;", "2:6: there is no label `out` in this function"),
        ("a: a: ;", "2:4: the label `a` is defined twice"),
        ("retrun x;", "2:1: `retrun` looks like a misspelt `return`"),
        ("whiel (a) { }", "2:1: `whiel` looks like a misspelt `while`"),
        ("/* x();", "2:1: this comment is never closed"),
        ("#if A\n", "2:2: this `#if` is never closed"),
        ("  while (a) {\n    if (b) {\n    }\n    x();", "2:13: this `{` is never closed"),
    ] {
        assert_eq!(refusal(&format!("void f() {{\n{statements}\n}}")), expected);
    }
    assert_eq!(refusal("void main("), "1:10: this `(` is never closed");
}

#[test]
fn hidden_jumps_are_refused_rather_than_missed() {
    for (statements, expected) in [
        ("EACH(x, list) { g(x); }", "`EACH` is used like a loop"),
        ("EACH(x, list) if (x) g();", "`;` is missing before `if`"),
        ("x = ({ if (a) return; 1; });", "statements inside an expression"),
        ("goto *table[a];", "a computed address"),
        ("asm goto (\"\" :::: out);", "jumps in assembly"),
        ("try { x(); } catch (...) { }", "exceptions"),
    ] {
        let refusal = refusal(&format!("void f() {{ {statements} }}"));
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn a_broken_function_is_named_and_does_not_lose_the_others() {
    let layouts = [
        "void f() {\n}\nvoid g() {\nBODY\n}\nvoid h() {\n}",
        "void f() { }\nvoid g() { BODY }\nvoid h() { }",
        " void f() {\n }\n void g() {\n BODY\n }\n [numthreads(1, 1, 1)]\n void h() {\n }",
    ];
    for broken in [
        "  x = ;",
        "  if (a) {",
        "  x(;",
        "  if (a) x(); } y();",
        "  if (a)\n    x();\n  }\n  if (b) y();",
    ] {
        for text in layouts.map(|layout| layout.replace("BODY", broken)) {
            let module = try_read(&text).unwrap();
            let refused = Vec::from_iter(module.problems.iter().map(|it| it.function.as_deref()));
            assert_eq!(
                (names(&module.functions), refused),
                (vec!["f", "h"], vec![Some("g")]),
                "{text}"
            );
        }
    }
}

#[test]
fn an_error_outside_a_function_loses_none() {
    for (text, expected) in [
        ("void f() {}\nint x = 1\nvoid h() {}", ["f", "h"]),
        ("void f() {}\nint g(int a;\nvoid h() {}", ["f", "h"]),
        ("void f() {\n}\n}\nvoid h() {}", ["f", "h"]),
        ("void f() {}\nstruct S { int a; }};\nvoid h() {}", ["f", "h"]),
        ("void g()\n if (a) return;\n}\nvoid f() {}\nvoid h() {}", ["f", "h"]),
        ("struct S {\n void f() {}\n int a);\n void h() {}\n};", ["S::f", "S::h"]),
        ("namespace n {\n void f() {}\n void g() {\n  if (a) {\n }\n void h() {}\n}", ["f", "h"]),
        ("void f() {}\nproperty p { get { return 1; } }\nvoid h() {}", ["f", "h"]),
    ] {
        let module = try_read(text).unwrap();
        assert_eq!(names(&module.functions), expected, "{text}");
        assert!(!module.problems.is_empty(), "{text}");
    }
}

#[test]
fn wrong_arguments_of_a_macro_lose_only_their_function() {
    for (call, expected) in [("MIX(1)", "is given 1 arguments"), ("MIX(1, ", "never closed")] {
        let text = format!("#define MIX(a, b) a\nvoid g() {{\n x = {call};\n}}\nvoid h() {{\n}}");
        let module = try_read(text).unwrap();
        let [problem] = &module.problems[..] else { panic!("{:?}", module.problems) };
        assert!(problem.message.contains(expected), "{problem}");
        assert_eq!((names(&module.functions), problem.function.as_deref()), (vec!["h"], Some("g")));
    }
}

#[test]
fn a_word_that_may_be_a_macro_is_pointed_out() {
    for statement in ["for (i = 0; i < 8 ROLLED; i++) ;", "ROLLED(o)\nreturn o;"] {
        let help = try_read(format!("void f() {{\n{statement}\n}}")).unwrap_err().help;
        assert!(help.contains("if `ROLLED` is a macro"), "{help}");
    }
}

#[test]
fn no_damage_to_the_tokens_makes_a_panic() {
    let words = "struct S { float3 p , q [ 2 ] ; } ; using U = S ; enum E { A = 1 , B } ; \
        template < typename T > struct W : S { typename O < T > :: I < 2 > at ; T operator ( ) ( ) { } } ; \
        StructuredBuffer < S > all ; layout ( std140 ) uniform B { matrix < float , 2 , 2 > m ; } ; \
        int f < int > ( S s , out int o , int ( * p ) ( int ) , ... ) : SV_Target { \
        int i = 0 , * q = & o ; S t = all [ i ++ ] ; { S s = t ; s . q [ -- i ] = ( float3 ) ( i ) ++ ; } \
        for ( int j = 0 ; int k = j < 2 ; j += ( i = 1 ) ) switch ( g < T , 2 > ( j ) ) { case A : break ; default : goto l ; } \
        do if ( i -- && ! ( o = ( int [ ] ) { 1 } ? * q ++ : sizeof ( S * ) ) ) discard ; else continue ; while ( i , 0 ) ; \
        l : return t . m ( ) -> n >> 1 ; }";
    let (words, mut random) = (Vec::from_iter(words.split(' ')), Rng::with_seed(3));
    let mut opened = 0;
    for _ in 0..ROUNDS {
        let mut damaged = words.clone();
        for _ in 0..random.usize(1..4) {
            let (at, word) = (random.usize(..damaged.len()), words[random.usize(..words.len())]);
            let removed = at..damaged.len().min(at + random.usize(..3));
            damaged.splice(removed, [word, "\n"][..random.usize(..3)].to_vec());
        }
        let text = format!("#pragma once\n{}", damaged.join(" "));
        let outcome = std::panic::catch_unwind(|| {
            let functions = try_read(&text).map_or(Vec::new(), |module| module.functions);
            functions.iter().flat_map(ssa::form).flatten().count()
        });
        opened += outcome.unwrap_or_else(|_| panic!("{text}"));
    }
    assert!(opened > ROUNDS / 10, "{opened}");
}

#[test]
fn no_prefix_of_a_function_gives_a_graph() {
    let text = text_file("bytecode.cs.hlsl");
    for end in 0..text.trim_end().len() {
        assert!(try_read(&text[..end]).is_err(), "{}", &text[..end]);
    }
}

#[test]
fn a_wrong_directive_loses_only_the_function_that_it_stands_in() {
    for (wrong, expected) in [
        ("#defin A 1", "no directive"),
        ("#define", "a name is missing"),
        ("#define F(a", "never closed"),
        ("#if 1 +\n#endif", "cannot be worked out"),
        ("#ifdef\n#endif", "a name is missing"),
        ("#else", "has no `#if`"),
    ] {
        for (middle, kept) in [("{}\n@", vec!["f", "g", "h"]), ("{\n@\n}", vec!["f", "h"])] {
            let text =
                format!("void f() {{}}\nvoid g() {middle}\nvoid h() {{}}").replace('@', wrong);
            let module = try_read(&text).unwrap();
            let [problem] = &module.problems[..] else { panic!("{text}: {:?}", module.problems) };
            assert!(problem.message.contains(expected), "{text}: {problem}");
            assert_eq!(names(&module.functions), kept, "{text}");
        }
    }
    for unclosed in ["#ifdef A", "/*"] {
        let module = try_read(format!("void f() {{}}\nvoid g() {{\n{unclosed}\n}}")).unwrap();
        assert_eq!(names(&module.functions), ["f"]);
        assert!(module.problems.iter().any(|it| it.message.contains("never closed")));
    }
}
