//! Drawings and DOT from the command line.

use std::process::Command;

const SEARCH: &str = "../web/examples/search.cfg";
const TWO_FUNCTIONS: &str = "../tests/data/files/terrain.ll";

/// The exit code, and standard output or else standard error.
fn run(file: &str, options: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_structurize"));
    let output = command.arg(file).args(options.split(' ')).output().unwrap();
    let text = if output.status.success() { output.stdout } else { output.stderr };
    (output.status.code().unwrap(), String::from_utf8(text).unwrap())
}

fn count(options: &str, part: &str) -> usize {
    let (code, text) = run(SEARCH, options);
    assert_eq!(code, 0, "{text}");
    text.matches(part).count()
}

#[test]
fn svg_draws_the_view_and_step_that_are_asked_for() {
    assert_eq!(count("--emit svg", "data-block="), 6);
    assert_eq!(count("--emit svg", "class=\"region"), 2);
    assert_eq!(count("--emit svg --step 1", "class=\"region"), 0);
    assert_eq!(count("--emit svg --view intervals --stage loops", "data-block="), 0);
    assert_eq!(count("--emit svg --view intervals --stage order", "data-block="), 6);
    assert_eq!(count("--emit svg --view structure", ">◆ trampoline<"), 1);
}

#[test]
fn dot_tikz_and_handouts_are_written() {
    assert_eq!(count("--emit dot", " -> "), 8);
    assert_eq!(count("--emit tikz", "\\node[as=name]"), 6);
    assert_eq!(count("--emit handout --stage Order", "<li>"), 6);
}

#[test]
fn several_functions_share_an_svg_but_not_a_handout() {
    let (code, svg) = run(TWO_FUNCTIONS, "--emit svg");
    assert_eq!((code, svg.matches("<svg").count(), svg.matches("<g transform").count()), (0, 1, 2));
    assert_eq!(run(TWO_FUNCTIONS, "--emit handout --stage order").0, 2);
}

#[test]
fn a_step_that_has_no_such_view_is_refused_with_those_that_do() {
    for options in ["--emit svg --step 999", "--emit svg --view structure --step 1"] {
        let (code, message) = run(SEARCH, options);
        assert!(code == 1 && message.contains("give a step from"), "{message}");
    }
    assert_eq!(run(SEARCH, "--emit handout").0, 2);
}
