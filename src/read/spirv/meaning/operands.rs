//! Constants, variables and parameters, as ids name them.

use super::Spirv;
use crate::ir::expression::{Expression, Kind, Storage};
use crate::read::meaning::float;
use crate::read::spirv::text::{Instruction, words};

/// A composite constant with more scalars than this goes by its name.
const MAX_SCALARS: usize = 16;
/// The most arrays around a block, or composites around a scalar, that are looked through.
const MAX_NESTING: usize = 3;

impl<'a> Spirv<'a> {
    /// An id, or a literal.
    pub(super) fn id(&mut self, id: &'a str) -> Expression<'a> {
        if !id.starts_with('%') {
            return Expression::literal(id);
        }
        if let Some(known) = self.known.get(id).cloned().or_else(|| self.scope.value(id)) {
            return known;
        }
        let global = self.constant(id, 0, &mut { MAX_SCALARS }).unwrap_or_else(|| {
            let name = self.name(id);
            match self.storage(id) {
                Some(storage) => self.scope.slot(id, name, storage).then(Kind::AddressOf),
                None => self.scope.slot(id, name, Storage::ReadOnly),
            }
        });
        self.known.insert(id, global.clone());
        global
    }

    pub(super) fn name(&self, id: &'a str) -> &'a str {
        let given = self.module.name(id).filter(|name| !name.is_empty());
        given.or_else(|| self.module.decoration(id, "BuiltIn")).unwrap_or(&id[1..])
    }

    /// That of what an id from outside the function points to, if it is a pointer.
    pub(super) fn storage(&self, id: &str) -> Option<Storage> {
        let (module, pointer) = (self.module, self.type_of(id));
        let mut block = module.pointee(pointer)?;
        for _ in 0..MAX_NESTING {
            let element = |opcode| module.type_operand(block, opcode, 0);
            block =
                element("OpTypeArray").or_else(|| element("OpTypeRuntimeArray")).unwrap_or(block);
        }
        let is_volatile = module.decoration(id, "Volatile").is_some()
            || matches!(
                module.decoration(id, "BuiltIn"),
                Some("HelperInvocation" | "RayTmaxKHR" | "RayTmaxNV")
            );
        let is_read_only = match module.type_operand(pointer, "OpTypePointer", 0)? {
            "Input" | "UniformConstant" | "PushConstant" => !is_volatile,
            "Uniform" => module.decoration(block, "Block").is_some(),
            _ => false,
        };
        Some(if is_read_only { Storage::ReadOnly } else { Storage::Memory })
    }

    fn constant(&self, id: &str, depth: usize, scalars_left: &mut usize) -> Option<Expression<'a>> {
        let Instruction { opcode, operands, .. } = self.module.definition(id)?;
        let mut words = words(operands);
        let kind = words.next()?;
        if opcode == "OpConstantComposite" && depth < MAX_NESTING {
            let parts = words.map(|part| self.constant(part, depth + 1, scalars_left));
            return Some(self.composite(kind, parts.collect::<Option<_>>()?));
        }
        *scalars_left = scalars_left.checked_sub(1)?;
        Some(match opcode {
            "OpConstantTrue" => Expression::literal("true"),
            "OpConstantFalse" => Expression::literal("false"),
            "OpUndef" => Expression::literal("undef"),
            "OpConstantNull" => {
                Expression::pure(self.module.type_name(kind), [Expression::literal("0")])
            }
            "OpConstant" => {
                let text = words.next()?;
                let number = self.module.float_width(kind).zip(text.parse().ok());
                number.map_or(Expression::literal(text), |(width, it)| float(it, width == "64"))
            }
            _ => return None,
        })
    }

    /// A vector whose components are all the same names just one.
    pub(super) fn composite(
        &self,
        kind: &'a str,
        mut parts: Vec<Expression<'a>>,
    ) -> Expression<'a> {
        if self.module.length(kind) == Some(parts.len())
            && parts.iter().all(|part| *part == parts[0])
        {
            parts.truncate(1);
        }
        Expression::pure(self.module.type_name(kind), parts)
    }

    /// The instruction that defines an id, inside the function or outside.
    pub(super) fn definition(&self, id: &str) -> Option<Instruction<'a>> {
        self.scope.definition(id).map(Instruction::new).or_else(|| self.module.definition(id))
    }

    pub(super) fn type_of(&self, id: &str) -> &'a str {
        self.definition(id).and_then(|it| words(it.operands).next()).unwrap_or_default()
    }

    /// An index that is a literal or a constant.
    pub(super) fn number(&self, word: &str) -> Option<usize> {
        self.module.type_operand(word, "OpConstant", 1).unwrap_or(word).parse().ok()
    }
}
