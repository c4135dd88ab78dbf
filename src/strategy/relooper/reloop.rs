//! Makes the shapes and writes them, with a stack of tasks in place of recursion.

use super::plan::Plan;
use super::{Decision, EntryList, Event, Relooper};
use crate::ir::{BlockId, Edge, IdVec, Lists};
use crate::program::{Condition, Label, LabelKind, Op, Operand, Selector, StatementId};
use crate::strategy::{Writer, Written};
use crate::trace::Observer;
use crate::transform::prepare::Prepared;

enum Task {
    /// Starts a chain of shapes at its only entry.
    Chain(BlockId),
    /// Makes the next shape of the innermost chain, or ends the chain.
    Next,
    Branch(Edge),
    Bracket(Op),
}

impl From<Op> for Task {
    fn from(bracket: Op) -> Self {
        Self::Bracket(bracket)
    }
}

/// A chain of shapes that is being written.
#[derive(Default)]
struct Chain {
    /// What a `break` must leave to get to the next shape. A lone jump just falls there.
    shape: Option<Label>,
    /// The number of nodes that have been branched to and not handled.
    entries: u32,
    /// Those of them that no other entry can reach.
    independent: Vec<BlockId>,
    /// The places for stores to `label`, before the branches out of the current shape.
    stores: Vec<(StatementId, Edge)>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// The depth of the chain that it belongs to. A node that stands in its branch has none.
    chain: Option<u32>,
    /// The number of branches to it so far.
    arrived: u32,
    /// The loop that it is the entry of, once that is open.
    repeats: Option<Label>,
}

struct Reloop<'a, O> {
    prepared: &'a Prepared,
    plan: &'a Plan<'a>,
    nodes: IdVec<BlockId, Node>,
    chains: Vec<Chain>,
    tasks: Vec<Task>,
    entries: Lists<EntryList, BlockId>,
    out: Writer<'a>,
    observer: &'a mut O,
}

pub fn reloop(prepared: &Prepared, plan: &Plan, observer: &mut impl Observer<Event>) -> Relooper {
    let mut reloop = Reloop {
        prepared,
        plan,
        nodes: IdVec::filled(Node::default(), plan.graph.len()),
        chains: Vec::new(),
        tasks: vec![Task::Chain(BlockId::ENTRY)],
        entries: Lists::default(),
        out: Writer::new(prepared),
        observer,
    };
    while let Some(task) = reloop.tasks.pop() {
        match task {
            Task::Chain(entry) => {
                reloop.chains.push(Chain::default());
                reloop.shape_of(entry);
            }
            Task::Next => reloop.next(),
            Task::Branch(edge) => reloop.branch(edge),
            Task::Bracket(op) => _ = reloop.out.push(op),
        }
    }
    Relooper { written: Written(reloop.out.finish()), entries: reloop.entries }
}

fn store(edge: Edge) -> Op {
    Op::Set(Selector::LABEL, edge.to.number())
}

impl<O: Observer<Event>> Reloop<'_, O> {
    fn chain(&mut self) -> &mut Chain {
        self.chains.last_mut().expect("a chain is open")
    }

    fn next(&mut self) {
        let (plan, chain) = (self.plan, self.chains.last_mut().expect("a chain is open"));
        // With one entry, the next shape needs no telling where to start.
        for (reserved, edge) in chain.stores.drain(..).filter(|_| chain.entries > 1) {
            self.out.fill(reserved, store(edge), Some(edge));
        }
        let is_cycle = |&node: &BlockId| plan.several_entries(node).is_some();
        if chain.entries == 0 {
            self.chains.pop();
        } else if let Some(node) =
            chain.independent.pop_if(|last| chain.entries == 1 || is_cycle(last))
        {
            chain.entries -= 1;
            self.shape_of(node);
        } else {
            let start = chain.independent.iter().rposition(is_cycle).map_or(0, |cycle| cycle + 1);
            let handled = chain.independent.split_off(start);
            self.multiple(&handled);
        }
    }

    /// Makes the loop shape or the simple shape that starts at a node.
    fn shape_of(&mut self, node: BlockId) {
        self.tasks.push(Task::Next);
        let Some(id) = self.plan.loops.headed_by(node) else { return self.simple(node) };
        let (plan, start, depth) = (self.plan, self.out.next(), self.chains.len() as u32 - 1);
        let several = plan.several_entries(node);
        let kind = several.map_or(LabelKind::Natural { header: node }, |_| LabelKind::Synthetic);
        let label = self.out.open(kind);
        let entries = self.entries.push(several.unwrap_or(&[node]).iter().copied());
        self.observer.record(Event(start, Decision::Loop(entries, label)));
        for &exit in plan.children[node].iter().filter(|&&child| !plan.loops.holds(id, child)) {
            self.nodes[exit].chain = Some(depth);
        }
        let is_passed = self.chain().entries > 0;
        (self.nodes[node].repeats, self.chain().shape) = (Some(label), Some(label));
        self.chains.push(Chain::default());
        self.tasks.extend([Op::End.into(), Task::Next]);
        match several {
            None => self.simple(node),
            Some(entries) => self.choose_entry(node, entries, is_passed.then_some(label)),
        }
    }

    /// Gives the innermost chain those nodes under one that stand neither in its branches nor after
    /// its loop. Returns whether there is any.
    fn adopt_children(&mut self, node: BlockId, is_in_branch: impl Fn(BlockId) -> bool) -> bool {
        let (chain, mut has_any) = (Some(self.chains.len() as u32 - 1), false);
        for &child in self.plan.children[node].iter().filter(|&&child| !is_in_branch(child)) {
            let own = &mut self.nodes[child].chain;
            (has_any, *own) = (has_any || own.is_none(), own.or(chain));
        }
        has_any
    }

    fn simple(&mut self, block: BlockId) {
        let (plan, start, targets) =
            (self.plan, self.out.next(), self.prepared.graph.targets(block));
        let is_choice = targets.iter().any(|&other| other != targets[0]);
        let has_next = self.adopt_children(block, |child| is_choice && plan.branches[child] == 1);
        let label = (is_choice && has_next).then(|| self.out.open(LabelKind::Block));
        self.tasks.extend(label.map(|_| Op::End.into()));
        self.chain().shape = label;
        self.observer.record(Event(start, Decision::Simple(block, label)));
        self.out.block(block);
        if targets.is_empty() {
            self.out.push(Op::Return);
        }
        self.out.choose(block, &mut self.tasks, Task::Branch);
    }

    fn multiple(&mut self, handled: &[BlockId]) {
        self.tasks.push(Task::Next);
        self.chain().entries -= handled.len() as u32;
        let waiting = self.chain().entries;
        self.open_multiple(handled, waiting, None);
    }

    /// Makes the multiple shape at the top of a loop with several entries. Control that is meant for a
    /// later shape leaves the loop that is `passed`.
    fn choose_entry(&mut self, node: BlockId, entries: &[BlockId], passed: Option<Label>) {
        let plan = self.plan;
        self.adopt_children(node, |child| plan.nodes.get(child) == Some(&node));
        self.open_multiple(entries, 0, passed.map(Op::Break));
    }

    fn open_multiple(&mut self, handled: &[BlockId], waiting: u32, otherwise: Option<Op>) {
        let (start, label) = (self.out.next(), self.out.open(LabelKind::Block));
        let list = self.entries.push(handled.iter().copied());
        self.observer.record(Event(start, Decision::Multiple { handled: list, label, waiting }));
        self.chain().shape = Some(label);
        self.tasks.extend([Op::End.into(), Op::End.into()]);
        if let &[only] = handled {
            self.out.push(Op::If(Condition::Equals(Selector::LABEL, only.number()).into()));
            return self.tasks.push(Task::Chain(only));
        }
        self.out.push(Op::Switch(Operand::Selector(Selector::LABEL)));
        if waiting > 0 || otherwise.is_some() {
            self.tasks.extend(otherwise.into_iter().chain([self.out.case([])]).map(Task::from));
        }
        for &entry in handled.iter().rev() {
            self.tasks.extend([Task::Chain(entry), self.out.case([entry.number()]).into()]);
        }
    }

    fn branch(&mut self, edge: Edge) {
        let (plan, to) = (self.plan, self.plan.nodes[edge.to]);
        let is_back = plan.loops.is_back_edge(Edge { from: edge.from, to });
        let node = &mut self.nodes[to];
        if node.chain.is_none() && !is_back {
            return self.tasks.push(Task::Chain(to));
        }
        let start = self.out.reserve();
        if to != edge.to {
            self.out.fill(start, store(edge), Some(edge));
        }
        let jump = match node.chain.filter(|_| !is_back) {
            None => node.repeats.map(Op::Continue),
            Some(depth) => {
                let chain = &mut self.chains[depth as usize];
                node.arrived += 1;
                chain.entries += u32::from(node.arrived == 1);
                chain.independent.extend((node.arrived == plan.branches[to]).then_some(to));
                chain.stores.push((start, edge));
                chain.shape.map(Op::Break)
            }
        };
        if let Some(jump) = jump {
            self.out.push_for(jump, edge);
            self.observer.record(Event(start, Decision::Branch(edge)));
        }
    }
}
