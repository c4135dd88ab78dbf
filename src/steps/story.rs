//! One function's run, recorded.

use super::{Event, Stage};
use crate::analysis::{Dominators, IntervalId};
use crate::ir::{AggregateCopy, BlockId, Edge, Function};
use crate::structure::{Strategy, Structure, structurize};
use crate::transform::values::{hazards, undominated};
use crate::view::listing::Names;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The final results and the steps that led to them. [`Story::moment`] gives the state between.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Story {
    pub function: Function,
    /// The function in SSA form, unless it was read so.
    pub ssa: Option<Function>,
    pub strategy: Strategy,
    pub structure: Structure,
    /// Those of the prepared graph.
    pub dominators: Dominators,
    events: Vec<Event>,
}

impl Story {
    pub fn record(function: Function, strategy: Strategy) -> Self {
        let mut events = Vec::new();
        let structure = structurize(&function.graph, strategy, &mut events);
        events.extend([Event::Read, Event::Lowered]);
        let dominators = Dominators::find(&structure.prepared.graph);
        // In this order, each block's reason rests only on blocks that came before.
        events.extend(structure.order.blocks().iter().map(|&block| Event::Dominator { block }));
        events.extend(
            structure.loops_by_latch().into_iter().map(|natural| Event::BackEdge { natural }),
        );
        for (copy, &AggregateCopy { ty, .. }) in function.aggregates.copies.iter() {
            let rounds = 1..=function.aggregates.types[ty].depth() as u8;
            events.extend(rounds.map(|round| Event::Split { copy, round }));
            events.push(Event::Offsets { copy });
        }
        let ssa = crate::transform::ssa::form(&function);
        let valued = ssa.as_ref().unwrap_or(&function);
        events.extend(value_events(valued, &structure));
        let mut has_steps = [false; Stage::ALL.len()];
        // A run leaves out the stages for what its input cannot hold, rather than idle in them.
        has_steps[Stage::Copies as usize] = true;
        if valued.values.definitions.is_empty() {
            has_steps[Stage::Phis as usize] = true;
            has_steps[Stage::Temporaries as usize] = true;
        }
        has_steps[Stage::Optimise as usize] = structure.method == Strategy::Lean;
        events.iter().for_each(|event| has_steps[event.stage() as usize] = true);
        events.extend(
            Stage::ALL.into_iter().filter(|&stage| !has_steps[stage as usize]).map(Event::Idle),
        );
        events.sort_by_key(|event| event.stage());
        Self { function, ssa, strategy, structure, dominators, events }
    }

    /// One per step. There is always a first and a last.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn last_step(&self) -> usize {
        self.events.len() - 1
    }

    /// The stages that this run goes through.
    pub fn stages(&self) -> impl Iterator<Item = Stage> {
        Stage::ALL.into_iter().filter(|&stage| !self.steps_of(stage).is_empty())
    }

    pub fn steps_of(&self, stage: Stage) -> Range<usize> {
        let start = self.events.partition_point(|event| event.stage() < stage);
        start..self.events.partition_point(|event| event.stage() <= stage)
    }

    pub fn names(&self) -> Names<'_> {
        Names { function: &self.function, structure: &self.structure }
    }

    /// The names in SSA form, which the value passes speak of.
    pub fn ssa_names(&self) -> Names<'_> {
        Names { function: self.ssa.as_ref().unwrap_or(&self.function), ..self.names() }
    }

    /// The same run with the SSA form as its function, so that its rows show the value passes.
    pub fn in_ssa(&self) -> Option<Self> {
        let (function, structure) = (self.ssa.clone()?, self.structure.clone());
        let (dominators, events) = (self.dominators.clone(), self.events.clone());
        Some(Self { function, ssa: None, structure, dominators, events, ..*self })
    }

    /// The input's blocks that no path reaches.
    pub fn unreachable(&self) -> impl Iterator<Item = BlockId> {
        self.function.graph.blocks().filter(|&block| !self.structure.loops.reaches(block))
    }

    /// The edges of the prepared graph that lead to a block from reachable ones, each once.
    pub fn edges_to(&self, to: BlockId) -> Vec<Edge> {
        let graph = &self.structure.prepared.graph;
        let sources = graph.blocks().filter(|&from| graph.targets(from).contains(&to));
        sources
            .filter(|&from| self.structure.loops.reaches(from))
            .map(|from| Edge { from, to })
            .collect()
    }

    /// The interval that an edge of an [`Event::Skip`] breaks out of.
    pub fn interval_for(&self, edge: Edge) -> IntervalId {
        let Structure { order, intervals, .. } = &self.structure;
        intervals.ending_at(order.position(edge.to)).expect("a skipping edge has an interval")
    }
}

/// Each phi with its hazards after it, then the undominated values.
fn value_events(function: &Function, structure: &Structure) -> Vec<Event> {
    let (mut events, mut hazards) = (Vec::new(), hazards(function).into_iter().peekable());
    for value in function.values.phis.iter().map(|phi| phi.value) {
        events.push(Event::Phi { value });
        events.extend(
            std::iter::from_fn(|| hazards.next_if(|next| next.phi() == value)).map(Event::Hazard),
        );
    }
    events.extend(undominated(function, &structure.program).into_iter().map(Event::Undominated));
    events
}
