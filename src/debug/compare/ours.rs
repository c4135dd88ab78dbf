//! Our side: the lines that vkd3d should have logged, with the log's own block numbers.

use super::logged::with_marks_of;
use crate::analysis::Dominators;
use crate::ir::{BlockId, Edge, Function, Graph, IdVec, Lists};
use crate::program::{Crossings, Program};
use crate::story::Story;
use crate::strategy::vkd3d::{BUILD, INTERVALS, ORDER};
use crate::strategy::{Chart, Strategy};
use crate::trace::{Stage, Subject};
use crate::write::vkd3d;
use foldhash::HashMap;
use std::fmt::Write;

pub struct Ours<'a> {
    /// Dominators and loops are those of this graph as logged, before any repair.
    graph: &'a Graph,
    dominators: Dominators,
    pub story: Story,
    /// A hull shader's phases have gaps in theirs.
    numbers: IdVec<BlockId, u32>,
    blocks: HashMap<u32, BlockId>,
}

type Line = (String, Subject);

impl<'a> Ours<'a> {
    pub fn new(function: &'a Function) -> Self {
        let graph = &function.graph;
        let story = Story::record(Function::numbered("", graph.clone()), Strategy::Vkd3d);
        let number = |block| function.block_name(block)[1..].parse().expect("logs name by number");
        let mut numbers: IdVec<BlockId, u32> = graph.blocks().map(number).collect();
        let highest = numbers.values().iter().copied().max().unwrap_or(0);
        for count in 1..=story.structure.prepared.invented().len() {
            numbers.push(highest.saturating_add(count as u32));
        }
        let blocks = graph.blocks().map(|block| (numbers[block], block)).collect();
        Self { graph, dominators: Dominators::find(graph), story, numbers, blocks }
    }

    pub fn block(&self, word: &str) -> Option<BlockId> {
        self.blocks.get(&word.parse().ok()?).copied()
    }

    pub fn has_unreachable(&self) -> bool {
        self.story.structure.prepared.repairs.unreachable_blocks > 0
    }

    /// Whether a word is the number of a block that no path reaches.
    pub fn is_unreachable(&self, word: &str) -> bool {
        self.block(word).is_some_and(|block| !self.dominators.reaches(block))
    }

    /// The first `most` lines of a stage, and what each is about.
    pub fn lines(&self, stage: Stage, most: usize) -> (Vec<String>, Vec<Subject>) {
        let (Chart { order, intervals }, structure) = (&self.story.chart, &self.story.structure);
        let lines: Vec<Line> = match stage {
            Stage::Dominators => self.dominated(most),
            Stage::Loops => self.loops(most),
            ORDER => {
                let line = self.list("Block order:".into(), order.blocks());
                vec![(line, Subject::Block(BlockId::ENTRY))]
            }
            INTERVALS => intervals
                .iter()
                .map(|(id, it)| (vkd3d::interval(*it), Subject::Label(id)))
                .collect(),
            BUILD => self.program(stage, &vkd3d::built(&self.story), &Crossings::default()),
            _ => self.program(stage, &structure.labelled, &structure.crossings),
        };
        lines.into_iter().take(most).unzip()
    }

    /// The block at which two lists part: ours in the order, and the odd one out in a set.
    pub fn odd_block(&self, stage: Stage, logged: &str, own: &str) -> Option<Subject> {
        let [logged, own] = [logged, own].map(|line| line.split_once(':').unwrap_or((line, "")));
        let [mut logged_words, mut own_words] =
            [logged, own].map(|(_, list)| list.split(' ').skip(1).map(|word| self.block(word)));
        let mut pairs = std::iter::from_fn(|| Some([logged_words.next(), own_words.next()]));
        let odd = pairs.find(|[a, b]| a != b || a.is_none())?.map(Option::flatten);
        match stage {
            ORDER => odd[1].map(Subject::Block),
            Stage::Dominators if logged.0 == own.0 => {
                odd.into_iter().flatten().min().map(Subject::Block)
            }
            _ => None,
        }
    }

    fn list(&self, mut line: String, blocks: &[BlockId]) -> String {
        for &block in blocks {
            write!(line, " {}", self.numbers[block]).expect("a string takes all");
        }
        line
    }

    fn dominated(&self, most: usize) -> Vec<Line> {
        let reachable = self.graph.blocks().filter(|&block| self.dominators.reaches(block));
        let line = |block| {
            let heading = format!("Block {} dominates:", self.numbers[block]);
            let blocks = vkd3d::sorted(self.dominators.dominated(block));
            (self.list(heading, &blocks), Subject::Block(block))
        };
        reachable.take(most).map(line).collect()
    }

    /// One loop per back edge, by the definition, as the graph may be irreducible.
    fn loops(&self, most: usize) -> Vec<Line> {
        let (successors, predecessors) = (self.graph.successors(), self.graph.predecessors());
        let mut marks = IdVec::filled(None, self.graph.len());
        let mut lines = Vec::new();
        for from in self.graph.blocks().filter(|&block| self.dominators.reaches(block)) {
            for &to in &successors[from] {
                if lines.len() < most && self.dominators.dominates(to, from) {
                    let edge = Edge { from, to };
                    let blocks = self.natural_loop(edge, &predecessors, &mut marks);
                    let [from, to] = [from, to].map(|block| self.numbers[block]);
                    let heading = format!("Back edge {from} -> {to} with loop:");
                    lines.push((self.list(heading, &vkd3d::sorted(&blocks)), Subject::Edge(edge)));
                }
            }
        }
        lines
    }

    fn natural_loop(
        &self,
        edge: Edge,
        predecessors: &Lists<BlockId, BlockId>,
        marks: &mut IdVec<BlockId, Option<Edge>>,
    ) -> Vec<BlockId> {
        marks[edge.to] = Some(edge);
        let (mut blocks, mut todo) = (vec![edge.to], vec![edge.from]);
        while let Some(block) = todo.pop() {
            if self.dominators.reaches(block) && marks[block].replace(edge) != Some(edge) {
                blocks.push(block);
                todo.extend(&predecessors[block]);
            }
        }
        blocks
    }

    fn program(&self, stage: Stage, program: &Program, crossings: &Crossings) -> Vec<Line> {
        let lines = vkd3d::lines(program, crossings, |block| self.numbers[block]);
        let spell = |line: String| with_marks_of(stage, &line.replace("  ", " ")).into();
        lines.map(|(_, line, subject)| (spell(line), subject)).collect()
    }
}
