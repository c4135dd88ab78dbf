//! Folds the statements of one block.
//!
//! A statement's *position* is its index. The copies and the test take the two after the last. The
//! block is walked backwards, so each value's uses are already at the positions where they end up.

use super::copies::{Placement, in_sequence};
use super::memory::{Memory, Region};
use super::shape::{self, MAX_REPEATED_WIDTH, MAX_WIDTH, NAME_WIDTH};
use super::{Replacements, substitute};
use crate::ir::expression::{BlockBody, Kind, Statement};
use crate::ir::{IdVec, ValueId};
use foldhash::HashMap;

/// What becomes of a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Stays,
    Folds,
    /// It assigns to the phi that it would be copied to.
    Assigns(ValueId),
}

/// The uses of a value that the walk has passed.
#[derive(Clone, Copy, Default)]
struct Uses {
    /// As many as the statements had before folding.
    count: u32,
    /// Whether it would be written more than once.
    is_repeated: bool,
    /// The last position at which it is read.
    last: usize,
}

#[derive(Default)]
struct Walk {
    uses: HashMap<ValueId, Uses>,
    /// The position of the nearest write to each region.
    next_write: HashMap<Region, usize>,
    /// The phi that each value is copied to at the end.
    phis: HashMap<ValueId, ValueId>,
}

impl Walk {
    fn read(&mut self, statement: &Statement, position: usize, is_repeated: bool) {
        statement.each_use(&mut |value| {
            let uses = self.uses.entry(value).or_default();
            let is_repeated = is_repeated || uses.count > 0;
            *uses = Uses { count: uses.count + 1, is_repeated, last: uses.last.max(position) };
        });
    }
}

pub struct Folder<'a, 'b> {
    memory: Memory,
    use_counts: IdVec<ValueId, u32>,
    source_names: &'b IdVec<ValueId, Option<&'a str>>,
    /// How wide each value of the block at hand would be if it folded, unless it cannot.
    widths: IdVec<ValueId, Option<usize>>,
    replacements: Replacements<'a>,
}

impl<'a, 'b> Folder<'a, 'b> {
    pub fn new(
        memory: Memory,
        use_counts: IdVec<ValueId, u32>,
        source_names: &'b IdVec<ValueId, Option<&'a str>>,
    ) -> Self {
        let (widths, replacements) =
            (IdVec::filled(None, use_counts.len()), IdVec::filled(None, use_counts.len()));
        Self { memory, use_counts, source_names, widths, replacements }
    }

    pub fn fold(&mut self, block: &mut BlockBody<'a>, placement: Placement, is_tested_once: bool) {
        block.statements.iter().for_each(|statement| self.measure(statement));
        let fates = self.decide(block, placement, is_tested_once);
        for (statement, fate) in block.statements.iter_mut().zip(&fates) {
            substitute(statement, &self.replacements);
            let Some(value) = statement.defined() else { continue };
            self.widths[value] = None;
            self.replacements[value] = match *fate {
                Fate::Stays => None,
                Fate::Folds => Some(std::mem::replace(&mut statement.value, Kind::Index.into())),
                Fate::Assigns(phi) => {
                    Some(statement.target.insert(Kind::Value(phi).into()).clone())
                }
            };
        }
        let copies = block.copies.iter_mut().flat_map(|copies| &mut copies.statements);
        copies
            .chain(&mut block.test)
            .for_each(|statement| substitute(statement, &self.replacements));
        remove(block, |index| fates[index] == Fate::Folds);
        if placement == Placement::AtEnd {
            let all = block.copies.drain(..).flat_map(|copies| copies.statements);
            block.statements.extend(in_sequence(all.collect()));
        }
        for copies in &mut block.copies {
            copies.statements = in_sequence(std::mem::take(&mut copies.statements));
        }
    }

    fn measure(&mut self, statement: &Statement) {
        let Some(value) = statement.defined() else { return };
        let width = shape::width(&statement.value, &|it| self.widths[it].unwrap_or(NAME_WIDTH));
        let limit = match self.use_counts[value] {
            _ if self.source_names[value].is_some() => 0,
            1 => MAX_WIDTH,
            _ if shape::is_path(&statement.value) => MAX_REPEATED_WIDTH,
            _ => 0,
        };
        self.widths[value] = (width <= limit).then_some(width);
    }

    fn decide(&self, block: &BlockBody, placement: Placement, is_tested_once: bool) -> Vec<Fate> {
        let (mut walk, end) = (Walk::default(), block.statements.len());
        let is_test_first = placement == Placement::InArms || block.copies.is_empty();
        let (test_at, copies_at) = if is_test_first { (end, end + 1) } else { (end + 1, end) };
        block.test.iter().for_each(|test| walk.read(test, test_at, !is_tested_once));
        for copy in block.copies.iter().flat_map(|copies| &copies.statements) {
            walk.read(copy, copies_at, false);
            walk.next_write.extend(self.memory.writes(copy).map(|region| (region, copies_at)));
            walk.phis.extend(
                copy.value.value().zip(copy.defined()).filter(|_| placement == Placement::AtEnd),
            );
        }
        let mut fates = vec![Fate::Stays; end];
        for (position, statement) in block.statements.iter().enumerate().rev() {
            let next = block
                .statements
                .get(position + 1)
                .or(block.test.as_ref().filter(|_| is_test_first));
            // A value that has a use in another block, or before its definition, stays.
            let local = statement.defined().and_then(|value| {
                Some((
                    value,
                    *walk.uses.get(&value).filter(|uses| uses.count == self.use_counts[value])?,
                ))
            });
            match local {
                Some((_, uses)) if self.can_fold(statement, position, uses, next, &walk) => {
                    fates[position] = Fate::Folds;
                    walk.read(statement, uses.last, uses.is_repeated);
                }
                _ => {
                    let phi = local.and_then(|(value, _)| walk.phis.get(&value).copied());
                    if let Some(phi) = phi.filter(|phi| !walk.uses.contains_key(phi)) {
                        fates[position] = Fate::Assigns(phi);
                        walk.next_write.insert(Region::Value(phi), position);
                    }
                    walk.read(statement, position, false);
                }
            }
            walk.next_write.extend(self.memory.writes(statement).map(|region| (region, position)));
        }
        fates
    }

    fn can_fold(
        &self,
        statement: &Statement,
        position: usize,
        uses: Uses,
        next: Option<&Statement>,
        walk: &Walk,
    ) -> bool {
        let (expression, value) = (&statement.value, statement.defined());
        // Here it changes places with nothing, and makes nothing deeper.
        let is_all_of_next =
            next.is_some_and(|it| it.value.value() == value && it.defined().is_none());
        let is_named = value.is_some_and(|value| self.source_names[value].is_some());
        if is_all_of_next && !is_named && uses.last == position + 1 && !uses.is_repeated {
            return true;
        }
        let width = value.and_then(|value| self.widths[value]);
        let Some(width) = width.filter(|_| !shape::writes(expression)) else { return false };
        // Another thread may write between two reads of shared memory.
        let can_repeat = || {
            width <= MAX_REPEATED_WIDTH
                && shape::is_path(expression)
                && !self.memory.reads(expression, &|region| region == Region::Shared)
        };
        let is_overwritten =
            |region| walk.next_write.get(&region).is_some_and(|&at| at < uses.last);
        (!uses.is_repeated || can_repeat()) && !self.memory.reads(expression, &is_overwritten)
    }
}

/// Removes some statements, and leaves their lines to the next that stays, or to the test.
pub fn remove(block: &mut BlockBody, is_removed: impl Fn(usize) -> bool) {
    let (mut lines, mut indexes) = (Vec::new(), 0..);
    block.statements.retain_mut(|statement| {
        let is_removed = indexes.next().is_some_and(&is_removed);
        lines.append(&mut statement.folded_lines);
        if is_removed {
            lines.extend(statement.line.filter(|_| !statement.is_declaration));
        } else {
            statement.folded_lines = std::mem::take(&mut lines);
        }
        !is_removed
    });
    if let Some(test) = &mut block.test {
        test.folded_lines.splice(..0, lines);
    }
}
