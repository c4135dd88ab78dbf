//! The program, run as a user runs it.

use std::io::Write;
use std::process::{Command, Stdio};

const LOOP: &str = "entry -> head\nhead -> body, done\nbody -> head\n";

/// The exit code, standard output and standard error.
fn run(input: &str, arguments: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_structurize"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // A run that fails early does not read its input.
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn text_is_the_default() {
    let expected = "\
function main {
  entry
  loop 0 {
    head
    if (head → done) {
      break 0
    } else {
      body
    }
  }
  done
  return
}
";
    assert_eq!(run(LOOP, &["-"]), (0, expected.into(), String::new()));
}

#[test]
fn stats_count_what_was_added() {
    let (_, output, _) = run("a -> b, c\nb -> b, c", &["-", "--emit", "stats"]);
    let expected = "main: blocks=3 repairs=0 natural=1 synthetic=1 trampolines=1 stores=1 tests=2 overhead=4 depth=4\n";
    assert_eq!(output, expected);
}

#[test]
fn json_keeps_names_as_text() {
    let (_, output, _) = run("\"a\\ -> é", &["-", "--emit", "json"]);
    let blocks = r#"[{"name":"\"a\\","successors":["é"]},{"name":"é","successors":[]}]"#;
    let program = r#"[{"op":"block","name":"\"a\\"},{"op":"block","name":"é"},{"op":"return"}]"#;
    assert_eq!(
        output,
        format!(
            "{{\"functions\":[{{\"name\":\"main\",\"blocks\":{blocks},\"program\":{program}}}]}}\n"
        )
    );
}

#[test]
fn a_refusal_points_at_its_place() {
    let (code, output, errors) = run("a -> b\nb -> a\n  b -> return\n", &["-"]);
    assert_eq!((code, output.as_str()), (1, ""));
    assert!(
        errors.starts_with(
            "<stdin>:3:3: error: block `b` is defined twice\n  |   b -> return\n  |   ^\n  help: "
        ),
        "{errors}"
    );
}

#[test]
fn a_missing_file_is_refused() {
    let (code, _, errors) = run("", &["no-such-file.cfg"]);
    assert_eq!(code, 1);
    assert!(errors.contains("cannot read no-such-file.cfg"));
}

#[test]
fn wrong_usage_exits_2() {
    for arguments in
        [&[][..], &["-", "--emit", "poem"], &["-", "--strategy", "luck"], &["--emit", "text"]]
    {
        assert_eq!(run(LOOP, arguments).0, 2, "{arguments:?}");
    }
    let (code, _, errors) = run(LOOP, &["-", "--function", "other"]);
    assert_eq!(
        (code, errors.as_str()),
        (2, "error: there is no function \"other\"; the file has \"main\"\n")
    );
}

#[test]
fn bril_gets_its_phis_and_prints_its_dominators() {
    let program = "@main(n: int) {\n.top: n: int = id n; br n .top .end;\n.end: print n;\n}";
    let emitted = |form| run(program, &["-", "--emit", form]).1;
    assert!(emitted("ir").contains("var $n.1 = n  // phi"));
    let squeezed = |form| emitted(form).replace([' ', '\n', '"'], "");
    assert_eq!(squeezed("bril-dom"), "{end:[end,entry1,top],entry1:[entry1],top:[entry1,top]}");
    assert_eq!(squeezed("bril-tree"), "{end:[],entry1:[top],top:[end]}");
    assert_eq!(squeezed("bril-front"), "{end:[],entry1:[],top:[top]}");
}

#[test]
fn what_could_pass_in_silence_goes_to_standard_error() {
    let wave =
        "void main() {\n  for (;;) if (WaveIsFirstLane()) { x = WaveActiveSum(1); break; }\n}";
    let hidden = "void f() {}\nvoid g() {}\n#ifdef FRAGMENT\nvoid main() {}\n#endif";
    for (text, expected) in [
        ("entry -> head\nx -> done", "<stdin>: note: Left out as unreachable from `entry`: `x`"),
        (wave, "<stdin>:2:37: warning: in `main`: `WaveActiveSum` moves out of loop"),
        (hidden, "<stdin>: note: Code is left out because the macro `FRAGMENT` is not set."),
        ("void f() { x = a && b; } void g() {}", "<stdin>: note: in `f`: An `&&` whose result"),
    ] {
        let (code, _, errors) = run(text, &["-", "--emit", "stats"]);
        assert!(code == 0 && errors.starts_with(expected), "{errors}");
        assert_eq!(errors.lines().count(), 1);
    }
}

#[test]
fn macros_are_set_as_for_a_compiler() {
    let text = "#if A && B == 2\nvoid f() {}\n#endif";
    assert_eq!(run(text, &["-", "-DA", "-D", "B=2"]).0, 0);
    assert_eq!(run(text, &["-", "-DA"]).0, 1);
    assert_eq!(run(text, &["-", "-D", "1A"]).0, 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_or_closed_stream_is_no_panic() {
    let full = || Stdio::from(std::fs::File::create("/dev/full").unwrap());
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    let code = |text: &str, out: Stdio, errors: Stdio| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_structurize"));
        command.arg(file.path()).stdout(out).stderr(errors).status().unwrap().code()
    };
    for broken in [full, closed] {
        assert_eq!(code("a -> b\nc -> b", Stdio::null(), broken()), Some(0));
        assert_eq!(code("a ->", Stdio::null(), broken()), Some(1));
        assert_eq!(code(LOOP, full(), broken()), Some(1));
    }
    assert_eq!(code(LOOP, closed(), closed()), Some(0));
}

#[test]
fn a_graph_is_written_without_being_structurized() {
    // Splitting a complete graph takes more copies than its budget allows, which is noted.
    let graph =
        String::from_iter(('a'..='i').map(|it| format!("{it} -> b, c, d, e, f, g, h, i\n")));
    let remarks = |form| run(&graph, &["-", "--irreducible", "split", "--emit", form]).2;
    for form in ["cfg", "dot", "bril-dom"] {
        assert_eq!(remarks(form), "", "{form}");
    }
    for form in ["text", "vkd3d", "wat", "svg"] {
        assert_eq!(remarks(form).matches("note: in `main`").count(), 1, "{form}");
    }
}
