//! The macros that no `#define` of the file sets: the language's, and the caller's.

use super::lexer::Lexer;
use super::tokens::Kind;
use crate::read::Define;

/// C17's, which GLSL does not have.
pub const OF_C: [(&str, &str); 3] =
    [("__STDC__", "1"), ("__STDC_HOSTED__", "1"), ("__STDC_VERSION__", "201710L")];

/// These are defined, but no graph depends on their values, so each stands for itself.
const WITHOUT_VALUES: [&str; 4] = ["__FILE__", "__DATE__", "__TIME__", "__has_include"];

/// The `#define`s that come before the file.
pub fn prelude(defines: &[Define]) -> String {
    let standard = OF_C.into_iter().chain(WITHOUT_VALUES.map(|name| (name, name)));
    standard.chain(defines.iter().map(Define::parts)).map(definition).collect()
}

pub fn definition((head, value): (&str, &str)) -> String {
    format!("#define {head} {value}\n")
}

/// The macros that GLSL's `#version` decides, and whether it sets each to 1.
pub fn of_glsl(version: i64, profile: &str) -> [(&'static str, bool); 5] {
    let is_es = version == 100 || profile == "es";
    [
        ("GL_ES", is_es),
        ("GL_es_profile", profile == "es"),
        ("GL_core_profile", !is_es && version >= 150),
        ("GL_compatibility_profile", profile == "compatibility"),
        ("GL_FRAGMENT_PRECISION_HIGH", is_es || version >= 130),
    ]
}

/// Whether `#define HEAD VALUE` is one whole line, in which `head` is a name and its parameters.
pub fn is_definition(head: &str, value: &str) -> bool {
    use Kind::*;
    let kinds = |text| {
        let mut lexer = Lexer::new(text);
        std::iter::repeat_with(move || lexer.token().kind).take_while(|&kind| kind != End)
    };
    let is_head = match &Vec::from_iter(kinds(head))[..] {
        [Name | Keyword] => !head.contains('/'),
        [Name | Keyword, OpenParen, parameters @ .., CloseParen] => {
            head.ends_with(')')
                && parameters.iter().all(|kind| matches!(kind, Name | Comma | Operator))
        }
        _ => false,
    };
    is_head
        && ![head, value].iter().any(|part| part.contains(['\n', '\r']) || part.ends_with('\\'))
        && kinds(value).all(|kind| kind != OpenComment)
}
