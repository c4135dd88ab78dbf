//! Whole-number constants, for `#if` and for the lengths of arrays.

use super::MAX_NESTING;
use super::tokens::{Kind, Letters, Token};

/// The value of an expression, if it is a constant. `named` gives the values of names.
pub fn evaluate(
    tokens: &[Token],
    letters: &Letters,
    named: &dyn Fn(&str) -> Option<i64>,
) -> Option<i64> {
    let mut reader = Reader { rest: tokens, letters, named };
    reader.expression(0, 0).filter(|_| reader.rest.is_empty())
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
    fn expression(&mut self, loosest: usize, depth: usize) -> Option<i64> {
        let mut left = self.operand(depth + 1)?;
        while let Some(operator) = self.rest.first().map(|&token| self.letters.of(token))
            && let Some(level) = LEVELS.iter().position(|level| level.contains(&operator))
            && level >= loosest
        {
            self.rest = &self.rest[1..];
            left = if operator == "?" {
                let yes = self.closed_by(Kind::Colon, depth + 1)?;
                let no = self.expression(0, depth + 1)?;
                if left != 0 { yes } else { no }
            } else {
                apply(operator, left, self.expression(level + 1, depth)?)
            };
        }
        Some(left)
    }

    fn closed_by(&mut self, closer: Kind, depth: usize) -> Option<i64> {
        let value = self.expression(0, depth)?;
        (self.rest.split_off_first()?.kind == closer).then_some(value)
    }

    fn operand(&mut self, depth: usize) -> Option<i64> {
        let token = *self.rest.split_off_first().filter(|_| depth <= MAX_NESTING)?;
        match (token.kind, self.letters.of(token)) {
            (Kind::OpenParen, _) => self.closed_by(Kind::CloseParen, depth),
            (_, "!") => Some((self.operand(depth + 1)? == 0).into()),
            (_, "~") => Some(!self.operand(depth + 1)?),
            (_, "-") => Some(self.operand(depth + 1)?.wrapping_neg()),
            (_, "+") => self.operand(depth + 1),
            (_, "true") => Some(1),
            (_, "false") => Some(0),
            (Kind::Name, name) => (self.named)(name),
            (Kind::Number, digits) => number(digits),
            (Kind::Literal, literal) => match *literal.as_bytes() {
                [b'\'', byte, _] => Some(byte.into()),
                [b'\'', b'\\', b'n', _] => Some(10),
                // In octal, or after an `x` in hexadecimal.
                [b'\'', b'\\', ..] => number(&["0", &literal[2..literal.len() - 1]].concat()),
                _ => None,
            },
            _ => None,
        }
    }
}

fn number(text: &str) -> Option<i64> {
    let text = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', b'b' | b'B', ..] => (&text[2..], 2),
        [b'0', ..] => (text, 8),
        _ => (text, 10),
    };
    Some(u64::from_str_radix(digits, radix).ok()?.try_into().unwrap_or(i64::MAX))
}

fn apply(operator: &str, left: i64, right: i64) -> i64 {
    match operator {
        "||" => (left != 0 || right != 0).into(),
        "&&" => (left != 0 && right != 0).into(),
        "|" => left | right,
        "^" => left ^ right,
        "&" => left & right,
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<" => (left < right).into(),
        ">" => (left > right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        "<<" => left.wrapping_shl(right as u32),
        ">>" => left.wrapping_shr(right as u32),
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        // Valid code divides by zero only where the result is not used: `N && 8 / N`.
        "/" => left.checked_div(right).unwrap_or(0),
        _ => left.checked_rem(right).unwrap_or(0),
    }
}
