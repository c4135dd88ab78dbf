//! Several files and folders on one command line.

use std::fs;
use std::process::Command;

/// The exit code, the first word of each line of output, and the errors.
fn run(arguments: &[&str]) -> (i32, Vec<String>, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("dump/b.c", "void f() {}\nvoid g() {}"),
        ("dump/.a.dot", "digraph f { a -> b }"),
        ("dump/deep/c.cfg", "a -> b"),
        ("dump/.git/d.cfg", "a -> b"),
        ("src/main.c", "#include \"lib/a.h\"\n#include <b.h>\n#if B == C\nvoid NAME() {}\n#endif"),
        ("src/lib/a.h", "#pragma once\n#include \"../lib/a.h\"\n#include \"name.h\""),
        ("src/lib/name.h", "#define NAME beside"),
        ("inc/name.h", "#define NAME afar"),
        ("inc/b.h", "#define B 2"),
        ("bad.zip", "PK\x03\x04"),
    ] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_structurize"));
    let output = command.args(arguments).current_dir(&folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let words =
        text(output.stdout).lines().map(|line| line.split(' ').next().unwrap().into()).collect();
    (output.status.code().unwrap(), words, text(output.stderr))
}

#[test]
fn a_folder_lists_each_function_under_its_file() {
    let (code, names, _) = run(&["dump", "--emit", "stats"]);
    assert_eq!(names, ["dump/.a.dot:f:", "dump/b.c:f:", "dump/b.c:g:", "dump/deep/c.cfg:main:"]);
    assert_eq!(code, 0);
}

#[test]
fn a_bad_file_does_not_lose_the_others() {
    let (code, names, errors) = run(&["bad.zip", "gone", "dump/b.c", "--emit", "stats"]);
    assert_eq!((code, names.len()), (1, 2));
    assert!(
        errors.contains("bad.zip: error: this file is a zip")
            && errors.contains("cannot read gone")
    );
}

#[test]
fn a_function_is_chosen_by_its_name_or_with_its_file() {
    let named = |name| run(&["dump", "--emit", "stats", "--function", name]);
    assert_eq!(named("f").1, ["dump/.a.dot:f:", "dump/b.c:f:"]);
    assert_eq!(named("dump/b.c:f").1, ["dump/b.c:f:"]);
    assert_eq!(named("h").0, 2);
}

#[test]
fn json_is_one_document_and_a_shader_takes_one_file() {
    let json = run(&["dump", "--emit", "json"]).1.concat();
    assert_eq!(
        (json.matches("\"functions\"").count(), json.matches("\"program\"").count()),
        (1, 4)
    );
    assert_eq!(run(&["dump", "--emit", "wgsl"]).0, 2);
}

#[test]
fn headers_are_found_beside_their_includer_and_in_the_given_folders() {
    let (code, names, errors) = run(&["src/main.c", "--emit=stats", "-Iinc", "-DC=2"]);
    assert_eq!((code, names, errors), (0, vec!["beside:".into()], String::new()));
    let (_, names, errors) = run(&["src/main.c", "dump", "--emit=stats", "-DB=2", "-DC=2"]);
    assert_eq!(names[0], "src/main.c:beside:");
    assert!(errors.starts_with("src/main.c: note: The header `b.h` was not found"), "{errors}");
}
