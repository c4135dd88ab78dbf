//! Looks up a module's types, names and decorations.

use crate::ir::Declarations;
use crate::read::spirv::text::{Instruction, instructions, words};

#[derive(Clone, Copy)]
pub struct Module<'a>(pub &'a Declarations);

/// A type, by what its parts are called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Vector,
    Struct,
    Other,
}

impl<'a> Module<'a> {
    pub fn definition(self, id: &str) -> Option<Instruction<'a>> {
        self.get(id)
    }

    /// What `OpName` says. glslang appends a function's parameters, as in `shade(vf3;`.
    pub fn name(self, id: &str) -> Option<&'a str> {
        self.get(&format!("OpName {id}"))?.string()?.split('(').next()
    }

    pub fn member_name(self, kind: &str, index: usize) -> Option<&'a str> {
        self.get(&format!("OpMemberName {kind} {index}"))?.string().filter(|name| !name.is_empty())
    }

    /// The last word of a decoration, if an id has it.
    pub fn decoration(self, id: &str, decoration: &str) -> Option<&'a str> {
        words(self.get(&format!("OpDecorate {id} {decoration}"))?.operands).last()
    }

    pub fn member_built_in(self, kind: &str, index: usize) -> Option<&'a str> {
        words(self.get(&format!("OpMemberDecorate {kind} {index} BuiltIn"))?.operands).last()
    }

    /// An operand of a type's definition, if that has the opcode.
    pub fn type_operand(self, kind: &str, opcode: &str, index: usize) -> Option<&'a str> {
        words(self.definition(kind).filter(|it| it.opcode == opcode)?.operands).nth(index)
    }

    pub fn pointee(self, kind: &str) -> Option<&'a str> {
        self.type_operand(kind, "OpTypePointer", 1)
    }

    /// How many components a vector has.
    pub fn length(self, kind: &str) -> Option<usize> {
        self.type_operand(kind, "OpTypeVector", 1)?.parse().ok()
    }

    /// The type of a vector's components, or else the type itself.
    pub fn scalar(self, kind: &'a str) -> &'a str {
        self.type_operand(kind, "OpTypeVector", 0).unwrap_or(kind)
    }

    pub fn is_signed(self, kind: &'a str) -> bool {
        self.type_operand(self.scalar(kind), "OpTypeInt", 1) == Some("1")
    }

    pub fn float_width(self, kind: &'a str) -> Option<&'a str> {
        self.type_operand(self.scalar(kind), "OpTypeFloat", 0)
    }

    /// A type's shape, and the type of its part at an index.
    pub fn part(self, kind: &str, index: usize) -> (Shape, &'a str) {
        let Some(Instruction { opcode, operands, .. }) = self.definition(kind) else {
            return (Shape::Other, "");
        };
        let (shape, at) = match opcode {
            "OpTypeStruct" => (Shape::Struct, index),
            "OpTypeVector" => (Shape::Vector, 0),
            _ => (Shape::Other, 0),
        };
        (shape, words(operands).nth(at).unwrap_or_default())
    }

    /// What GLSL calls a type.
    pub fn type_name(self, kind: &'a str) -> String {
        let Some(Instruction { opcode, operands, .. }) = self.definition(kind) else {
            return kind.trim_start_matches('%').into();
        };
        let (first, count) = (words(operands).next().unwrap_or_default(), words(operands).last());
        let count = count.unwrap_or_default();
        match opcode {
            "OpTypeVector" => format!("{}vec{count}", self.scalar_names(first).1),
            "OpTypeMatrix" => match self.length(first).map(|rows| rows.to_string()) {
                Some(rows) if rows != count => format!("mat{count}x{rows}"),
                _ => format!("mat{count}"),
            },
            "OpTypeBool" | "OpTypeInt" | "OpTypeFloat" => self.scalar_names(kind).0,
            "OpTypeArray" => "array".into(),
            "OpTypePointer" => "pointer".into(),
            _ => self.name(kind).filter(|name| !name.is_empty()).unwrap_or("struct").into(),
        }
    }

    /// A scalar's name, and what stands before `vec` for a vector of it.
    fn scalar_names(self, kind: &'a str) -> (String, String) {
        let sign = if self.is_signed(kind) { ("int", "i") } else { ("uint", "u") };
        let ((name, letter), width) =
            match (self.float_width(kind), self.type_operand(kind, "OpTypeInt", 0)) {
                (Some("32"), _) => (("float", ""), ""),
                (Some(width), _) => (("float", "f"), width),
                (_, Some("32")) => (sign, ""),
                (_, Some(width)) => (sign, width),
                _ => (("bool", "b"), ""),
            };
        (format!("{name}{width}"), format!("{letter}{width}"))
    }

    fn get(self, key: &str) -> Option<Instruction<'a>> {
        self.0.get(key, index).map(Instruction::new)
    }
}

/// A definition is found by its result, and a name or a decoration by its first words.
fn index(text: &str) -> Vec<(String, &str)> {
    let keyed = instructions(text).filter_map(|Instruction { text, result, opcode, operands }| {
        let count = match opcode {
            "OpName" => 1,
            "OpMemberName" | "OpDecorate" => 2,
            "OpMemberDecorate" => 3,
            _ => return (!result.is_empty()).then(|| (result.into(), text)),
        };
        Some((
            Vec::from_iter([opcode].into_iter().chain(words(operands).take(count))).join(" "),
            text,
        ))
    });
    keyed.collect()
}
