//! What HLSL, GLSL and C have without declaring it.

use crate::ir::{Major, TypeId, Types};

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy)]
pub struct Numeric {
    /// The bytes of one number.
    width: u8,
    rows: u8,
    /// Only a matrix has columns.
    columns: Option<u8>,
    /// GLSL's `m[i]` is a column, and HLSL's a row.
    indexes_columns: bool,
}

impl Numeric {
    pub fn named(name: &str, has_narrow_half: bool) -> Option<Self> {
        let size = |digit: u8| matches!(digit, b'1'..=b'4').then(|| digit - b'0');
        let shaped = |width, rows, columns, indexes_columns| {
            Some(Self { width, rows, columns, indexes_columns })
        };
        match name {
            "vector" => return shaped(4, 4, None, false),
            "matrix" => return shaped(4, 4, Some(4), false),
            _ => {}
        }
        if let Some(width) = scalar_width(name, has_narrow_half) {
            return shaped(width, 1, None, false);
        }
        let (stem, first, second) = match *name.as_bytes() {
            [.., first @ b'1'..=b'4', b'x', second] => {
                (&name[..name.len() - 3], size(first)?, Some(size(second)?))
            }
            [.., only @ b'1'..=b'4'] => (&name[..name.len() - 1], size(only)?, None),
            _ => return None,
        };
        let width = match stem {
            "dvec" | "dmat" | "i64vec" | "u64vec" => 8,
            "f16vec" | "i16vec" | "u16vec" => 2,
            _ => 4,
        };
        match stem {
            "vec" | "ivec" | "uvec" | "bvec" | "dvec" | "f16vec" | "i16vec" | "u16vec"
            | "i64vec" | "u64vec" => shaped(width, first, None, true).filter(|_| second.is_none()),
            "mat" | "dmat" => shaped(width, second.unwrap_or(first), Some(first), true),
            _ => shaped(scalar_width(stem, has_narrow_half)?, first, second, false),
        }
    }

    pub fn is_matrix(self) -> bool {
        self.columns.is_some()
    }

    pub fn add_to(self, types: &mut Types, name: &str, is_row_major: bool) -> TypeId {
        let Some(columns) = self.columns else { return types.vector(name, self.width, self.rows) };
        let (count, length) =
            if is_row_major { (self.rows, columns) } else { (columns, self.rows) };
        let vector = types.vector("vector", self.width, length);
        let major =
            Major { is_row: is_row_major, is_subscript: is_row_major != self.indexes_columns };
        types.matrix(name, vector, count, major)
    }
}

fn scalar_width(name: &str, has_narrow_half: bool) -> Option<u8> {
    match name {
        "half" | "min16float" | "min10float" | "min16int" | "min12int" | "min16uint" => {
            Some(if has_narrow_half { 2 } else { 4 })
        }
        "float16_t" | "int16_t" | "uint16_t" => Some(2),
        "float" | "int" | "uint" | "bool" | "dword" | "char" | "short" | "long" | "signed"
        | "unsigned" | "_Bool" | "float32_t" | "int8_t" | "uint8_t" | "int32_t" | "uint32_t" => {
            Some(4)
        }
        "double" | "float64_t" | "int64_t" | "uint64_t" => Some(8),
        _ => None,
    }
}

pub fn is_scalar(name: &str) -> bool {
    scalar_width(name, false).is_some()
}

/// A word that takes a group in parentheses, and says nothing of control flow.
pub fn is_attribute(name: &str) -> bool {
    matches!(
        name,
        "layout"
            | "__attribute__"
            | "__attribute"
            | "__declspec"
            | "alignas"
            | "_Alignas"
            | "_Pragma"
            | "__pragma"
            | "__asm__"
            | "__asm"
            | "asm"
            | "noexcept"
    )
}

/// A word that may follow the `*` of a pointer's type.
pub fn is_qualifier(name: &str) -> bool {
    matches!(
        name.trim_matches('_'),
        "const" | "volatile" | "restrict" | "Atomic" | "Nullable" | "Nonnull" | "unaligned"
    )
}

pub fn is_tag(name: &str) -> bool {
    matches!(name, "struct" | "class" | "interface" | "union" | "enum")
}

/// Whether a name is written as those of macros are.
pub fn is_shouted(name: &str) -> bool {
    name.len() > 2 && !name.bytes().any(|byte| byte.is_ascii_lowercase())
}
