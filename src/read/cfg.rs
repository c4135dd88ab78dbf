//! The graph notation: one line per block, as in `head -> body, done`.

use crate::ir::{Diagnostic, Exit, FunctionBuilder, Module, Span, Undefined};

pub fn read(text: &str) -> Result<Module, Diagnostic> {
    let mut builder = FunctionBuilder::new("main");
    let mut targets = Vec::new();
    let span = |part| Span::of(part, text);
    for line in text.lines() {
        let line = line.split_once('#').map_or(line, |(code, _)| code).trim();
        if line.is_empty() {
            continue;
        }
        let Some((name, rest)) = line.split_once("->") else {
            let help = "write a block as `name -> target, target` or `name -> return`";
            return Err(Diagnostic::new("this line has no `->`", help).at(span(line)));
        };
        let name = name.trim_end();
        let label = builder.label(name, span(name));
        builder.begin(label, span(name))?;
        let mut words = rest.split([',', ' ', '\t']).filter(|word| !word.is_empty()).peekable();
        let is_switch = words.next_if_eq(&"switch").is_some();
        words.next_if_eq(&"return");
        targets.clear();
        targets.extend(words.map(|word| builder.label(word, span(word))));
        let exit = if is_switch { Exit::Switch } else { Exit::with_targets(targets.len()) };
        builder.end(exit, &targets, span(line));
    }
    Ok(builder.finish(Undefined::Returns)?.into())
}
