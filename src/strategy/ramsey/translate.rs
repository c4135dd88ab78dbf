//! The paper's `doTree`, `nodeWithin` and `doBranch`, with a stack of tasks in place of recursion.

use super::{Event, Ramsey};
use crate::analysis::{Dominators, Loops};
use crate::ir::{BlockId, Edge, Exit, Id, IdVec, Lists};
use crate::program::{Builder, Label, LabelKind, Op, Operand, Provenance, Purpose, StatementId};
use crate::trace::Observer;
use crate::transform::prepare::Prepared;
use petgraph::visit::{DfsPostOrder, Walker};

enum Task {
    Tree(BlockId),
    Branch(Edge),
    Bracket(Op),
}

struct Translation<'a, O> {
    prepared: &'a Prepared,
    loops: &'a Loops,
    successors: Lists<BlockId, BlockId>,
    /// Each block's children in the dominator tree that are merge nodes, in reverse postorder.
    merges: Lists<BlockId, BlockId>,
    /// The paper's context: the labelled block that each merge node follows, and each header's loop.
    blocks: IdVec<BlockId, Option<Label>>,
    headed: IdVec<BlockId, Option<Label>>,
    out: Builder,
    /// The next comes last.
    tasks: Vec<Task>,
    observer: &'a mut O,
}

pub fn translate(
    prepared: &Prepared,
    loops: &Loops,
    observer: &mut impl Observer<Event>,
) -> Ramsey {
    let graph = &prepared.graph;
    let (successors, dominators) = (graph.successors(), Dominators::find(graph));
    let mut sources = IdVec::<BlockId, u32>::filled(0, graph.len());
    for &from in loops.reachable() {
        let forward = successors[from].iter().filter(|&&to| !loops.is_back_edge(Edge { from, to }));
        forward.for_each(|&to| sources[to] += 1);
    }
    let postorder = DfsPostOrder::new(graph, BlockId::ENTRY).iter(graph);
    let merges: Vec<_> = postorder.filter(|&block| sources[block] > 1).collect();
    merges.iter().rev().for_each(|&block| observer.record(Event::Merge(block)));
    let under_parents =
        merges.iter().rev().filter_map(|&block| Some((dominators.parent(block)?, block)));
    let capacity = 3 * graph.len() + 2 * graph.target_count();
    let mut translation = Translation {
        prepared,
        loops,
        successors,
        merges: Lists::grouped(graph.len(), under_parents),
        blocks: IdVec::filled(None, graph.len()),
        headed: IdVec::filled(None, graph.len()),
        out: Builder::with_tables(IdVec::default(), Lists::default(), capacity),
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
    Ramsey { translated: translation.out.finish_trusted(), blocks: translation.blocks }
}

impl<O: Observer<Event>> Translation<'_, O> {
    fn do_tree(&mut self, block: BlockId) {
        if self.loops.headed_by(block).is_some() {
            let label = self.out.label(LabelKind::Natural { header: block });
            self.headed[block] = Some(label);
            self.write(Op::Loop(label), None);
            self.tasks.push(Task::Bracket(Op::End));
        }
        // The merge node that comes last gets the outermost block.
        for index in (0..self.merges[block].len()).rev() {
            let (merge, label) = (self.merges[block][index], self.out.label(LabelKind::Block));
            self.blocks[merge] = Some(label);
            self.write(Op::Labelled(label), None);
            self.tasks.extend([Task::Tree(merge), Task::Bracket(Op::End)]);
        }
        self.node_within(block);
    }

    /// Writes a block and the choice between its edges.
    fn node_within(&mut self, from: BlockId) {
        let statement = self.announce();
        self.prepared.write_block(&mut self.out, from, statement);
        let branch = |to| Task::Branch(Edge { from, to });
        match (self.prepared.graph.exit(from), &self.successors[from]) {
            (_, []) => _ = self.out.push(Op::Return),
            (_, &[to]) => self.tasks.push(branch(to)),
            (Exit::Branch, &[yes, no]) => {
                self.write(Op::If(self.prepared.branch_condition(from).into()), None);
                let [otherwise, end] = [Op::Else, Op::End].map(Task::Bracket);
                self.tasks.extend([end, branch(no), otherwise, branch(yes)]);
            }
            _ => {
                self.write(Op::Switch(Operand::Edge(from)), None);
                self.tasks.push(Task::Bracket(Op::End));
                for (to, edges) in cases(self.prepared.graph.targets(from)).into_iter().rev() {
                    self.tasks.extend([branch(to), Task::Bracket(Op::Case(self.out.set(edges)))]);
                }
            }
        }
    }

    fn do_branch(&mut self, edge: Edge) {
        match (self.headed[edge.to].filter(|_| self.loops.is_back_edge(edge)), self.blocks[edge.to])
        {
            (Some(label), _) => self.write(Op::Continue(label), Some(edge)),
            (None, Some(label)) => self.write(Op::Break(label), Some(edge)),
            (None, None) => {
                self.observer.record(Event::Inlined(edge));
                self.tasks.push(Task::Tree(edge.to));
            }
        }
    }

    fn write(&mut self, op: Op, edge: Option<Edge>) {
        let statement = self.announce();
        self.out.push_from(op, Provenance { statement, purpose: edge.map(Purpose::Edge) });
    }

    /// Reports the statement that comes next.
    fn announce(&mut self) -> StatementId {
        let statement = self.out.next_statement();
        self.observer.record(Event::Wrote(statement.index() as u32));
        statement
    }
}

/// Each target of a switch with its edges, in the input's order but with the default last.
fn cases(targets: &[BlockId]) -> Vec<(BlockId, Vec<u32>)> {
    let mut cases = indexmap::IndexMap::<_, Vec<_>, foldhash::fast::RandomState>::default();
    targets.iter().zip(0..).for_each(|(&to, edge)| cases.entry(to).or_default().push(edge));
    let mut cases = Vec::from_iter(cases);
    cases.rotate_left(1);
    cases
}
