use super::{assert_alike, assert_differs, assert_refused, edited};

const GRAPH: &str = "entry -> head\nhead -> body, done\nbody -> head\n";
const TEXT: &str =
    "function main {\nentry\nloop {\nhead\nif (head → done) break\nbody\n}\ndone\n}\n";
const JSON: &str = r#"{"functions": [{"name": "main", "program": [{"op": "block", "name": "entry"},
    {"op": "loop", "body": [{"op": "set", "var": "go", "value": 1}, {"op": "block", "name": "head"},
        {"op": "if", "test": {"block": "head", "edges": [1]}, "then": [{"op": "set", "var": "go", "value": 0}]},
        {"op": "if", "test": {"var": "go", "equals": 1}, "then": [{"op": "block", "name": "body"}],
            "else": [{"op": "break"}]}]},
    {"op": "block", "name": "done"}]}]}"#;

#[test]
fn a_program_is_held_against_its_graph() {
    assert_alike(GRAPH, TEXT);
    assert_alike(GRAPH, JSON);
    assert_differs(GRAPH, &edited(TEXT, "→ done", "→ body"), "after `head` the graph runs");
    assert_differs(
        GRAPH,
        &edited(JSON, "\"value\": 0", "\"value\": 1"),
        "runs `body`, with go = 1",
    );
    assert_differs(
        GRAPH,
        &edited(JSON, "\"var\": \"go\"", "\"var\": \"other\""),
        "`go`, which nothing has set",
    );
}

#[test]
fn numbered_blocks_are_no_line_numbers() {
    assert_alike("1 -> 2\n2 -> 3\n", "function main {\n  1\n  2\n  3\n}\n");
}

#[test]
fn a_faulty_program_is_refused() {
    assert_refused(GRAPH, &edited(TEXT, "body", "bdoy"), "no block of the graph");
    assert_refused(GRAPH, &edited(TEXT, "done\n}", "done"), "stops here");
    assert_refused(GRAPH, &edited(TEXT, "entry", "break"), "in no loop");
    assert_refused(GRAPH, &edited(JSON, "\"done\"", "\"dnoe\""), "no block `dnoe`");
    assert_refused(GRAPH, GRAPH, "cannot be held against");
}
