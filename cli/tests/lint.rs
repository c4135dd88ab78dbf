//! `lint`, run as a CI job runs it.

use std::process::{Command, Stdio};

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/files");

/// The exit code and standard output. Standard input is `swap.dxil`.
fn lint(arguments: &[&str]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_structurize"));
    let stdin = Stdio::from(std::fs::File::open(format!("{FILES}/swap.dxil")).unwrap());
    let output =
        command.arg("lint").args(arguments).current_dir(FILES).stdin(stdin).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn only_errors_and_warnings_fail() {
    assert_eq!(lint(&["search.dxil"]), (0, String::new()));
    let (code, notes) = lint(&["opt.dot"]);
    assert!(code == 0 && notes.starts_with("opt.dot: note: "), "{notes}");
    let (code, errors) = lint(&["-"]);
    assert!(code == 3 && errors.matches("error: in `main`: vkd3d").count() == 3, "{errors}");
    assert_eq!(lint(&["-", "--only", "wave,depth"]), (0, String::new()));
    assert_eq!(lint(&["-", "--only", "nothing"]).0, 2);
    assert_eq!(lint(&["search.dxil", "missing"]).0, 1);
    assert_eq!(lint(&["swap.dxil", "missing"]).0, 3);
}

#[test]
fn a_folder_is_ranked_by_its_findings_in_json_too() {
    let (code, json) = lint(&[".", "--json"]);
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let (findings, first) = (json["findings"].as_array().unwrap(), &json["findings"][0]);
    assert_eq!((code, &first["kind"], &first["block"]), (3, &"miscompile".into(), &"6".into()));
    assert!(first["file"].as_str().unwrap().contains("swap") && first["line"].is_u64());
    assert_eq!(findings.last().unwrap()["severity"], "note");
}
