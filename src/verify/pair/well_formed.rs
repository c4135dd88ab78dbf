//! Refuses a function that breaks the rules of SSA form, since it has no meaning to compare.

use super::form::{Operand, Phi, Register, Routine};
use crate::analysis::Dominators;
use crate::ir::{BlockId, Diagnostic, IdVec, Span};

/// Where a register is first assigned.
#[derive(Clone, Copy)]
enum Definition {
    Missing,
    /// In a block, before the instruction of this index.
    At(BlockId, usize),
    /// It is an input or a variable.
    Anywhere,
}

impl Routine {
    /// Each phi must have a source for each edge into its block or, if not `is_per_edge`, for each
    /// block that leads there. Each definition must dominate its uses.
    pub fn check_ssa(&self, is_per_edge: bool) -> Result<(), Diagnostic> {
        let graph = &self.function.graph;
        let (dominators, sources) = (Dominators::find(graph), graph.predecessors());
        let definitions = self.definitions();
        let check_use = |operand: Operand, block: BlockId, index: usize, span: Span| {
            let Some(register) = operand.register() else { return Ok(()) };
            let fault = match definitions[register] {
                Definition::Missing => "is never defined",
                Definition::At(home, ready) if dominators.reaches(block) => {
                    let dominates = dominators.reaches(home) && dominators.dominates(home, block);
                    if dominates && (home != block || ready <= index) {
                        return Ok(());
                    }
                    "is not defined on every path to this use"
                }
                _ => return Ok(()),
            };
            let message = format!("`{}` {fault}", self.registers.text(register));
            Err(Diagnostic::new(message, "a value's definition must dominate its uses").at(span))
        };
        for (block, body) in self.blocks.iter() {
            for phi in &body.phis {
                self.check_sources(phi, &sources[block], is_per_edge)?;
                for &(from, operand) in &phi.sources {
                    check_use(operand, from, usize::MAX, phi.span)?;
                }
            }
            for (index, instruction) in body.instructions.iter().enumerate() {
                for &operand in instruction.action.operands() {
                    check_use(operand, block, index, instruction.span)?;
                }
            }
            if let Some(operand) = body.jump.operand() {
                check_use(operand, block, usize::MAX, self.function.blocks[block].span)?;
            }
        }
        Ok(())
    }

    fn definitions(&self) -> IdVec<Register, Definition> {
        let mut definitions = IdVec::filled(Definition::Missing, self.registers.len());
        self.inputs.keys().for_each(|&input| definitions[input] = Definition::Anywhere);
        for (block, body) in self.blocks.iter() {
            let results = body
                .instructions
                .iter()
                .zip(1..)
                .filter_map(|(it, ready)| Some((it.action.result()?, ready)));
            for (result, ready) in body.phis.iter().map(|phi| (phi.result, 0)).chain(results) {
                definitions[result] = match definitions[result] {
                    Definition::Missing => Definition::At(block, ready),
                    same @ Definition::At(home, _) if home == block => same,
                    _ => Definition::Anywhere,
                };
            }
        }
        definitions
    }

    /// `edges` are the sources of those into the phi's block, in order.
    fn check_sources(
        &self,
        phi: &Phi,
        edges: &[BlockId],
        is_per_edge: bool,
    ) -> Result<(), Diagnostic> {
        let mut sources = phi.sources.clone();
        sources.sort_by_key(|&(from, _)| from);
        let (mut listed, mut edges) =
            (Vec::from_iter(sources.iter().map(|it| it.0)), edges.to_vec());
        if !is_per_edge {
            listed.dedup();
            edges.dedup();
        }
        let same = listed.iter().zip(&edges).take_while(|(listed, edge)| listed == edge).count();
        let torn = sources.windows(2).find(|two| two[0].0 == two[1].0 && two[0].1 != two[1].1);
        let (fault, block) = match (listed.get(same), edges.get(same), torn) {
            (None, None, None) => return Ok(()),
            (None, None, Some(two)) => ("has two values for", two[0].0),
            (Some(&listed), edge, _) if edge.is_none_or(|&edge| listed < edge) => {
                ("has a value too many for", listed)
            }
            (_, edge, _) => ("lacks a value for", edge.copied().unwrap_or(BlockId::ENTRY)),
        };
        let message = format!("this phi {fault} block `{}`", self.function.block_name(block));
        Err(Diagnostic::new(message, "give it one value for each way into its block").at(phi.span))
    }
}
