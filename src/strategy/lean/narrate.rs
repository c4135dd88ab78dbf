//! The words for lean's steps, and what each is about.

use super::emit::Part;
use super::sketch::{Mark, Question, Store};
use super::{Event, Lean};
use crate::analysis::Loops;
use crate::ir::{BlockId, Edge};
use crate::program::{
    Condition, ControlFlow, JumpKind, Label, Op, Operand, Program, Selector, Test,
};
use crate::strategy::{Context, Frame, Way};
use crate::trace::sentence::{JumpName, code, count, say};
use crate::trace::{Narration, Sentence, Subject};
use crate::transform::prepare::Origin;

pub struct Narrator<'a> {
    pub run: Context<'a>,
    pub lean: &'a Lean,
}

impl Narrator<'_> {
    pub fn subjects(&self, event: Event) -> Vec<Subject> {
        use Subject::Block;
        let statement = |at, part| Subject::Statement(self.lean.numbering.statement(at, part));
        match event {
            Event::Placed(block) => vec![Block(block)],
            Event::NaturalInterval(id) => {
                Vec::from_iter(self.run.structure.label_of(id).map(Subject::Label))
            }
            Event::Weighed { near, far, .. } => vec![Block(near), Block(far)],
            Event::Compared { .. } => Vec::new(),
            Event::Wrapped(at) => vec![Subject::Label(self.lean.numbering.label(at))],
            Event::Written(at) => Vec::from_iter(self.block(at).map(Block)),
            Event::Branched(at) | Event::Flattened(at) => {
                [statement(at, Part::First)].into_iter().chain(self.block(at).map(Block)).collect()
            }
            Event::Tested(at, near) => vec![statement(at, Part::First), Block(near)],
            Event::Mixed(edges) => edges.map(Subject::Edge).into(),
            Event::Jumped(at) | Event::Dropped(at) => {
                vec![statement(at, Part::Second), Subject::Edge(self.slot(at).0)]
            }
            Event::Stored(at) => {
                let (edge, store) = self.slot(at);
                let edge = (store == Some(Store::Tag)).then_some(Subject::Edge(edge));
                [statement(at, Part::First)].into_iter().chain(edge).collect()
            }
        }
    }

    /// The block that a mark writes, or whose edges it tells apart.
    fn block(&self, at: u32) -> Option<BlockId> {
        match (self.lean.marks[at as usize], self.test(at).map(|it| it.condition.operand())) {
            (Mark::Block(block), _) | (_, Some(Operand::Edge(block))) => Some(block),
            (Mark::Switch(index), _) => Some(self.lean.switches.all[index as usize].block),
            _ => None,
        }
    }

    fn loops(&self) -> &Loops {
        self.lean.widened.as_ref().unwrap_or(&self.run.structure.loops)
    }

    fn test(&self, at: u32) -> Option<Test> {
        let Mark::If { question: Question::Test(test), .. } = self.lean.marks[at as usize] else {
            return None;
        };
        Some(test)
    }

    fn slot(&self, at: u32) -> (Edge, Option<Store>) {
        let Mark::Slot { edge, store, .. } = self.lean.marks[at as usize] else {
            unreachable!("not a slot")
        };
        (edge, store)
    }

    pub fn event(&self, event: Event, frame: &Frame) -> Narration {
        let names = self.run.names;
        let program = || frame.program.as_ref().expect("the program is sketched");
        let sentence = match event {
            Event::Placed(block) => return self.placed(block),
            Event::NaturalInterval(id) => {
                let (blocks, header) =
                    (self.loops().blocks(id), self.run.structure.loops[id].header);
                let rest = ". It holds the blocks of that loop and no other, since that decides which lanes run them together.";
                let sentence =
                    say!(names, "The loop of ", header, " becomes ", names.natural_loop(id), rest);
                return (sentence, blocks.iter().copied().map(Subject::Block).collect());
            }
            Event::Weighed { near, far, saving, price } => self.weighed([near, far], saving, price),
            Event::Compared { bare, wrapped } => self.compared(bare, wrapped),
            Event::Wrapped(at) => return self.wrapped(self.lean.numbering.label(at)),
            Event::Written(at) => {
                let rest = " has arrived, and no other, so it is written here.";
                say!(names, "All control that is headed for ", self.block(at), rest)
            }
            Event::Branched(at) => self.branched(at, program()),
            Event::Jumped(at) => self.jumped(at, program()),
            Event::Mixed([first, second]) => say!(
                names,
                "Control for ",
                first.to,
                " and control for ",
                second.to,
                " fall out of the same ",
                code("if"),
                ", and neither has a loop to jump out of. So they share a path until a test parts them."
            ),
            Event::Tested(at, near) => self.tested(at, near),
            Event::Stored(at) => self.stored(at),
            Event::Dropped(at) => {
                let rest = " gets to the same place by falling on, so its own jump goes.";
                say!(names, "Control on ", self.slot(at).0, rest)
            }
            Event::Flattened(_) => {
                let rest = " can end in a jump or a return, so the other arm follows it with no ";
                say!(
                    names,
                    "One arm of this ",
                    code("if"),
                    rest,
                    code("else"),
                    ", and nests one level less."
                )
            }
        };
        (sentence, Vec::new())
    }

    pub fn explain(&self, events: &[Event], subject: Subject) -> Option<Narration> {
        let (at, part) = match subject {
            Subject::Statement(id) => self.lean.numbering.mark_of(id)?,
            Subject::Label(label) if self.run.structure.loop_of(label).is_none() => {
                return Some(self.wrapped(label));
            }
            _ => return None,
        };
        let sentence = events.iter().find_map(|&event| match event {
            _ if part != Part::First || event.mark() != Some(at) => None,
            Event::Branched(_) => Some(self.branched(at, &self.run.structure.labelled)),
            Event::Tested(_, near) => Some(self.tested(at, near)),
            Event::Stored(_) => Some(self.stored(at)),
            _ => None,
        })?;
        Some((sentence, Vec::new()))
    }

    fn placed(&self, block: BlockId) -> Narration {
        let Context { names, structure, dominators, .. } = self.run;
        let (loops, edges) = (self.loops(), structure.forward_edges_to(block));
        let sources: Vec<_> = edges.iter().map(|edge| edge.from).collect();
        let sentence = match (dominators.parent(block), structure.prepared.origins[block]) {
            (None, _) => say!(names, block, " is the entry, so it comes first."),
            (_, Origin::Latch { header }) => {
                say!(names, block, " is empty, and only ends the loop of ", header, ".")
            }
            (Some(parent), _) if loops.innermost(block) != structure.loops.innermost(block) => {
                say!(
                    names,
                    block,
                    " never leads back to its header, but the input has it inside ",
                    loops.innermost(block).map(|id| names.natural_loop(id)),
                    ". So it stays there, under ",
                    parent,
                    ", and lanes run it in their own round."
                )
            }
            (Some(parent), _) => {
                let around = std::iter::successors(loops.innermost(parent), |&id| loops[id].parent);
                match around.take_while(|&id| !loops.holds(id, block)).last() {
                    Some(left) => say!(
                        names,
                        "The immediate dominator of ",
                        block,
                        " is ",
                        parent,
                        ", but it is no part of the loop of ",
                        loops[left].header,
                        ". So it goes after that loop."
                    ),
                    None if sources.len() == 1 => {
                        say!(
                            names,
                            "Only ",
                            parent,
                            " leads to ",
                            block,
                            ", so it goes right under that."
                        )
                    }
                    None => say!(
                        names,
                        "The paths from ",
                        &sources[..],
                        " meet at ",
                        block,
                        ", so it goes after them all, under its immediate dominator ",
                        parent,
                        "."
                    ),
                }
            }
        };
        (sentence, edges.into_iter().map(Subject::Edge).collect())
    }

    fn weighed(&self, [near, far]: [BlockId; 2], saving: u32, price: u32) -> Sentence {
        let verdict = if saving > price { "is worth trying" } else { "would save nothing" };
        say!(
            self.run.names,
            "In a first draft, control for ",
            far,
            " has to get past ",
            near,
            format!(", which costs {saving} in tests and stores. A loop to "),
            code("break"),
            format!(" out of costs about {price}, so it {verdict}.")
        )
    }

    fn compared(&self, bare: u32, wrapped: Option<u32>) -> Sentence {
        let words = match wrapped {
            Some(wrapped) if wrapped <= bare => format!(
                "With those loops the overhead is {wrapped}, and without them {bare}. So they stay."
            ),
            Some(wrapped) => format!(
                "With those loops the overhead is {wrapped}, and without them only {bare}. So they go."
            ),
            None => format!(
                "Those loops would save too little of an overhead of {bare} to be worth a second draft."
            ),
        };
        say!(self.run.names, words)
    }

    fn wrapped(&self, label: Label) -> Narration {
        let Context { names, structure, chart, .. } = self.run;
        let (interval, graph) = (chart.intervals[label], &structure.prepared.graph);
        let inside = chart.blocks_in(interval).iter().rev().skip(1).rev();
        let edges =
            inside.flat_map(|&from| graph.targets(from).iter().map(move |&to| Edge { from, to }));
        let mut edges: Vec<_> =
            edges.filter(|edge| chart.order.position(edge.to) >= interval.end).collect();
        edges.dedup();
        let leaving =
            if edges.is_empty() { say!(names, "Some control") } else { say!(names, &edges[..]) };
        let sentence = say!(
            names,
            leaving,
            " must get past a block where other paths meet. Synthetic ",
            label,
            " runs once, and makes that a plain ",
            code("break"),
            ", which costs less than a trampoline and its launchers."
        );
        (sentence, edges.into_iter().map(Subject::Edge).collect())
    }

    fn branched(&self, at: u32, program: &Program) -> Sentence {
        let (names, statement) = (self.run.names, self.lean.numbering.statement(at, Part::First));
        let Some(test) = self.test(at) else {
            let rest =
                ". Cases that share a block stand together in one, and are told apart inside it.";
            return say!(
                names,
                "The switch in ",
                self.block(at),
                " stays a ",
                code("switch"),
                rest
            );
        };
        // The arms may have changed places.
        let written = program.position(statement).map(|at| program.ops[at]);
        let test = if let Some(Op::If(written)) = written { written } else { test };
        let reason = match self.block(at) {
            None => say!(names, "The dispatcher asks which entry is meant: "),
            Some(block) => {
                say!(
                    names,
                    block,
                    " is the last block run, so its edges can be told apart for free: "
                )
            }
        };
        say!(names, reason, code(format!("if ({})", names.test(test))), ".")
    }

    fn jumped(&self, at: u32, program: &Program) -> Sentence {
        let (names, (edge, _)) = (self.run.names, self.slot(at));
        let position = program.position(self.lean.numbering.statement(at, Part::Second));
        let Some((position, jump)) = position.and_then(|at| Some((at, JumpName::of(program, at)?)))
        else {
            return say!(
                names,
                "Control on ",
                edge,
                " is at the end of its loop, which repeats by itself."
            );
        };
        let way =
            Way::of(names, &ControlFlow::new(program), edge).map_or(Vec::new(), |way| way.ops);
        let later = way.iter().skip_while(|&&at| at != position).skip(1);
        let outcome = match (jump.1, later.filter(|&&at| program.ops[at].jump().is_some()).count())
        {
            (JumpKind::Continue, _) => {
                say!(names, " starts the next round of ", jump.2, ", so it takes ", jump, ".")
            }
            (JumpKind::Break, 0) => {
                say!(names, " leads out of ", jump.2, ", so it takes ", jump, ".")
            }
            (JumpKind::Break, more) => say!(
                names,
                " leads further than ",
                jump.2,
                ". It leaves that by ",
                jump,
                format!(", and needs {} to get to ", count(more, "more jump")),
                edge.to,
                "."
            ),
        };
        say!(names, "Control on ", edge, outcome)
    }

    fn tested(&self, at: u32, near: BlockId) -> Sentence {
        let Some(Test { condition: condition @ Condition::Equals(_, value), .. }) = self.test(at)
        else {
            unreachable!("it tests the selector")
        };
        let names = self.run.names;
        let meaning = match BlockId::numbered(value) {
            None => say!(
                names,
                " means that no launcher has run since the last reset, which leaves ",
                near
            ),
            Some(block) => say!(names, " picks out that for ", block),
        };
        let middle = " has mixed with control that goes further, so a trampoline parts them: ";
        say!(names, "Control for ", near, middle, code(names.test(condition.into())), meaning, ".")
    }

    fn stored(&self, at: u32) -> Sentence {
        let (names, (edge, store)) = (self.run.names, self.slot(at));
        let text = code(names.store(Selector::JUMP, store.map_or(0, |it| it.value(edge))));
        if store == Some(Store::Reset) {
            let rest =
                ", lets paths get through the trampolines below with no launcher of their own.";
            return say!(names, "The selector may be unset or stale here. One reset, ", text, rest);
        }
        let middle = ", so a launcher stores that block's number: ";
        say!(
            names,
            "A trampoline must know that ",
            edge,
            " is headed for ",
            edge.to,
            middle,
            text,
            "."
        )
    }
}
