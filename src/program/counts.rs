//! The size of a program, and of what the structurizer added.

use super::{LabelKind, Op, Operand, Program};

/// What a program spends. They are those of a GPU if the program is lowered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Counts {
    /// The loops that the graph has too.
    pub natural_loops: usize,
    /// The loops that it does not have.
    pub synthetic_loops: usize,
    /// The labelled blocks. A lowered program has none.
    pub labelled_blocks: usize,
    /// The copies of input blocks.
    pub copies: usize,
    /// The statements that test where a jump is going. One may hold two tests.
    pub trampolines: usize,
    /// The stores to any selector.
    pub stores: usize,
    /// The tests of any selector. A switch on one counts as the `if`s that would replace it.
    pub tests: usize,
    /// The most constructs around any one op.
    pub depth: usize,
}

impl Counts {
    /// Synthetic loops, selector stores and selector tests together.
    pub fn overhead(self) -> usize {
        self.synthetic_loops + self.stores + self.tests
    }
}

impl Program {
    /// Counts it as it stands.
    pub fn counts(&self) -> Counts {
        let (mut counts, mut open, mut last_trampoline) = (Counts::default(), Vec::new(), None);
        for (at, &op) in self.ops.iter().enumerate() {
            let reads_selector = matches!(op.operand(), Some(Operand::Selector(_)));
            match op {
                Op::If(_) => counts.tests += usize::from(reads_selector),
                Op::Case(_) if !matches!(self.ops[at - 1], Op::Switch(_)) => {
                    counts.tests += usize::from(open.last() == Some(&true));
                }
                Op::Loop(label) | Op::Labelled(label) => match self.labels[label] {
                    LabelKind::Natural { .. } => counts.natural_loops += 1,
                    LabelKind::Synthetic => counts.synthetic_loops += 1,
                    LabelKind::Block => counts.labelled_blocks += 1,
                },
                Op::Copy { .. } => counts.copies += 1,
                Op::Set(..) => counts.stores += 1,
                Op::End => _ = open.pop(),
                _ => {}
            }
            if op.is_opener() {
                open.push(reads_selector);
                counts.depth = counts.depth.max(open.len());
            }
            if op.is_trampoline() {
                let statement = Some(self.provenance[at].statement);
                counts.trampolines += usize::from(last_trampoline != statement);
                last_trampoline = statement;
            }
        }
        counts
    }
}
