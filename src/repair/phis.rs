//! The phis of the new graph, and how they get fewer.
//!
//! A new phi has operands only for the edges that its own routes take. So two of them can be one
//! wherever they agree on the edges that both have.

use super::flow::Node;
use crate::analysis::Dominators;
use crate::ir::{IdVec, Lists, id};

/// Sharing at a loop header waits for that at its latch. More rounds gain next to nothing.
const ROUNDS: usize = 3;

id!(
    /// A [`Phi`].
    PhiId
);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Value {
    /// An id, with the node that defines it unless it is known everywhere.
    Id(u32, Option<Node>),
    Phi(PhiId),
    Undef,
}

pub(super) struct Phi {
    pub node: Node,
    pub kind: u32,
    /// That of the input's phi, if it is one.
    pub id: Option<u32>,
    /// Whether it must stay even if it only copies.
    pub is_pinned: bool,
    pub is_non_uniform: bool,
    /// By the index of the source among the node's. The rest are `undef`.
    pub operands: Vec<(usize, Value)>,
    pub replacement: Option<Value>,
}

#[derive(Default)]
pub(super) struct Phis {
    pub all: IdVec<PhiId, Phi>,
}

/// A phi that others may join, with an operand for every source.
struct Host {
    phi: PhiId,
    operands: Vec<Value>,
}

impl Phi {
    pub fn new(node: Node, kind: u32) -> Self {
        let (operands, replacement) = (Vec::new(), None);
        Self {
            node,
            kind,
            id: None,
            is_pinned: false,
            is_non_uniform: false,
            operands,
            replacement,
        }
    }
}

impl Phis {
    /// What stands for a value now.
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Value::Phi(phi) = value
            && let Some(replacement) = self.all[phi].replacement
        {
            value = replacement;
        }
        value
    }

    /// Drops the phis that only copy, and shares the rest. Returns those left in each node.
    pub fn simplify(
        &mut self,
        sources: &Lists<Node, Node>,
        dominators: &Dominators,
    ) -> Lists<Node, PhiId> {
        let mut left = self.by_node(sources.len());
        for _ in 0..ROUNDS {
            let before = left.items().len();
            for node in <Node as crate::ir::Id>::all(sources.len()) {
                let mut hosts = Vec::new();
                for &phi in &left[node] {
                    self.resolve_operands(phi);
                    self.all[phi].replacement = self.copied(phi, dominators);
                    if self.all[phi].replacement.is_none() && self.all[phi].id.is_none() {
                        self.share(phi, &mut hosts, sources[node].len());
                    }
                }
            }
            left = self.by_node(sources.len());
            if left.items().len() == before {
                break;
            }
        }
        left
    }

    fn by_node(&self, nodes: usize) -> Lists<Node, PhiId> {
        let left = self.all.iter().filter(|(_, phi)| phi.replacement.is_none());
        let left: Vec<_> = left.map(|(id, phi)| (phi.node, id)).collect();
        Lists::grouped(nodes, left.iter().copied())
    }

    fn resolve_operands(&mut self, phi: PhiId) {
        let mut operands = std::mem::take(&mut self.all[phi].operands);
        operands.iter_mut().for_each(|(_, value)| *value = self.resolve(*value));
        operands.retain(|&(_, value)| value != Value::Undef);
        self.all[phi].operands = operands;
    }

    /// The one value that a phi has, if that can be used in its place.
    fn copied(&self, id: PhiId, dominators: &Dominators) -> Option<Value> {
        let phi = Some(&self.all[id]).filter(|phi| !phi.is_pinned)?;
        let mut values = phi.operands.iter().map(|it| it.1).filter(|&it| it != Value::Phi(id));
        let value = values.next()?;
        let home = match value {
            Value::Id(_, home) => home,
            Value::Phi(other) => Some(self.all[other].node),
            Value::Undef => None,
        };
        let is_known = home.is_none_or(|it| it != phi.node && dominators.dominates(it, phi.node));
        (is_known && values.all(|other| other == value)).then_some(value)
    }

    /// Joins the host that it agrees with most, or becomes one.
    fn share(&mut self, id: PhiId, hosts: &mut Vec<Host>, sources: usize) {
        let phi = &self.all[id];
        let agreement = |host: &Host| {
            phi.operands.iter().try_fold(0, |agreed, &(source, value)| {
                match host.operands[source] {
                    Value::Undef => Some(agreed),
                    other => (other == value).then_some(agreed + 1),
                }
            })
        };
        let fitting =
            hosts.iter().enumerate().rev().filter(|(_, it)| self.all[it.phi].kind == phi.kind);
        let fitting = fitting.filter_map(|(at, host)| Some((at, agreement(host)?)));
        let Some((best, _)) = fitting.max_by_key(|&(_, agreed)| agreed) else {
            let mut operands = vec![Value::Undef; sources];
            phi.operands.iter().for_each(|&(source, value)| operands[source] = value);
            return hosts.push(Host { phi: id, operands });
        };
        let (host, is_non_uniform) = (&mut hosts[best], phi.is_non_uniform);
        self.all[id].replacement = Some(Value::Phi(host.phi));
        self.all[host.phi].is_non_uniform |= is_non_uniform;
        for (source, value) in std::mem::take(&mut self.all[id].operands) {
            if std::mem::replace(&mut host.operands[source], value) == Value::Undef {
                self.all[host.phi].operands.push((source, value));
            }
        }
    }
}
