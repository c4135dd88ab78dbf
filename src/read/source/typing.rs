//! The type that the words of a declaration name.

use super::Reader;
use super::builtin::Numeric;
use super::scopes::Meaning;
use super::tokens::Kind;
use crate::ir::TypeId;
use std::ops::Range;

impl Reader<'_> {
    /// The type of a name alone. A built-in one that is not in the table yet gives `Err`.
    pub fn type_named(&self, name: &str) -> Option<Result<TypeId, Numeric>> {
        match self.scopes.get(name) {
            Some(Meaning::Type(ty)) => Some(Ok(ty)),
            Some(Meaning::Object(_)) => None,
            None if name == "void" => Some(Ok(TypeId::OPAQUE)),
            None => Numeric::named(name, self.dialect.has_narrow_half).map(Err),
        }
    }

    /// The type that `word` names, in the specifier that starts at `start`.
    pub fn word_type(&mut self, word: Range<usize>, start: usize) -> TypeId {
        let (tokens, mut at) = (&self.tokens, word.start);
        let part_end = |at: usize| self.template_end(at + 1).unwrap_or(at + 1);
        while tokens.kind(part_end(at)) == Kind::Scope && part_end(at) + 1 < word.end {
            at = part_end(at) + 1;
        }
        let (name, end) = (tokens.text(at), part_end(at));
        if word.len() == 1 {
            return self.simple_type(name, start);
        }
        let arguments: Vec<_> =
            tokens.split(at + 2..end - 1, Kind::Comma).filter(|it| !it.is_empty()).collect();
        let ty = match (name, &arguments[..]) {
            (_, []) => self.simple_type(name, start),
            ("vector" | "matrix", [scalar, sizes @ ..]) => {
                let size =
                    |size: &Range<usize>| self.constant(size.clone()).unwrap_or(0).to_string();
                let sizes: Vec<_> = sizes.iter().map(size).collect();
                self.simple_type(&[tokens.text(scalar.start), &sizes.join("x")].concat(), start)
            }
            ("ConstantBuffer", [inner]) if inner.len() == 1 => {
                self.simple_type(tokens.text(inner.start), start)
            }
            (_, [inner]) if name.ends_with("StructuredBuffer") && inner.len() == 1 => {
                let element = self.simple_type(tokens.text(inner.start), start);
                self.types.buffer(element)
            }
            ("InputPatch" | "OutputPatch", [inner, ..]) if inner.len() == 1 => {
                let element = self.simple_type(tokens.text(inner.start), start);
                self.types.pointer(element)
            }
            _ => TypeId::OPAQUE,
        };
        self.arrays(ty, end..word.end)
    }

    fn simple_type(&mut self, name: &str, start: usize) -> TypeId {
        let numeric = match self.type_named(name) {
            Some(Err(numeric)) => numeric,
            known => return known.and_then(Result::ok).unwrap_or(TypeId::OPAQUE),
        };
        let is_row_major = numeric.is_matrix() && self.is_row_major(start..self.at);
        let known = &mut self.numerics[usize::from(is_row_major)];
        known.get(name).copied().unwrap_or_else(|| {
            let ty = numeric.add_to(&mut self.types, name, is_row_major);
            known.insert(name.into(), ty);
            ty
        })
    }

    /// What some words say of their matrices, or else what holds around them.
    pub fn is_row_major(&self, words: Range<usize>) -> bool {
        let place = words.start;
        let mut said = words.filter_map(|at| match self.tokens.text(at) {
            "row_major" => Some(true),
            "column_major" => Some(false),
            _ => None,
        });
        let pragmas =
            &self.matrix_orders[..self.matrix_orders.partition_point(|order| order.0 <= place)];
        said.next_back()
            .or(self.block_order)
            .or(pragmas.last().map(|order| order.1))
            .unwrap_or(false)
    }

    /// `element` with the `[2][3]` that fill `subscripts`.
    pub fn arrays(&mut self, element: TypeId, subscripts: Range<usize>) -> TypeId {
        if subscripts.is_empty() {
            return element;
        }
        let length =
            |open: usize| self.constant(open + 1..self.tokens.after(open) - 1)?.try_into().ok();
        let lengths: Vec<_> = self.tokens.outermost(subscripts).map(length).collect();
        lengths.into_iter().rev().fold(element, |element, length| self.types.array(element, length))
    }
}
