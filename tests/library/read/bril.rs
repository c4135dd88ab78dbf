use super::{accesses, file, graph, instructions, names, outline, phis, read, refusal, try_read};

#[test]
fn text_and_json_read_alike() {
    for name in ["count.bril", "count.json"] {
        let functions = read(file(name));
        assert_eq!(names(&functions), ["main", "less"]);
        assert_eq!(outline(&functions[0]), "b1>head head>body,done body>head b2>done done>");
        assert_eq!(phis(&functions[0]), ["i = b1:n body:next"]);
        assert_eq!(
            instructions(&functions[1]),
            ["x: int = add x x", "p: ptr<int> = alloc x", "ret x"]
        );
        assert_eq!(
            functions[1].values.definitions.len(),
            1,
            "`x` is assigned again, so it is no value"
        );
    }
}

#[test]
fn blocks_form_as_the_language_has_them() {
    assert_eq!(graph("@f {}"), "b1>");
    assert_eq!(graph("@f { nop; .b1: .x: ret; }"), "b2>b1 b1>x x>");
    assert_eq!(graph("@f { speculate; guard ok .no; commit; ret; .no: }"), "b1>b2,no b2> no>");
    assert_eq!(
        graph(
            "from \"a.bril\" import @g;\nstruct P = { x: int; }\n@f() {\n br c # why;\n .a .a; .a: }"
        ),
        "b1>a,a a>"
    );
}

#[test]
fn names_are_variables_if_one_is_assigned_again() {
    let functions = read("@f(n: int) { .a: c: bool = lt n m; n: int = add n n; br c .a .b; .b: }");
    assert_eq!(accesses(&functions[0]), ["c= n", "n= n n", "c"]);
    assert!(read("@f(n: int) { m: int = add n n; }")[0].variables.is_empty());
}

#[test]
fn errors_point_at_the_spot() {
    for (text, expected) in [
        ("@f {\n  x: int = const 1\n.a:\n  ret;\n}", "2:3: this instruction has no `;`"),
        ("@f {\n.a\n  ret;\n}", "2:1: this label has no `:`"),
        ("@f {\n  br c .a;\n.a:\n}", "2:3: this `br` has the wrong operands"),
        ("@f {\n  jmp .gone;\n}", "2:3: there is no block `gone` in this function"),
        ("@f {\n  ret;\n", "1:2: this function has no closing `}`"),
        (
            "{\"functions\": [\n  {\"name\": \"f\" \"instrs\": []}]}",
            "2:16: this JSON cannot be read: expected `,` or `}`",
        ),
        ("{\"functions\": [{\"name\": \"f\"}]}", "1:16: this object has no `instrs`"),
        (
            r#"{"functions": [{"name": "f", "instrs": [{"op": "print", "args": ["a b"]}]}]}"#,
            "1:66: `\"a b\"` cannot be a name in Bril's text form",
        ),
    ] {
        assert_eq!(refusal(text), expected);
    }
}

#[test]
fn a_broken_function_does_not_lose_the_next() {
    let module = try_read("@f {\n  ret\n@g {\n  ret;\n}").unwrap();
    assert_eq!((names(&module.functions), module.problems.len()), (vec!["g"], 1));
}

#[test]
fn a_name_with_an_equals_sign_is_refused() {
    for line in ["a=b: int = const 1;", "print a=b;", "c: int = id a=b;", "br a=b .x .y;"] {
        let expected = "2:1: this instruction has an `=` that assigns nothing";
        assert_eq!(super::refusal(&format!("@main {{\n{line}\n}}")), expected);
    }
    assert_eq!(super::graph("@main { c: char = const '='; d=id c; }"), "b1>");
}

#[test]
fn the_next_function_is_found_however_it_is_laid_out() {
    for text in [
        "@a { jmp .nowhere; } @b { }",
        "  @a {\n  print x\n  }\n  @b {\n  }",
        "@a {\r.x\r}\r@b {\r}",
    ] {
        let module = super::try_read(text).unwrap();
        assert_eq!((super::names(&module.functions), module.problems.len()), (vec!["b"], 1));
    }
}
