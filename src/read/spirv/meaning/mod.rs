//! What SPIR-V's instructions do, in GLSL's words where it has them.

mod composites;
mod module;
mod operands;
mod operators;

use super::text::{Instruction, words};
use crate::ir::Declarations;
use crate::ir::expression::{Effect, Expression, Kind, Statement, Storage};
use crate::read::meaning::{Dialect, Scope};
use foldhash::HashMap;
use module::Module;

pub struct Spirv<'a> {
    scope: Scope<'a>,
    module: Module<'a>,
    /// What the variables, constants and parameters that were met stand for.
    known: HashMap<&'a str, Expression<'a>>,
}

impl<'a> Dialect<'a> for Spirv<'a> {
    fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.scope
    }

    fn operand(&mut self, text: &'a str) -> Expression<'a> {
        self.id(text)
    }

    fn statement(&mut self, text: &'a str) -> Statement<'a> {
        let Instruction { result, opcode, operands, .. } = Instruction::new(text);
        let mut words = words(operands);
        let kind = if result.is_empty() { "" } else { words.next().unwrap_or_default() };
        let (words, name) = (Vec::from_iter(words), opcode.trim_start_matches("Op"));
        let is_volatile = operands.contains(" Volatile");
        let value = match (name, &words[..]) {
            ("Variable", &[_, ref initial @ ..]) if !result.is_empty() => {
                return self.variable(result, initial.first().copied());
            }
            ("Store" | "CopyMemory", &[target, source, ..]) if !is_volatile => {
                let (target, source) = (self.id(target).then(Kind::Dereference), self.id(source));
                let source = if name == "Store" { source } else { source.then(Kind::Dereference) };
                return Statement::new(Some(target), source);
            }
            _ if is_volatile => None,
            _ => self.operation(name, kind, &words),
        };
        let value = value.unwrap_or_else(|| self.call(opcode, &words));
        self.scope.assign(result, value)
    }
}

impl<'a> Spirv<'a> {
    pub fn new(scope: Scope<'a>, declarations: &'a Declarations) -> Self {
        Self { scope, module: Module(declarations), known: HashMap::default() }
    }

    /// A variable goes by its name from here on, so that no value holds its address.
    fn variable(&mut self, result: &'a str, initial: Option<&'a str>) -> Statement<'a> {
        let variable = self.scope.slot(result, self.name(result), Storage::Local);
        let address = variable.clone().then(Kind::AddressOf);
        self.known.insert(result, address.clone());
        match initial {
            Some(initial) => Statement::new(Some(variable), self.id(initial)),
            None => Statement { is_declaration: true, ..self.scope.assign(result, address) },
        }
    }

    /// An instruction that is more than a call. `kind` is the type of its result.
    fn operation(
        &mut self,
        name: &str,
        kind: &'a str,
        words: &[&'a str],
    ) -> Option<Expression<'a>> {
        Some(match (name, words) {
            ("Load", &[pointer, ..]) => self.id(pointer).then(Kind::Dereference),
            ("AccessChain" | "InBoundsAccessChain", &[base, ref indexes @ ..]) => {
                self.place(base, indexes)?.then(Kind::AddressOf)
            }
            ("PtrAccessChain" | "InBoundsPtrAccessChain", &[base, first, ref indexes @ ..]) => {
                let element = Expression::new(Kind::Dereference, [self.id(base), self.id(first)]);
                let kind = self.module.pointee(self.type_of(base)).unwrap_or_default();
                self.part(element, kind, indexes)?.then(Kind::AddressOf)
            }
            ("ArrayLength", &[base, member]) => self.place(base, &[member])?.member("length()"),
            ("CompositeExtract", &[whole, ref indexes @ ..]) => {
                let value = self.id(whole);
                self.part(value, self.type_of(whole), indexes)?
            }
            ("CompositeInsert" | "VectorInsertDynamic", &[a, b, ref indexes @ ..]) => {
                let [whole, part] = if name == "CompositeInsert" { [b, a] } else { [a, b] };
                match self.inserted(kind, words).filter(|_| name == "CompositeInsert") {
                    Some(components) => self.construct(kind, &components),
                    None => {
                        Expression::pure("insert", self.ids(&[&[whole], indexes, &[part]].concat()))
                    }
                }
            }
            ("CompositeConstruct", [_, ..]) => self.construct(kind, words),
            ("VectorShuffle", &[first, second, ref components @ ..]) if !components.is_empty() => {
                self.shuffle(kind, [first, second], components)?
            }
            ("CopyObject" | "CopyLogical" | "Image", &[source]) => self.id(source),
            ("Undef", []) => Expression::literal("undef"),
            ("FunctionCall", &[callee, ref arguments @ ..]) if callee.starts_with('%') => {
                Expression::call(self.name(callee), Effect::Writes, self.ids(arguments))
            }
            ("ExtInst", &[set, name, ref arguments @ ..]) => self.extended(set, name, arguments)?,
            ("ReturnValue", &[value]) => self.id(value).then(Kind::Exit("return")),
            ("Kill" | "TerminateInvocation", []) => Kind::Exit("discard").into(),
            ("Unreachable", []) => Kind::Exit("unreachable").into(),
            (_, &[source]) if name.contains("Convert") || name == "Bitcast" => {
                self.conversion(name, kind, source)
            }
            _ => {
                let mut operands = self.ids(words);
                let is_signed = || self.module.is_signed(self.type_of(words[0]));
                operators::operator(name, is_signed, &mut operands)?
            }
        })
    }

    fn ids(&mut self, words: &[&'a str]) -> Vec<Expression<'a>> {
        words.iter().map(|word| self.id(word)).collect()
    }

    /// By the type that it gives, unless that would misstate the sign of its operand.
    fn conversion(&mut self, opcode: &str, kind: &'a str, source: &'a str) -> Expression<'a> {
        let (module, from) = (self.module, self.type_of(source));
        let is_float = |kind| module.float_width(kind).is_some();
        let name = match opcode {
            "Bitcast" if is_float(kind) || is_float(from) => {
                format!("as{}", module.type_name(kind))
            }
            "ConvertSToF" | "SConvert" if !module.is_signed(from) => format!("Op{opcode}"),
            "ConvertUToF" | "UConvert" if module.is_signed(from) => format!("Op{opcode}"),
            _ => module.type_name(kind),
        };
        Expression::pure(name, [self.id(source)])
    }

    /// The standard sets write only through the pointers that they are given.
    fn extended(
        &mut self,
        set: &str,
        name: &'a str,
        arguments: &[&'a str],
    ) -> Option<Expression<'a>> {
        let name = match self.module.definition(set)?.string()? {
            "GLSL.std.450" => operators::glsl_name(name),
            "OpenCL.std" => name.into(),
            set => {
                return Some(Expression::call(
                    format!("{set}.{name}"),
                    Effect::Writes,
                    self.ids(arguments),
                ));
            }
        };
        let has_pointer =
            arguments.iter().any(|it| self.module.pointee(self.type_of(it)).is_some());
        Some(Expression::call(
            name,
            if has_pointer { Effect::Writes } else { Effect::None },
            self.ids(arguments),
        ))
    }

    /// The optional operands of a known image function go into its name, as in `textureLod`.
    fn call(&mut self, opcode: &'a str, words: &[&'a str]) -> Expression<'a> {
        let short = opcode.trim_start_matches("Op");
        let Some((name, effect)) = operators::function(short) else {
            return Expression::call(opcode, operators::effect(short), self.ids(words));
        };
        let (ids, masks): (Vec<&str>, Vec<&str>) =
            words.iter().partition(|word| word.starts_with('%'));
        let flags = masks.iter().flat_map(|mask| mask.split('|')).filter(|&flag| flag != "None");
        Expression::call(String::from_iter([name].into_iter().chain(flags)), effect, self.ids(&ids))
    }
}
