//! The types of source programs, as far as splitting copies needs them, and how HLSL packs them.
//!
//! A register holds 16 bytes. A struct, an array and each element of an array start a new
//! register, as does anything else that would straddle two. A matrix packs as an array of its
//! major vectors. What follows an aggregate may fill the rest of its last register.
//!
//! A structured buffer has no registers. There each number is aligned to its own size, as in C.

use super::{IdVec, id};
use std::ops::Index;

/// The bytes of a register.
pub const REGISTER: u64 = 16;
/// An array that would split into more copies than this is copied by a loop.
const MAX_UNROLLED: u64 = 256;
/// A type that would still take more lines than this, or more levels, is copied whole.
const MAX_LINES: u64 = 4096;
const MAX_LEVELS: usize = 32;

id!(TypeId);

impl TypeId {
    /// Any type that the file does not describe.
    pub const OPAQUE: Self = Self(std::num::NonZeroU32::MIN);
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum TypeKind {
    Opaque,
    /// A struct whose fields are not known, or not yet.
    Incomplete,
    /// A scalar or a vector, whose numbers fill `width` bytes each.
    Vector {
        width: u8,
        length: u8,
    },
    Matrix {
        vector: TypeId,
        count: u8,
        major: Major,
    },
    Array {
        element: TypeId,
        length: Option<u32>,
    },
    Struct(Vec<Field>),
    /// A pointer or a patch. Its elements lie elsewhere.
    Pointer(TypeId),
    /// A structured buffer, whose elements are packed [tightly](Type::tight).
    Buffer(TypeId),
}

/// Which vectors of a matrix have a register each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Major {
    pub is_row: bool,
    /// Whether the language's `m[i]` is one of them.
    pub is_subscript: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Field {
    pub name: String,
    pub ty: TypeId,
    /// In bytes. There is none after a field of unknown size.
    pub offset: Option<u64>,
    /// The same in a structured buffer.
    pub tight_offset: Option<u64>,
}

/// The bytes that a type takes in a structured buffer.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tight {
    /// A multiple of the alignment.
    pub size: u64,
    alignment: u64,
}

impl Tight {
    fn of_numbers(width: u8, count: u8) -> Self {
        Self { size: u64::from(width * count), alignment: width.into() }
    }

    fn times(self, count: u32) -> Option<Self> {
        Some(Self { size: self.size.checked_mul(count.into())?, ..self })
    }

    /// Adds a field at the end, and gives its offset. The padding after it is left to [`Self::padded`].
    fn append(self, field: Self) -> Option<(Self, u64)> {
        let offset = self.size.checked_next_multiple_of(field.alignment)?;
        let alignment = self.alignment.max(field.alignment);
        Some((Self { size: offset.checked_add(field.size)?, alignment }, offset))
    }

    fn padded(self) -> Option<Self> {
        Some(Self { size: self.size.checked_next_multiple_of(self.alignment)?, ..self })
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Type {
    pub name: String,
    pub shape: TypeKind,
    /// In bytes of registers, up to the end of its last number.
    pub size: Option<u64>,
    pub tight: Option<Tight>,
    /// How many lines a copy takes after each round of splitting.
    lines: Vec<u32>,
}

impl Type {
    pub fn is_aggregate(&self) -> bool {
        matches!(self.shape, TypeKind::Matrix { .. } | TypeKind::Array { .. } | TypeKind::Struct(_))
    }

    /// How many rounds of splitting leave only scalars and vectors.
    pub fn depth(&self) -> usize {
        self.lines.len()
    }

    pub fn lines(&self, rounds: usize) -> u32 {
        self.lines[..rounds.min(self.depth())].last().copied().unwrap_or(1)
    }

    /// The registers from one element of this type to the next.
    pub fn stride(&self) -> Option<u64> {
        Some(self.size?.div_ceil(REGISTER))
    }

    /// Whether `length` elements of this type are copied by a loop.
    pub fn is_rolled(&self, length: u32) -> bool {
        u64::from(self.lines(MAX_LEVELS)) * u64::from(length) > MAX_UNROLLED
    }
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Types(IdVec<TypeId, Type>);

impl Default for Types {
    fn default() -> Self {
        let mut types = Self(IdVec::default());
        types.leaf("", TypeKind::Opaque, None);
        types
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.0[id]
    }
}

impl Types {
    fn leaf(&mut self, name: &str, shape: TypeKind, tight: Option<Tight>) -> TypeId {
        let size = tight.map(|tight| tight.size);
        self.0.push(Type { name: name.into(), shape, size, tight, lines: Vec::new() })
    }

    pub fn vector(&mut self, name: &str, width: u8, length: u8) -> TypeId {
        self.leaf(name, TypeKind::Vector { width, length }, Some(Tight::of_numbers(width, length)))
    }

    pub fn pointer(&mut self, target: TypeId) -> TypeId {
        self.leaf("", TypeKind::Pointer(target), None)
    }

    /// A structured buffer of such elements.
    pub fn buffer(&mut self, element: TypeId) -> TypeId {
        self.leaf("", TypeKind::Buffer(element), None)
    }

    pub fn incomplete(&mut self, name: &str) -> TypeId {
        self.leaf(name, TypeKind::Incomplete, None)
    }

    pub fn matrix(&mut self, name: &str, vector: TypeId, count: u8, major: Major) -> TypeId {
        self.sequence(name, TypeKind::Matrix { vector, count, major }, vector, Some(count.into()))
    }

    pub fn array(&mut self, element: TypeId, length: Option<u32>) -> TypeId {
        let (element, length) = (self.as_part(element), length.filter(|&length| length > 0));
        self.sequence("", TypeKind::Array { element, length }, element, length)
    }

    fn sequence(
        &mut self,
        name: &str,
        shape: TypeKind,
        element: TypeId,
        length: Option<u32>,
    ) -> TypeId {
        let element = &self[element];
        let size = || {
            let before_last =
                element.stride()?.checked_mul(REGISTER)?.checked_mul((length? - 1).into())?;
            before_last.checked_add(element.size?)
        };
        let lines = length.map_or(Vec::new(), |length| {
            let copies = if element.is_rolled(length) { 1 } else { length };
            lines(element.depth() + 1, &|rounds| (copies * element.lines(rounds)).into())
        });
        let tight = element.tight.zip(length).and_then(|(tight, length)| tight.times(length));
        self.0.push(Type { name: name.into(), shape, size: size(), tight, lines })
    }

    /// A part that is completed later must not change what holds it.
    fn as_part(&self, ty: TypeId) -> TypeId {
        if self[ty].shape == TypeKind::Incomplete { TypeId::OPAQUE } else { ty }
    }

    /// Makes a struct of an incomplete type, with the fields of `base` first.
    pub fn complete(&mut self, id: TypeId, base: Option<TypeId>, own: &[(&str, TypeId)]) {
        let mut fields = match base.map(|base| &self[base].shape) {
            None => Vec::new(),
            Some(TypeKind::Struct(fields)) => fields.clone(),
            Some(_) => return,
        };
        let count = (fields.len() + own.len()) as u64;
        if self[id].shape != TypeKind::Incomplete || !(1..=MAX_LINES).contains(&count) {
            return;
        }
        let mut size = base.map_or(Some(0), |base| self[base].size);
        let mut tight = base.map_or(Some(Tight::of_numbers(1, 0)), |base| self[base].tight);
        for &(name, ty) in own {
            let ty = self.as_part(ty);
            let offset = size.and_then(|end| self.place(ty, end));
            size = offset.zip(self[ty].size).and_then(|(offset, size)| offset.checked_add(size));
            let tight_offset;
            (tight, tight_offset) =
                tight.zip(self[ty].tight).and_then(|(tight, field)| tight.append(field)).unzip();
            fields.push(Field { name: name.into(), ty, offset, tight_offset });
        }
        let parts = || fields.iter().map(|field| &self[field.ty]);
        let depth = parts().map(Type::depth).max().unwrap_or(0) + 1;
        let lines = lines(depth, &|rounds| parts().map(|part| u64::from(part.lines(rounds))).sum());
        let name = std::mem::take(&mut self.0[id].name);
        let tight = tight.and_then(Tight::padded);
        self.0[id] = Type { name, shape: TypeKind::Struct(fields), size, tight, lines };
    }

    /// For an enum.
    pub fn complete_as_scalar(&mut self, id: TypeId) {
        let Type { shape, size, tight, .. } = &mut self.0[id];
        *shape = TypeKind::Vector { width: 4, length: 1 };
        (*size, *tight) = (Some(4), Some(Tight::of_numbers(4, 1)));
    }

    pub fn name_if_unnamed(&mut self, id: TypeId, name: &str) {
        if self[id].name.is_empty() && matches!(self[id].shape, TypeKind::Struct(_)) {
            self.0[id].name = name.into();
        }
    }

    /// Where a field starts, when those before it reach up to `end`.
    fn place(&self, ty: TypeId, end: u64) -> Option<u64> {
        let Type { shape, size, .. } = &self[ty];
        let start = match *shape {
            TypeKind::Vector { width, .. } => end.checked_next_multiple_of(width.into())?,
            TypeKind::Matrix { .. } => end.checked_next_multiple_of(self[ty].tight?.alignment)?,
            _ => return end.checked_next_multiple_of(REGISTER).filter(|_| size.is_some()),
        };
        let straddles = start % REGISTER + (*size)? > REGISTER;
        if straddles { start.checked_next_multiple_of(REGISTER) } else { Some(start) }
    }

    /// Whether both have the same parts in the same places.
    pub fn are_alike(&self, mut a: TypeId, mut b: TypeId) -> bool {
        for _ in 0..MAX_LEVELS {
            (a, b) = match (&self[a].shape, &self[b].shape) {
                _ if a == b => return true,
                (
                    &TypeKind::Array { element: a, length: m },
                    &TypeKind::Array { element: b, length: n },
                ) if m == n => (a, b),
                (
                    &TypeKind::Matrix { vector: a, count: m, major: p },
                    &TypeKind::Matrix { vector: b, count: n, major: q },
                ) if (m, p) == (n, q) => (a, b),
                (a @ TypeKind::Vector { .. }, b) => return a == b,
                _ => return false,
            };
        }
        false
    }
}

/// An aggregate's lines after each round, from those of its parts, unless it is past the limits.
fn lines(depth: usize, of_parts: &dyn Fn(usize) -> u64) -> Vec<u32> {
    if depth > MAX_LEVELS || of_parts(depth) > MAX_LINES {
        return Vec::new();
    }
    (0..depth).map(|rounds| of_parts(rounds) as u32).collect()
}
