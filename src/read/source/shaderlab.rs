//! Unity's ShaderLab, whose code stands between `HLSLPROGRAM` and `ENDHLSL` or the like.

use super::directives::Preprocessor;
use super::letters::Letters;
use super::tokens::{Kind, Token};
use crate::ir::Diagnostic;

const PROGRAMS: [&str; 3] = ["CGPROGRAM", "HLSLPROGRAM", "GLSLPROGRAM"];
/// These start code that goes before every program.
const INCLUDES: [&str; 3] = ["CGINCLUDE", "HLSLINCLUDE", "GLSLINCLUDE"];
const ENDS: [&str; 3] = ["ENDCG", "ENDHLSL", "ENDGLSL"];

/// How far the preprocessor had come when a program began.
pub struct Program {
    macro_changes: usize,
    headers_read_once: usize,
}

impl Preprocessor<'_, '_> {
    /// Each program is compiled apart, so its macros and its `#pragma once`s end with it.
    #[inline]
    pub fn watch_programs(&mut self, token: Token) -> Result<(), Diagnostic> {
        if token.kind != Kind::Name {
            return Ok(());
        }
        let word = self.text(token);
        if PROGRAMS.contains(&word) {
            let (macro_changes, headers_read_once) =
                (self.macros.change_count(), self.headers.once.len());
            self.program = Some(Program { macro_changes, headers_read_once });
        } else if ENDS.contains(&word)
            && let Some(program) = self.program.take()
        {
            self.flush()?;
            self.macros.undo(program.macro_changes);
            self.headers.once.truncate(program.headers_read_once);
        }
        Ok(())
    }
}

/// Makes an empty statement of each token outside those sections, if the file has any. The others
/// keep their indexes.
pub fn programs(mut tokens: Vec<Token>, letters: &Letters) -> Vec<Token> {
    let starts = |token: &Token| {
        token.kind == Kind::Name
            && [PROGRAMS, INCLUDES].as_flattened().contains(&letters.of(*token))
    };
    if !tokens.iter().any(starts) {
        return tokens;
    }
    let mut is_code = false;
    for token in tokens.iter_mut().filter(|token| token.kind != Kind::End) {
        let ends = ENDS.contains(&letters.of(*token));
        let was_code = is_code && !ends;
        is_code = was_code || starts(token);
        if !was_code {
            *token = Token { kind: Kind::Semicolon, ..*token };
        }
    }
    tokens
}
