//! Readable names for ids, much as `spirv-dis` gives them: `%main`, `%v4float`, `%int_1`.

use super::enumerants;
use crate::read::text::push_number;
use foldhash::{HashMap, HashSet};
use rspirv::grammar::OperandKind;
use rspirv::spirv::Op;

/// Longer names are cut, so that the text stays in proportion to the binary.
const MAX_NAME: usize = 64;

#[derive(Clone, Copy)]
enum Scalar {
    Signed(u32),
    Unsigned(u32),
    Float(u32),
}

#[derive(Default)]
pub struct Names {
    names: HashMap<u32, String>,
    taken: HashSet<String>,
    scalars: HashMap<u32, Scalar>,
    imports: HashMap<u32, String>,
}

impl Names {
    pub fn new(instructions: &[(u32, &[u32])]) -> Self {
        let mut names = Self::default();
        for &(opcode, operands) in instructions {
            if let Some((id, name)) =
                Op::from_u32(opcode).and_then(|op| names.suggest(op, operands))
            {
                names.add(id, &name);
            }
        }
        names
    }

    /// Adds an id's name to a text, with its `%`.
    pub fn write(&self, id: u32, text: &mut String) {
        match self.names.get(&id) {
            Some(name) => text.push_str(name),
            None => {
                text.push('%');
                push_number(text, id);
            }
        }
    }

    /// How many characters that adds.
    pub fn width(&self, id: u32) -> usize {
        self.names.get(&id).map_or(2 + id.max(1).ilog10() as usize, |name| name.chars().count())
    }

    /// The literal of the type `kind` that `words` starts with, and its length.
    pub fn number(&self, kind: u32, words: &[u32]) -> (String, usize) {
        let wide = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        match (self.scalars.get(&kind), words) {
            (Some(Scalar::Signed(64)), &[low, high, ..]) => {
                ((wide(low, high) as i64).to_string(), 2)
            }
            (Some(Scalar::Unsigned(64)), &[low, high, ..]) => (wide(low, high).to_string(), 2),
            // A NaN's payload would be lost in decimal.
            (Some(Scalar::Float(64)), &[low, high, ..])
                if f64::from_bits(wide(low, high)).is_nan() =>
            {
                (format!("{:#x}", wide(low, high)), 2)
            }
            (Some(Scalar::Float(64)), &[low, high, ..]) => {
                (float(f64::from_bits(wide(low, high))), 2)
            }
            (Some(Scalar::Float(32)), _) if !f32::from_bits(words[0]).is_nan() => {
                (float(f32::from_bits(words[0])), 1)
            }
            (Some(Scalar::Float(_)), _) => (format!("{:#x}", words[0]), 1),
            (Some(Scalar::Signed(_)), _) => ((words[0] as i32).to_string(), 1),
            _ => (words[0].to_string(), 1),
        }
    }

    /// The name of an instruction of an imported set.
    pub fn extended(&self, set: u32, number: u32) -> Option<&'static str> {
        let table = match self.imports.get(&set)?.as_str() {
            "GLSL.std.450" => &rspirv::grammar::GLSL_STD_450_INSTRUCTION_TABLE,
            "OpenCL.std" => &rspirv::grammar::OPENCL_STD_100_INSTRUCTION_TABLE,
            _ => return None,
        };
        Some(table.lookup_opcode(number)?.opname)
    }

    fn suggest(&mut self, op: Op, operands: &[u32]) -> Option<(u32, String)> {
        let name =
            |id: u32| self.names.get(&id).map_or_else(|| id.to_string(), |it| it[1..].into());
        Some(match (op, operands) {
            (Op::Name, &[id, ref text @ ..]) => (id, string(text).0),
            (Op::ExtInstImport, &[id, ref text @ ..]) => {
                self.imports.insert(id, string(text).0);
                return None;
            }
            (Op::TypeVoid, &[id]) => (id, "void".into()),
            (Op::TypeBool, &[id]) => (id, "bool".into()),
            (Op::TypeInt, &[id, width, 0]) => self.scalar(id, Scalar::Unsigned(width)),
            (Op::TypeInt, &[id, width, _]) => self.scalar(id, Scalar::Signed(width)),
            (Op::TypeFloat, &[id, width, ..]) => self.scalar(id, Scalar::Float(width)),
            (Op::TypeVector, &[id, item, count]) => (id, format!("v{count}{}", name(item))),
            (Op::TypeMatrix, &[id, column, count]) => (id, format!("mat{count}{}", name(column))),
            (Op::TypePointer, &[id, class, to]) => (
                id,
                format!("_ptr_{}_{}", enumerants::name(OperandKind::StorageClass, class), name(to)),
            ),
            (Op::ConstantTrue, &[_, id]) => (id, "true".into()),
            (Op::ConstantFalse, &[_, id]) => (id, "false".into()),
            (Op::Constant, &[kind, id, _, ..]) => (
                id,
                format!("{}_{}", name(kind), self.number(kind, &operands[2..]).0.replace('-', "n")),
            ),
            _ => return None,
        })
    }

    fn scalar(&mut self, id: u32, scalar: Scalar) -> (u32, String) {
        self.scalars.insert(id, scalar);
        let name = match scalar {
            Scalar::Signed(32) => "int".into(),
            Scalar::Unsigned(32) => "uint".into(),
            Scalar::Float(32) => "float".into(),
            Scalar::Signed(width) => format!("int{width}"),
            Scalar::Unsigned(width) => format!("uint{width}"),
            Scalar::Float(width) => format!("float{width}"),
        };
        (id, name)
    }

    fn add(&mut self, id: u32, name: &str) {
        if name.bytes().all(|byte| byte.is_ascii_digit()) || self.names.contains_key(&id) {
            return;
        }
        let letters = name.chars().take(MAX_NAME).map(|c| {
            if c.is_ascii_alphanumeric() || c > '\u{bf}' && c < '\u{2000}' { c } else { '_' }
        });
        let mut name: String = ['%'].into_iter().chain(letters).collect();
        while name[1..].bytes().all(|byte| byte.is_ascii_digit())
            || !self.taken.insert(name.clone())
        {
            name = format!("{name}_{id}");
        }
        self.names.insert(id, name);
    }
}

fn float(number: impl std::fmt::Debug) -> String {
    format!("{number:?}").trim_end_matches(".0").into()
}

/// The string that `words` starts with, and its length in words.
pub fn string(words: &[u32]) -> (String, usize) {
    let bytes: Vec<_> =
        words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect();
    (String::from_utf8_lossy(&bytes).into(), bytes.len() / 4 + 1)
}
