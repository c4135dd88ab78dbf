//! Splits the copy of a struct, array or matrix into copies of its scalars and vectors.
//!
//! Each round opens every aggregate that is left into its fields, elements or major vectors. A part
//! is addressed by an index path, which [`Address`] also turns into a register. Parts are derived
//! when they are shown, and [`crate::ir::Types`] bounds their number.

mod address;

pub use address::{Address, Index};

use crate::ir::{
    AggregateCopy, BlockId, CopyId, Function, Id, Step, Type, TypeId, TypeKind, Types,
};
use crate::transform::values;
use std::borrow::Cow;

/// One copy, ready to be split.
pub struct Split<'a> {
    types: &'a Types,
    pub block: BlockId,
    pub statement: Cow<'a, str>,
    /// The subscripts that are known only at run time, each as it stands in the paths.
    pub dynamic: Vec<String>,
    /// Those that are first kept in a temporary, with its name. Worked out again for each part,
    /// they could act twice, or read what an earlier part has overwritten.
    pub saved: Vec<(String, String)>,
    pub whole: Part,
}

#[derive(Clone)]
pub struct Part {
    pub ty: TypeId,
    /// The destination, then the source.
    pub sides: [Address; 2],
    /// The counter and length of each large array around it, which a loop copies.
    pub loops: Vec<(String, u32)>,
    /// The round that made it.
    pub round: usize,
}

impl Part {
    pub fn code(&self) -> String {
        let loops =
            self.loops.iter().map(|(counter, length)| format!("for {counter} in 0..{length}: "));
        format!("{}{} = {}", loops.collect::<String>(), self.sides[0].text, self.sides[1].text)
    }

    pub fn paths(&self) -> String {
        both(self.sides.each_ref().map(Address::path))
    }
}

/// The copy that an instruction makes, if it is of an aggregate.
pub fn copy_at(function: &Function, block: BlockId, instruction: u32) -> Option<CopyId> {
    let place = (block, instruction.checked_sub(function.values.phis_of(block).len() as u32)?);
    let copies = function.aggregates.copies.values();
    copies.binary_search_by_key(&place, |copy| (copy.block, copy.instruction)).ok().map(CopyId::new)
}

impl<'a> Split<'a> {
    pub fn new(function: &'a Function, copy: CopyId) -> Self {
        let AggregateCopy { block, instruction, ty, ref places } = function.aggregates.copies[copy];
        let index = instruction as usize + function.values.phis_of(block).len();
        let statement = values::rewritten(function, function.instructions[block][index].text);
        let (types, subscripts) = (&*function.aggregates.types, subscripts(&statement));
        let (mut dynamic, mut saved) = (Vec::new(), Vec::new());
        let sides = places.each_ref().map(|place| {
            let mut address = Address::new(&place.root);
            place.steps.iter().fold(place.ty, |ty, &step| match step {
                Step::Constant(index) => address.enter(types, ty, Index::Constant(index)),
                Step::Dynamic { subscript, is_name } => {
                    let mut name = subscripts
                        .get(subscript as usize)
                        .map_or("", |text| text.trim())
                        .to_owned();
                    if !is_name {
                        let temporary = format!("$index{}", saved.len() + 1);
                        saved.push((temporary.clone(), std::mem::replace(&mut name, temporary)));
                    }
                    dynamic.push(name.clone());
                    address.enter(types, ty, Index::Named(&name))
                }
            });
            address
        });
        let whole = Part { ty, sides, loops: Vec::new(), round: 0 };
        Self { types, block, statement, dynamic, saved, whole }
    }

    pub fn type_of(&self, part: &Part) -> &'a Type {
        &self.types[part.ty]
    }

    /// How many rounds leave only scalars and vectors.
    pub fn rounds(&self) -> usize {
        self.type_of(&self.whole).depth()
    }

    /// The copies after some rounds, in order.
    pub fn parts(&self, rounds: usize) -> Vec<Part> {
        let (mut parts, mut todo) = (Vec::new(), vec![self.whole.clone()]);
        while let Some(part) = todo.pop() {
            if part.round < rounds && self.type_of(&part).depth() > 0 {
                todo.extend(self.open(&part).into_iter().rev());
            } else {
                parts.push(part);
            }
        }
        parts
    }

    /// The fields, elements or major vectors of an aggregate.
    pub fn open(&self, whole: &Part) -> Vec<Part> {
        let part = |index: Index| {
            let mut part = Part { round: whole.round + 1, ..whole.clone() };
            part.sides
                .iter_mut()
                .for_each(|side| part.ty = side.enter(self.types, whole.ty, index));
            part
        };
        let count = match self.type_of(whole).shape {
            TypeKind::Array { element, length: Some(length) }
                if self.types[element].is_rolled(length) =>
            {
                let counter = format!("$k{}", whole.loops.len() + 1);
                let mut part = part(Index::Named(&counter));
                part.loops.push((counter, length));
                return vec![part];
            }
            TypeKind::Array { length, .. } => length.unwrap_or(0),
            TypeKind::Matrix { count, .. } => count.into(),
            TypeKind::Struct(ref fields) => fields.len() as u32,
            _ => 0,
        };
        (0..count).map(|index| part(Index::Constant(index))).collect()
    }

    /// Where both sides of a part lie, if the file gives the size of all before them. It reads as
    /// `r0.x ← r1.x` or `byte 4 ← r0.y`.
    pub fn locations(&self, part: &Part) -> Option<String> {
        let [to, from] = part.sides.each_ref().map(|side| side.location(self.type_of(part)));
        Some(both([to?, from?]))
    }
}

/// What both sides have, or else `to ← from`.
fn both([to, from]: [String; 2]) -> String {
    if to == from { to } else { format!("{to} ← {from}") }
}

/// What stands in each outermost `[ ]`.
fn subscripts(statement: &str) -> Vec<&str> {
    let (mut found, mut depth, mut start) = (Vec::new(), 0, 0);
    for (at, byte) in statement.bytes().enumerate() {
        depth += i32::from(matches!(byte, b'[' | b'(' | b'{'))
            - i32::from(matches!(byte, b']' | b')' | b'}'));
        match (byte, depth) {
            (b'[', 1) => start = at + 1,
            (b']', 0) => found.push(&statement[start..at]),
            _ => {}
        }
    }
    found
}
