//! Which language a file is in, where the same words mean different things.

use super::builtin;
use super::tokens::{Kind, Tokens};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Hlsl,
    Glsl,
    C,
    Cpp,
    /// It may be a shader, but has no word of its own to say so.
    Unclear,
}

#[derive(Clone, Copy)]
pub struct Dialect {
    pub language: Language,
    /// HLSL has `float16_t` only under `-enable-16bit-types`, which also narrows `half`.
    pub has_narrow_half: bool,
}

impl Dialect {
    /// The language with the most words of its own wins.
    pub fn of(tokens: &Tokens) -> Self {
        let has = |text: &str| tokens.letters.source.contains(text);
        let (mut hlsl, mut glsl, mut c) =
            (0, usize::from(has("#version")), usize::from(has(".h>")));
        let (mut has_references, mut may_be_shader, mut has_16_bits) =
            (false, has("#include"), false);
        for at in (0..).take_while(|&at| tokens.kind(at) != Kind::End) {
            let (word, next) = (tokens.text(at), tokens.kind(at + 1));
            let stem = word.trim_end_matches(['1', '2', '3', '4', 'x']);
            match stem {
                "float" | "int" | "uint" | "bool" | "half" | "fixed" if stem != word => hlsl += 1,
                "vec" | "ivec" | "uvec" | "bvec" | "mat" if stem != word && next != Kind::Dot => {
                    glsl += usize::from(matches!(next, Kind::Name | Kind::OpenParen));
                }
                "cbuffer"
                | "numthreads"
                | "Texture2D"
                | "SamplerState"
                | "StructuredBuffer"
                | "RWStructuredBuffer"
                | "RWByteAddressBuffer"
                | "groupshared"
                | "tex2D" => hlsl += 1,
                "dd" | "ddy" | "clip" | "saturate" if next == Kind::OpenParen => hlsl += 1,
                "highp" | "mediump" | "lowp" | "dFd" | "dFdy" => glsl += 1,
                "layout" if next == Kind::OpenParen => glsl += 1,
                "char" | "long" | "short" | "size_t" | "NULL" | "goto" | "->" => c += 1,
                "::" => has_references = true,
                "out" | "inout" | "class" | "namespace" => has_references |= next == Kind::Name,
                "&" => has_references |= builtin::is_scalar(tokens.text(at.wrapping_sub(1))),
                "float" | "half" | "uint" | "uniform" | "discard" => may_be_shader = true,
                "float16_t" | "int16_t" | "uint16_t" => has_16_bits = true,
                _ if word.starts_with("SV_") => hlsl += 1,
                _ if word.starts_with("gl_") => glsl += 1,
                _ => {}
            }
        }
        let language = match () {
            _ if c > hlsl + glsl && has_references => Language::Cpp,
            _ if c > hlsl + glsl => Language::C,
            _ if hlsl > glsl => Language::Hlsl,
            _ if glsl > 0 => Language::Glsl,
            _ if may_be_shader || has_references => Language::Unclear,
            _ => Language::C,
        };
        Self { language, has_narrow_half: has_16_bits && language != Language::Glsl }
    }
}
