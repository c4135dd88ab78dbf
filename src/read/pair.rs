//! Reads a structurizer's input and its output, and has them checked.

use super::{Format, Source, bril, llvm, program, spirv};
use crate::ir::{Diagnostic, Function, Module};
use crate::verify::pair::form::Side;
use crate::verify::pair::{self, Checked, Report};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::rc::Rc;

/// Those of one file. A reader shares each with its routine, from which it moves to the report.
pub(super) type Functions = Vec<Rc<Function>>;

/// What is wrong with one of two files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    /// The file.
    pub side: Side,
    /// Its span refers to that file's [`Source`].
    pub problem: Diagnostic,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.side.name(), self.problem)
    }
}

impl std::error::Error for Refusal {}

/// Decides whether AFTER behaves as BEFORE, given as `[before, after]`.
///
/// ```
/// use structurizer::verify::pair::Conclusion;
///
/// let before = b"@main(n: int) { print n; }";
/// let after = b"@main(m: int) { jmp .next; .next: k: int = id m; print k; }";
/// assert_eq!(structurizer::read::check_pair([before, after])?.conclusion(), Conclusion::Alike);
/// # Ok::<(), structurizer::read::Refusal>(())
/// ```
pub fn check_pair(files: [&[u8]; 2]) -> Result<Report, Refusal> {
    let [before, after] = Side::BOTH.map(|side| Source::decode(files[side]).map_err(blame(side)));
    check_sources([&before?, &after?], None)
}

/// The same for files that are decoded, and if asked, for only BEFORE's function of one name.
///
/// They are two LLVM or DXIL modules, two SPIR-V modules or two Bril programs. Or else BEFORE is of
/// any format, and AFTER is a structured program in our JSON or text form.
pub fn check_sources(sources: [&Source; 2], only: Option<&str>) -> Result<Report, Refusal> {
    let before = whole(sources[Side::Before]).map_err(blame(Side::Before))?;
    let after = &*sources[Side::After].text;
    if program::is_program(after) {
        return check_programs(before, after, only).map_err(blame(Side::After));
    }
    let modules = [before, whole(sources[Side::After]).map_err(blame(Side::After))?];
    check_modules(sources, modules, only)
}

/// The same for two modules that have been read [`whole`] from those sources.
pub(crate) fn check_modules(
    sources: [&Source; 2],
    modules: [Module; 2],
    only: Option<&str>,
) -> Result<Report, Refusal> {
    let texts = sources.map(|source| &*source.text);
    let functions = modules.map(|module| module.functions.into_iter().map(Rc::new).collect());
    let pair = match shared_language(sources) {
        Some(Format::Llvm) => llvm::pair(texts, functions)?,
        Some(Format::Spirv) => spirv::pair(texts, functions)?,
        Some(_) => bril::pair(functions)?,
        None => {
            let [before, after] = sources.map(|source| source.format);
            let message = format!("{} cannot be held against {}", after.name(), before.name());
            let help = "give two LLVM, SPIR-V or Bril files, or a graph and then its structured \
                        program, as `--emit json` or `--emit text` writes one";
            return Err(blame(Side::After)(Diagnostic::new(message, help)));
        }
    };
    Ok(pair::check(pair, only))
}

/// Whether two files are of formats that can be checked in this order.
pub fn could_be_pair(sources: [&Source; 2]) -> bool {
    let [before, after] = sources.map(|source| program::is_program(&source.text));
    !before && (after || shared_language(sources).is_some())
}

fn shared_language(sources: [&Source; 2]) -> Option<Format> {
    let [before, after] = sources.map(|source| match source.format {
        Format::Llvm | Format::Dxil => Some(Format::Llvm),
        Format::Spirv | Format::SpirvText => Some(Format::Spirv),
        Format::Bril | Format::BrilJson => Some(Format::Bril),
        _ => None,
    });
    before.filter(|_| before == after)
}

fn blame(side: Side) -> impl Fn(Diagnostic) -> Refusal {
    move |problem| Refusal { side, problem }
}

/// Refuses a file with a part that cannot be read, since that might be the one that differs.
pub(crate) fn whole(source: &Source) -> Result<Module, Diagnostic> {
    let module = source.parse()?;
    module.problems.first().cloned().map_or(Ok(module), Err)
}

/// Holds each function of a module, or only one, against its program in our JSON or text form.
pub fn check_programs(
    graphs: Module,
    text: &str,
    only: Option<&str>,
) -> Result<Report, Diagnostic> {
    let (written, mut report) = (program::split(text)?, Report::default());
    let is_single = written.len() == 1 && (graphs.functions.len() == 1 || only.is_some());
    let by_name = HashMap::from_iter(written.iter().rev().map(|it| (&*it.name, it)));
    for function in graphs.functions.iter().filter(|it| only.is_none_or(|name| name == it.name)) {
        match if is_single { written.first() } else { by_name.get(&*function.name).copied() } {
            Some(written) => {
                let (program, selectors) = written.read(function, text)?;
                report.functions.push(Checked::of_program(function, &program, &selectors));
            }
            None => report.doubts.push(format!("`{}` is in BEFORE only", function.name)),
        }
    }
    Ok(report)
}
