//! `repair`, from the command line.

use std::io::Write;
use std::process::{Command, Output, Stdio};

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/data/files");

fn run(arguments: &[&str], input: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_structurize"));
    command.args(arguments).current_dir(FILES);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn what_lint_rejects_is_repaired_and_what_it_accepts_is_kept() {
    // Its switch leads straight to the loop's merge block and continue target.
    let valid = run(&["repair", "loop.spv"], b"").stdout;
    assert!(run(&["lint", "-", "--only", "invalid"], &valid).status.success());
    assert_eq!(run(&["repair", "-"], &valid).stdout, valid);

    // The loop's merge block and its continue target change places.
    let at = 4 * valid.chunks(4).position(|word| word == [246, 0, 4, 0]).unwrap();
    let mut swapped = valid.clone();
    swapped[at + 4..at + 12].rotate_left(4);
    assert_eq!(run(&["lint", "-", "--only", "invalid"], &swapped).status.code(), Some(3));
    let repaired = run(&["repair", "-"], &swapped);
    assert!(repaired.status.success() && repaired.stdout == valid);
    assert!(String::from_utf8_lossy(&repaired.stderr).contains("now has an `OpLoopMerge`"));
}

#[test]
fn a_refusal_writes_nothing() {
    let refused = run(&["repair", "loop.spvasm"], b"");
    assert_eq!((refused.status.code(), refused.stdout.len()), (Some(1), 0));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("spirv-as"));
}
