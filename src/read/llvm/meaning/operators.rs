//! LLVM's arithmetic, comparisons and casts. Its integers have no sign, so its operators do.

use super::operands::words;
use crate::ir::expression::{Expression, Kind};
use std::borrow::Cow;

/// `left` is the first operand as written, with the flags and the type before it.
pub fn binary<'a>(
    opcode: &str,
    left: &str,
    mut operands: [Expression<'a>; 2],
) -> Option<Expression<'a>> {
    let has = |wanted: &str| words(left).any(|word| word == wanted);
    let is = |operand: &Expression, text: &str| matches!(&operand.kind, Kind::Literal(own) if own == text);
    let symbol = match opcode {
        "icmp" => words(left).find_map(integer_comparison)?,
        "fcmp" => {
            let (kind, is_negated) =
                words(left).find_map(|it| float_comparison(it, has("fast") || has("nnan")))?;
            let comparison = Expression::new(kind, operands);
            return Some(if is_negated { comparison.negated() } else { comparison });
        }
        "fsub" if is(&operands[0], "-0.0") => {
            let [_, right] = operands;
            return Some(right.then(Kind::Prefix("-")));
        }
        "xor" if is(&operands[1], "true") => {
            let [left, _] = operands;
            return Some(left.negated());
        }
        "add" | "fadd" => match &mut operands[1].kind {
            Kind::Literal(number) if number.starts_with('-') => {
                number.to_mut().remove(0);
                "-"
            }
            _ => "+",
        },
        "sub" | "fsub" => "-",
        "mul" | "fmul" => "*",
        "sdiv" | "fdiv" => "/",
        "udiv" => "u/",
        "srem" | "frem" => "%",
        "urem" => "u%",
        "shl" => "<<",
        "ashr" => ">>",
        "lshr" => "u>>",
        "and" if has("i1") => "&&",
        "or" if has("i1") => "||",
        "and" => "&",
        "or" => "|",
        "xor" => "^",
        _ => return None,
    };
    Some(Expression::new(Kind::Infix(symbol), operands))
}

fn integer_comparison(predicate: &str) -> Option<&'static str> {
    Some(match predicate {
        "eq" => "==",
        "ne" => "!=",
        "slt" => "<",
        "sle" => "<=",
        "sgt" => ">",
        "sge" => ">=",
        "ult" => "u<",
        "ule" => "u<=",
        "ugt" => "u>",
        "uge" => "u>=",
        _ => return None,
    })
}

/// An operator, and whether it is negated. An unordered comparison is the negation of an ordered one.
fn float_comparison(predicate: &str, has_no_nan: bool) -> Option<(Kind<'static>, bool)> {
    let (symbol, is_negated) = match predicate {
        "oeq" => return Some((Kind::Infix("=="), false)),
        "une" => return Some((Kind::Infix("!="), false)),
        "one" | "ueq" => (if has_no_nan { "!=" } else { "<>" }, predicate == "ueq"),
        "olt" | "uge" => ("<", predicate == "uge"),
        "ole" | "ugt" => ("<=", predicate == "ugt"),
        "ogt" | "ule" => (">", predicate == "ule"),
        "oge" | "ult" => (">=", predicate == "ult"),
        _ => return None,
    };
    Some((if has_no_nan { Kind::Infix(symbol) } else { Kind::Ordered(symbol) }, is_negated))
}

/// What a cast is called: `float`, `uint64` or `asint`, by the type that it gives.
pub fn cast<'a>(opcode: &'a str, source: &str, target: &'a str) -> Option<Cow<'a, str>> {
    let integer = |sign: &str| match target.strip_prefix('i') {
        Some("1") => "bool".into(),
        Some("32") => format!("{sign}int").into(),
        Some(width) => format!("{sign}int{width}").into(),
        None => Cow::from(target),
    };
    let is_scalar =
        target.bytes().all(|byte| byte.is_ascii_alphanumeric()) && !source.contains('*');
    Some(match opcode {
        "trunc" | "sext" | "fptosi" | "sitofp" | "fptrunc" | "fpext" if is_scalar => integer(""),
        "zext" | "fptoui" if is_scalar => integer("u"),
        "uitofp" if is_scalar => format!("u{target}").into(),
        "bitcast" if is_scalar => format!("as{}", integer("")).into(),
        "trunc" | "sext" | "fptosi" | "sitofp" | "fptrunc" | "fpext" | "zext" | "fptoui"
        | "uitofp" | "bitcast" | "ptrtoint" | "inttoptr" | "addrspacecast" => opcode.into(),
        _ => return None,
    })
}
