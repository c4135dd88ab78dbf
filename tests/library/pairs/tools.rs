//! Other people's structurizers.

use std::io::Write;
use std::process::{Command, Stdio};

/// What a command prints for an input, if it succeeds.
pub fn piped(program: &str, arguments: &[&str], input: &[u8]) -> Option<Vec<u8>> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap_or_else(|_| panic!("install {program}, or use ./run"));
    // These read all their input before they print, unless they refuse their arguments.
    child.stdin.take().unwrap().write_all(input).ok();
    Some(child.wait_with_output().unwrap()).filter(|it| it.status.success()).map(|it| it.stdout)
}

/// LLVM's `structurizecfg`, after the passes that it needs. One of them has had two names.
pub fn structurizecfg(text: &str) -> String {
    let run = |lowering| {
        let passes = format!("-passes=mergereturn,{lowering},unify-loop-exits,structurizecfg");
        piped("opt", &["-S", &passes], text.as_bytes())
    };
    String::from_utf8(["lower-switch", "lowerswitch"].into_iter().find_map(run).unwrap()).unwrap()
}
