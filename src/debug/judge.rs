//! Seeded programs for a structurizer, and the marking of its answers.

use super::shrink::{Shrunk, shrink_with_origins};
use crate::analysis::Loops;
use crate::generate::{Computation, Family};
use crate::ir::{BlockId, Diagnostic, Function, Graph, Id};
use crate::read::{Format, Source, check_sources};
use crate::verify::pair::{Report, Side};
use crate::verify::structured::{Constructs, Explanation};
use crate::write::cfg;

/// The sizes of the first and the last program, in blocks.
const SIZES: [usize; 2] = [4, 40];

/// What a structurizer reads. It answers in the same form, but a graph with a structured program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A bare graph in the graph notation.
    Cfg,
    /// LLVM text.
    Llvm,
    /// A SPIR-V binary.
    Spirv,
    /// Bril's text.
    Bril,
    /// Bril's JSON.
    BrilJson,
}

impl Form {
    /// Every form.
    pub const ALL: [Self; 5] = [Self::Cfg, Self::Llvm, Self::Spirv, Self::Bril, Self::BrilJson];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        ["cfg", "llvm", "spirv", "bril", "bril-json"][self as usize]
    }

    /// How the name of its files ends.
    pub fn extension(self) -> &'static str {
        ["cfg", "ll", "spv", "bril", "json"][self as usize]
    }
}

/// One program to structurize.
#[derive(Clone)]
pub struct Case {
    /// The kind of graph that it was made from.
    pub family: Family,
    graph: Graph,
    /// For each block, what decides its instructions.
    seeds: Vec<u64>,
}

impl Case {
    /// The one of this index among `count`. They grow, and go from plain nesting to a shader's
    /// early exits and to gotos. If `has_irreducible`, the last third has any graph at all too.
    pub fn nth(index: usize, count: usize, seed: u64, has_irreducible: bool) -> Self {
        let family = match 12 * index / count {
            0 => Family::Plain,
            1..4 => Family::Shader,
            8.. if has_irreducible && index % 3 == 2 => Family::Wild,
            _ => [Family::Goto, Family::Shader][index % 2],
        };
        let mut rng = fastrand::Rng::with_seed(seed.rotate_left(32) ^ index as u64);
        let graph = family.generate(SIZES[0] + (SIZES[1] - SIZES[0]) * index / count, rng.u64(..));
        Self { family, seeds: graph.blocks().map(|_| rng.u64(..)).collect(), graph }
    }

    fn computation(&self) -> Computation {
        Computation::new(&self.graph, |block| self.seeds[block.index()])
    }

    /// Its file.
    pub fn bytes(&self, form: Form) -> Vec<u8> {
        match form {
            Form::Cfg => cfg::to_string(&self.graph).into(),
            Form::Llvm => self.computation().llvm().into(),
            Form::Spirv => self.computation().spirv(),
            Form::Bril => self.computation().bril().into(),
            Form::BrilJson => self.computation().bril_json().into(),
        }
    }

    /// How many blocks it has in a form. Bril has more, for want of a switch.
    pub fn size(&self, form: Form) -> usize {
        if form == Form::Cfg { self.graph.len() } else { self.computation().graph().len() }
    }

    /// A part of it that still `fails`, and from which no single block or edge can go. The blocks
    /// keep their instructions.
    pub fn shrunk<E>(&self, fails: &mut dyn FnMut(&Self) -> Result<bool, E>) -> Result<Self, E> {
        let part = |Shrunk { graph, origins }: &Shrunk| {
            let seeds = origins.iter().map(|origin: &BlockId| self.seeds[origin.index()]).collect();
            Self { family: self.family, graph: graph.clone(), seeds }
        };
        Ok(part(&shrink_with_origins(&self.graph, &mut |candidate, _| fails(&part(candidate)))?))
    }
}

/// An answer that is valid.
pub struct Marked {
    /// What the checker finds.
    pub report: Report,
    /// False for an irreducible graph, and for SPIR-V that needs merge instructions and has none.
    pub is_structured: bool,
}

/// Checks an answer, given as `[question, answer]`. The error is about the answer.
pub fn mark(sources: [&Source; 2]) -> Result<Marked, Diagnostic> {
    let report = check_sources(sources, None).map_err(|refusal| refusal.problem)?;
    if report.functions.is_empty() {
        return Err(Diagnostic::new("the function is missing", "print the whole program"));
    }
    let mut is_structured = true;
    for function in report.functions.iter().map(|checked| &checked.functions[Side::After]) {
        is_structured &= match sources[Side::Before].format {
            Format::Spirv => has_valid_merges(function)?,
            Format::Cfg => true,
            _ => Loops::find(&function.graph).is_reducible(),
        };
    }
    Ok(Marked { report, is_structured })
}

/// Merge instructions that break a rule are an error. To have none at all is not.
fn has_valid_merges(function: &Function) -> Result<bool, Diagnostic> {
    let constructs = Constructs::of(function);
    let Some(&violation) = constructs.violations().first() else { return Ok(true) };
    if function.blocks.values().iter().all(|block| block.merge_target.is_none()) {
        return Ok(false);
    }
    let Explanation { fault, rule, .. } = constructs.explain(violation, function);
    Err(Diagnostic::new(fault.to_string(), rule).at(function.blocks[violation.block()].span))
}
