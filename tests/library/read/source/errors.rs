use crate::read::{names, refusal, text_file, try_read};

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
fn a_broken_function_does_not_lose_the_others() {
    for broken in
        ["  x = ;", "  if (a) {", "  if (a) x(); } y();", "  if (a)\n    x();\n  }\n  if (b) y();"]
    {
        let module =
            try_read(format!("void f() {{\n}}\nvoid g() {{\n{broken}\n}}\nvoid h() {{\n}}"));
        let module = module.unwrap();
        assert_eq!((names(&module.functions), module.problems.len()), (vec!["f", "h"], 1));
    }
}

#[test]
fn no_prefix_of_a_function_gives_a_graph() {
    let text = text_file("bytecode.cs.hlsl");
    for end in 0..text.trim_end().len() {
        assert!(try_read(&text[..end]).is_err(), "{}", &text[..end]);
    }
}
