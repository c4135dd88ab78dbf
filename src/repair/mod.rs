//! Gives back a SPIR-V module whose control flow is valid, and that computes the same.
//!
//! A function that breaks no rule keeps its words. If one merge instruction can mend it, only that
//! changes. Any other is structurized: `flow` makes its new graph, `values`, `conditions` and `phis`
//! bring its values through that, and `emit` writes it. All of this works on the module's own words,
//! so instructions that are newer than the grammar pass through.
//!
//! A [`Draft`] does not give out its bytes. They are had only once the readers, the validator and
//! the checker, which share none of this logic, have accepted them.

mod additions;
mod body;
mod conditions;
mod emit;
mod flow;
mod grammar;
mod mend;
mod phis;
mod stand_ins;
mod summary;
mod values;
mod words;

pub use summary::Change;

use crate::ir::Diagnostic;
use crate::read::{Format, Source, check_modules, check_pair, check_size, is_spirv, whole};
use crate::verify::structured::Constructs;
use additions::Additions;
use mend::{Remedy, mend};
use words::{BOUND, MAX_BOUND, Words};

/// A valid module, and how it differs from the input.
#[derive(Clone, Debug)]
pub struct Repaired {
    /// A binary, in the input's byte order. With no changes it is the input.
    pub bytes: Vec<u8>,
    /// One for each function that had to change.
    pub changes: Vec<Change>,
}

/// Mends the structured control flow of a binary SPIR-V module.
pub fn repair(bytes: &[u8]) -> Result<Repaired, Diagnostic> {
    Draft::new(bytes)?.check()
}

/// A repair that is yet to be checked.
pub struct Draft<'a> {
    input: &'a [u8],
    output: Vec<u8>,
    /// What is checked in place of those two, if they have instructions that the grammar lacks.
    stand_ins: Option<[Vec<u8>; 2]>,
    /// For each function with a body, what was done to it.
    remedies: Vec<Option<Remedy>>,
}

impl<'a> Draft<'a> {
    /// Makes the repair.
    pub fn new(input: &'a [u8]) -> Result<Self, Diagnostic> {
        check_size(input.len() as u64)?;
        if !is_spirv(input) {
            return Err(no_binary(input));
        }
        let module = Words::read(input)?;
        let (mut additions, mut functions) = (Additions::new(&module), Vec::new());
        let (mut remedies, mut copied) = (Vec::new(), module.globals_end);
        for body in module.bodies.iter().filter(|_| !module.is_kernel()) {
            remedies.push(mend(&module, body, &mut additions)?.map(|(remedy, words)| {
                functions.extend(&module.words[copied..body.range.start]);
                functions.extend(words);
                copied = body.range.end;
                remedy
            }));
        }
        if functions.is_empty() {
            return Ok(Self {
                input,
                output: input.to_vec(),
                stand_ins: None,
                remedies: Vec::new(),
            });
        }
        if additions.bound > MAX_BOUND {
            let message = "the repair would need more than 4,194,303 ids, which is SPIR-V's limit";
            return Err(Diagnostic::new(
                message,
                "run `spirv-opt --compact-ids`, or split the module",
            ));
        }
        let (decorated, globals) =
            module.words[..module.globals_end].split_at(module.decorations_end);
        let Additions { bound, decorations, globals: new_globals, .. } = additions;
        let rest = &module.words[copied..];
        let mut words = [decorated, &decorations, globals, &new_globals, &functions, rest].concat();
        words[BOUND] = bound;
        let stand_ins = stand_ins::substitute(&module, &words);
        Ok(Self { input, output: module.to_bytes(&words), stand_ins, remedies })
    }

    /// Validates the result, and proves that it behaves as the input.
    pub fn check(self) -> Result<Repaired, Diagnostic> {
        if self.remedies.is_empty() {
            return Ok(Repaired { bytes: self.output, changes: Vec::new() });
        }
        let sources = [Source::decode(self.input)?, Source::decode(&self.output)?];
        let [before, after] = sources.each_ref().map(|source| whole(source).map_err(unplaced));
        let modules = [before?, after?];
        let [before, after] = modules.each_ref().map(|module| &module.functions);
        for function in after {
            let constructs = Constructs::of(function);
            if let Some(&violation) = constructs.violations().first() {
                let (name, fault) = (&function.name, constructs.explain(violation, function).fault);
                return Err(rejected(format!("would not be valid: in `{name}`, {fault}")));
            }
        }
        let pairs = self.remedies.iter().zip(before.iter().zip(after));
        let changes =
            pairs.filter_map(|(remedy, (old, new))| Some(Change::new(remedy.as_ref()?, old, new)));
        let changes = changes.collect();
        let report = match &self.stand_ins {
            Some([before, after]) => check_pair([before, after]),
            None => check_modules(sources.each_ref(), modules, None),
        };
        let report = report.map_err(|refusal| unplaced(refusal.problem))?;
        if let Some(objection) = report.objection() {
            return Err(rejected(format!(
                "could not be proved to behave as the input: {objection}"
            )));
        }
        Ok(Repaired { bytes: self.output, changes })
    }
}

/// A place in a disassembly that the user has not seen is of no use.
fn unplaced(problem: Diagnostic) -> Diagnostic {
    Diagnostic { span: None, ..problem }
}

fn rejected(reason: String) -> Diagnostic {
    let help = "if spirv-val finds no fault in the input but its merges, please report this";
    Diagnostic::new(format!("nothing is written, since the repaired module {reason}"), help)
}

fn no_binary(input: &[u8]) -> Diagnostic {
    match Source::decode(input).map(|source| source.format) {
        Ok(Format::SpirvText) => Diagnostic::new(
            "this is SPIR-V assembly, and repair needs a binary",
            "assemble it first, with `spirv-as FILE -o FILE.spv`",
        ),
        Ok(format) => Diagnostic::new(
            format!("this is {}, and repair needs a binary SPIR-V module", format.name()),
            "compile it to SPIR-V first",
        ),
        Err(problem) => problem,
    }
}
