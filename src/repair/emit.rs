//! Writes a function's words anew, in the order of its new graph.

use super::conditions::Test;
use super::flow::Node;
use super::grammar::{self, Instruction, MAX_WORDS};
use super::phis::{PhiId, Value};
use super::values::{Added, Values};
use crate::ir::{BlockId, Diagnostic, Exit, IdVec, Lists};
use foldhash::HashMap;
use rspirv::spirv::Op;

struct Emitter<'a, 'b> {
    values: Values<'a, 'b>,
    out: Vec<u32>,
    labels: IdVec<Node, u32>,
    phis: Lists<Node, PhiId>,
    /// How many of the entry's first instructions go into the first node, where that is another.
    hoisted: usize,
}

/// The whole function. `tests` has what each node's branch or switch reads.
pub(super) fn function(
    mut values: Values,
    tests: &IdVec<Node, Option<Test>>,
) -> Result<Vec<u32>, Diagnostic> {
    let (module, body, flow) = (values.module, values.body, values.flow);
    let phis = values.phis.simplify(&values.sources, &values.dominators);
    for &phi in phis.items() {
        let phi = &mut values.phis.all[phi];
        let id = *phi.id.get_or_insert_with(|| values.additions.id());
        if phi.is_non_uniform {
            values.additions.mark_non_uniform(id);
        }
    }
    let label = |origin: &Option<BlockId>| origin.map(|block| body.blocks[block].label);
    let labels = flow.origins.values().iter().map(label);
    let labels = labels.map(|label| label.unwrap_or_else(|| values.additions.id())).collect();
    let out = Vec::with_capacity(body.range.len() * 3 / 2);
    let mut emitter = Emitter { values, out, labels, phis, hoisted: 0 };
    emitter.out.extend(&module.words[body.range.start..body.blocks[BlockId::ENTRY].start]);
    for (node, &test) in tests.iter() {
        emitter.node(node)?;
        emitter.end(node, test);
    }
    body.graph
        .blocks()
        .filter(|&it| flow.node_of(it).is_none())
        .for_each(|it| emitter.unreachable(it));
    let last = body.blocks.values()[body.blocks.len() - 1];
    emitter.out.extend(&module.words[last.end..body.range.end]);
    Ok(emitter.out)
}

impl<'a> Emitter<'a, '_> {
    fn id(&mut self, value: Value, kind: Option<u32>) -> u32 {
        match self.values.phis.resolve(value) {
            Value::Id(id, _) => id,
            Value::Phi(phi) => self.values.phis.all[phi].id.expect("a phi that is left has an id"),
            Value::Undef => self.values.additions.undef(kind.expect("only a phi reads undef")),
        }
    }

    /// Copies an instruction, with the ids that its operands have now.
    fn copy(&mut self, instruction: Instruction) {
        let start = self.out.len();
        self.out.extend(instruction.words);
        let mut next = self.values.patches.partition_point(|patch| patch.0 < instruction.at);
        while let Some(&(at, value)) =
            self.values.patches.get(next).filter(|it| it.0 < instruction.end())
        {
            self.out[start + at - instruction.at] = self.id(value, None);
            next += 1;
        }
    }

    fn add(&mut self, added: Option<Vec<Added>>) {
        for Added { op, operands } in added.into_iter().flatten() {
            let operands: Vec<_> = operands.into_iter().map(|value| self.id(value, None)).collect();
            grammar::push(&mut self.out, op, operands);
        }
    }

    fn inside(&self, block: BlockId) -> impl Iterator<Item = Instruction<'a>> + Clone + use<'a> {
        self.values.body.blocks[block].inside(&self.values.module.words).filter(|it| !it.is_merge())
    }

    /// Writes all of a node up to its merge instruction.
    fn node(&mut self, node: Node) -> Result<(), Diagnostic> {
        let (module, body, origin) =
            (self.values.module, self.values.body, self.values.flow.origins[node]);
        let before =
            origin.map_or(0..0, |block| body.blocks[block].start..body.blocks[block].label_at);
        self.out.extend(&module.words[before]);
        grammar::push(&mut self.out, Op::Label, [self.labels[node]]);
        for at in self.phis.range(node) {
            let phi = self.phis.items()[at];
            if !self.values.phis.all[phi]
                .id
                .is_some_and(|id| self.values.own_phis.contains_key(&id))
            {
                self.phi(phi)?;
            }
        }
        let Some(block) = origin else {
            if node == Node::ENTRY {
                self.hoist();
            }
            return Ok(());
        };
        let mut prologue = self.values.prologues.remove(&block);
        let hoisted = if block == BlockId::ENTRY { self.hoisted } else { 0 };
        let phis_end =
            self.inside(block).filter(|it| it.is(Op::Phi)).last().map_or(0, Instruction::end);
        for instruction in self.inside(block).skip(hoisted) {
            if instruction.is(Op::Phi) {
                let phi = self.values.own_phis[&instruction.operands()[1]];
                if self.values.phis.all[phi].replacement.is_none() {
                    self.phi(phi)?;
                }
                continue;
            }
            if instruction.at >= phis_end && !instruction.is_line() {
                self.add(prologue.take());
            }
            self.copy(instruction);
        }
        self.add(prologue);
        let epilogue = self.values.epilogues.remove(&block);
        self.add(epilogue);
        Ok(())
    }

    /// Variables and some debug instructions must be in the first block. All of the entry can go
    /// there, unless it is in a loop.
    fn hoist(&mut self) {
        let graph = &self.values.body.graph;
        let runs_once = graph.edges().all(|edge| edge.to != BlockId::ENTRY);
        let entry = self.inside(BlockId::ENTRY).enumerate();
        let last =
            entry.filter(|(_, it)| runs_once && !it.is(Op::Phi) || it.is(Op::Variable)).last();
        self.hoisted = last.map_or(0, |(index, _)| index + 1);
        self.inside(BlockId::ENTRY).take(self.hoisted).for_each(|it| self.copy(it));
    }

    fn phi(&mut self, id: PhiId) -> Result<(), Diagnostic> {
        let phi = &self.values.phis.all[id];
        let (node, kind) = (phi.node, phi.kind);
        let mut values = vec![Value::Undef; self.values.sources[node].len()];
        phi.operands.iter().for_each(|&(source, value)| values[source] = value);
        let mut operands = vec![kind, self.id(Value::Phi(id), None)];
        for (source, value) in values.into_iter().enumerate() {
            operands.push(self.id(value, Some(kind)));
            operands.push(self.labels[self.values.sources[node][source]]);
        }
        if grammar::push(&mut self.out, Op::Phi, operands) > MAX_WORDS {
            let message =
                "the repair would need an OpPhi of more than 65,535 words, which is the limit";
            return Err(Diagnostic::new(message, "split the function into smaller ones"));
        }
        Ok(())
    }

    /// Writes a node's merge instruction and its terminator.
    fn end(&mut self, node: Node, test: Option<Test>) {
        let (module, body, flow) = (self.values.module, self.values.body, self.values.flow);
        let author = flow.headings[node].author;
        if let Some(merge) = flow.merges[node] {
            let labels: Vec<_> = merge.targets().map(|end| self.labels[end]).collect();
            body.push_merge(module, &mut self.out, &labels, author);
        }
        let old =
            flow.origins[node].map(|block| module.instruction(body.blocks[block].terminator_at));
        let mut operands = Vec::from_iter(test.map(|test| self.id(test.value, None)));
        let labels = flow.graph.targets(node).iter().map(|&to| self.labels[to]);
        let op = match (flow.graph.exit(node), old, author) {
            (Exit::Return, Some(old), _) => return self.copy(old),
            (Exit::Return, ..) => Op::Unreachable,
            (Exit::Switch, _, Some(author)) if labels.len() > 1 => {
                operands.extend(self.cases(node, author));
                Op::Switch
            }
            (Exit::Branch, ..) => {
                operands.extend(labels);
                if test.is_some_and(|test| !test.is_negated) {
                    operands.swap(1, 2);
                }
                let weights = old.filter(|old| old.is(Op::BranchConditional));
                operands.extend(weights.map_or(&[][..], |old| &old.operands()[3..]));
                Op::BranchConditional
            }
            (exit, ..) => {
                operands.extend(labels);
                if exit == Exit::Switch { Op::Switch } else { Op::Branch }
            }
        };
        grammar::push(&mut self.out, op, operands);
    }

    /// The default and the cases, with those of one target together. Those that never get to this
    /// node are left out.
    fn cases(&self, node: Node, switch: BlockId) -> Vec<u32> {
        let (module, body, flow) = (self.values.module, self.values.body, self.values.flow);
        let ways = flow.leaving[node].iter().map(|&hop| (flow.hops[hop].target, flow.after(hop)));
        let ways: HashMap<_, _> = ways.collect();
        let default =
            ways.get(&body.graph.targets(switch)[0]).unwrap_or(&flow.graph.targets(node)[0]);
        let cases =
            body.cases(module, switch).filter_map(|(literal, to)| Some((literal, *ways.get(&to)?)));
        let mut cases: Vec<_> = cases.collect();
        cases.sort_by_key(|&(_, to)| to);
        let cases = cases
            .into_iter()
            .flat_map(|(literal, to)| literal.iter().copied().chain([self.labels[to]]));
        [self.labels[*default]].into_iter().chain(cases).collect()
    }

    /// A block that cannot be reached keeps its instructions, and loses its edges.
    fn unreachable(&mut self, block: BlockId) {
        let (module, body) = (self.values.module, self.values.body);
        let (place, is_return) = (body.blocks[block], body.graph.exit(block) == Exit::Return);
        let terminator = module.instruction(place.terminator_at);
        let is_bare = place.start == place.label_at && self.inside(block).next().is_none();
        if is_bare
            && !module.is_annotated(place.label)
            && (!is_return || terminator.is(Op::Unreachable))
        {
            return;
        }
        self.out.extend(&module.words[place.start..module.instruction(place.label_at).end()]);
        for instruction in self.inside(block) {
            if instruction.is(Op::Phi) {
                grammar::push(
                    &mut self.out,
                    Op::Undef,
                    instruction.operands().iter().take(2).copied(),
                );
            } else {
                self.copy(instruction);
            }
        }
        if is_return {
            self.copy(terminator);
        } else {
            grammar::push(&mut self.out, Op::Unreachable, []);
        }
    }
}
