//! What a program's tests can ask of one lane.

use super::{Operand, Selector};

/// The state of one thread of control between two ops.
#[derive(Clone, Debug, Default)]
pub struct Lane {
    /// The edge that the last block took.
    pub edge: u32,
    /// Those that are set.
    selectors: Vec<(Selector, u32)>,
}

impl Lane {
    /// Stores a value in a selector.
    pub fn set(&mut self, selector: Selector, value: u32) {
        match self.selectors.iter_mut().find(|(own, _)| *own == selector) {
            Some(set) => set.1 = value,
            None => self.selectors.push((selector, value)),
        }
    }

    /// An operand's value. A selector has none until it is set.
    pub fn get(&self, operand: Operand) -> Option<u32> {
        match operand {
            Operand::Edge(_) => Some(self.edge),
            Operand::Selector(selector) => {
                self.selectors.iter().find(|(own, _)| *own == selector).map(|&(_, value)| value)
            }
        }
    }
}
