//! What a program's tests can ask of one lane.

use crate::structure::{Condition, Program, Selector, Test};

#[derive(Clone, Debug, Default)]
pub struct Lane {
    /// The edge that the last block took.
    pub edge: u32,
    /// Those that are set.
    selectors: Vec<(Selector, u32)>,
}

impl Lane {
    pub fn set(&mut self, selector: Selector, value: u32) {
        match self.selectors.iter_mut().find(|(own, _)| *own == selector) {
            Some(set) => set.1 = value,
            None => self.selectors.push((selector, value)),
        }
    }

    pub fn passes(&self, test: Test, program: &Program) -> bool {
        let holds = match test.condition {
            Condition::Took { edge, .. } => self.edge == edge,
            Condition::TookAny { edges, .. } => program.edge_sets[edges].contains(&self.edge),
            Condition::Equals { selector, value } => self.selectors.contains(&(selector, value)),
        };
        holds != test.is_negated
    }
}
