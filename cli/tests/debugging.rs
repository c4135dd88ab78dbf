//! `compare`, `shrink` and the shaders, run as a user runs them.

use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_structurize");

/// The exit code, standard output and standard error, in the folder of the test files.
fn run(arguments: &[&str]) -> (i32, String, String) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/files");
    let output = Command::new(PROGRAM).args(arguments).current_dir(folder).output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn run_on(text: &str, command: &str, arguments: &[&str]) -> (i32, String, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    run(&[&[command, file.path().to_str().unwrap()], arguments].concat())
}

#[test]
fn compare_exits_by_what_it_finds() {
    assert_eq!(
        run(&["compare", "search.log"]),
        (0, "main: The log agrees in every stage.\n".into(), "".into())
    );
    let (code, report, _) = run(&["compare", "terrain-Od.log"]);
    assert!(code == 3 && report.contains("wrongly refuses") && report.contains("Od.log:286"));
    let (code, _, error) = run(&["compare", "search.dxil"]);
    assert!(code == 1 && error.contains("not a vkd3d log"));
}

#[test]
fn compare_shows_both_sides_of_the_first_difference() {
    let log = include_str!("../../tests/data/files/waterfall.log");
    let (code, report, _) =
        run_on(&log.replace("order: 1 2 3 4", "order: 1 2 4 3"), "compare", &[]);
    let sides = "  the log:\n  > Block order: 1 2 4 3 5\n                     ^^^\n  ours:\n  > Block order: 1 2 3 4 5\n";
    assert!(code == 3 && report.contains(sides), "{report}");
    assert!(report.starts_with("main: The log first differs in the block order."));
    let (code, report, _) = run_on(&log[..log.find("Block order").unwrap()], "compare", &[]);
    assert_eq!(
        (code, &*report),
        (0, "main: The log agrees as far as the loops, where it stops.\n")
    );
}

#[test]
fn shrink_keeps_a_property_and_no_name() {
    let (code, graph, news) = run(&["shrink", "search.dxil", "--trampoline"]);
    assert!(code == 0 && news.contains("shrank to") && graph.lines().count() < 6);
    assert!(run_on(&graph, "--emit=text", &[]).1.contains("trampoline"));
    let secret = "secret -> hidden, kept\nhidden -> kept\nkept -> hidden, out";
    assert_eq!(
        run_on(secret, "shrink", &["--repair=irreducible"]).1,
        "1 -> 2, 3\n2 -> 3\n3 -> 2\n"
    );
}

#[test]
fn shrink_says_when_there_is_nothing_to_keep() {
    for (arguments, code, words) in [
        (&["--deeper-than", "50"][..], 1, "nests deeper than 50"),
        (&["--", PROGRAM], 1, "does not fail"),
        (&["--", "./no such program"], 1, "cannot run"),
        (&["--prints", "absent", "--", PROGRAM, "compare"], 1, "does not print"),
        (&[], 2, "--trampoline"),
    ] {
        let (found, out, error) = run(&[&["shrink", "search.dxil"], arguments].concat());
        assert!(found == code && out.is_empty() && error.contains(words), "{error}");
    }
}

#[test]
fn shrink_keeps_a_command_failing() {
    let endless = "a -> b, c\nb -> d\nc -> d, e\nd -> f\nf -> d";
    let (code, graph, _) = run_on(endless, "shrink", &["--", PROGRAM, "{}", "--emit=wgsl"]);
    assert_eq!((code, &*graph), (0, "1 -> 1\n"));
}

#[cfg(unix)]
#[test]
fn shrink_gives_the_command_a_form_and_tells_failures_apart() {
    let script = "grep -q continue \"$0\" && exit 7; exit 1";
    let (code, shader, _) =
        run(&["shrink", "search.dxil", "--as=wgsl", "--emit=wgsl", "--", "sh", "-c", script]);
    assert!(code == 0 && shader.contains("continue") && shader.matches("= visit(").count() < 6);
    let hangs = ["--timeout=1", "--", "sh", "-c", "! grep -q , \"$0\" || exec sleep 9"];
    assert_eq!(run_on("a -> a, a", "shrink", &hangs).1, "1 -> 1, 1\n");
}

#[test]
fn a_shader_is_of_one_function() {
    let (code, _, error) = run(&["terrain.ll", "--emit=wgsl"]);
    assert!(code == 2 && error.contains("--function"));
    let (code, out, error) = run_on("a -> a", "--emit=wgsl", &[]);
    assert!(code == 1 && out.is_empty() && error.contains("no exit"));
    assert!(run(&["search.dxil", "--emit=spirv"]).1.starts_with("\x03\x02\x23\x07"));
}

#[cfg(unix)]
#[test]
fn shrink_leaves_nothing_behind_after_a_timeout_or_an_interrupt() {
    // Every process that the command starts holds the pipe open, so it ends only with the last.
    let shrink = |timeout: &str, script: &str| {
        let folder = tempfile::tempdir().unwrap();
        let graph = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&graph, "a -> b\nb -> c\nc -> d\nd -> e").unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", "exec \"$@\" 3>&1", "sh", PROGRAM, "shrink"]).arg(graph.path());
        command.args(["--timeout", timeout, "--", "sh", "-c", script]).env("TMPDIR", folder.path());
        let output = command.output().unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    };
    let outlive = "(sleep 20; echo outlived >&3) & wait";
    assert_eq!(shrink("0", outlive), (0, "1 -> return\n".into()));

    let script = format!("grep -q 2 \"$0\" && exit 1; kill -INT $PPID; {outlive}");
    let (code, best) = shrink("60", &script);
    assert!(code == 130 && best.starts_with("1 -> 2\n") && !best.contains(['5', 'o']), "{best}");
}
