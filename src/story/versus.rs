//! One function under two strategies: what stands for what, and whether a trampoline is needed twice.

use super::Story;
use crate::ir::Edge;
use crate::program::{ControlFlow, Label, Op, Operand, Selector};
use crate::strategy::Way;
use crate::trace::sentence::{code, say};
use crate::trace::{Sentence, Subject};
use crate::transform::prepare::Origin;
use std::cmp::Reverse;

/// The most jumps across one trampoline that are followed through the other program.
const FOLLOWED: usize = 64;

/// What it takes to steer one edge to its target. The cheapest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// Plain jumps at most.
    Nothing,
    /// A test of one of the strategy's own selectors.
    Test,
    /// A test that passes a jump on.
    Trampoline,
}

/// What became of one run's trampoline in another.
#[derive(Clone, Debug)]
pub struct Fate {
    /// What the other run has on the same way.
    pub need: Need,
    /// Its subjects are those of the first run.
    pub sentence: Sentence,
    /// The way through the other program that the sentence speaks of.
    pub route: Vec<Subject>,
}

#[doc(hidden)]
impl Story {
    /// What stands for a subject of this run in another run of the same function.
    pub fn counterpart(&self, subject: Subject, other: &Self) -> Option<Subject> {
        let (own, theirs) = (&self.structure, &other.structure);
        // One repair makes the same copies under every strategy.
        let is_same_repair =
            own.prepared.repairs.split_cycles == theirs.prepared.repairs.split_cycles;
        let shared = |block| if is_same_repair { block } else { own.prepared.uncopied(block) };
        let edge_of = |edge| {
            let Edge { from, to } = self.input_edge(edge)?;
            Some(Subject::Edge(Edge { from: shared(from), to: shared(to) }))
        };
        match subject {
            _ if own.method == theirs.method && is_same_repair => Some(subject),
            Subject::Block(block) if own.prepared.is_copy(block) => {
                Some(Subject::Block(shared(block)))
            }
            Subject::Block(block) => own.prepared.original(block).map(Subject::Block),
            Subject::Edge(edge) => edge_of(edge),
            Subject::Label(label) => {
                let header = own.prepared.original(own.loops[own.loop_of(label)?].header)?;
                theirs.label_of(theirs.loops.headed_by(header)?).map(Subject::Label)
            }
            Subject::Trampoline(label) => {
                let first = own.crossings.trampolines().iter().find(|it| it.crossed == label)?;
                edge_of(own.labelled.provenance(first.jump as usize).edge()?)
            }
            Subject::Statement(id) => {
                let at = own.labelled.position(id)?;
                let guarded = || own.labelled.ops[at..].iter().find_map(|op| op.runs());
                let stand_in = Subject::all_of_op(&own.labelled, at).get(1).copied();
                self.counterpart(stand_in.or_else(|| guarded().map(Subject::Block))?, other)
            }
        }
    }

    /// Why `other` does or does not need each of some trampolines of this run.
    pub fn fates(&self, labels: &[Label], other: &Self) -> Vec<Fate> {
        let flows = [&self.structure.labelled, &other.structure.program].map(ControlFlow::new);
        let repeats = flows[0].repeating_loops();
        labels.iter().map(|&label| self.fate(label, repeats[label], other, &flows)).collect()
    }

    fn fate(
        &self,
        label: Label,
        repeats: bool,
        other: &Self,
        [own, theirs]: &[ControlFlow; 2],
    ) -> Fate {
        let (names, ops) = (self.names(), &theirs.program.ops);
        let [here, there] = [self, other].map(|story| story.strategy.name());
        if other.structure.method == self.structure.method {
            let sentence = say!(names, format!("Under {there}, this graph gets the same program."));
            return Fate {
                need: Need::Trampoline,
                sentence,
                route: vec![Subject::Trampoline(label)],
            };
        }
        let need_of = |op: Op| match op.operand() {
            _ if op.is_trampoline() => Need::Trampoline,
            // Both runs have the dispatcher.
            Some(Operand::Selector(selector)) if selector != Selector::ENTRY => Need::Test,
            _ => Need::Nothing,
        };
        let dearest =
            |way: &Way| way.ops.iter().rev().map(|&at| ops[at]).max_by_key(|&op| need_of(op));
        let need_on = |way: &Way| dearest(way).map_or(Need::Nothing, need_of);
        let edges = self.jumps_across(own, label).into_iter();
        let edges = edges.filter_map(|at| self.input_edge(own.program.provenance(at).edge()?));
        let ways = edges
            .take(FOLLOWED)
            .filter_map(|edge| Some((edge, Way::of(other.names(), theirs, edge)?)));
        let Some((edge, way)) = ways.min_by_key(|(_, way)| Reverse(need_on(way))) else {
            let rest = format!(". Under {there}, those have no trampoline of their own.");
            let sentence = say!(names, "Only jumps of a repair cross ", label, rest);
            return Fate { need: Need::Nothing, sentence, route: Vec::new() };
        };
        let cause = match repeats {
            true => say!(names, edge, " leaves the real ", label, " and jumps on."),
            false => {
                say!(names, label, " exists only to skip blocks, and ", edge, " has to cross it.")
            }
        };
        let jumps = way.ops.iter().filter(|&&at| ops[at].jump().is_some()).count();
        let outcome = match (dearest(&way).filter(|&op| need_of(op) != Need::Nothing), jumps) {
            (Some(trampoline @ Op::If(test)), _) if trampoline.is_trampoline() => say!(
                names,
                "a trampoline too: on its way it mixes with control for other blocks, which only ",
                code(other.names().test(test)),
                " can part from it."
            ),
            (Some(op), _) => say!(
                names,
                "no trampoline, but it stores its way in ",
                op.operand().map(|operand| code(other.names().operand(operand))),
                ", and a later test of that leads it on."
            ),
            (None, 0) => say!(names, "none: it just falls to its target."),
            (None, 1) => say!(
                names,
                "none: it takes one plain jump, and meets no control for another block after it."
            ),
            (None, _) => say!(
                names,
                "none: it takes one plain jump after another, and all control that joins it has the same target."
            ),
        };
        let stops = way.ops.iter().map(|&at| Subject::of_op(theirs.program, at));
        Fate {
            need: need_on(&way),
            sentence: say!(
                names,
                format!("Under {here}, "),
                cause,
                format!(" Under {there}, that edge needs "),
                outcome
            ),
            route: stops.chain([Subject::Block(edge.to)]).collect(),
        }
    }

    /// The edge between blocks of the input, or their copies, that runs along an edge of this run.
    pub(super) fn input_edge(&self, edge: Edge) -> Option<Edge> {
        let prepared = &self.structure.prepared;
        let edge = match prepared.origins[edge.from] {
            Origin::Store { from, .. } => Edge { from, to: edge.from },
            _ => edge,
        };
        if !prepared.is_invented(edge.from) && !prepared.is_invented(edge.to) {
            return Some(edge);
        }
        let from = prepared.original(edge.from)?;
        match prepared.choice(edge) {
            Some((Operand::Edge(_), index)) => {
                Some(Edge { from, to: self.function.graph.targets(from)[index as usize] })
            }
            _ => Some(edge),
        }
    }
}
