//! What the instructions of vkd3d's listing do.

use super::listing::{destination_count, operands, split_opcode, untyped};
use crate::ir::expression::{Effect, Expression, Kind, Statement, Storage};
use crate::read::meaning::{Dialect, Scope, float};
use crate::read::text::is_number;

/// The most modifiers and indexes around one another in an operand.
const MAX_NESTING: usize = 8;

/// The functions that touch no memory.
const PURE: &str = "abs acos asin atan bfi bfrev cos countbits dmax dmin dp2 dp3 dp4 dtof exp \
    f16tof32 f32tof16 firstbit_hi firstbit_lo firstbit_shi frc ftod ftoi ftou hcos hsin htan ibfe \
    imad imax imin isinf isnan itof itoi log mad max min rcp round_ne round_ni round_pi round_z \
    rsq saturate sin sincos sqrt tan ubfe umax umin utof utou";

pub struct Vsir<'a>(pub Scope<'a>);

impl<'a> Dialect<'a> for Vsir<'a> {
    fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.0
    }

    fn operand(&mut self, text: &'a str) -> Expression<'a> {
        match text.split_once(" == ") {
            Some((value, case)) => self.nested(value, 0).infix("==", self.nested(case, 0)),
            None => self.nested(text, 0),
        }
    }

    fn statement(&mut self, text: &'a str) -> Statement<'a> {
        let (opcode, rest) = split_opcode(text);
        let mut sources: Vec<_> = operands(rest).collect();
        let written = sources.iter().take(destination_count(opcode, rest));
        let is_register =
            |text: &&&str| opcode == "mov" || is_destination(text) && !opcode.starts_with("dcl");
        let count = written.take_while(is_register).count();
        let mut targets: Vec<_> =
            sources.drain(..count).map(|text| self.destination(text)).collect();
        let sources: Vec<_> = sources.into_iter().map(|text| self.nested(text, 0)).collect();
        let value = match opcode.strip_suffix("_sat") {
            Some(opcode) => Expression::pure("saturate", [operation(opcode, rest, sources)]),
            None => operation(opcode, rest, sources),
        };
        let target = if count > 1 { Some(Expression::pure("", targets)) } else { targets.pop() };
        Statement::new(target, value)
    }
}

impl<'a> Vsir<'a> {
    /// A value is defined whole, whatever its mask.
    fn destination(&mut self, text: &'a str) -> Expression<'a> {
        self.0.value(register(text)).unwrap_or_else(|| self.nested(text, 0))
    }

    fn nested(&mut self, text: &'a str, depth: usize) -> Expression<'a> {
        let text = if text.ends_with('>') { untyped(text) } else { text };
        let mut inner = |text: &'a str| self.nested(text.trim(), depth + 1);
        if depth > MAX_NESTING || text.is_empty() || is_number(text) {
            return Expression::literal(text);
        }
        if let Some(numbers) = text.strip_prefix(['l', 'd']).and_then(|it| it.strip_prefix('(')) {
            let number = |it: &'a str| match it.parse().ok().filter(|_| it.contains('.')) {
                Some(number) => float(number, text.starts_with('d')),
                None => Expression::literal(it),
            };
            let mut all: Vec<_> = operands(numbers.trim_end_matches(')')).map(number).collect();
            return if all.len() == 1 { all.remove(0) } else { Expression::pure("vector", all) };
        }
        if let Some(sign) = ["-", "!"].into_iter().find(|&sign| text.starts_with(sign)) {
            return inner(&text[1..]).then(Kind::Prefix(sign));
        }
        if let Some((absolute, swizzle)) = text.strip_prefix('|').and_then(|it| it.rsplit_once('|'))
        {
            return swizzled(Expression::pure("abs", [inner(absolute)]), swizzle);
        }
        if let Some((base, offset)) = text.rsplit_once(" + ").filter(|it| is_number(it.1)) {
            return if offset == "0" { inner(base) } else { inner(base).infix("+", inner(offset)) };
        }
        if let Some((array, index)) = last_index(text) {
            return inner(array).index(inner(index));
        }
        match text.rfind('.') {
            Some(dot) => swizzled(inner(&text[..dot]), &text[dot..]),
            None => self.0.named(text, storage(text)),
        }
    }
}

fn swizzled<'a>(vector: Expression<'a>, suffix: &'a str) -> Expression<'a> {
    match suffix.strip_prefix('.') {
        None | Some("xyzw") => vector,
        Some(letters) => vector.then(Kind::Swizzle(letters.into())),
    }
}

/// `cb0[0]` and `3` of `cb0[0][3]`.
fn last_index(text: &str) -> Option<(&str, &str)> {
    let (inside, mut depth) = (text.strip_suffix(']')?, 1);
    let start = inside.rfind(|letter| {
        depth += i32::from(letter == ']') - i32::from(letter == '[');
        depth == 0
    })?;
    Some((&inside[..start], &inside[start + 1..]))
}

/// `r0` of `r0.x <v4:float>`.
fn register(operand: &str) -> &str {
    operand.split(['.', '[', ' ']).next().unwrap_or_default()
}

fn register_file(operand: &str) -> &str {
    register(operand).trim_end_matches(|letter: char| letter.is_ascii_digit())
}

/// The first operand of a store is a resource, which it changes only in part.
fn is_destination(operand: &str) -> bool {
    matches!(register_file(operand), "sr" | "r" | "x" | "o" | "null")
}

fn storage(name: &str) -> Storage {
    match register_file(name) {
        "r" | "x" => Storage::Local,
        "v" | "cb" | "icb" | "t" | "s" | "vicp" | "vThreadID" | "vThreadGroupID"
        | "vThreadIDInGroup" => Storage::ReadOnly,
        _ => Storage::Memory,
    }
}

fn operation<'a>(
    opcode: &'a str,
    operands: &str,
    mut sources: Vec<Expression<'a>>,
) -> Expression<'a> {
    let is_bool = operands.ends_with(":bool>");
    let kind = match (
        opcode.trim_end_matches("_unmasked").trim_end_matches("_simple"),
        &mut sources[..],
    ) {
        ("mov" | "dmov", [_]) => return sources.remove(0),
        ("movc" | "dmovc", [_, _, _]) => Kind::Select,
        ("not", [_]) => Kind::Prefix(if is_bool { "!" } else { "~" }),
        ("ineg" | "neg", [_]) => Kind::Prefix("-"),
        ("add" | "iadd" | "dadd", [_, right]) if right.kind == Kind::Prefix("-") => {
            *right = right.operands.remove(0);
            Kind::Infix("-")
        }
        ("iadd", [_, Expression { kind: Kind::Literal(number), .. }]) => {
            let subtracted = number.parse::<u32>().ok().filter(|it| it.cast_signed() < 0);
            let subtracted = subtracted.filter(|_| operands.ends_with(":uint>"));
            subtracted.inspect(|it| *number = it.wrapping_neg().to_string().into());
            Kind::Infix(if subtracted.is_some() { "-" } else { "+" })
        }
        ("lt" | "dlt", [_, _]) => Kind::Ordered("<"),
        ("ge" | "dge", [_, _]) => Kind::Ordered(">="),
        ("lt_unord", [_, _]) => return Expression::new(Kind::Ordered(">="), sources).negated(),
        ("ge_unord", [_, _]) => return Expression::new(Kind::Ordered("<"), sources).negated(),
        (name, all) => match infix(name, is_bool).filter(|_| all.len() == 2) {
            Some(symbol) => Kind::Infix(symbol),
            None => Kind::Call(opcode.into(), effect(opcode)),
        },
    };
    Expression::new(kind, sources)
}

fn infix(opcode: &str, is_bool: bool) -> Option<&'static str> {
    Some(match opcode {
        "add" | "iadd" | "dadd" => "+",
        "mul" | "imul_low" | "dmul" => "*",
        "div" | "ddiv" => "/",
        "udiv" => "u/",
        "irem" => "%",
        "urem" => "u%",
        "and" if is_bool => "&&",
        "or" if is_bool => "||",
        "and" => "&",
        "or" => "|",
        "xor" => "^",
        "ishl" => "<<",
        "ishr" => ">>",
        "ushr" => "u>>",
        "eq" | "ieq" | "deq" => "==",
        "ne" | "ine" | "dne" => "!=",
        "ilt" => "<",
        "ige" => ">=",
        "ult" => "u<",
        "uge" => "u>=",
        _ => return None,
    })
}

fn effect(opcode: &str) -> Effect {
    if PURE.split(' ').any(|name| name == opcode) {
        Effect::None
    } else if ["ld", "sample", "gather", "deriv"].iter().any(|start| opcode.starts_with(start)) {
        Effect::Reads
    } else {
        Effect::Writes
    }
}
