//! The numbered values that records refer to: globals, constants, parameters and results.

use super::stream::Block;
use super::types::{Type, TypeId, Types};
use super::{Fallible, list, signed};

const CONSTANT_BLOCK: u64 = 11;

/// Constants that nest deeper are shown as `...`.
const MAX_NESTING: usize = 2;

pub const CASTS: [&str; 13] = [
    "trunc",
    "zext",
    "sext",
    "fptoui",
    "fptosi",
    "uitofp",
    "sitofp",
    "fptrunc",
    "fpext",
    "ptrtoint",
    "inttoptr",
    "bitcast",
    "addrspacecast",
];

pub enum Meaning<'a> {
    /// A global, with its `@`.
    Global(String),
    /// A constant's record.
    Constant(u64, &'a [u64]),
    /// A parameter or a result. Its name is known only at the end of its function.
    Local,
}

pub struct Values<'a> {
    pub types: Types,
    pub table: Vec<(TypeId, Meaning<'a>)>,
}

impl<'a> Values<'a> {
    pub fn add_constants(&mut self, parent: &'a Block) -> Fallible<()> {
        let mut kind = self.types.make(Type::Integer(32));
        for (code, operands) in parent.records_in(CONSTANT_BLOCK)? {
            match (code, operands) {
                (1, &[id]) => kind = id as TypeId,
                _ => self.table.push((kind, Meaning::Constant(code, operands))),
            }
        }
        Ok(())
    }

    pub fn integer(&self, id: usize) -> Option<i64> {
        match self.table.get(id)?.1 {
            Meaning::Constant(2, _) => Some(0),
            Meaning::Constant(4, &[value]) => Some(signed(value)),
            _ => None,
        }
    }

    /// A global or a constant as an operand, or nothing for a local.
    pub fn text(&self, id: usize) -> Option<String> {
        self.nested(id, 0)
    }

    fn nested(&self, id: usize, depth: usize) -> Option<String> {
        match self.table.get(id)? {
            (_, Meaning::Local) => None,
            (_, Meaning::Global(name)) => Some(name.clone()),
            &(kind, Meaning::Constant(code, operands)) => {
                Some(self.constant(kind, code, operands, depth))
            }
        }
    }

    fn constant(&self, kind: TypeId, code: u64, operands: &[u64], depth: usize) -> String {
        let typed = |&id: &u64| {
            let kind =
                self.table.get(id as usize).map_or("opaque", |value| self.types.text(value.0));
            format!("{kind} {}", self.nested(id as usize, depth + 1).unwrap_or_default())
        };
        let bracketed = |items: String| match self.types.get(kind) {
            Ok(Type::Array(..)) => format!("[{items}]"),
            Ok(Type::Vector(..)) => format!("<{items}>"),
            _ => format!("{{ {items} }}"),
        };
        match (code, operands) {
            (2, _) => self.scalar(kind, 0),
            (3, _) => "undef".into(),
            (4, &[value]) => self.scalar(kind, signed(value) as u64),
            (6, &[bits]) => self.scalar(kind, bits),
            _ if depth >= MAX_NESTING => "...".into(),
            (7, _) => bracketed(list(operands.iter().map(typed))),
            (8 | 9 | 22, _) => {
                let item = self.types.part(kind, 0).unwrap_or(kind);
                bracketed(list(
                    operands.iter().map(|&bits| {
                        format!("{} {}", self.types.text(item), self.scalar(item, bits))
                    }),
                ))
            }
            (11, [cast, _, value]) => {
                format!(
                    "{} ({} to {})",
                    CASTS.get(*cast as usize).unwrap_or(&"cast"),
                    typed(value),
                    self.types.text(kind)
                )
            }
            (12 | 20, [base, pairs @ ..]) if pairs.len() % 2 == 0 => {
                let (bounds, base) =
                    (if code == 20 { " inbounds" } else { "" }, self.types.text(*base as TypeId));
                format!(
                    "getelementptr{bounds} ({base}, {})",
                    list(pairs.iter().skip(1).step_by(2).map(typed))
                )
            }
            _ => "constant".into(),
        }
    }

    fn scalar(&self, kind: TypeId, bits: u64) -> String {
        match self.types.get(kind) {
            Ok(Type::Integer(1)) => (bits != 0).to_string(),
            Ok(&Type::Integer(width @ 2..=64)) => {
                ((bits << (64 - width)) as i64 >> (64 - width)).to_string()
            }
            Ok(Type::Integer(_)) => (bits as i64).to_string(),
            Ok(Type::Plain("half")) => format!("0xH{bits:04X}"),
            Ok(Type::Plain("float")) => float(f32::from_bits(bits as u32).into()),
            Ok(Type::Plain("double")) => float(f64::from_bits(bits)),
            Ok(Type::Pointer(..)) => "null".into(),
            _ => "zeroinitializer".into(),
        }
    }
}

/// As LLVM has it: seven digits if they are exact, or else the bits.
fn float(value: f64) -> String {
    let shortest = format!("{value:e}");
    let parts = shortest
        .split_once('e')
        .and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?)));
    let parts =
        parts.map(|(digits, power)| (digits.split_once('.').unwrap_or((digits, "")), power));
    match parts {
        Some(((whole, fraction), power)) if fraction.len() <= 6 => {
            format!("{whole}.{fraction:0<6}e{power:+03}")
        }
        _ => format!("0x{:X}", value.to_bits()),
    }
}
