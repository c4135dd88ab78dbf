//! Prints an instruction's record as LLVM 3.7 does.

use super::operands::{Operand, Operands};
use super::types::{Type, TypeId};
use super::values::CASTS;
use super::{Fallible, MALFORMED, operations, signed};

pub enum Printed {
    /// With the type of its result.
    Value(String, TypeId),
    Effect(String),
    Jump(String),
}

use Printed::{Effect, Jump, Value};

const ORDERINGS: [&str; 7] =
    ["", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

impl Operands<'_, '_> {
    pub fn instruction(&mut self, code: u64) -> Fallible<Printed> {
        Ok(match code {
            2 => self.binary()?,
            3 => {
                let (value, kind) = (self.value()?, self.kind()?);
                Value(format!("{} {value} to {}", self.choice(&CASTS)?, self.type_name(kind)), kind)
            }
            6..=8 | 26 | 27 => self.rearrangement(code)?,
            9 | 28 => self.comparison()?,
            10..=12 | 15 => Jump(self.jump(code)?),
            16 => self.phi()?,
            19 | 20 | 41 | 44 | 45 => self.memory(code)?,
            29 => {
                let yes = self.value()?;
                let (no, condition) = (self.value_of(yes.kind)?, self.value()?);
                Value(format!("select {condition}, {yes}, {no}"), yes.kind)
            }
            34 => self.call()?,
            36 => Effect(format!("fence {}", self.choice(&ORDERINGS)?)),
            38 | 46 => self.atomic(code)?,
            43 => self.address()?,
            _ => return Err("it has an instruction that DXIL does not"),
        })
    }

    fn jump(&mut self, code: u64) -> Fallible<String> {
        Ok(match (code, self.rest.len()) {
            (10, 0) => "ret void".into(),
            (10, _) => format!("ret {}", self.value()?),
            (11, 1) => format!("br label {}", self.block()?),
            (11, 3) => {
                let (yes, no, bool) =
                    (self.block()?, self.block()?, self.values.types.make(Type::Integer(1)));
                format!("br {}, label {yes}, label {no}", self.value_of(bool)?)
            }
            (12, _) => {
                let kind = self.kind()?;
                let (value, default) = (self.value_of(kind)?, self.block()?);
                let cases = self.all(|case| {
                    Ok(format!("    {}, label {}\n", case.absolute(kind)?, case.block()?))
                })?;
                format!("switch {value}, label {default} [\n{}  ]", cases.concat())
            }
            (15, _) => "unreachable".into(),
            _ => return Err(MALFORMED),
        })
    }

    fn phi(&mut self) -> Fallible<Printed> {
        let kind = self.kind()?;
        let sources = self.all(|source| {
            let id = (source.values.table.len() as i64).wrapping_sub(signed(source.number()?));
            Ok(format!("[ {}, {} ]", source.operand(id as usize, kind).name, source.block()?))
        })?;
        Ok(Value(format!("phi {} {}", self.type_name(kind), sources.join(", ")), kind))
    }

    fn binary(&mut self) -> Fallible<Printed> {
        let left = self.value()?;
        let right = self.value_of(left.kind)?;
        let (name, flags) = if self.is_float(left.kind) {
            (self.choice(&["fadd", "fsub", "fmul", "", "fdiv", "", "frem"])?, self.float_flags())
        } else {
            let names = [
                "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and",
                "or", "xor",
            ];
            let name = self.choice(&names)?;
            let can_wrap = matches!(name, "add" | "sub" | "mul" | "shl");
            (name, self.flags(if can_wrap { &[" nuw", " nsw"] } else { &[" exact"] }))
        };
        Ok(Value(format!("{name}{flags} {left}, {}", right.name), left.kind))
    }

    fn comparison(&mut self) -> Fallible<Printed> {
        let tests = [
            "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge",
            "ult", "ule", "une", "true",
        ];
        let left = self.value()?;
        let right = self.value_of(left.kind)?;
        let (name, test) = match self.number()? as usize {
            test @ 32.. => (
                "icmp",
                ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"].get(test - 32),
            ),
            test => ("fcmp", tests.get(test)),
        };
        let text = format!(
            "{name}{} {} {left}, {}",
            self.float_flags(),
            test.ok_or(MALFORMED)?,
            right.name
        );
        let bool = self.values.types.make(Type::Integer(1));
        Ok(Value(text, self.shaped_as(left.kind, bool)))
    }

    fn rearrangement(&mut self, code: u64) -> Fallible<Printed> {
        let whole = self.value()?;
        let path = |indexes: &[u64]| super::list(indexes.iter().map(u64::to_string));
        let part = |this: &Self| this.values.types.part(whole.kind, 0);
        Ok(match code {
            6 => Value(format!("extractelement {whole}, {}", self.value()?), part(self)?),
            7 => Value(
                format!(
                    "insertelement {whole}, {}, {}",
                    self.value_of(part(self)?)?,
                    self.value()?
                ),
                whole.kind,
            ),
            8 => {
                let (other, mask) = (self.value_of(whole.kind)?, self.value()?);
                Value(
                    format!("shufflevector {whole}, {other}, {mask}"),
                    self.shaped_as(mask.kind, part(self)?),
                )
            }
            26 => {
                let kind = self
                    .rest
                    .iter()
                    .try_fold(whole.kind, |kind, &index| self.values.types.part(kind, index))?;
                Value(format!("extractvalue {whole}, {}", path(self.rest)), kind)
            }
            _ => Value(
                format!("insertvalue {whole}, {}, {}", self.value()?, path(self.rest)),
                whole.kind,
            ),
        })
    }

    fn memory(&mut self, code: u64) -> Fallible<Printed> {
        if code == 19 {
            return self.allocation();
        }
        let pointer = self.value()?;
        if matches!(code, 44 | 45) {
            let (value, alignment) = (self.value()?, alignment(self.number()?));
            return Ok(Effect(format!(
                "store{} {value}, {pointer}{alignment}",
                self.flags(&[" volatile"])
            )));
        }
        let has_type = self.rest.len() % 2 == 1;
        let kind = if has_type { self.kind()? } else { self.values.types.part(pointer.kind, 0)? };
        let (alignment, volatile) = (alignment(self.number()?), self.flags(&[" volatile"]));
        Ok(Value(format!("load{volatile} {}, {pointer}{alignment}", self.type_name(kind)), kind))
    }

    fn allocation(&mut self) -> Fallible<Printed> {
        let (kind, count_kind) = (self.kind()?, self.kind()?);
        let (count, flags) = (self.absolute(count_kind)?, self.number()?);
        let kind = if flags & 64 == 0 { self.values.types.part(kind, 0)? } else { kind };
        let count = if count.name == "1" { String::new() } else { format!(", {count}") };
        let text = format!("alloca {}{count}{}", self.type_name(kind), alignment(flags & 31));
        Ok(Value(text, self.values.types.make(Type::Pointer(kind, 0))))
    }

    fn address(&mut self) -> Fallible<Printed> {
        let (bounds, base, pointer) = (self.flags(&[" inbounds"]), self.kind()?, self.value()?);
        let indexes = self.all(Self::value)?;
        let step = |kind, index: &Operand| {
            self.values.types.part(kind, self.values.integer(index.id).unwrap_or(0) as u64)
        };
        let part = indexes.iter().skip(1).try_fold(base, step)?;
        let indexes: String = indexes.iter().map(|index| format!(", {index}")).collect();
        let text = format!("getelementptr{bounds} {}, {pointer}{indexes}", self.type_name(base));
        let space = if let Type::Pointer(_, space) = self.values.types.get(pointer.kind)? {
            *space
        } else {
            0
        };
        Ok(Value(text, self.values.types.make(Type::Pointer(part, space))))
    }

    fn atomic(&mut self, code: u64) -> Fallible<Printed> {
        let pointer = self.value()?;
        if code == 38 {
            let value = self.value_of(self.values.types.part(pointer.kind, 0)?)?;
            let name = self.choice(&[
                "xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin",
            ])?;
            let (volatile, ordering) = (self.flags(&[" volatile"]), self.choice(&ORDERINGS)?);
            return Ok(Value(
                format!("atomicrmw{volatile} {name} {pointer}, {value} {ordering}"),
                value.kind,
            ));
        }
        let expected = self.value()?;
        let (new, volatile, success) =
            (self.value_of(expected.kind)?, self.flags(&[" volatile"]), self.choice(&ORDERINGS)?);
        let (_scope, failure) = (self.number()?, self.choice(&ORDERINGS)?);
        let fields = vec![expected.kind, self.values.types.make(Type::Integer(1))];
        let text = format!("cmpxchg{volatile} {pointer}, {expected}, {new} {success} {failure}");
        Ok(Value(text, self.values.types.make(Type::Struct(String::new(), fields))))
    }

    fn call(&mut self) -> Fallible<Printed> {
        let (_attributes, flags) = (self.number()?, self.number()?);
        let signature = (flags >> 15 & 1 == 1).then(|| self.kind()).transpose()?;
        let callee = self.value()?;
        let signature = signature.map_or_else(|| self.values.types.part(callee.kind, 0), Ok)?;
        let (result, parameters) = self.values.types.signature(signature)?;
        if parameters.len() > self.rest.len() {
            return Err(MALFORMED);
        }
        let parameters = parameters.to_vec();
        let mut arguments =
            parameters.into_iter().map(|kind| self.argument(kind)).collect::<Fallible<Vec<_>>>()?;
        arguments.extend(self.all(Self::value)?);
        let opcode =
            arguments.first().filter(|_| callee.name.starts_with("@dx.op.")).map(|first| first.id);
        let comment = opcode
            .and_then(|id| operations::name(self.values.integer(id)?))
            .map(|name| format!("  ; {name}"));
        let arguments = Vec::from_iter(arguments.iter().map(Operand::to_string)).join(", ");
        let tail = if flags & 1 == 1 { "tail " } else { "" };
        let text = format!(
            "{tail}call {} {}({arguments}){}",
            self.type_name(result),
            callee.name,
            comment.unwrap_or_default()
        );
        Ok(if self.type_name(result) == "void" { Effect(text) } else { Value(text, result) })
    }

    /// The names of the bits of the next number, if there is one.
    fn flags(&mut self, names: &[&str]) -> String {
        let bits = self.number().unwrap_or(0);
        names
            .iter()
            .enumerate()
            .filter(|(bit, _)| bits >> bit & 1 == 1)
            .map(|(_, name)| *name)
            .collect()
    }

    fn float_flags(&mut self) -> String {
        let flags = self.flags(&[" fast", " nnan", " ninf", " nsz", " arcp"]);
        if flags.starts_with(" fast") { " fast".into() } else { flags }
    }

    fn is_float(&self, kind: TypeId) -> bool {
        matches!(
            self.values.types.get(self.values.types.part(kind, 0).unwrap_or(kind)),
            Ok(Type::Plain(_))
        )
    }

    /// A vector of `item` if `model` is a vector, or else `item`.
    fn shaped_as(&mut self, model: TypeId, item: TypeId) -> TypeId {
        match self.values.types.get(model) {
            Ok(&Type::Vector(count, _)) => self.values.types.make(Type::Vector(count, item)),
            _ => item,
        }
    }
}

fn alignment(logarithm_plus_one: u64) -> String {
    match logarithm_plus_one {
        power @ 1..32 => format!(", align {}", 1u32 << (power - 1)),
        _ => String::new(),
    }
}
