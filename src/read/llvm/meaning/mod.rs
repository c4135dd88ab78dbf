//! What LLVM's instructions do.

mod dxil;
mod operands;
mod operators;
mod resources;

use super::body::split_result;
use super::metadata::{Metadata, integer};
use super::short_name;
use super::syntax::{items, name, plain};
use crate::ir::Declarations;
use crate::ir::expression::{Effect, Expression, Kind, Statement, Storage};
use crate::read::meaning::{Dialect, MAX_INDEXES, Scope};
use crate::read::text::first_word;
use operands::{last_word, part_type, words};
use resources::Resources;

/// The intrinsics that touch no memory.
const PURE: &str = "abs bswap ceil copysign cos ctlz ctpop cttz exp exp2 fabs floor fma fmuladd \
    fshl fshr log log2 maxnum minnum pow round sin smax smin sqrt trunc umax umin";

pub struct Llvm<'a> {
    scope: Scope<'a>,
    metadata: Metadata<'a>,
    resources: Resources<'a>,
    /// How many constants are around the operand at hand.
    nesting: usize,
}

impl<'a> Dialect<'a> for Llvm<'a> {
    fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.scope
    }

    fn operand(&mut self, text: &'a str) -> Expression<'a> {
        self.typed(text, text)
    }

    fn statement(&mut self, text: &'a str) -> Statement<'a> {
        let (result, operation) = split_result(text);
        let (opcode, rest) = opcode(operation);
        let special = match opcode {
            "store" => self.store(rest),
            "alloca" => self.allocation(result, rest),
            "call" | "invoke" => self.call(result, rest),
            _ => None,
        };
        special.unwrap_or_else(|| {
            let value = self.operation(opcode, rest).unwrap_or_else(|| self.unknown(opcode, rest));
            // DXC loads from this only to give a debugger somewhere to stop.
            let is_declaration = opcode == "load" && rest.contains("@dx.nothing");
            Statement { is_declaration, ..self.scope.assign(result, value) }
        })
    }
}

impl<'a> Llvm<'a> {
    pub fn new(scope: Scope<'a>, declarations: &'a Declarations) -> Self {
        let metadata = Metadata(declarations);
        Self { scope, metadata, resources: Resources::new(metadata), nesting: 0 }
    }

    /// An instruction that gives a value or ends the function, or a constant expression.
    fn operation(&mut self, opcode: &'a str, rest: &'a str) -> Option<Expression<'a>> {
        let all: Vec<_> = items(rest).collect();
        Some(match (opcode, &all[..]) {
            ("ret", &[value]) => self.operand(value).then(Kind::Exit("return")),
            ("unreachable", []) => Kind::Exit("unreachable").into(),
            ("load", &[kind, pointer, ..])
                if is_plain_access(kind) && !pointer.starts_with("align") =>
            {
                self.operand(pointer).then(Kind::Dereference)
            }
            ("getelementptr", &[kind, pointer, first, ref indexes @ ..]) => {
                self.address(last_word(kind), pointer, first, indexes)?
            }
            ("select", &[_, _, _]) => Expression::new(Kind::Select, self.each(&all)),
            ("fneg", &[value]) => self.operand(value).then(Kind::Prefix("-")),
            ("extractvalue", &[whole, ref path @ ..]) => self.extraction(whole, path)?,
            ("extractelement", &[vector, index]) => match integer(index) {
                Some(index) => self.operand(vector).component(index as usize),
                None => self.operand(vector).index(self.operand(index)),
            },
            ("insertvalue" | "insertelement" | "shufflevector" | "freeze", _) => {
                Expression::pure(opcode, self.each(&all))
            }
            (_, &[left, right]) => {
                let operands = [self.operand(left), self.typed(right, left)];
                operators::binary(opcode, left, operands)?
            }
            (_, &[cast]) => {
                let (source, target) = cast.rsplit_once(" to ")?;
                let name = operators::cast(opcode, source, target)?;
                Expression::pure(name, [self.operand(source)])
            }
            _ => return None,
        })
    }

    fn each(&mut self, operands: &[&'a str]) -> Vec<Expression<'a>> {
        operands.iter().map(|operand| self.operand(operand)).collect()
    }

    fn store(&mut self, rest: &'a str) -> Option<Statement<'a>> {
        let mut all = items(rest);
        let (value, pointer) = all.next().filter(|first| is_plain_access(first)).zip(all.next())?;
        Some(Statement::new(
            Some(self.operand(pointer).then(Kind::Dereference)),
            self.operand(value),
        ))
    }

    fn allocation(&mut self, result: &'a str, rest: &'a str) -> Option<Statement<'a>> {
        let is_single = items(rest).skip(1).all(|item| item.starts_with("align"));
        let variable = is_single.then(|| self.scope.slot(result, plain(result), Storage::Local))?;
        let value = self.scope.value(result)?;
        Some(Statement {
            is_declaration: true,
            ..Statement::new(Some(value), variable.then(Kind::AddressOf))
        })
    }

    fn address(
        &mut self,
        mut kind: &'a str,
        pointer: &'a str,
        first: &'a str,
        indexes: &[&'a str],
    ) -> Option<Expression<'a>> {
        let mut base = self.operand(Some(pointer).filter(|_| indexes.len() <= MAX_INDEXES)?);
        // With opaque pointers, this is how any offset is written.
        if kind == "i8" && pointer.starts_with("ptr") {
            base = Expression::pure("bytes", [base]);
        }
        let mut place = match integer(first) {
            Some(0) => base.then(Kind::Dereference),
            _ => Expression::new(Kind::Dereference, [base, self.operand(first)]),
        };
        for index in indexes {
            (place, kind) = self.part(place, kind, index);
        }
        Some(place.then(Kind::AddressOf))
    }

    fn extraction(&mut self, whole: &'a str, path: &[&'a str]) -> Option<Expression<'a>> {
        let mut kind = words(whole).next().filter(|_| path.len() <= MAX_INDEXES)?;
        if let (true, &[index]) = (kind.starts_with("%dx.types."), path) {
            return self.dxil_component(kind, last_word(whole), integer(index)?);
        }
        let mut part = self.operand(whole);
        for index in path {
            (part, kind) = self.part(part, kind, index);
        }
        Some(part)
    }

    /// A field or an element, and its type.
    fn part(
        &mut self,
        whole: Expression<'a>,
        kind: &'a str,
        index: &'a str,
    ) -> (Expression<'a>, &'a str) {
        match part_type(self.metadata, kind, integer(index).unwrap_or(0)) {
            (true, part) => (whole.member(format!("_{}", last_word(index))), part),
            (false, part) => (whole.index(self.operand(index)), part),
        }
    }

    fn call(&mut self, result: &'a str, rest: &'a str) -> Option<Statement<'a>> {
        let (callee, arguments) = callee(rest)?;
        if let Some(function) = dxil::function(callee) {
            return self.dxil_call(result, function, &arguments);
        }
        let (mut arguments, name) = (self.each(&arguments), plain(&callee[1..]));
        let intrinsic = name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next());
        let value = match PURE.split(' ').find(|&pure| Some(pure) == intrinsic) {
            Some(pure) => Expression::pure(pure, arguments),
            None if callee.starts_with('@') => {
                Expression::call(short_name(&name).to_owned(), Effect::Writes, arguments)
            }
            None => {
                arguments.insert(0, self.operand(callee));
                Expression::call("call", Effect::Writes, arguments)
            }
        };
        Some(self.scope.assign(result, value))
    }

    /// A call by the instruction's name, with all its words but the types.
    fn unknown(&mut self, opcode: &'a str, rest: &'a str) -> Expression<'a> {
        let mut arguments = Vec::new();
        for item in items(rest).filter(|item| !item.starts_with("align ")) {
            let own: Vec<_> = words(item).filter(|word| !self.is_type(word)).collect();
            arguments.extend(own.into_iter().map(|word| self.typed(word, item)));
        }
        Expression::call(opcode, Effect::Writes, arguments)
    }
}

/// The opcode and what follows it.
fn opcode(operation: &str) -> (&str, &str) {
    match first_word(operation) {
        ("tail" | "musttail" | "notail", rest) => first_word(rest),
        split => split,
    }
}

/// The function that a call names, with its `@` or `%`, and the arguments.
fn callee(rest: &str) -> Option<(&str, Vec<&str>)> {
    words(rest).find_map(|word| {
        let (callee, rest) = word.split_at(1 + name(word.strip_prefix(['@', '%'])?).len());
        Some((callee, items(rest.strip_prefix('(')?).collect()))
    })
}

fn is_plain_access(first_operand: &str) -> bool {
    !matches!(first_word(first_operand).0, "volatile" | "atomic")
}
