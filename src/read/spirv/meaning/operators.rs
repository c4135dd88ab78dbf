//! The opcodes that are operators, or functions of GLSL. They are given without their `Op`.

use crate::ir::expression::{Effect, Expression, Kind};
use std::borrow::Cow;

/// An operator has a letter for its sign only where that is not the sign of its operands' type.
pub fn operator<'a>(
    opcode: &str,
    is_signed: impl Fn() -> bool,
    operands: &mut Vec<Expression<'a>>,
) -> Option<Expression<'a>> {
    let signed = |plain, marked| Kind::Infix(if is_signed() { plain } else { marked });
    let unsigned = |plain, marked| Kind::Infix(if is_signed() { marked } else { plain });
    let kind = match (opcode, operands.len()) {
        ("FNegate" | "SNegate", 1) => Kind::Prefix("-"),
        ("LogicalNot", 1) => Kind::Prefix("!"),
        ("Not", 1) => Kind::Prefix("~"),
        ("Select", 3) => Kind::Select,
        ("VectorExtractDynamic", 2) => Kind::Index,
        (_, 2) => match opcode {
            "IAdd" | "FAdd" => Kind::Infix("+"),
            "ISub" | "FSub" => Kind::Infix("-"),
            "IMul" | "FMul" | "VectorTimesScalar" | "MatrixTimesScalar" | "VectorTimesMatrix"
            | "MatrixTimesVector" | "MatrixTimesMatrix" => Kind::Infix("*"),
            "FDiv" => Kind::Infix("/"),
            "SDiv" => signed("/", "s/"),
            "UDiv" => unsigned("/", "u/"),
            "FRem" => Kind::Infix("%"),
            "SRem" => signed("%", "s%"),
            "UMod" => unsigned("%", "u%"),
            "ShiftLeftLogical" => Kind::Infix("<<"),
            "ShiftRightArithmetic" => signed(">>", "s>>"),
            "ShiftRightLogical" => unsigned(">>", "u>>"),
            "BitwiseAnd" => Kind::Infix("&"),
            "BitwiseOr" => Kind::Infix("|"),
            "BitwiseXor" => Kind::Infix("^"),
            "LogicalAnd" => Kind::Infix("&&"),
            "LogicalOr" => Kind::Infix("||"),
            "IEqual" | "LogicalEqual" | "FOrdEqual" | "PtrEqual" => Kind::Infix("=="),
            "INotEqual" | "LogicalNotEqual" | "FUnordNotEqual" | "PtrNotEqual" => Kind::Infix("!="),
            "SLessThan" => signed("<", "s<"),
            "SLessThanEqual" => signed("<=", "s<="),
            "SGreaterThan" => signed(">", "s>"),
            "SGreaterThanEqual" => signed(">=", "s>="),
            "ULessThan" => unsigned("<", "u<"),
            "ULessThanEqual" => unsigned("<=", "u<="),
            "UGreaterThan" => unsigned(">", "u>"),
            "UGreaterThanEqual" => unsigned(">=", "u>="),
            "FOrdNotEqual" | "FUnordEqual" => Kind::Ordered("<>"),
            "FOrdLessThan" | "FUnordGreaterThanEqual" => Kind::Ordered("<"),
            "FOrdLessThanEqual" | "FUnordGreaterThan" => Kind::Ordered("<="),
            "FOrdGreaterThan" | "FUnordLessThanEqual" => Kind::Ordered(">"),
            "FOrdGreaterThanEqual" | "FUnordLessThan" => Kind::Ordered(">="),
            _ => return None,
        },
        _ => return None,
    };
    let is_negated = opcode.starts_with("FUnord") && matches!(kind, Kind::Ordered(_));
    let expression = Expression::new(kind, std::mem::take(operands));
    Some(if is_negated { expression.negated() } else { expression })
}

pub fn function(opcode: &str) -> Option<(&'static str, Effect)> {
    let pure = match opcode {
        "Dot" => "dot",
        "Transpose" => "transpose",
        "OuterProduct" => "outerProduct",
        "Any" => "any",
        "All" => "all",
        "IsNan" => "isnan",
        "IsInf" => "isinf",
        "FMod" | "SMod" => "mod",
        "BitCount" => "bitCount",
        "BitReverse" => "bitfieldReverse",
        "BitFieldInsert" => "bitfieldInsert",
        "BitFieldSExtract" => "bitfieldExtract",
        "BitFieldUExtract" => "ubitfieldExtract",
        "SampledImage" => "sampler",
        "ImageQuerySize" | "ImageQuerySizeLod" => "textureSize",
        _ => return accessor(opcode),
    };
    Some((pure, Effect::None))
}

fn accessor(opcode: &str) -> Option<(&'static str, Effect)> {
    let reader = match opcode {
        "DPdx" => "dFdx",
        "DPdy" => "dFdy",
        "Fwidth" => "fwidth",
        "ImageSampleImplicitLod" | "ImageSampleExplicitLod" => "texture",
        "ImageSampleDrefImplicitLod" | "ImageSampleDrefExplicitLod" => "textureCompare",
        "ImageSampleProjImplicitLod" | "ImageSampleProjExplicitLod" => "textureProj",
        "ImageGather" => "textureGather",
        "ImageFetch" => "texelFetch",
        "ImageRead" => "imageLoad",
        "ImageWrite" => return Some(("imageStore", Effect::Writes)),
        _ => return None,
    };
    Some((reader, Effect::Reads))
}

/// That of an instruction which is called by its own name.
pub fn effect(opcode: &str) -> Effect {
    let readers = [
        "RayQueryGet",
        "ImageSparse",
        "ImageQuery",
        "ImageSample",
        "ImageTexelPointer",
        "DPd",
        "Fwidth",
    ];
    if readers.iter().any(|start| opcode.starts_with(start)) {
        Effect::Reads
    } else {
        Effect::Writes
    }
}

/// What GLSL calls an instruction of GLSL.std.450.
pub fn glsl_name(name: &str) -> Cow<'_, str> {
    match name {
        "FAbs" | "SAbs" | "FSign" | "SSign" | "FMin" | "SMin" | "FMax" | "SMax" | "FClamp"
        | "SClamp" | "FMix" => name[1..].to_ascii_lowercase().into(),
        "MatrixInverse" => "inverse".into(),
        _ if name.contains("ack") || name.starts_with("Find") || name.starts_with("Inter") => {
            name.into()
        }
        _ => name.to_ascii_lowercase().into(),
    }
}
