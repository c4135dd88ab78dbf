//! One function against another, and a graph against a program that was written out.

mod bril;
mod llvm;
mod machine;
mod mutants;
mod programs;
mod spirv;
mod tools;

use structurizer::read::check_pair;
use structurizer::verify::pair::{Conclusion, Report};

fn report(before: &str, after: &str) -> Report {
    check_pair([before.as_bytes(), after.as_bytes()]).unwrap()
}

#[track_caller]
fn assert_alike(before: &str, after: &str) {
    assert_eq!(report(before, after).objection(), None);
}

/// `words` are a part of the reason.
#[track_caller]
fn assert_verdict(before: &str, after: &str, conclusion: Conclusion, words: &str) {
    let report = report(before, after);
    let objection = report.objection().unwrap_or_default();
    assert!(
        report.conclusion() == conclusion && objection.contains(words),
        "{:?}: {objection}",
        report.conclusion()
    );
}

#[track_caller]
fn assert_differs(before: &str, after: &str, words: &str) {
    assert_verdict(before, after, Conclusion::Different, words);
}

#[track_caller]
fn assert_refused(before: &str, after: &str, words: &str) {
    let refusal = check_pair([before.as_bytes(), after.as_bytes()]).unwrap_err().to_string();
    assert!(refusal.contains(words), "{refusal}");
}

/// The text with its first `old` replaced, which it must have.
#[track_caller]
fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "{old}");
    text.replacen(old, new, 1)
}
