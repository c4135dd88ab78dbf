//! The findings of one file, as lines for a terminal.

use crate::console;
use indexmap::IndexMap;
use structurizer::Function;
use structurizer::debug::findings::{Finding, Kind, Linter};
use structurizer::strategy::Names;
use structurizer::write::Printable;
use structurizer::write::diagnostic::Reporter;

/// The most names that a message lists.
const NAMED: usize = 8;

/// What any command says unasked, because it bears on the output.
const UNASKED: [Kind; 2] = [Kind::Reader, Kind::Wave];

/// A finding, and the functions that have it.
pub struct Remark<'a> {
    pub finding: Finding,
    pub functions: Vec<&'a Function>,
}

/// Prints to standard error what a user should know of some functions of one file.
pub fn report(functions: &[Function], linter: Linter, reporter: &Reporter) {
    for remark in gather(functions, &linter.only(&UNASKED)) {
        console::show(&remark.lines(functions.len(), reporter));
    }
}

/// The same, for the reader's notes alone.
pub fn notes(functions: &[Function], linter: Linter, reporter: &Reporter) {
    report(functions, linter.only(&[Kind::Reader]), reporter);
}

/// Says that node splitting ran out of its budget, if it did.
pub fn splitting(Names { function, structure }: Names) {
    if let Some(note) = structure.prepared.splitting_note() {
        console::say(&format!("note: in `{}`: {note}", Printable(&function.name)));
    }
}

/// The gravest come first. A finding that several functions share is listed once.
pub fn gather<'a>(functions: &'a [Function], linter: &Linter) -> Vec<Remark<'a>> {
    let mut remarks = IndexMap::new();
    for (index, function) in functions.iter().enumerate() {
        for finding in linter.check(function) {
            let key = (finding.sentence.to_string(), finding.span.map(|span| (index, span.start)));
            let remark = remarks.entry(key).or_insert(Remark { finding, functions: Vec::new() });
            remark.functions.push(function);
        }
    }
    let mut remarks: Vec<_> = remarks.into_values().collect();
    remarks.sort_by_key(|remark| remark.finding.severity);
    remarks
}

impl Remark<'_> {
    /// `among` is how many functions were checked.
    pub fn lines(&self, among: usize, reporter: &Reporter) -> String {
        let (Self { finding, functions }, first) = (self, self.functions[0]);
        let is_of_all = finding.span.is_none() && functions.len() == among;
        let line = finding.line.map(|line| format!(", on {}", first.describe_line(line)));
        let whose = format!("in {}{}: ", listed(functions), line.unwrap_or_default());
        let whose = if is_of_all { "" } else { &whose };
        let message = format!("{whose}{} [{}]", finding.sentence, finding.kind.name());
        let mut lines = reporter.remark(finding.severity.name(), finding.span, &message);
        // A sentence names a single edge itself.
        if finding.witness.len() > 2 {
            let path = Vec::from_iter(finding.witness.iter().map(|&block| first.block_name(block)));
            lines += &format!("  path: {}\n", Printable(&path.join(" → ")));
        }
        if let Some(fix) = &finding.fix {
            lines += &format!("  help: {}\n", Printable(&fix.to_string()));
        }
        lines
    }
}

fn listed(functions: &[&Function]) -> String {
    let names = functions.iter().take(NAMED).map(|function| format!("`{}`", function.name));
    let (shown, more) = (Vec::from_iter(names).join(", "), functions.len().saturating_sub(NAMED));
    if more > 0 { format!("{shown} and {more} more") } else { shown }
}
