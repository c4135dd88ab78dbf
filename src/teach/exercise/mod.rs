//! Questions on any run, and the reasons why an answer is right or wrong.
//!
//! Those on dominators and loops speak of the graph as read, where an edge can lead upwards and
//! yet be no back edge. The others are about one stage, so only a run with that stage has them.

mod graphs;
mod reasons;
mod task;

pub use graphs::Difficulty;
pub use task::{Task, Verdict};

use crate::analysis::Dominators;
use crate::ir::{BlockId, Edge, Graph};
use crate::story::Story;
use crate::strategy::Strategy;
use crate::trace::Stage;
use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Dominator,
    BackEdges,
    LoopBlocks,
    NextBlock,
    MergeNodes,
    Arcs,
    Trampolines,
    Launchers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// Which block immediately dominates this one?
    Dominator(BlockId),
    BackEdges,
    /// Which blocks make the natural loop of this back edge?
    LoopBlocks(Edge),
    /// Which block takes this one's position?
    NextBlock(BlockId),
    MergeNodes,
    /// Which edges are the repetition arcs and exit arcs of the loop with this header?
    Arcs(BlockId),
    Trampolines,
    Launchers,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Dominator,
        Self::BackEdges,
        Self::LoopBlocks,
        Self::NextBlock,
        Self::MergeNodes,
        Self::Arcs,
        Self::Trampolines,
        Self::Launchers,
    ];

    /// Its name in links and lesson files.
    pub fn key(self) -> &'static str {
        ["dominator", "back-edges", "loop", "next", "merges", "arcs", "trampolines", "launchers"]
            [self as usize]
    }

    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.key() == key)
    }

    pub fn title(self) -> &'static str {
        [
            "Dominators",
            "Back edges",
            "Loops",
            "Order",
            "Merge nodes",
            "Arcs",
            "Trampolines",
            "Launchers",
        ][self as usize]
    }

    /// The one strategy that it is about, if it is not about several.
    pub fn strategy(self) -> Option<Strategy> {
        match self {
            Self::NextBlock => Some(Strategy::Vkd3d),
            Self::MergeNodes => Some(Strategy::Ramsey),
            Self::Arcs => Some(Strategy::Bahmann),
            _ => None,
        }
    }

    /// Whether a run of a strategy can have questions of this kind.
    pub fn suits(self, strategy: Strategy) -> bool {
        match self {
            Self::Trampolines | Self::Launchers => {
                strategy.stages().any(|it| it == Stage::Launchers)
            }
            _ => self.strategy().is_none_or(|own| own == strategy),
        }
    }

    /// All that one needs to know to answer.
    pub fn rule(self) -> &'static str {
        match self {
            Self::Dominator => {
                "A block dominates another if every path from the entry to the other passes through it. Of a block's dominators, itself aside, the immediate one is the last that those paths meet."
            }
            Self::BackEdges => {
                "An edge is a back edge if its target dominates its source: no path from the entry gets to the source without passing the target. That an arrow is drawn upwards proves nothing."
            }
            Self::LoopBlocks => {
                "A back edge leads from a latch to a header. Its natural loop is the header, and every block that can reach the latch without passing through the header."
            }
            Self::NextBlock => {
                "A block is ready once all its predecessors are placed, back edges aside. A branch's true target gets ready just before its false one. Take the latest to get ready that lies in the innermost unfinished loop."
            }
            Self::MergeNodes => {
                "A merge node has forward edges from two or more blocks. Back edges do not count."
            }
            Self::Arcs => {
                "A repetition arc leads from a block of the loop back to its header. An exit arc leads from a block of the loop to one outside."
            }
            Self::Trampolines => {
                "The number in a jump is the loop that it targets. A jump crosses every loop that stands between it and its target. Each loop that some jump crosses needs a trampoline."
            }
            Self::Launchers => {
                "Every break and continue whose innermost loop has a trampoline gets a launcher, wherever it is going."
            }
        }
    }

    /// Every question of this kind, each with whether it has only one plausible answer.
    fn questions(self, story: &Story) -> Vec<(Question, bool)> {
        let (graph, structure) = (&story.function.graph, &story.structure);
        let only_if =
            |applies: bool, question| Vec::from_iter(applies.then_some((question, false)));
        match self {
            _ if !self.suits(story.strategy) => Vec::new(),
            Self::Dominator => {
                let predecessors = graph.predecessors();
                let blocks = graph.blocks().skip(1).filter(|&block| structure.loops.reaches(block));
                blocks.map(|it| (Question::Dominator(it), predecessors[it].len() == 1)).collect()
            }
            Self::BackEdges => only_if(graph.target_count() > 0, Question::BackEdges),
            Self::LoopBlocks => {
                let edges = back_edges(story, &Dominators::find(graph)).into_iter();
                edges.map(|edge| (Question::LoopBlocks(edge), edge.from == edge.to)).collect()
            }
            Self::NextBlock => {
                let pairs = story.chart.order.blocks().windows(2);
                let is_plain = |pair: &[_]| structure.prepared.graph.targets(pair[0]) == &pair[1..];
                pairs.map(|pair| (Question::NextBlock(pair[1]), is_plain(pair))).collect()
            }
            Self::MergeNodes => only_if(graph.target_count() > 0, Question::MergeNodes),
            Self::Arcs => {
                let is_plain = |id| structure.loops.blocks(id).len() == 1;
                structure
                    .loops
                    .iter()
                    .map(|(id, it)| (Question::Arcs(it.header), is_plain(id)))
                    .collect()
            }
            Self::Trampolines => only_if(
                structure.labelled.ops.iter().any(|op| op.label().is_some()),
                Question::Trampolines,
            ),
            Self::Launchers => {
                only_if(!structure.crossings.launchers().is_empty(), Question::Launchers)
            }
        }
    }

    pub fn asks(self, story: &Story, question: Question) -> bool {
        self.questions(story).iter().any(|&(own, _)| own == question)
    }
}

impl Question {
    pub fn kind(self) -> Kind {
        match self {
            Self::Dominator(_) => Kind::Dominator,
            Self::BackEdges => Kind::BackEdges,
            Self::LoopBlocks(_) => Kind::LoopBlocks,
            Self::NextBlock(_) => Kind::NextBlock,
            Self::MergeNodes => Kind::MergeNodes,
            Self::Arcs(_) => Kind::Arcs,
            Self::Trampolines => Kind::Trampolines,
            Self::Launchers => Kind::Launchers,
        }
    }
}

/// A few questions of one kind or of each, the harder ones by preference. None of them shows the
/// answer to a later one.
pub fn round(story: &Story, only: Option<Kind>, seed: u64) -> Vec<Question> {
    let (mut rng, mut round) = (Rng::with_seed(seed), Vec::new());
    for kind in Kind::ALL.into_iter().filter(|&kind| only.is_none_or(|only| only == kind)) {
        let mut questions = kind.questions(story);
        questions.sort_by_cached_key(|&(_, is_plain)| (is_plain, rng.u32(..)));
        questions.truncate(if only.is_some() { 6 } else { 2 });
        questions.sort_by_key(|&(question, _)| match question {
            Question::NextBlock(block) => story.chart.order.position(block),
            _ => 0,
        });
        round.extend(questions.into_iter().map(|(question, _)| question));
    }
    round
}

/// Those of the graph as read, each once.
fn back_edges(story: &Story, dominators: &Dominators) -> Vec<Edge> {
    let mut edges = edges(story, &story.function.graph);
    edges.retain(|edge| dominators.dominates(edge.to, edge.from));
    edges
}

/// The edges that can be taken, each once, of the graph as read or as prepared.
fn edges(story: &Story, graph: &Graph) -> Vec<Edge> {
    let (successors, mut edges) = (graph.successors(), Vec::new());
    for from in graph.blocks().filter(|&block| story.structure.loops.reaches(block)) {
        edges.extend(successors[from].iter().map(|&to| Edge { from, to }));
    }
    edges
}
