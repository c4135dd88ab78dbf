//! The words for ladders and repairs.

use crate::ir::{BlockId, Edge, Id};
use crate::story::Story;
use crate::trace::sentence::{count, say};
use crate::trace::{Narration, Sentence, Subject};
use crate::transform::prepare::Origin;

impl Story {
    pub(in crate::story) fn ladder(&self, switch: BlockId) -> Narration {
        let (names, prepared) = (self.names(), &self.structure.prepared);
        let targets = self.function.graph.targets(prepared.uncopied(switch));
        let (default, cases) = (targets[0], targets.len() - 1);
        if cases == 0 {
            return (
                say!(
                    names,
                    "The switch in ",
                    switch,
                    " has no case, so it becomes a jump to ",
                    default,
                    "."
                ),
                Vec::new(),
            );
        }
        let is_own_rung = |&block: &BlockId| matches!(prepared.origins[block], Origin::Rung { switch: own, .. } if own == switch);
        let sentence = say!(
            names,
            "Only two-way branches can be structurized, so the switch in ",
            switch,
            format!(
                " becomes a ladder that tests its {} in turn and ends at the default, ",
                count(cases, "case")
            ),
            default,
            "."
        );
        (sentence, prepared.invented().filter(is_own_rung).map(Subject::Block).collect())
    }

    pub(super) fn split_cycle(&self, header: BlockId, first: BlockId, count: usize) -> Narration {
        let copies: Vec<_> = (first.index()..first.index() + count).map(BlockId::new).collect();
        let originals: Vec<_> =
            copies.iter().map(|&it| self.structure.prepared.uncopied(it)).collect();
        let sentence = say!(
            self.names(),
            "The cycle through ",
            header,
            " has other entries too. What they reach before ",
            header,
            " is copied: ",
            &originals[..],
            ". Edges from outside now lead to the copies, which leaves the cycle one entry and needs no selector."
        );
        (sentence, copies.into_iter().chain(originals).map(Subject::Block).collect())
    }

    pub(super) fn set_aside(&self) -> Sentence {
        let dead: Vec<_> = self.unreachable().collect();
        let them = if dead.len() == 1 { "it is" } else { "they are" };
        say!(
            self.names(),
            "No path from the entry reaches ",
            &dead[..],
            format!(". vkd3d would have refused the graph; here {them} set aside.")
        )
    }

    pub(in crate::story) fn dispatcher(&self, header: BlockId) -> Narration {
        let (prepared, loops) = (&self.structure.prepared, &self.structure.loops);
        let entries = prepared.entries(header);
        let cycle = loops.headed_by(header).map_or(&[][..], |id| loops.blocks(id));
        let mut inputs: Vec<_> =
            cycle.iter().copied().filter(|&block| !prepared.is_invented(block)).collect();
        inputs.sort_unstable();
        let sentence = say!(
            self.names(),
            "The cycle through ",
            &inputs[..],
            " can be entered at ",
            &entries[..],
            ", so vkd3d would have refused it as irreducible. Every edge to an entry now stores which one it means and jumps to ",
            header,
            ", which tests that."
        );
        let is_own_store = |&block: &BlockId| {
            matches!(prepared.origins[block], Origin::Store { .. })
                && prepared.dispatcher_after(block) == header
        };
        let witnesses = cycle.iter().copied().chain(prepared.invented().filter(is_own_store));
        (sentence, witnesses.map(Subject::Block).collect())
    }

    pub(in crate::story) fn merged_latches(&self, latch: BlockId) -> Narration {
        let header = self.structure.prepared.graph.targets(latch)[0];
        let edges = self.structure.edges_to(latch);
        let latches: Vec<_> = edges.iter().map(|edge| edge.from).collect();
        let sentence = say!(
            self.names(),
            "Several blocks jump back to ",
            header,
            ": ",
            &latches[..],
            ". vkd3d would have refused that, so they now jump to one new latch, ",
            latch,
            "."
        );
        let edges = edges.into_iter().chain([Edge { from: latch, to: header }]).map(Subject::Edge);
        (sentence, edges.chain(latches.into_iter().map(Subject::Block)).collect())
    }
}
