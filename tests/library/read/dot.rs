use super::{
    conditions, file, graph, instructions, names, outline, read, refusal, text_file, try_read,
};
use structurizer::ir::{BlockId, Exit};

#[test]
fn legal_dot_reads_right() {
    for (text, expected) in [
        ("digraph { a -> {b c} }", "a>b,c b> c>"),
        ("DiGraph G { a -> b; {rank=same; a b} }", "a>b b>"),
        ("digraph { e -> a; {a b} -> c -> d }", "e>a a>c b>c c>d d>"),
        ("digraph { a -> b, c; b, c -> d [x=1, y=2][z=3] }", "a>b,c b>d c>d d>"),
        ("digraph { a -> subgraph s { b -> c } }", "a>b,c b>c c>"),
        ("digraph { a; subgraph s { b } a -> subgraph s { c } }", "a>b,c b> c>"),
        ("digraph { größe -> 終 }", "größe>終 終>"),
        ("digraph { a [label=<x<br/>y>]; a -> b; b [label=<<b>z</b>>] }", "a>b b>"),
        ("digraph { a:p:ne -> b:sw }", "a>b b>"),
        ("digraph { \"a\" -> \"b\" + \"c\"; bc -> \"x\\\"y\" }", "a>bc bc>x\"y x\"y>"),
        ("digraph { \"a\\\nb\" -> ab }", "ab>ab"),
        ("/* a\n-> b */ digraph { // {\n# }\n 007 -> -1. -> .5 }", "007>-1. -1.>.5 .5>"),
        (
            "digraph { node1 -> edges -> subgraphs -> \"graph\" }",
            "node1>edges edges>subgraphs subgraphs>graph graph>",
        ),
        ("strict digraph { a -> b; a -> b }", "a>b b>"),
        ("digraph { a -> b; a -> b }", "a>b,b b>"),
        ("digraph { a; b -> a [dir=back] }", "a>b b>"),
        ("digraph { a -> b; subgraph { EDGE [style=invis]; a -> c } b -> c }", "a>b b>c c>"),
        ("digraph { a -> b; b -> a [style=dashed] }", "a>b b>a"),
    ] {
        assert_eq!(graph(text), expected, "{text}");
    }
}

#[test]
fn captions_and_colours_order_the_targets() {
    for (edges, expected) in [
        ("a -> b [label=F]; a -> c [label=T]", "a>c,b b> c>"),
        ("a -> b [label=\"no\"]; a -> c", "a>c,b b> c>"),
        ("a -> b [color=red]; a -> c [color=green]", "a>c,b b> c>"),
        ("a -> b [label=1]; a -> c [label=2]; a -> d [label=default]", "a>d,b,c b> c> d>"),
    ] {
        assert_eq!(graph(format!("digraph {{ {edges} }}")), expected);
    }
}

#[test]
fn the_entry_is_chosen_and_the_reason_given() {
    for (edges, expected) in [
        ("x -> y; y [entry=true]", "`y` is taken as the entry, because it is marked so."),
        (
            "s [style=invis]; x -> y -> x; s -> y",
            "`y` is taken as the entry, because it is marked so.",
        ),
        ("dead -> x; Entry -> x", "`Entry` is taken as the entry, because of its name."),
        (
            "z; y -> z; x -> y",
            "`x` is taken as the entry, because it is the first that no edge enters.",
        ),
        ("y; x -> y -> x", "`x` is taken as the entry, because the first edge leaves it."),
    ] {
        let function = &read(format!("digraph {{ {edges} }}"))[0];
        assert_eq!(function.notes[0], expected);
        assert!(expected.starts_with(&format!("`{}`", function.block_name(BlockId::ENTRY))));
    }
}

#[test]
fn errors_point_at_the_spot() {
    for (text, expected) in [
        ("digraph {\n  a -> ;\n}", "2:8: `;` is not expected here"),
        ("digraph {\n  a ->\n}", "3:1: `}` is not expected here"),
        ("digraph {\n  a -> b", "1:9: this `{` is never closed"),
        ("digraph {\n  a [label=x\n  a -> b }", "2:5: this `[` is never closed"),
        ("digraph { a [label=\"x] }", "1:20: this string never ends"),
        ("digraph { a -- b }", "1:13: this edge has no direction"),
        ("digraph { a -> node }", "1:16: `node` is not expected here"),
        ("digraph { a => b }", "1:14: `>` means nothing in DOT"),
        ("graph { a }", "1:1: this graph has no directions"),
        ("digraph {}", "1:1: this graph has no node"),
        ("digraph", "1:1: no `{` opens a graph here"),
    ] {
        assert_eq!(refusal(text), expected);
    }
}

#[test]
fn nesting_is_bounded_and_does_not_backtrack() {
    let nested = |depth, inside| {
        format!("digraph {{ {}{inside}{} }}", "subgraph { ".repeat(depth), "}".repeat(depth))
    };
    assert_eq!(graph(nested(99, "a -> b")), "a>b b>");
    assert!(refusal(&nested(99, "a -> ;")).ends_with("`;` is not expected here"));
    assert!(refusal(&nested(100_000, "a")).ends_with("which is the limit"));
}

#[test]
fn long_graphs_are_parsed_in_batches() {
    let edges: String = (0..3000).map(|n| format!("{n}:s -> {} [w=1]\nk=v\n", n + 1)).collect();
    let graph = &read(format!("digraph {{ {edges} }}"))[0].graph;
    assert_eq!((graph.len(), graph.target_count()), (3001, 3000));
}

#[test]
fn gcc_has_a_cluster_per_function() {
    let functions = read(file("gcc.dot"));
    assert_eq!(names(&functions), ["f", "h", "spin"]);
    assert_eq!(outline(&functions[1]), "ENTRY>bb2 bb2>bb4 bb3>bb4 bb4>bb3,bb5 bb5>EXIT EXIT>");
    assert_eq!(conditions(&functions[1]), ["x > 3"]);
    assert_eq!(functions[1].notes[1], "Left out as no control flow: 1 invisible or fake edge.");
    assert!(outline(&functions[0]).contains(" bb5>bb9,bb6,bb7,bb8 "), "the default comes first");
}

#[test]
fn llvm_orders_targets_by_port() {
    let text = text_file("opt.dot");
    let (edges, rest): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.contains(" -> "));
    let reversed = Vec::from_iter(edges.into_iter().rev()).join("\n");
    let function = &read(format!("{}{reversed}}}", rest.join("\n").trim_end_matches('}')))[0];
    assert_eq!(function.name, "f");
    assert!(outline(function).starts_with("2>4,6 4>8 6> 8>28,14 14>25,15,18,18,22 "));
    let cases = function.blocks.values()[4].cases.iter().map(|&case| function.text(case));
    assert_eq!(Vec::from_iter(cases), ["1", "2", "7", "3"]);
    assert!(
        instructions(function).iter().any(|line| line.ends_with("[ %23, %22 ], !dbg !25")),
        "wrapped lines are joined"
    );
}

#[test]
fn mir_tests_a_bool_by_its_zero() {
    let functions = read(file("mir.dot"));
    assert_eq!(names(&functions), ["f", "g"]);
    let function = &functions[0];
    assert_eq!(
        outline(function),
        "bb0>bb1 bb1>bb2,bb6 bb2>bb3 bb3>bb5,bb4,bb6 bb4>bb5 bb5>bb1 bb6>"
    );
    assert_eq!(
        function.graph.blocks().map(|block| function.graph.exit(block)).nth(1),
        Some(Exit::Branch)
    );
}

#[test]
fn merge_and_continue_lines_are_no_edges() {
    let spirv_cfg = "digraph { legend_merge_src -> legend_merge_dest [style=dashed];
        1 [label=\"1\nFn main entry\", shape=box]; 1 -> 2; 1 -> 3 [style=dashed]; 1 -> 2 [style=dotted];
        2 [label=\"2\"]; 2 -> 1; 2 -> 3; 3 [label=\"3\"]; 4 [label=\"4\nFn other entry\"]; }";
    let dxil_spirv = r#"digraph { 1 [label="2", shape="box"]; 2 [label="1", shape="circle"]; 2 -> 1;
        3 [label="3", shape="box"]; 2 -> 1 [style="dotted"]; 2 -> 3 [style="dashed"]; 1 -> 2; 1 -> 3; }"#;
    assert_eq!(names(&read(spirv_cfg)), ["main", "other"]);
    for text in [spirv_cfg, dxil_spirv] {
        let function = &read(text)[0];
        assert_eq!(outline(function), "1>2 2>1,3 3>");
        let header = &function.blocks[BlockId::ENTRY];
        let declared = [header.merge_target, header.continue_target]
            .map(|block| function.block_name(block.unwrap()));
        assert_eq!(declared, ["3", "2"]);
    }
}

#[test]
fn a_legend_is_no_entry_and_is_named() {
    for main in ["init -> head -> body -> head", "init -> head -> body -> init"] {
        let function = &read(format!("digraph {{ note -> legend; {main} }}"))[0];
        assert_eq!(function.block_name(BlockId::ENTRY), "init");
        assert_eq!(function.notes[1], "Left out as unreachable from `init`: `note`, `legend`.");
    }
}

#[test]
fn cases_past_llvms_last_port_come_from_the_instruction() {
    let each = |count, item: &dyn Fn(usize) -> String| String::from_iter((1..=count).map(item));
    let ports = each(63, &|n| format!("|<s{n}>{}", 10 * n));
    let edges = each(66, &|n| format!("Node0x0:s{} -> Node0x{n};", n.min(64)));
    let values = each(66, &|n| format!("i32 {}, label %{n}\\l", 10 * n));
    let switch = format!("switch i32 %v, label %99 [\\l{values}]\\l|");
    for (switch, expected) in [(&*switch, ["630", "640", "660"]), ("", ["630", "case63", "case65"])]
    {
        let label = format!("{{0:\\l|{switch}{{<s0>def{ports}|<s64>truncated...}}}}");
        let node = format!("Node0x0 [shape=record, label=\"{label}\"]");
        let function = &read(format!("digraph {{ {node} Node0x0:s0 -> Node0x99; {edges} }}"))[0];
        assert_eq!([62, 63, 65].map(|case| function.case(BlockId::ENTRY, case)), expected);
    }
}

#[test]
fn what_stands_for_much_more_than_its_text_is_refused() {
    let group = |count| String::from_iter((0..count).map(|n| format!("n{n} ")));
    let product = |count| format!("{{{0}}} -> {{{0}}}", group(count));
    let label = format!("[label=\"{}\"]", "x\\n".repeat(2000));
    for (text, limit) in [
        (format!("digraph {{ {} }}", product(600)), "250,000 edges"),
        (
            format!("strict digraph {{ {} }}", format!("{};", product(200)).repeat(7)),
            "250,000 edges",
        ),
        (
            format!(
                "digraph {{ subgraph s {{{}}} {} }}",
                group(600),
                "a -> subgraph s {};".repeat(600)
            ),
            "250,000 edges",
        ),
        (format!("digraph {{ node {label} {} }}", group(2000)), "4 MB"),
        (format!("digraph {{ edge {label} a -> {{{}}} }}", group(2000)), "4 MB"),
    ] {
        assert!(refusal(&text).contains(limit));
    }
    let reopened = format!("digraph {{ {} }}", "a -> subgraph s { b };".repeat(600));
    assert_eq!(read(reopened)[0].graph.target_count(), 600);
}

#[test]
fn one_error_does_not_lose_the_other_functions() {
    for broken in ["digraph b { x -> ; }", "digraph b { x -> y", "digraph b { \"x }", "Writing 'b'"]
    {
        let text = format!("digraph a {{ x -> y }}\n{broken}\ndigraph c {{ x -> y }}\n");
        let module = try_read(text).unwrap();
        assert_eq!(
            (names(&module.functions), module.problems.len()),
            (vec!["a", "c"], 1),
            "{broken}"
        );
    }
    let module = try_read(text_file("gcc.dot").replacen(" -> ", " -> ;", 1)).unwrap();
    assert_eq!((names(&module.functions), module.problems.len()), (vec!["h", "spin"], 1));
}
