//! Questions on any run, and the reasons why an answer is right or wrong.
//!
//! Those on dominators and loops speak of the graph as read, where an edge can lead upwards and
//! yet be no back edge. The others follow vkd3d's rules, so only a run of that strategy has them.

mod graphs;
mod reasons;
mod task;

pub use graphs::Difficulty;
pub use task::{Task, Verdict};

use crate::analysis::Dominators;
use crate::ir::{BlockId, Edge};
use crate::story::Story;
use crate::strategy::Strategy;
use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Dominator,
    BackEdges,
    LoopBlocks,
    NextBlock,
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
    Trampolines,
    Launchers,
}

impl Kind {
    pub const ALL: [Self; 6] = [
        Self::Dominator,
        Self::BackEdges,
        Self::LoopBlocks,
        Self::NextBlock,
        Self::Trampolines,
        Self::Launchers,
    ];

    /// Its name in links and lesson files.
    pub fn key(self) -> &'static str {
        ["dominator", "back-edges", "loop", "next", "trampolines", "launchers"][self as usize]
    }

    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.key() == key)
    }

    pub fn title(self) -> &'static str {
        ["Dominators", "Back edges", "Loops", "Order", "Trampolines", "Launchers"][self as usize]
    }

    pub fn follows_vkd3d(self) -> bool {
        matches!(self, Self::NextBlock | Self::Trampolines | Self::Launchers)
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
            _ if self.follows_vkd3d() && story.strategy != Strategy::Vkd3d => Vec::new(),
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
    let mut edges = edges(story);
    edges.retain(|edge| dominators.dominates(edge.to, edge.from));
    edges
}

/// The edges of the graph as read that can be taken, each once.
fn edges(story: &Story) -> Vec<Edge> {
    let (graph, mut edges) = (&story.function.graph, Vec::new());
    let successors = graph.successors();
    for from in graph.blocks().filter(|&block| story.structure.loops.reaches(block)) {
        edges.extend(successors[from].iter().map(|&to| Edge { from, to }));
    }
    edges
}
