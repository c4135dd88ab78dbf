//! Why a selected thing exists, and what stands for it in the other views.

use super::{Moment, Story};
use crate::ir::{BlockId, Edge, Id};
use crate::program::{
    Condition, ControlFlow, Crossings, JumpKind, Label, LabelKind, Op, Program, Selector,
    StatementId,
};
use crate::strategy::Structure;
use crate::trace::sentence::{JumpName, Naming, code, count, say};
use crate::trace::{Narration, Sentence, Subject};
use crate::transform::prepare::Origin;

/// The most edges whose conditions one explanation names.
const CONDITIONS_TOLD: usize = 3;

/// Why a subject exists.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// What it is, in a word or two.
    pub title: String,
    /// The reason.
    pub sentence: Sentence,
    /// What to light up along with the subject.
    pub related: Vec<Subject>,
    /// For a jump: the jump itself, each trampoline that it passes, and the block that it reaches.
    pub route: Vec<Subject>,
    /// For an edge, a jump or a trampoline: the block of the input whose branch is behind it.
    pub branch: Option<BlockId>,
}

impl Explanation {
    fn new(title: impl Into<String>, (sentence, related): Narration) -> Self {
        Self { title: title.into(), sentence, related, ..Self::default() }
    }

    fn along(mut self, route: Vec<Subject>) -> Self {
        self.related.extend(&route);
        Self { route, ..self }
    }
}

/// A program, with the launchers and trampolines that are marked in it.
type Marked<'a> = (&'a Program, &'a Crossings);

impl Story {
    /// Explains a subject that this run [has](Self::has), by the program as it is at `moment`.
    #[doc(hidden)]
    pub fn explain(&self, subject: Subject, moment: &Moment) -> Explanation {
        let last = (&self.structure.labelled, &self.structure.crossings);
        let now = moment.program.as_ref().map_or(last, |program| (program, &moment.crossings));
        let mut explanation = match subject {
            Subject::Block(block) => self.explain_block(block),
            Subject::Edge(edge) => self.explain_edge(edge, now),
            Subject::Label(label) => self.explain_label(label, now.0),
            Subject::Trampoline(label) => self.explain_trampoline(label),
            Subject::Statement(id) => self.explain_statement(id, now),
        };
        explanation.title += &self.names().on_line(subject);
        explanation
    }

    /// Adds when the edges behind something are taken.
    fn with_conditions(&self, mut explanation: Explanation, edges: &[Edge]) -> Explanation {
        let names = self.names();
        for &edge in edges.iter().take(CONDITIONS_TOLD) {
            let Some(when) = self.when_taken(edge) else { continue };
            let which = if edges.len() == 1 { say!(names, "The edge") } else { say!(names, edge) };
            explanation.sentence =
                say!(names, explanation.sentence, " ", which, " is taken ", when, ".");
        }
        let source = |&edge: &Edge| self.deciding_edge(edge).unwrap_or(edge).from;
        let branch = edges.first().and_then(|edge| self.structure.prepared.original(source(edge)));
        Explanation { branch, ..explanation }
    }

    /// What the strategy has to say about a subject.
    fn own_reason(&self, subject: Subject) -> Option<Narration> {
        self.recording.ask(|steps| steps.explain(self.context(), subject))
    }

    fn explain_block(&self, block: BlockId) -> Explanation {
        let Structure { prepared, loops, .. } = &self.structure;
        let names = self.names();
        let reason = match prepared.origins[block] {
            _ if !loops.reaches(block) => {
                (say!(names, "No path from the entry reaches it, so it is set aside."), Vec::new())
            }
            Origin::Rung { switch, .. } if switch != block => self.ladder(switch),
            Origin::Store { from, entry, index } => {
                let store = code(names.store(Selector::ENTRY, index));
                let dispatcher = prepared.dispatcher_after(block);
                let sentence = say!(
                    names,
                    "It runs ",
                    store,
                    " on the way from ",
                    from,
                    ", so that ",
                    dispatcher,
                    " goes on to ",
                    entry,
                    "."
                );
                (sentence, vec![Subject::Block(dispatcher), Subject::Block(entry)])
            }
            Origin::Dispatch { header, .. } => self.dispatcher(header),
            Origin::Latch { .. } => self.merged_latches(block),
            Origin::Input | Origin::Rung { .. } => {
                let parent = self.dominators.parent(block);
                let above = parent.map_or(say!(names, "It is the entry"), |parent| {
                    say!(names, "Its immediate dominator is ", parent)
                });
                let below = count(self.dominators.dominated(block).len() - 1, "other block");
                let role =
                    if loops.headed_by(block).is_some() { " and heads " } else { " and lies in " };
                let home =
                    loops.innermost(block).map(|id| say!(names, role, names.natural_loop(id)));
                let copy = prepared
                    .is_copy(block)
                    .then(|| say!(names, "It is a copy of ", prepared.uncopied(block), ". "));
                let sentence = say!(
                    names,
                    copy,
                    above,
                    format!(", and it dominates {below}. It has position "),
                    self.chart.order.position(block),
                    home,
                    "."
                );
                (sentence, Vec::new())
            }
        };
        Explanation::new(format!("Block {}", names.block(block)), reason)
    }

    fn explain_edge(&self, edge: Edge, (program, crossings): Marked) -> Explanation {
        let (Structure { prepared, loops, .. }, order) = (&self.structure, &self.chart.order);
        let names = self.names();
        let title = format!("Edge {} → {}", names.block(edge.from), names.block(edge.to));
        let related = vec![Subject::Block(edge.from), Subject::Block(edge.to)];
        let kind = if !loops.reaches(edge.from) {
            "It is never taken, because no path reaches its source."
        } else if !prepared.graph.targets(edge.from).contains(&edge.to) {
            "Once the graph is prepared, it runs through blocks that the structurizer adds."
        } else if loops.is_back_edge(edge) {
            "It is a back edge, because its target dominates its source."
        } else if order.position(edge.to) == order.position(edge.from) + 1 {
            "It is a forward edge to the next block in the order."
        } else if order.position(edge.to) < order.position(edge.from) {
            "It leads to an earlier block in the order."
        } else {
            "It is a forward edge that skips a position in the order."
        };
        let mut own =
            (0..program.ops.len()).filter(|&at| program.provenance(at).edge() == Some(edge));
        let fate = own.find_map(|at| JumpName::of(program, at));
        let fate = fate.map(|jump| say!(names, " In the program it is ", jump, "."));
        let route = self.route(program, crossings, edge);
        let explanation = Explanation::new(title, (say!(names, kind, fate), related));
        self.with_conditions(explanation.along(route), &[edge])
    }

    fn explain_label(&self, label: Label, program: &Program) -> Explanation {
        let (names, interval) = (self.names(), self.chart.intervals[label]);
        let (cause, mut related) = self.own_reason(Subject::Label(label)).unwrap_or_else(|| {
            let Some(id) = self.structure.loop_of(label) else { return Narration::default() };
            let (to, latches) = (self.structure.loops[id].header, self.structure.loops.latches(id));
            let edges: Vec<_> = latches.iter().map(|&from| Edge { from, to }).collect();
            let noun = if edges.len() == 1 { "edge " } else { "edges " };
            let cause = say!(names, "It comes from the back ", noun, &edges[..], ".");
            (cause, edges.into_iter().map(Subject::Edge).collect())
        });
        let fate = if program.ops.iter().any(|op| op.label() == Some(label)) {
            format!("is the target of {}", count(program.jumps_to(label).count(), "jump"))
        } else {
            "is rewritten away".into()
        };
        related.extend(program.jumps_to(label).map(|at| Subject::of_op(program, at)));
        let kind = match interval.kind {
            LabelKind::Natural { .. } => "Natural loop",
            LabelKind::Synthetic => "Synthetic loop",
            LabelKind::Block => "Labelled block",
        };
        let span =
            format!(" It spans positions [{}, {}) and {fate}.", interval.begin, interval.end);
        Explanation::new(format!("{kind} {}", label.index()), (say!(names, cause, span), related))
    }

    fn explain_trampoline(&self, label: Label) -> Explanation {
        let (names, program) = (self.names(), &self.structure.labelled);
        let jumps = self.jumps_across(&ControlFlow::new(program), label);
        let edges: Vec<_> = jumps.iter().filter_map(|&at| program.provenance(at).edge()).collect();
        let outer = program.labels_around(jumps[0]).skip_while(|&inner| inner != label).nth(1);
        let outer = outer.expect("a far jump has a target");
        let holds = |kind: JumpKind, target| {
            code(names.test(Condition::Equals(Selector::JUMP, kind.code(target)).into()))
        };
        let start = match program.labels()[outer] {
            LabelKind::Block => say!(names, "breaks out of ", outer),
            _ => say!(
                names,
                "continues ",
                outer,
                " if ",
                holds(JumpKind::Continue, outer),
                ", and breaks out of it"
            ),
        };
        let sentence = say!(
            names,
            "A break leaves only ",
            label,
            ", which is not far enough for ",
            &edges[..],
            ". So the trampoline ",
            start,
            " unless ",
            holds(JumpKind::Break, label),
            "."
        );
        let causes =
            jumps.iter().flat_map(|&at| Subject::all_of_op(program, at).into_iter().take(2));
        let related = causes.chain([Subject::Label(label)]).collect();
        let title = format!("Trampoline of {}", names.label_name(label));
        self.with_conditions(Explanation::new(title, (sentence, related)), &edges)
    }

    fn explain_statement(&self, id: StatementId, (program, crossings): Marked) -> Explanation {
        let (names, own) = (self.names(), self.own_reason(Subject::Statement(id)));
        let Some(first) = program.position(id) else {
            let reason = own.map(|(sentence, _)| say!(names, sentence, " "));
            let sentence = say!(names, reason, "The program does not have it at this step.");
            return Explanation::new("Statement", (sentence, Vec::new()));
        };
        let at = first + usize::from(program.is_conditional_jump(first));
        let (op, edge) = (program.ops[at], program.provenance(at).edge());
        let (title, usual) = match op {
            Op::Break(target) | Op::Continue(target) => {
                let keyword = op.jump().map_or("", |(kind, _)| kind.keyword());
                let title = format!("{keyword} {}", target.index());
                let reason =
                    (self.explain_jump(program, crossings, at), Subject::all_of_op(program, at));
                let route = edge.map(|edge| self.route(program, crossings, edge));
                let explanation = Explanation::new(title, reason).along(route.unwrap_or_default());
                return self.with_conditions(explanation, edge.as_slice());
            }
            Op::Set(Selector::JUMP, _) => {
                ("Launcher", "It tells a trampoline where control is going.")
            }
            Op::Set(..) => ("Store", "It tells a later test where control is going."),
            Op::If(_) if op.is_trampoline() => ("Trampoline", "It asks where control is going."),
            Op::If(_) => ("if", "It runs one of two arms."),
            Op::Switch(_) => ("switch", "It runs one of its cases."),
            Op::Return => {
                ("return", "The block before it has no successor, so the function ends here.")
            }
            _ => ("break", "A GPU has no labelled block, so it gets a loop that ends in a break."),
        };
        let (sentence, mut related) = own.unwrap_or_else(|| (say!(names, usual), Vec::new()));
        related.extend(Subject::all_of_op(program, at));
        let route = edge.map(|edge| self.route(program, crossings, edge));
        let explanation = Explanation::new(title, (sentence, related));
        self.with_conditions(explanation.along(route.unwrap_or_default()), edge.as_slice())
    }

    fn explain_jump(&self, program: &Program, crossings: &Crossings, at: usize) -> Sentence {
        let (names, target) = (self.names(), program.ops[at].jump().map(|(_, target)| target));
        let crossed = program.labels_around(at).take_while(|&inner| Some(inner) != target);
        let crossed: Vec<_> = crossed.collect();
        let way = (!crossed.is_empty())
            .then(|| say!(names, ", and crosses ", &crossed[..], " on its way"));
        let purpose = match program.provenance(at).edge() {
            Some(edge) => say!(names, "It stands for ", edge),
            None => say!(names, "It targets ", target),
        };
        let launcher =
            crossings.launcher(at).map(|launcher| say!(names, " ", self.launcher(launcher)));
        say!(names, purpose, way, ".", launcher)
    }
}
