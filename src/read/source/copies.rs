//! Finds the statements that copy one struct, array or matrix to another.

use super::Reader;
use super::tokens::Kind;
use super::variables::Memory;
use crate::ir::{Place, Step, TypeId, TypeKind};
use std::ops::Range;

pub struct Copy {
    pub ty: TypeId,
    /// The destination, then the source. Each has the index of its root's name.
    pub places: [(Place, usize); 2],
}

impl Reader<'_> {
    /// The copy that an expression statement makes, if it is just `to = from`.
    pub fn assigned_copy(&mut self, tokens: Range<usize>) -> Option<Box<Copy>> {
        let is_in_place = |&at: &usize| {
            use Kind::*;
            matches!(self.tokens.kind(at), Name | Dot | Arrow | OpenBracket | Star)
        };
        let sign = self.tokens.outermost(tokens.clone()).find(|at| !is_in_place(at))?;
        if self.tokens.kind(sign) != Kind::Assign {
            return None;
        }
        let (ty, to) = self.place(tokens.start..sign, tokens.start)?;
        self.copy(ty, to, sign + 1..tokens.end, tokens.start)
    }

    /// The copy of `source` to `to`, in the statement that starts at `start`.
    pub fn copy(
        &mut self,
        ty: TypeId,
        to: (Place, usize),
        source: Range<usize>,
        start: usize,
    ) -> Option<Box<Copy>> {
        if !self.types[ty].is_aggregate() {
            return None;
        }
        let (source_type, from) = self.place(source.clone(), start)?;
        // A quoted bracket would hide where a subscript ends.
        let has_literal = (start..source.end).any(|at| self.tokens.kind(at) == Kind::Literal);
        if !self.types.are_alike(ty, source_type) || has_literal {
            return None;
        }
        for name in [to.1, from.1] {
            // The parts name their root without a version.
            if let Some(local) = self.tokens[name].role.local() {
                self.keep_in_memory(local, Memory::Copied);
            }
        }
        Some(Box::new(Copy { ty, places: [to, from] }))
    }

    /// Reads `a.b[i].c`, `p->b` or `*p`. A pointer inside an aggregate is not followed, since the
    /// copy of one part could change it.
    fn place(&self, tokens: Range<usize>, statement: usize) -> Option<(TypeId, (Place, usize))> {
        let is_starred = self.tokens.kind(tokens.start) == Kind::Star;
        let mut at = tokens.start + usize::from(is_starred);
        let (name, name_at) = (self.tokens.text(at), at);
        let mut ty = self.scopes.object(name)?.ty;
        at += 1;
        let is_followed = self.tokens.kind(at) == Kind::Arrow;
        let root = match self.types[ty].shape {
            TypeKind::Pointer(target)
                if is_starred && at == tokens.end || !is_starred && is_followed =>
            {
                ty = target;
                format!("(*{name})")
            }
            TypeKind::Vector { .. } | TypeKind::Opaque => return None,
            _ if is_starred || is_followed => return None,
            _ => name.into(),
        };
        let mut place = Place { root, ty, steps: Vec::new() };
        let is_subscript = |at: &usize| self.tokens.kind(*at) == Kind::OpenBracket;
        let mut subscripts =
            self.tokens.outermost(statement..at).filter(is_subscript).count() as u32;
        while at < tokens.end {
            let is_first = place.steps.is_empty();
            let step;
            (step, ty, at) = match (self.tokens.kind(at), &self.types[ty].shape) {
                (kind @ (Kind::Dot | Kind::Arrow), TypeKind::Struct(fields))
                    if kind == Kind::Dot || is_first =>
                {
                    let index =
                        fields.iter().position(|field| field.name == self.tokens.text(at + 1))?;
                    (Step::Constant(index as u32), fields[index].ty, at + 2)
                }
                (Kind::OpenBracket, &TypeKind::Array { element, .. }) => {
                    (self.subscript(at, &mut subscripts)?, element, self.tokens.after(at))
                }
                (Kind::OpenBracket, &(TypeKind::Pointer(element) | TypeKind::Buffer(element)))
                    if is_first && !is_followed =>
                {
                    (self.subscript(at, &mut subscripts)?, element, self.tokens.after(at))
                }
                _ => return None,
            };
            place.steps.push(step);
        }
        Some((ty, (place, name_at)))
    }

    fn subscript(&self, open: usize, count: &mut u32) -> Option<Step> {
        let inside = open + 1..self.tokens.closer(open)?;
        let (subscript, is_name) = (*count, inside.len() == 1);
        *count += 1;
        Some(match self.constant(inside).and_then(|index| index.try_into().ok()) {
            Some(index) => Step::Constant(index),
            None => Step::Dynamic { subscript, is_name },
        })
    }
}
