//! Takes an instruction's operands from its record.

use super::types::TypeId;
use super::values::Values;
use super::{Fallible, MALFORMED, metadata};
use std::fmt::{self, Display};

/// These stand around the number of a local or a block, until its name is known.
pub const LOCAL_MARK: char = '\u{1}';
pub const BLOCK_MARK: char = '\u{2}';

/// Shows with its type.
pub struct Operand {
    pub id: usize,
    pub kind: TypeId,
    pub name: String,
    type_name: String,
}

impl Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.type_name, self.name)
    }
}

pub struct Operands<'a, 'v> {
    pub rest: &'a [u64],
    pub values: &'v mut Values<'a>,
    /// The number of the function's first node of metadata, and the records of its nodes.
    pub nodes: (usize, &'v [(u64, &'a [u64])]),
}

impl Operands<'_, '_> {
    pub fn number(&mut self) -> Fallible<u64> {
        self.rest.split_off_first().copied().ok_or(MALFORMED)
    }

    /// The name that the next number picks.
    pub fn choice(&mut self, names: &[&'static str]) -> Fallible<&'static str> {
        names.get(self.number()? as usize).copied().ok_or(MALFORMED)
    }

    pub fn kind(&mut self) -> Fallible<TypeId> {
        let id = self.number()? as TypeId;
        self.values.types.get(id).map(|_| id)
    }

    pub fn type_name(&self, kind: TypeId) -> &str {
        self.values.types.text(kind)
    }

    pub fn block(&mut self) -> Fallible<String> {
        Ok(format!("{BLOCK_MARK}{}{BLOCK_MARK}", self.number()?))
    }

    /// A value, which is followed by its type if it is not defined yet.
    pub fn value(&mut self) -> Fallible<Operand> {
        let id = self.relative()?;
        let kind = match self.values.table.get(id) {
            Some(value) => value.0,
            None => self.kind()?,
        };
        Ok(self.operand(id, kind))
    }

    /// A value whose type is known.
    pub fn value_of(&mut self, kind: TypeId) -> Fallible<Operand> {
        let id = self.relative()?;
        Ok(self.operand(id, kind))
    }

    /// The same, or metadata, which may wrap a value.
    pub fn argument(&mut self, kind: TypeId) -> Fallible<Operand> {
        if self.type_name(kind) != "metadata" {
            return self.value_of(kind);
        }
        let (id, (first, own)) = (self.relative()?, self.nodes);
        let name = match id.checked_sub(first).and_then(|index| own.get(index)) {
            Some(&(metadata::VALUE, &[kind, id])) => {
                self.operand(id as usize, kind as TypeId).to_string()
            }
            _ => format!("!{id}"),
        };
        Ok(Operand { id, kind, name, type_name: "metadata".into() })
    }

    /// A value given by its own number.
    pub fn absolute(&mut self, kind: TypeId) -> Fallible<Operand> {
        let id = self.number()? as usize;
        Ok(self.operand(id, kind))
    }

    pub fn operand(&self, id: usize, kind: TypeId) -> Operand {
        let name = self.values.text(id).unwrap_or_else(|| format!("{LOCAL_MARK}{id}{LOCAL_MARK}"));
        Operand { id, kind, name, type_name: self.type_name(kind).into() }
    }

    /// Takes items up to the end of the record.
    pub fn all<T>(&mut self, mut item: impl FnMut(&mut Self) -> Fallible<T>) -> Fallible<Vec<T>> {
        std::iter::from_fn(|| (!self.rest.is_empty()).then(|| item(self))).collect()
    }

    /// Counts back from the instruction's own number, modulo 2³².
    fn relative(&mut self) -> Fallible<usize> {
        Ok((self.values.table.len() as u32).wrapping_sub(self.number()? as u32) as usize)
    }
}
