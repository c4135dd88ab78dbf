//! Puts two LLVM modules into the checker's form.

mod body;
mod outline;
mod tokens;

use crate::read::pair::{Functions, Refusal};
use crate::verify::pair::form::{Pair, Side};
use outline::Outline;

pub fn pair(texts: [&str; 2], functions: [Functions; 2]) -> Result<Pair, Refusal> {
    let mut outlines = texts.map(Outline::read);
    Outline::match_names(&mut outlines);
    let mut pair = Pair::default();
    for side in Side::BOTH {
        let outline = &outlines[side];
        outline.declare(&mut pair, side);
        for function in &functions[side] {
            let routine = body::routine(function, outline, &mut pair.keys);
            let routine = routine.map_err(|problem| Refusal { side, problem })?;
            pair.export(side, outline.identity(function), routine);
        }
    }
    Ok(pair)
}
