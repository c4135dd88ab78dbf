//! Unity's ShaderLab, whose code stands between `HLSLPROGRAM` and `ENDHLSL` or the like.

use super::letters::Letters;
use super::tokens::{Kind, Token};

/// Makes an empty statement of each token outside those sections, if the file has any. The others
/// keep their indexes.
pub fn programs(mut tokens: Vec<Token>, letters: &Letters) -> Vec<Token> {
    let starts = |token: &Token| {
        token.kind == Kind::Name
            && matches!(
                letters.of(*token),
                "CGPROGRAM"
                    | "CGINCLUDE"
                    | "HLSLPROGRAM"
                    | "HLSLINCLUDE"
                    | "GLSLPROGRAM"
                    | "GLSLINCLUDE"
            )
    };
    if !tokens.iter().any(starts) {
        return tokens;
    }
    let mut is_code = false;
    for token in tokens.iter_mut().filter(|token| token.kind != Kind::End) {
        let ends = matches!(letters.of(*token), "ENDCG" | "ENDHLSL" | "ENDGLSL");
        let was_code = is_code && !ends;
        is_code = was_code || starts(token);
        if !was_code {
            *token = Token { kind: Kind::Semicolon, ..*token };
        }
    }
    tokens
}
