//! What each branch of the new graph tests.
//!
//! A branch has to know only which way each route goes that passes it. Back along the routes, that is
//! a constant where all go one way, a phi where they meet, and a block's own condition where they
//! start. A block's switch gives comparisons.

use super::flow::{HopId, Node};
use super::phis::{Phi, PhiId, Value};
use super::values::{Added, Values};
use crate::ir::{BlockId, Diagnostic, Exit, IdVec};
use foldhash::HashMap;
use rspirv::spirv::Op;

/// The hops that leave one node, each with what the test must say for it.
type Wanted = Vec<(HopId, bool)>;

/// What a node's branch or switch tests.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub value: Value,
    /// Whether `true` leads to the first successor rather than the second.
    pub is_negated: bool,
}

struct Conditions<'v, 'a, 'b> {
    values: &'v mut Values<'a, 'b>,
    unfilled: Vec<(PhiId, Wanted)>,
    /// What has been added to the end of each block.
    computed: HashMap<(BlockId, Op, Value, Option<Value>), Value>,
}

impl From<Value> for Test {
    fn from(value: Value) -> Self {
        Self { value, is_negated: false }
    }
}

pub(super) fn find(values: &mut Values) -> Result<IdVec<Node, Option<Test>>, Diagnostic> {
    let flow = values.flow;
    let mut conditions = Conditions { values, unfilled: Vec::new(), computed: HashMap::default() };
    flow.graph.blocks().map(|node| conditions.of(node)).collect()
}

impl Conditions<'_, '_, '_> {
    fn of(&mut self, node: Node) -> Result<Option<Test>, Diagnostic> {
        let (module, body, flow) = (self.values.module, self.values.body, self.values.flow);
        let targets = flow.graph.targets(node);
        let test = match (flow.graph.exit(node), flow.headings[node].author) {
            (Exit::Return | Exit::Jump, _) => return Ok(None),
            (Exit::Switch, Some(author)) if targets.len() > 1 => {
                self.values.value(body.tested(module, author), author)?.into()
            }
            (Exit::Switch, _) => Value::Id(self.values.additions.zero(), None).into(),
            (Exit::Branch, _) => {
                let wanted =
                    flow.leaving[node].iter().map(|&hop| (hop, flow.after(hop) == targets[1]));
                self.tell_apart(wanted.collect())?
            }
        };
        while let Some((phi, wanted)) = self.unfilled.pop() {
            self.fill(phi, &wanted)?;
        }
        Ok(Some(test))
    }

    fn feeders(&self, wanted: &Wanted) -> Wanted {
        let feeders = &self.values.flow.feeders;
        wanted
            .iter()
            .flat_map(|&(hop, truth)| feeders[hop].iter().map(move |&it| (it, truth)))
            .collect()
    }

    fn tell_apart(&mut self, mut wanted: Wanted) -> Result<Test, Diagnostic> {
        let (flow, (_, truth)) = (self.values.flow, wanted[0]);
        if wanted.iter().all(|other| other.1 == truth) {
            return Ok(Value::Id(self.values.additions.truth(truth), None).into());
        }
        loop {
            let node = flow.hops[wanted[0].0].node;
            if let Some(block) = flow.origins[node] {
                return self.at_source(block, &wanted);
            }
            if self.values.sources[node].len() > 1 {
                let kind = self.values.additions.bool_type();
                let phi = self.values.add_phi(Phi::new(node, kind))?;
                self.unfilled.push((phi, wanted));
                return Ok(Value::Phi(phi).into());
            }
            wanted = self.feeders(&wanted);
        }
    }

    fn fill(&mut self, phi: PhiId, wanted: &Wanted) -> Result<(), Diagnostic> {
        let (flow, mut feeders) = (self.values.flow, self.feeders(wanted));
        let node_of = |&(hop, _): &(HopId, bool)| flow.hops[hop].node;
        feeders.sort_by_key(node_of);
        for edge in feeders.chunk_by(|a, b| node_of(a) == node_of(b)) {
            let value = match self.tell_apart(edge.to_vec())? {
                Test { value, is_negated: false } => value,
                Test { value, .. } => {
                    self.compute(self.source_of(edge[0].0), Op::LogicalNot, value, None)
                }
            };
            self.values.add_operand(phi, node_of(&edge[0]), value);
        }
        Ok(())
    }

    /// The block that a hop comes from, where only one can be meant.
    fn source_of(&self, mut hop: HopId) -> BlockId {
        let flow = self.values.flow;
        loop {
            if let Some(block) = flow.origins[flow.hops[hop].node] {
                return block;
            }
            hop = flow.feeders[hop][0];
        }
    }

    fn at_source(&mut self, block: BlockId, wanted: &Wanted) -> Result<Test, Diagnostic> {
        let (module, body, flow) = (self.values.module, self.values.body, self.values.flow);
        let (tested, first) = (body.tested(module, block), body.graph.targets(block)[0]);
        let value = self.values.value(tested, block)?;
        if body.graph.exit(block) == Exit::Branch {
            let is_negated =
                wanted.iter().any(|&(hop, truth)| flow.hops[hop].target == first && !truth);
            return Ok(Test { value, is_negated });
        }
        let truths: HashMap<_, _> =
            wanted.iter().map(|&(hop, it)| (flow.hops[hop].target, it)).collect();
        let cases = |truth| {
            body.cases(module, block).filter({
                let truths = &truths;
                move |(_, to)| truths.get(to) == Some(&truth)
            })
        };
        // The default has no literal, so it is the other side that is listed.
        let listed = truths
            .get(&first)
            .map_or_else(|| cases(true).count() <= cases(false).count(), |it| !it);
        let (kind, mut any) = (module.type_of(tested)?, None);
        for (literal, _) in cases(listed) {
            let constant = Value::Id(self.values.additions.constant(kind, literal), None);
            let equal = self.compute(block, Op::IEqual, value, Some(constant));
            any =
                Some(any.map_or(equal, |any| self.compute(block, Op::LogicalOr, any, Some(equal))));
        }
        Ok(Test { value: any.expect("both sides have a target"), is_negated: !listed })
    }

    /// Adds an operation on truth values to the end of a block, unless it is there already.
    fn compute(&mut self, block: BlockId, op: Op, left: Value, right: Option<Value>) -> Value {
        let values = &mut *self.values;
        *self.computed.entry((block, op, left, right)).or_insert_with(|| {
            let (kind, id) = (values.additions.bool_type(), values.additions.id());
            let operands =
                [Value::Id(kind, None), Value::Id(id, None), left].into_iter().chain(right);
            values
                .epilogues
                .entry(block)
                .or_default()
                .push(Added { op, operands: operands.collect() });
            Value::Id(id, values.flow.node_of(block))
        })
    }
}
