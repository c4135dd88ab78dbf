//! The paper's `doTree`, `nodeWithin` and `doBranch`, with a stack of tasks in place of recursion.

use super::{Event, Ramsey};
use crate::analysis::{Dominators, Loops, reverse_postorder};
use crate::ir::{BlockId, Edge, IdVec, Lists};
use crate::program::{Label, LabelKind, Op};
use crate::strategy::{Writer, Written};
use crate::trace::Observer;
use crate::transform::prepare::Prepared;

enum Task {
    Tree(BlockId),
    Branch(Edge),
    Bracket(Op),
}

impl From<Op> for Task {
    fn from(bracket: Op) -> Self {
        Self::Bracket(bracket)
    }
}

struct Translation<'a, O> {
    prepared: &'a Prepared,
    loops: &'a Loops,
    /// Each block's children in the dominator tree that are merge nodes, in reverse postorder.
    merges: Lists<BlockId, BlockId>,
    /// The paper's context: the labelled block that each merge node follows, and each header's loop.
    blocks: IdVec<BlockId, Option<Label>>,
    headed: IdVec<BlockId, Option<Label>>,
    out: Writer<'a>,
    /// The next comes last.
    tasks: Vec<Task>,
    observer: &'a mut O,
}

pub fn translate(
    prepared: &Prepared,
    loops: &Loops,
    observer: &mut impl Observer<Event>,
) -> Ramsey {
    let (graph, dominators) = (&prepared.graph, Dominators::find(&prepared.graph));
    let sources = loops.forward_source_counts(graph);
    let mut merges = reverse_postorder(graph);
    merges.retain(|&block| sources[block] > 1);
    merges.iter().for_each(|&block| observer.record(Event::Merge(block)));
    let under_parents = merges.iter().filter_map(|&it| Some((dominators.parent(it)?, it)));
    let mut translation = Translation {
        prepared,
        loops,
        merges: Lists::grouped(graph.len(), under_parents),
        blocks: IdVec::filled(None, graph.len()),
        headed: IdVec::filled(None, graph.len()),
        out: Writer::new(prepared),
        tasks: vec![Task::Tree(BlockId::ENTRY)],
        observer,
    };
    while let Some(task) = translation.tasks.pop() {
        match task {
            Task::Tree(block) => translation.do_tree(block),
            Task::Branch(edge) => translation.do_branch(edge),
            Task::Bracket(op) => _ = translation.out.push(op),
        }
    }
    Ramsey { written: Written(translation.out.finish()), blocks: translation.blocks }
}

impl<O: Observer<Event>> Translation<'_, O> {
    fn do_tree(&mut self, block: BlockId) {
        if self.loops.headed_by(block).is_some() {
            self.headed[block] = Some(self.open(LabelKind::Natural { header: block }));
            self.tasks.push(Op::End.into());
        }
        // The merge node that comes last gets the outermost block.
        for index in (0..self.merges[block].len()).rev() {
            let merge = self.merges[block][index];
            self.blocks[merge] = Some(self.open(LabelKind::Block));
            self.tasks.extend([Task::Tree(merge), Op::End.into()]);
        }
        self.node_within(block);
    }

    fn open(&mut self, kind: LabelKind) -> Label {
        self.observer.record(Event::Wrote(self.out.next()));
        self.out.open(kind)
    }

    /// Writes a block and the choice between its edges.
    fn node_within(&mut self, block: BlockId) {
        self.observer.record(Event::Wrote(self.out.block(block)));
        if self.prepared.graph.targets(block).is_empty() {
            self.out.push(Op::Return);
        }
        if let Some(choice) = self.out.choose(block, &mut self.tasks, Task::Branch) {
            self.observer.record(Event::Wrote(choice));
        }
    }

    fn do_branch(&mut self, edge: Edge) {
        let repeated = self.headed[edge.to].filter(|_| self.loops.is_back_edge(edge));
        let event = match repeated.map(Op::Continue).or(self.blocks[edge.to].map(Op::Break)) {
            Some(jump) => Event::Wrote(self.out.push_for(jump, edge)),
            None => {
                self.tasks.push(Task::Tree(edge.to));
                Event::Inlined(edge)
            }
        };
        self.observer.record(event);
    }
}
