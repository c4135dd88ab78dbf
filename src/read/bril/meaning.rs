//! What Bril's instructions do.

use super::blocks::split_result;
use crate::ir::expression::{Effect, Expression, Kind, Statement, Storage};
use crate::read::meaning::{Dialect, Scope};
use crate::read::text::first_word;

pub struct Bril<'a>(pub Scope<'a>);

impl<'a> Dialect<'a> for Bril<'a> {
    fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.0
    }

    fn operand(&mut self, text: &'a str) -> Expression<'a> {
        if text.starts_with(['.', '@']) {
            Expression::literal(text)
        } else {
            self.0.named(text, Storage::Local)
        }
    }

    fn statement(&mut self, text: &'a str) -> Statement<'a> {
        let (result, operation) = split_result(text);
        let (result, (opcode, rest)) = (result.unwrap_or_default(), first_word(operation.trim()));
        let mut words: Vec<_> = rest.split_ascii_whitespace().collect();
        let callee = words.iter().position(|word| opcode == "call" && word.starts_with('@'));
        let callee = callee.map(|at| &words.remove(at)[1..]);
        let value = match (opcode, &words[..]) {
            ("const", _) => Expression::literal(rest),
            ("undef", []) => Expression::literal(opcode),
            ("id", [source]) => self.operand(source),
            ("get", []) => self.shadow(result),
            ("set", [name, source]) => {
                return Statement::new(Some(self.shadow(name)), self.operand(source));
            }
            ("load", [pointer]) => self.operand(pointer).then(Kind::Dereference),
            ("store", [pointer, source]) => {
                let place = self.operand(pointer).then(Kind::Dereference);
                return Statement::new(Some(place), self.operand(source));
            }
            _ => {
                let kind = operator(opcode, words.len());
                let kind =
                    kind.unwrap_or(Kind::Call(callee.unwrap_or(opcode).into(), Effect::Writes));
                Expression::new(kind, Vec::from_iter(words.iter().map(|word| self.operand(word))))
            }
        };
        self.0.assign(result, value)
    }
}

impl<'a> Bril<'a> {
    /// What `set` writes and `get` reads.
    fn shadow(&mut self, name: &str) -> Expression<'a> {
        self.0.slot(format!("shadow {name}"), format!("{name}_shadow"), Storage::Local)
    }
}

fn operator(opcode: &str, operands: usize) -> Option<Kind<'static>> {
    Some(match (opcode, operands) {
        ("ret", ..=1) => Kind::Exit("return"),
        ("not", 1) => Kind::Prefix("!"),
        ("char2int" | "int2char" | "float2bits" | "bits2float", 1) => {
            Kind::Call(opcode.to_owned().into(), Effect::None)
        }
        ("flt", 2) => Kind::Ordered("<"),
        ("fle", 2) => Kind::Ordered("<="),
        ("fgt", 2) => Kind::Ordered(">"),
        ("fge", 2) => Kind::Ordered(">="),
        (_, 2) => Kind::Infix(match opcode {
            "add" | "fadd" | "ptradd" => "+",
            "sub" | "fsub" => "-",
            "mul" | "fmul" => "*",
            "div" | "fdiv" => "/",
            "eq" | "feq" | "ceq" => "==",
            "lt" | "clt" => "<",
            "le" | "cle" => "<=",
            "gt" | "cgt" => ">",
            "ge" | "cge" => ">=",
            "and" => "&&",
            "or" => "||",
            _ => return None,
        }),
        _ => return None,
    })
}
