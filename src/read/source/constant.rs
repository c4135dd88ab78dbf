//! Whole-number constants, for `#if` and for the lengths of arrays. As in C's `#if`, each has 64
//! bits, with or without a sign.

use super::MAX_NESTING;
use super::letters::Letters;
use super::tokens::{Kind, Token};

/// The value of an expression, if it is a constant. `named` gives the values of names.
pub fn evaluate(
    tokens: &[Token],
    letters: &Letters,
    named: &dyn Fn(&str) -> Option<i64>,
) -> Option<i64> {
    let mut reader = Reader { rest: tokens, letters, named };
    reader.expression(0, 0).filter(|_| reader.rest.is_empty()).map(|value| value.bits)
}

#[derive(Clone, Copy)]
struct Value {
    bits: i64,
    is_unsigned: bool,
}

impl Value {
    fn signed(bits: impl Into<i64>) -> Self {
        Self { bits: bits.into(), is_unsigned: false }
    }

    fn map(self, change: impl FnOnce(i64) -> i64) -> Self {
        Self { bits: change(self.bits), ..self }
    }

    /// Wide enough for either type, so that one arithmetic serves both.
    fn exact(self) -> i128 {
        if self.is_unsigned { (self.bits as u64).into() } else { self.bits.into() }
    }

    /// C's usual conversions: if one of two operands has no sign, neither has.
    fn balanced(self, other: Self) -> [Self; 2] {
        let is_unsigned = self.is_unsigned || other.is_unsigned;
        [self, other].map(|value| Self { is_unsigned, ..value })
    }
}

struct Reader<'a> {
    rest: &'a [Token],
    letters: &'a Letters<'a>,
    named: &'a dyn Fn(&str) -> Option<i64>,
}

/// The operators with two operands, loosest first.
const LEVELS: [&[&str]; 11] = [
    &["?"],
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

impl Reader<'_> {
    fn expression(&mut self, loosest: usize, depth: usize) -> Option<Value> {
        let mut left = self.operand(depth + 1)?;
        while let Some(operator) = self.rest.first().map(|&token| self.letters.of(token))
            && let Some(level) = LEVELS.iter().position(|level| level.contains(&operator))
            && level >= loosest
        {
            self.rest = &self.rest[1..];
            left = if operator == "?" {
                let yes = self.closed_by(Kind::Colon, depth + 1)?;
                let [yes, no] = yes.balanced(self.expression(0, depth + 1)?);
                if left.bits != 0 { yes } else { no }
            } else {
                apply(operator, left, self.expression(level + 1, depth)?)
            };
        }
        Some(left)
    }

    fn closed_by(&mut self, closer: Kind, depth: usize) -> Option<Value> {
        let value = self.expression(0, depth)?;
        (self.rest.split_off_first()?.kind == closer).then_some(value)
    }

    fn operand(&mut self, depth: usize) -> Option<Value> {
        let token = *self.rest.split_off_first().filter(|_| depth <= MAX_NESTING)?;
        match (token.kind, self.letters.of(token)) {
            (Kind::OpenParen, _) => self.closed_by(Kind::CloseParen, depth),
            (_, "!") => Some(Value::signed(self.operand(depth + 1)?.bits == 0)),
            (_, "~") => Some(self.operand(depth + 1)?.map(|bits| !bits)),
            (_, "-") => Some(self.operand(depth + 1)?.map(i64::wrapping_neg)),
            (_, "+") => self.operand(depth + 1),
            (_, "true") => Some(Value::signed(1)),
            (_, "false") => Some(Value::signed(0)),
            (Kind::Name, name) => (self.named)(name).map(Value::signed),
            (Kind::Number, digits) => number(digits),
            (Kind::Literal, literal) => character(literal).map(Value::signed),
            _ => None,
        }
    }
}

fn number(text: &str) -> Option<Value> {
    let bare = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match bare.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&bare[2..], 16),
        [b'0', b'b' | b'B', ..] => (&bare[2..], 2),
        [b'0', ..] => (bare, 8),
        _ => (bare, 10),
    };
    let bits = u64::from_str_radix(digits, radix).ok()? as i64;
    Some(Value { bits, is_unsigned: bits < 0 || text.contains(['u', 'U']) })
}

/// A `char` has a sign, as on x86.
fn character(literal: &str) -> Option<i8> {
    let inside = literal.strip_prefix('\'')?.strip_suffix('\'')?;
    let byte = match *inside.as_bytes() {
        [byte] | [b'\\', byte @ (b'\\' | b'\'' | b'"' | b'?')] => byte,
        [b'\\', b'x', ..] => u8::from_str_radix(&inside[2..], 16).ok()?,
        [b'\\', b'0'..=b'7', ..] => u8::from_str_radix(&inside[1..], 8).ok()?,
        // These letters stand for the codes from 7 on.
        [b'\\', letter] => 7 + memchr::memchr(letter, b"abtnvfr")? as u8,
        _ => return None,
    };
    Some(byte as i8)
}

fn apply(operator: &str, left: Value, right: Value) -> Value {
    let [balanced, other] = left.balanced(right);
    let (a, b) = (balanced.exact(), other.exact());
    let wrapped = |exact: i128| Value { bits: exact as i64, ..balanced };
    match operator {
        "||" => Value::signed(a != 0 || b != 0),
        "&&" => Value::signed(a != 0 && b != 0),
        "==" => Value::signed(a == b),
        "!=" => Value::signed(a != b),
        "<" => Value::signed(a < b),
        ">" => Value::signed(a > b),
        "<=" => Value::signed(a <= b),
        ">=" => Value::signed(a >= b),
        "<<" => shifted_left(left, right.exact()),
        ">>" => shifted_left(left, -right.exact()),
        "|" => wrapped(a | b),
        "^" => wrapped(a ^ b),
        "&" => wrapped(a & b),
        "+" => wrapped(a + b),
        "-" => wrapped(a - b),
        "*" => wrapped(a.wrapping_mul(b)),
        // Valid code divides by zero only where the result is not used: `N && 8 / N`.
        "/" => wrapped(a.checked_div(b).unwrap_or(0)),
        _ => wrapped(a.checked_rem(b).unwrap_or(0)),
    }
}

/// A negative count shifts right.
fn shifted_left(value: Value, count: i128) -> Value {
    let distance = count.unsigned_abs().min(64);
    let exact = if count < 0 { value.exact() >> distance } else { value.exact() << distance };
    Value { bits: exact as i64, ..value }
}
