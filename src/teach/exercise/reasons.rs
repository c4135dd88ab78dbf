//! Why a choice belongs to the answer, or does not.

use super::{Question, Task};
use crate::analysis::Paths;
use crate::ir::{BlockId, Edge};
use crate::story::{Event, Story};
use crate::strategy::vkd3d::ORDER;
use crate::strategy::{Names, Structure};
use crate::trace::sentence::{code, say};
use crate::trace::{Phrase, Sentence, Subject};

/// The most blocks of a path that are named.
const PATH_NAMED: usize = 10;

/// A sentence and what it rests on.
type Reason = (Sentence, Vec<Subject>);

impl Task {
    pub(super) fn reason(&self, story: &Story, choice: Subject) -> Reason {
        let (names, program) = (story.names(), &story.structure.labelled);
        // Where the run itself has a step for the choice, that tells it.
        let is_its_step = |&event: &Event| match event {
            Event::Trampoline(trampoline) => choice == Subject::Label(trampoline.crossed),
            Event::Launcher(launcher) => choice == Subject::of_op(program, launcher.jump as usize),
            _ => false,
        };
        let step = match self.question {
            Question::NextBlock(block) if choice == Subject::Block(block) => {
                Some(story.steps_of(ORDER).start + story.chart.order.position(block) as usize)
            }
            _ => story.events().iter().position(is_its_step),
        };
        if let Some(step) = step {
            let moment = story.moment(step);
            return (moment.sentence, moment.focus);
        }
        match (self.question, choice) {
            (Question::Dominator(block), Subject::Block(picked)) => {
                self.dominator(names, block, picked)
            }
            (Question::LoopBlocks(edge), Subject::Block(block)) => member(names, edge, block),
            (Question::NextBlock(next), Subject::Block(picked)) => not_next(story, next, picked),
            (Question::MergeNodes, Subject::Block(block)) => merge_node(names, block),
            (Question::Arcs(header), Subject::Edge(edge)) => arc(names, header, edge),
            (_, Subject::Edge(edge)) => back_edge(names, edge),
            (_, Subject::Label(id)) => {
                let why = " targets that loop or one within it. Nothing crosses it, so there is nothing to pass on.";
                (say!(names, "Every jump inside ", id, why), Vec::new())
            }
            (_, Subject::Statement(id)) if program.jump_of(id).is_some() => {
                let innermost = program.jump_of(id).and_then(|at| program.labels_around(at).next());
                let why = ". That has no trampoline, so nothing would read what a launcher stored.";
                let sentence = say!(
                    names,
                    "The innermost loop around ",
                    code(Self::label(story, choice)),
                    " is ",
                    innermost,
                    why
                );
                (sentence, Vec::from_iter(innermost.map(Subject::Label)))
            }
            _ => (say!(names, "That is not one of the choices."), Vec::new()),
        }
    }

    /// Why the whole answer is right.
    pub(super) fn summary(&self, story: &Story) -> Sentence {
        let words = match (self.question, self.answer.is_empty()) {
            (Question::BackEdges, true) => "No edge leads to a block that dominates its source.",
            (Question::BackEdges, false) => {
                "Each of these leads to a block that dominates its source, and no other edge does."
            }
            (Question::MergeNodes, true) => "No block has forward edges from two others.",
            (Question::MergeNodes, false) => {
                "Each of these has forward edges from several blocks, so its code follows a labelled block."
            }
            (Question::Arcs(_), _) => {
                "These are all the edges that repeat or leave the loop. Only its tail may do either."
            }
            (Question::Trampolines, true) => {
                "Every jump targets its innermost loop, so none crosses a loop."
            }
            (Question::Trampolines, false) => {
                "Some jump crosses each of these on its way to a loop further out, and none crosses any other."
            }
            (Question::Launchers, _) => {
                "These are all the jumps whose innermost loop has a trampoline, the near ones too."
            }
            _ => "These are the header and all the blocks that reach the latch without passing it.",
        };
        say!(story.names(), words)
    }

    fn dominator(&self, names: Names, block: BlockId, picked: BlockId) -> Reason {
        let way = Paths::from(&names.function.graph, BlockId::ENTRY, Some(picked)).to(block);
        let sentence = match () {
            () if picked == block => say!(
                names,
                block,
                " does dominate itself, but its immediate dominator is always another block."
            ),
            () if !way.is_empty() => {
                say!(
                    names,
                    "The path ",
                    path(names, &way),
                    " gets to ",
                    block,
                    " without passing ",
                    picked,
                    ", so that does not dominate it."
                )
            }
            () if self.dominators.parent(block) == Some(picked) => {
                say!(
                    names,
                    "Every path to ",
                    block,
                    " passes through ",
                    picked,
                    ", and no later block lies on all of them."
                )
            }
            () => say!(
                names,
                picked,
                " does dominate ",
                block,
                ", but it is not the last to: after it, all paths there share another block."
            ),
        };
        (sentence, along(&way))
    }
}

fn back_edge(names: Names, edge: Edge) -> Reason {
    let Edge { from, to } = edge;
    let way = Paths::from(&names.function.graph, BlockId::ENTRY, Some(to)).to(from);
    let start = match &way[..] {
        [] if from == to => {
            return (
                say!(names, "Every block dominates itself, so ", edge, " is a back edge."),
                vec![Subject::Edge(edge)],
            );
        }
        [] => {
            let sentence = say!(
                names,
                "Every path to ",
                from,
                " passes through ",
                to,
                ", so ",
                edge,
                " is a back edge."
            );
            return (sentence, vec![Subject::Edge(edge), Subject::Block(to)]);
        }
        [_] => say!(names, "The function starts at "),
        way => say!(names, "The path ", path(names, way), " gets to "),
    };
    let end = say!(names, ". So ", to, " does not dominate it, and ", edge, " is no back edge.");
    (say!(names, start, from, " without passing ", to, end), along(&way))
}

fn merge_node(names: Names, block: BlockId) -> Reason {
    let edges = names.structure.forward_edges_to(block);
    let sentence = match edges[..] {
        [] => say!(names, "No forward edge leads to ", block, ", so it is no merge node."),
        [only] => {
            say!(names, only, " is the only forward edge to ", block, ", so that is no merge node.")
        }
        _ => {
            say!(names, "The forward edges ", &edges[..], " meet, so ", block, " is a merge node.")
        }
    };
    (sentence, edges.into_iter().map(Subject::Edge).collect())
}

fn arc(names: Names, header: BlockId, edge: Edge) -> Reason {
    let loops = &names.structure.loops;
    let holds = |block| loops.headed_by(header).is_some_and(|id| loops.holds(id, block));
    let verdict = match (holds(edge.from), holds(edge.to)) {
        (false, _) => " starts outside the loop, so it neither repeats nor leaves it.",
        (true, false) => " leads from a block of the loop to one outside, so it is an exit arc.",
        _ if edge.to == header => {
            " leads from inside back to the header, so it is a repetition arc."
        }
        _ => " stays inside the loop and does not lead to its header, so it is neither.",
    };
    (say!(names, edge, verdict), vec![Subject::Edge(edge)])
}

fn member(names: Names, Edge { from: latch, to: header }: Edge, block: BlockId) -> Reason {
    let to_latch = |avoided| Paths::from(&names.function.graph, block, avoided).to(latch);
    let (inside, any) = (to_latch(Some(header)), to_latch(None));
    let sentence = match () {
        () if block == header => say!(
            names,
            "The back edge leads to ",
            block,
            ", so that is the header, and part of the loop."
        ),
        () if block == latch => say!(
            names,
            "The back edge comes from ",
            block,
            ", so that is the latch, and part of the loop."
        ),
        () if !inside.is_empty() => {
            say!(
                names,
                block,
                " reaches the latch without passing the header, by ",
                path(names, &inside),
                ". So it is in the loop."
            )
        }
        () if any.is_empty() => say!(
            names,
            "No path leads from ",
            block,
            " to the latch ",
            latch,
            ", so it is outside the loop."
        ),
        () => say!(
            names,
            block,
            " gets to the latch only through the header ",
            header,
            ", as in ",
            path(names, &any),
            ". So it is outside the loop."
        ),
    };
    (
        sentence,
        along(if block == header {
            &any[..1]
        } else if inside.is_empty() {
            &any
        } else {
            &inside
        }),
    )
}

fn not_next(story: &Story, next: BlockId, picked: BlockId) -> Reason {
    let (Structure { prepared, loops, .. }, names) = (&story.structure, story.names());
    let order = &story.chart.order;
    let placed = order.position(next);
    let is_awaited =
        |&edge: &Edge| !loops.is_back_edge(edge) && order.position(edge.from) >= placed;
    if let Some(edge) = story.structure.edges_to(picked).into_iter().find(is_awaited) {
        let sentence =
            say!(names, picked, " is not ready: its predecessor ", edge.from, " has no place yet.");
        return (sentence, vec![Subject::Edge(edge), Subject::Block(edge.from)]);
    }
    if let Some(open) = loops.around(next).filter(|&open| !loops.holds(open, picked)) {
        let sentence = say!(
            names,
            picked,
            " is ready, but lies outside the loop of ",
            loops[open].header,
            ", which must be finished first."
        );
        return (sentence, Vec::from_iter(story.structure.label_of(open).map(Subject::Label)));
    }
    let ready = order.ready(&prepared.graph, placed as usize);
    let sentence = say!(
        names,
        picked,
        " is ready, but the latest arrival goes first. The blocks got ready in the order ",
        &ready[..],
        ", a true target before a false one."
    );
    (sentence, ready.into_iter().map(Subject::Block).collect())
}

fn path(names: Names, blocks: &[BlockId]) -> Phrase {
    let mut parts: Vec<_> = blocks.iter().map(|&block| names.block(block)).collect();
    if parts.len() > PATH_NAMED {
        parts.drain(PATH_NAMED / 2..parts.len() - PATH_NAMED / 2);
        parts.insert(PATH_NAMED / 2, "…".into());
    }
    code(parts.join(" → "))
}

/// A path's blocks and edges.
fn along(blocks: &[BlockId]) -> Vec<Subject> {
    let edges = blocks.windows(2).map(|pair| Subject::Edge(Edge { from: pair[0], to: pair[1] }));
    blocks.iter().copied().map(Subject::Block).chain(edges).collect()
}
