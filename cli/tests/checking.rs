//! `check` and `judge`, run as a user runs them.

use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_structurize");

/// The exit code and standard output, in the folder of the test files.
fn run(arguments: &[&str]) -> (i32, String) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/files");
    let output = Command::new(PROGRAM).args(arguments).current_dir(folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn judge(options: &[&str], command: &[&str]) -> (i32, serde_json::Value) {
    let (code, row) = run(&[&["judge", "--json"], options, &["--"], command].concat());
    (code, serde_json::from_str(&row).unwrap())
}

#[test]
fn check_exits_by_its_verdict() {
    let (code, report) = run(&["check", "count.bril", "count.json"]);
    assert!(
        code == 0 && report.starts_with("main: alike\n") && report.contains("lean"),
        "{report}"
    );
    let (code, report) = run(&["check", "search.ll", "swap.ll"]);
    assert!(
        code == 3 && report.contains("different along this path") && report.contains("swap.ll:")
    );
    assert_eq!(run(&["check", "search.dxil", "search.ll"]).0, 4);
    assert_eq!(run(&["check", "search.ll", "loop.spv"]).0, 1);
    assert_eq!(run(&["check", "-", "-"]).0, 2);
    assert_eq!(
        run(&["check", "loop.spv", "--strategy", "lean"]),
        (0, "lean: main: alike\n".into())
    );
}

#[test]
fn what_we_write_is_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let written = folder.path().join("program");
    for file in ["search.ll", "raymarch.ps.hlsl", "loop.spv", "bytecode.dxil"] {
        for options in
            [&["--emit", "json"][..], &["--lowered"], &["--strategy", "lean", "--instructions"]]
        {
            std::fs::write(&written, run(&[&[file], options].concat()).1).unwrap();
            assert_eq!(run(&["check", file, written.to_str().unwrap()]).0, 0, "{file} {options:?}");
        }
    }
    for strategy in structurizer::Strategy::ALL {
        let (code, row) =
            judge(&["--as", "cfg", "--count", "12"], &[PROGRAM, "--strategy", strategy.name()]);
        assert!(code == 0 && row["alike"] == 12, "{row}");
    }
}

#[test]
fn judge_shrinks_a_wrong_answer() {
    let folder = tempfile::tempdir().unwrap();
    let options = ["--as", "llvm", "--count", "4", "--save", folder.path().to_str().unwrap()];
    let (code, row) = judge(&options, &["sed", "s/icmp slt/icmp sle/", "{}"]);
    let failure = &row["failure"];
    assert!(
        code == 3 && failure["kind"] == "different" && failure["blocks"].as_u64() <= Some(3),
        "{row}"
    );
    assert!(failure["link"].as_str().unwrap().contains("&other="));
    let [before, after] = ["before.ll", "after.ll"].map(|name| folder.path().join(name));
    assert_eq!(run(&["check", before.to_str().unwrap(), after.to_str().unwrap()]).0, 3);
}

#[test]
fn judge_names_each_kind_of_failure() {
    for (kind, command) in [
        ("crash", &["false"][..]),
        ("invalid", &["head", "-c", "90"]),
        ("invalid", &["true"]),
        ("timeout", &["tail", "-f"]),
    ] {
        let timeout = if kind == "timeout" { "0" } else { "60" };
        let (code, row) = judge(&["--as", "spirv", "--count", "1", "--timeout", timeout], command);
        assert!(code == 3 && row[kind] == 1 && row["failure"]["kind"] == kind, "{row}");
    }
    let (code, row) = judge(&["--as", "spirv", "--count", "3"], &["cat"]);
    assert!(code == 0 && row["unstructured"].as_u64() > Some(0), "{row}");
    assert_eq!(run(&["judge", "--as", "bril", "--", "no such program"]).0, 1);
}
