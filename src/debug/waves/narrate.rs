//! A wave and its ambiguities, in sentences.

use super::{Ambiguity, Reason, Wave};
use crate::ir::BlockId;
use crate::story::Story;
use crate::trace::Sentence;
use crate::trace::sentence::{code, count, say};

impl Story {
    /// Why the lanes of a block are ambiguous.
    pub fn tell_ambiguity(
        &self,
        block: BlockId,
        Ambiguity { label: id, reason }: Ambiguity,
    ) -> Sentence {
        let names = self.names();
        match reason {
            Reason::OnTheWayOut => say!(
                names,
                block,
                " lies outside ",
                id,
                ", so lanes run it together afterwards. Code written inside, before a ",
                code("break"),
                ", gives the same graph, and would run once per round."
            ),
            Reason::MovedOut => say!(
                names,
                "The input has ",
                block,
                " inside ",
                id,
                ", but it never leads back to the header. So it moves out, and lanes that left in \
                 different rounds run it together."
            ),
            Reason::HeldIn => say!(
                names,
                block,
                " belongs to ",
                id,
                " only thanks to DXC's ",
                code("dx.break"),
                " edge, which is never taken. Fold that branch, and the graph has it after the \
                 loop, where all lanes meet."
            ),
            Reason::SharedHeader => say!(
                names,
                block,
                " lies in ",
                id,
                ", which has several back edges. Nested loops with one header give the same \
                 graph, and would group the lanes differently."
            ),
            Reason::SeveralEntries => {
                let prepared = &self.structure.prepared;
                let is_alike = |other| prepared.uncopied(other) == prepared.uncopied(block);
                let has_copy =
                    prepared.graph.blocks().any(|it| prepared.is_copy(it) && is_alike(it));
                say!(
                    names,
                    block,
                    " is code of a cycle with several entries. The graph does not say where its \
                     lanes meet; here they meet at the top of ",
                    id,
                    ".",
                    has_copy
                        .then_some(" Lanes in different copies of a block never run it together.")
                )
            }
            Reason::KeptIn => say!(
                names,
                "In the graph ",
                block,
                " lies after ",
                id,
                format!(", but {} writes it inside. ", self.strategy.name()),
                "So lanes that leave in different rounds do not wait for each other, and run it apart."
            ),
            Reason::Scattered => say!(
                names,
                "Each round of ",
                id,
                " takes every lane one block further, and no lane waits. Paths of several lengths \
                 lead to ",
                block,
                ", and only lanes whose paths are equally long run it together."
            ),
        }
    }

    /// Who runs a visit's block, and how they part.
    pub fn tell_visit(&self, wave: &Wave, now: usize) -> Sentence {
        let (names, lanes, visit) = (self.names(), wave.edges.len(), wave.visits[now]);
        let who = match visit.mask.count_ones() as usize {
            1 => format!("Lane {} alone runs ", visit.mask.trailing_zeros()),
            active if active == lanes => format!("All {lanes} lanes run "),
            active => format!("{active} of {lanes} lanes run "),
        };
        let is_same = |other: &&super::Visit| other.drawn == visit.drawn;
        let runs = wave.visits.iter().filter(is_same).count();
        let run = wave.visits[..=now].iter().filter(is_same).count();
        let which = (runs > 1).then(|| format!(" (its run {run} of {runs})"));
        let (targets, mut ways) = (self.function.graph.targets(visit.block), Vec::new());
        for edge in (0..lanes).filter_map(|lane| wave.edge_of(lane, now)) {
            ways.extend(targets.get(edge as usize).filter(|to| !ways.contains(*to)).copied());
        }
        let parting = match &ways[..] {
            _ if targets.is_empty() => say!(names, ". It returns."),
            [] | [_] => say!(names, "."),
            ways => say!(names, ". They split between ", ways, "."),
        };
        let cut = (wave.is_cut && now + 1 == wave.visits.len())
            .then(|| format!(" The wave is left here, after {}.", count(now + 1, "block")));
        say!(names, who, visit.drawn, which, parting, cut)
    }
}
