//! A question, made ready to ask.

use super::{Kind, Question, back_edges, edges};
use crate::analysis::Dominators;
use crate::ir::{BlockId, Edge, IdVec};
use crate::story::Story;
use crate::strategy::vkd3d::ORDER;
use crate::trace::sentence::{JumpName, code, say};
use crate::trace::{Phrase, Sentence, Stage, Subject};
use crate::view::draw::Overlay;

pub struct Task {
    pub question: Question,
    /// The step at which the graph and the structure show all that is needed, but not the answer.
    pub step: usize,
    pub prompt: Sentence,
    /// What the question points at.
    pub given: Overlay,
    /// All that can be picked, in an order that says nothing.
    pub choices: Vec<Subject>,
    pub answer: Vec<Subject>,
    /// Those of the graph as read.
    pub(super) dominators: Dominators,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub is_right: bool,
    /// The pick that is wrong. If there is none and the answer is not right, something is missing.
    pub mistake: Option<Subject>,
    pub reason: Sentence,
    pub witnesses: Vec<Subject>,
}

impl Task {
    /// `question` must be one that the story [has](Kind::asks).
    pub fn new(story: &Story, question: Question) -> Self {
        let (names, graph, structure) = (story.names(), &story.function.graph, &story.structure);
        let (dominators, mut given) = (Dominators::find(graph), Overlay::default());
        let blocks =
            || graph.blocks().filter(|&it| dominators.reaches(it)).map(Subject::Block).collect();
        let name = |block| code(names.block(block));
        let subjects = |edges: Vec<Edge>| edges.into_iter().map(Subject::Edge).collect();
        let (prepared, loops) = (&structure.prepared.graph, &structure.loops);
        let loops_found = || story.steps_of(Stage::Loops).end - 1;
        // Lowering makes loops of them, so the rules speak only of loops.
        let has_blocks = structure.labelled.counts().labelled_blocks > 0;
        let blocks_too = has_blocks.then_some(" A labelled block counts as a loop.");
        let marked = |is_jump: bool| {
            let (mut choices, mut answer) = (Vec::new(), Vec::new());
            for (at, op) in structure.labelled.ops.iter().enumerate() {
                let is_marked = match (op.label(), op.jump()) {
                    (Some(label), _) if !is_jump => structure.crossings.has_trampoline(label),
                    (_, Some(_)) if is_jump => structure.crossings.launcher(at).is_some(),
                    _ => continue,
                };
                let subject = Subject::of_op(&structure.labelled, at);
                choices.push(subject);
                answer.extend(is_marked.then_some(subject));
            }
            (choices, answer)
        };
        let (step, prompt, (choices, answer)) = match question {
            Question::Dominator(block) => {
                given.focus.push(Subject::Block(block));
                let answer = Vec::from_iter(dominators.parent(block).map(Subject::Block));
                (
                    0,
                    say!(names, "Click the immediate dominator of ", name(block), "."),
                    (blocks(), answer),
                )
            }
            Question::BackEdges => {
                let lists =
                    (subjects(edges(story, graph)), subjects(back_edges(story, &dominators)));
                (0, say!(names, "Click every back edge, if there is any."), lists)
            }
            Question::LoopBlocks(edge) => {
                given.focus.push(Subject::Edge(edge));
                let prompt = say!(
                    names,
                    "The edge from ",
                    name(edge.from),
                    " to ",
                    name(edge.to),
                    " is a back edge. Click every block of its natural loop."
                );
                (0, prompt, (blocks(), natural_loop(story, edge)))
            }
            Question::NextBlock(block) => {
                let position = story.chart.order.position(block);
                let placed = &story.chart.order.blocks()[..position as usize];
                for (&block, position) in placed.iter().zip(0u32..) {
                    given.badges.insert(Subject::Block(block), position.to_string());
                }
                given.witnesses.extend(placed.iter().rev().copied().map(Subject::Block));
                let all =
                    structure.prepared.graph.blocks().filter(|&it| structure.loops.reaches(it));
                let choices = all
                    .filter(|&it| story.chart.order.position(it) >= position)
                    .map(Subject::Block);
                let prompt = say!(
                    names,
                    "The numbered blocks have their places in the order. Click the block that takes position ",
                    position,
                    ".",
                    (structure.prepared.invented().len() > 0)
                        .then_some(" Blocks in italics were added to prepare the graph.")
                );
                let step = story.steps_of(ORDER).start + position as usize - 1;
                (step, prompt, (choices.collect(), vec![Subject::Block(block)]))
            }
            Question::MergeNodes => {
                let sources = loops.forward_source_counts(prepared);
                let choices = prepared.blocks().filter(|&it| loops.reaches(it));
                let answer = choices.clone().filter(|&it| sources[it] > 1).map(Subject::Block);
                let lists = (choices.map(Subject::Block).collect(), answer.collect());
                (loops_found(), say!(names, "Click every merge node, if there is any."), lists)
            }
            Question::Arcs(header) => {
                given.focus.push(Subject::Block(header));
                let holds =
                    |block| loops.headed_by(header).is_some_and(|id| loops.holds(id, block));
                let (choices, mut answer) = (edges(story, prepared), edges(story, prepared));
                answer.retain(|&Edge { from, to }| holds(from) && (to == header || !holds(to)));
                let start =
                    "Click every repetition arc and every exit arc of the loop with the header ";
                (
                    loops_found(),
                    say!(names, start, name(header), "."),
                    (subjects(choices), subjects(answer)),
                )
            }
            Question::Trampolines => {
                let prompt = say!(
                    names,
                    "In the structure, click every loop that needs a trampoline, if any does.",
                    blocks_too
                );
                (story.steps_of(Stage::Trampolines).start - 1, prompt, marked(false))
            }
            Question::Launchers => {
                let prompt = say!(
                    names,
                    "The trampolines are in place. In the structure, click every jump that gets a launcher.",
                    blocks_too
                );
                (story.steps_of(Stage::Launchers).start - 1, prompt, marked(true))
            }
        };
        Self { question, step, prompt, given, choices, answer, dominators }
    }

    /// Whether the answer is one thing, so that a pick settles it.
    pub fn is_single(&self) -> bool {
        matches!(self.question.kind(), Kind::Dominator | Kind::NextBlock)
    }

    /// Explains the first pick that is wrong, or else the first thing that is missing.
    pub fn judge(&self, story: &Story, picked: &[Subject]) -> Verdict {
        let mistake = first_not_among(picked, &self.answer);
        let fault = mistake.or(first_not_among(&self.answer, picked));
        let (reason, witnesses) =
            match fault.or(picked.first().copied().filter(|_| self.is_single())) {
                Some(subject) => self.reason(story, subject),
                None => (self.summary(story), Vec::new()),
            };
        Verdict { is_right: fault.is_none(), mistake, reason, witnesses }
    }

    /// What a choice is called, in words that tell it from the others.
    pub fn label(story: &Story, choice: Subject) -> String {
        let names = story.names();
        let sentence = match choice {
            Subject::Block(block) => say!(names, block),
            Subject::Edge(edge) => say!(names, edge),
            Subject::Label(id) | Subject::Trampoline(id) => say!(names, id),
            Subject::Statement(id) => {
                let program = &story.structure.labelled;
                let jump = program
                    .jump_of(id)
                    .map(|at| (JumpName::of(program, at), program.provenance(at).edge()));
                jump.map(|(jump, edge)| say!(names, jump, " (", edge, ")")).unwrap_or_default()
            }
        };
        let words = sentence.0.into_iter();
        words
            .map(|(Phrase::Text(text) | Phrase::Code(text) | Phrase::Subject(text, _))| text)
            .collect()
    }
}

fn first_not_among(subjects: &[Subject], others: &[Subject]) -> Option<Subject> {
    let others: foldhash::HashSet<_> = others.iter().copied().collect();
    subjects.iter().copied().find(|subject| !others.contains(subject))
}

fn natural_loop(story: &Story, edge: Edge) -> Vec<Subject> {
    let graph = &story.function.graph;
    let (predecessors, mut is_inside) =
        (graph.predecessors(), IdVec::<BlockId, _>::filled(false, graph.len()));
    is_inside[edge.to] = true;
    let mut todo = vec![edge.from];
    while let Some(block) = todo.pop() {
        if story.structure.loops.reaches(block) && !std::mem::replace(&mut is_inside[block], true) {
            todo.extend(&predecessors[block]);
        }
    }
    graph.blocks().filter(|&block| is_inside[block]).map(Subject::Block).collect()
}
