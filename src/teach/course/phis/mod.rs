//! The construction of SSA form, told from the decisions that [`Ssa`] made.

mod narrate;
mod tables;

use super::{Course, Frame};
use crate::ir::{BlockId, Diagnostic, Edge, Function, VariableId};
use crate::strategy::Names;
use crate::trace::Subject;
use crate::transform::ssa::{DefinitionId, Ssa};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Event {
    Started,
    Variable(VariableId),
    /// A block on the variable's iterated frontier gets a phi, if one is needed there.
    Placed(DefinitionId),
    Renaming,
    Renamed(BlockId),
    /// The phis of the edge's target learn what they take on it.
    Filled(Edge),
    Done,
}

pub struct Construction {
    ssa: Ssa,
    events: Vec<Event>,
}

impl Construction {
    pub fn record(function: &Function) -> Result<Self, Diagnostic> {
        let (ssa, mut events) = (Ssa::find(function)?, vec![Event::Started]);
        let mut phis = ssa.definitions.iter().take_while(|(_, it)| it.cause.is_some()).peekable();
        for &variable in &ssa.assigned {
            events.push(Event::Variable(variable));
            while let Some((phi, _)) = phis.next_if(|(_, phi)| phi.variable == variable) {
                events.push(Event::Placed(phi));
            }
        }
        drop(phis);
        events.push(Event::Renaming);
        let successors = function.graph.successors();
        for &from in ssa.dominators.preorder() {
            events.push(Event::Renamed(from));
            let targets = successors[from].iter().filter(|&&to| ssa.phis_of(to).next().is_some());
            events.extend(targets.map(|&to| Event::Filled(Edge { from, to })));
        }
        events.push(Event::Done);
        Ok(Self { ssa, events })
    }

    /// The block whose code a step changes.
    fn changed(&self, step: usize) -> Option<BlockId> {
        match self.events[step] {
            Event::Placed(phi) => Some(self.ssa.definitions[phi].block),
            Event::Renamed(block) | Event::Filled(Edge { to: block, .. }) => Some(block),
            _ => None,
        }
    }
}

impl Course for Construction {
    fn steps(&self) -> usize {
        self.events.len()
    }

    fn subject(&self, step: usize) -> Option<Subject> {
        match self.events[step] {
            Event::Filled(edge) => Some(Subject::Edge(edge)),
            _ => self.changed(step).map(Subject::Block),
        }
    }

    fn frame(&self, names: Names, step: usize) -> Frame {
        let mut frame = Frame::new("the variables that have a phi in a block");
        frame.focus(self.subject(step));
        frame.sentence = self.narrate(names, self.events[step], &mut frame);
        self.tabulate(names, step, &mut frame);
        frame
    }
}
