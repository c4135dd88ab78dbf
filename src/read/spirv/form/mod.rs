//! Puts two SPIR-V modules into the checker's form. Types and constants are told by structure.

mod body;
mod outline;

use super::text::{Instruction, instructions, skip_comments};
use crate::ir::Diagnostic;
use crate::read::pair::{Functions, Refusal};
use crate::read::text::first_word;
use crate::verify::pair::form::{Pair, Side};
use outline::Outline;

pub fn pair(texts: [&str; 2], functions: [Functions; 2]) -> Result<Pair, Refusal> {
    let mut pair = Pair::default();
    for side in Side::BOTH {
        add(&mut pair, side, texts[side], &functions[side])
            .map_err(|problem| Refusal { side, problem })?;
    }
    Ok(pair)
}

fn add(pair: &mut Pair, side: Side, text: &str, functions: &Functions) -> Result<(), Diagnostic> {
    let all = Vec::from_iter(instructions(text));
    let outline = Outline::read(&all, text, pair, side)?;
    let has_body = |it: &&[Instruction]| it.iter().any(|it| it.opcode == "OpLabel");
    let bodies = all.chunk_by(|_, next| next.opcode != "OpFunction").filter(has_body);
    for (body, function) in bodies.zip(functions) {
        let Some(id) = outline.global(body[0].result) else {
            let help = "give the whole module, with its types and constants";
            return Err(Diagnostic::new("these blocks are in no function", help));
        };
        let routine = body::routine(function, body, &outline, &mut pair.keys)?;
        pair.globals[id].name.clone_from(&function.name);
        pair.globals[id].routine = Some(routine);
    }
    Ok(())
}

/// An instruction's operands. All from its first quote to its last is one.
fn operands<'a>(instruction: &Instruction<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let mut rest = instruction.operands;
    std::iter::from_fn(move || {
        let text = skip_comments(rest);
        let operand =
            if text.starts_with('"') { &text[..=text.rfind('"')?] } else { first_word(text).0 };
        rest = &text[operand.len()..];
        (!operand.is_empty()).then_some(operand)
    })
}
