//! The notation of dxil-spirv's structurizer tests: `b A B`, `c A T F`, `switch A DEFAULT CASE...`,
//! `phi A FROM...` and `sideeffect A`.

use super::slips;
use super::text::{Input, lines, quote};
use crate::ir::{Diagnostic, Exit, FunctionBuilder, Module, Undefined};
use foldhash::{HashMap, HashSet};
use std::fmt::Write;

const FORMS: &str = "write `b A B`, `c A TRUE FALSE`, `switch A DEFAULT CASE...`, `phi A FROM...` or `sideeffect A`";

fn words(line: &str) -> Vec<&str> {
    line.split_whitespace().take_while(|word| !word.starts_with('#')).collect()
}

/// The exit of the block that a line is about, if it gives one.
fn exit(words: &[&str]) -> Result<Option<Exit>, ()> {
    match words {
        ["b", _, _] => Ok(Some(Exit::Jump)),
        ["c", _, _, _] => Ok(Some(Exit::Branch)),
        ["switch", _, _, ..] => Ok(Some(Exit::Switch)),
        ["phi", _, _, ..] | ["sideeffect", _] => Ok(None),
        _ => Err(()),
    }
}

pub fn is_branch_line(line: &str) -> bool {
    let words = words(line);
    let is_name = |word: &&str| word.contains(char::is_alphanumeric) && !word.contains(['(', ';']);
    exit(&words).is_ok() && words.iter().all(is_name)
}

pub fn read(text: &str) -> Result<Module, Diagnostic> {
    let input = Input(text);
    let mut jumps = Vec::new();
    // The phis and side effects of each block, whose lines may stand anywhere.
    let mut contents = HashMap::<&str, Vec<Vec<&str>>>::default();
    let mut mentions = Vec::new();
    for line in lines(text) {
        let words = words(line);
        let Some(first) = words.first() else { continue };
        input.check_encoding(input.join(first, words[words.len() - 1]))?;
        let exit = exit(&words).map_err(|()| {
            input.error(line.trim(), format!("{} cannot be read", quote(line.trim())), FORMS)
        })?;
        mentions.extend(&words[1..if exit.is_some() { words.len() } else { 2 }]);
        match exit {
            Some(exit) => jumps.push((words[1], exit, words.split_at(2).1.to_vec())),
            None => contents.entry(words[1]).or_default().push(words),
        }
    }
    let mut defined: HashSet<_> = jumps.iter().map(|jump| jump.0).collect();
    let returning = mentions.into_iter().filter(|&name| defined.insert(name));
    jumps.extend(returning.map(|name| (name, Exit::Return, Vec::new())));
    let Some(entry) = jumps.iter().position(|jump| jump.0 == "entry") else {
        return Err(input.error(
            jumps.first().map_or(&text[..0], |jump| jump.0),
            "no block is named `entry`",
            "give the first block that name",
        ));
    };
    jumps[..=entry].rotate_right(1);

    let mut builder = FunctionBuilder::new("main");
    let mut phi_count = 0;
    for (name, exit, targets) in jumps {
        let label = builder.label(name, input.span(name));
        builder.begin(label, input.span(name))?;
        for words in contents.get(name).into_iter().flatten() {
            add_contents(words, &mut phi_count, &mut builder, input);
        }
        let labels: Vec<_> =
            targets.iter().map(|&target| builder.label(target, input.span(target))).collect();
        builder.end(exit, &labels, input.span(targets.last().unwrap_or(&name)));
    }
    let mut function = builder.finish(Undefined::Refused)?;
    slips::note_unreachable(&mut function);
    Ok(function.into())
}

/// A phi takes a constant of its own from each block.
fn add_contents<'a>(
    words: &[&'a str],
    phi_count: &mut usize,
    builder: &mut FunctionBuilder<'a>,
    input: Input,
) {
    let span = input.span(input.join(words[0], words[words.len() - 1]));
    if words[0] != "phi" {
        return builder.instruction(words[0], span);
    }
    *phi_count += 1;
    let mut text = format!("v{phi_count} = phi");
    words[2..].iter().enumerate().for_each(|(value, from)| _ = write!(text, " [ {value} {from} ]"));
    builder.instruction(&text, span);
    let pieces: Vec<_> = text.split(' ').collect();
    builder.defines(pieces[0]);
    for (source, &from) in pieces[3..].chunks(4).zip(&words[2..]) {
        builder.phi_source(source[1], from);
    }
}
