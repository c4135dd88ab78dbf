//! Dominance frontiers, one block a step, down the dominator tree.

use super::frame::{in_full, left_out, listed};
use super::{Course, Frame, Row};
use crate::analysis::{Dominators, Frontiers};
use crate::ir::{BlockId, Graph};
use crate::strategy::Names;
use crate::trace::sentence::say;
use crate::trace::{Sentence, Subject};

pub struct Borders(Dominators);

impl Borders {
    pub fn record(graph: &Graph) -> Self {
        Self(Dominators::find(graph))
    }

    fn block(&self, step: usize) -> Option<BlockId> {
        self.0.preorder().get(step.checked_sub(1)?).copied()
    }

    fn found(
        &self,
        names: Names,
        block: BlockId,
        frontiers: &Frontiers,
        frame: &mut Frame,
    ) -> Sentence {
        let (edges, frontier) = (frontiers.edges_of(block), frontiers.of(block));
        frame.witness_blocks(self.0.dominated(block));
        frame.overlay.focus.extend(edges.iter().copied().map(Subject::Edge));
        frontier.iter().for_each(|&it| frame.badge(Subject::Block(it), "frontier".into()));
        let region = match &self.0.dominated(block)[1..] {
            [] => say!(names, " dominates only itself. "),
            others => say!(names, " dominates ", in_full(others), ", besides itself. "),
        };
        let verb = if edges.len() == 1 { " leads" } else { " lead" };
        let way = match &frontier[..] {
            [] => {
                return say!(
                    names,
                    block,
                    region,
                    "No edge leads out of that, so its frontier is empty."
                );
            }
            &[only] if only == block => " back to it",
            _ if frontier.contains(&block) => " out of that or back to it",
            _ => " out of that",
        };
        let own = frontier
            .contains(&block)
            .then_some(" No block strictly dominates itself, so it can be in its own.");
        say!(
            names,
            block,
            region,
            &edges[..],
            verb,
            way,
            ", so its frontier is ",
            in_full(&frontier),
            ".",
            own
        )
    }
}

impl Course for Borders {
    fn steps(&self) -> usize {
        self.0.preorder().len() + 2
    }

    fn subject(&self, step: usize) -> Option<Subject> {
        self.block(step).map(Subject::Block)
    }

    fn frame(&self, names: Names, step: usize) -> Frame {
        let (order, mut frame) = (self.0.preorder(), Frame::new(""));
        let frontiers = Frontiers::new(&names.function.graph, &self.0);
        frame.focus(self.subject(step));
        frame.sentence = match self.block(step) {
            Some(block) => self.found(names, block, &frontiers, &mut frame),
            None if step == 0 => say!(
                names,
                "A block's dominance frontier is where its dominance ends: the blocks that it does not strictly dominate, though it dominates one of their predecessors. There, paths through it meet paths that avoid it.",
                left_out(names)
            ),
            None => say!(
                names,
                "Every block in a frontier is a place where paths join. A value assigned in a block meets other values in that block's frontier, so that is where SSA form puts its phis."
            ),
        };
        let current = self.block(step).map(|_| step - 1);
        frame.table(&["Dominator tree", "Frontier"], order.len(), current, &mut |index| {
            let block = order[index];
            let frontier =
                if index < step { listed(names, &frontiers.of(block)) } else { String::new() };
            Row { depth: self.0.depth(block), ..Row::of_block(names, block) }
                .with(&frontier, current == Some(index))
        });
        frame
    }
}
