//! The graph notation: one line per block, as in `head -> body, done`.

use super::slips;
use super::text::{Input, lines, quote};
use crate::ir::{Diagnostic, Exit, FunctionBuilder, MAX_BLOCKS, Module, Undefined};

const FORM: &str = "write a block as `name -> target`, `name -> yes, no` or `name -> return`";

/// Whether `line` starts as a block's line does.
pub fn is_block_line(line: &str) -> bool {
    let name = line.split_once("->").map(|(name, _)| name.trim_end());
    name.is_some_and(|name| !name.contains([' ', '\t', '{', '(', '"', ';']))
}

pub fn read(text: &str) -> Result<Module, Diagnostic> {
    let input = Input(text);
    let mut builder = FunctionBuilder::new("main");
    let blocks = memchr::memmem::find_iter(text.as_bytes(), "->").count();
    builder.reserve(blocks.min(MAX_BLOCKS), 0, 0);
    let (mut words, mut targets) = (Vec::new(), Vec::new());
    let mut listed = 0;
    for line in lines(text) {
        let line = line.split_once('#').map_or(line, |(code, _)| code).trim();
        if line.is_empty() {
            continue;
        }
        let (name, exit) = parse_line(line, &mut words, input)?;
        let label = builder.label(name, input.span(name));
        builder.begin(label, input.span(name)).map_err(|error| list_once(error, name))?;
        targets.clear();
        targets.extend(words.iter().map(|&word| builder.label(word, input.span(word))));
        builder.end(exit, &targets, input.span(line));
        listed += 1;
    }
    if listed == 0 {
        return Err(input.error(&text[..0], "there is no block here", FORM));
    }
    let mut function = builder.finish(Undefined::Returns)?;
    slips::note_unreachable(&mut function);
    slips::note_misspelt(&mut function, listed);
    Ok(function.into())
}

/// Gives the block's name and exit, and leaves its targets in `targets`.
fn parse_line<'a>(
    line: &'a str,
    targets: &mut Vec<&'a str>,
    input: Input,
) -> Result<(&'a str, Exit), Diagnostic> {
    let arrow = line.as_bytes().windows(2).position(|pair| pair == b"->");
    let arrow = arrow.ok_or_else(|| missing_arrow(line, input))?;
    let (name, rest) = (line[..arrow].trim_end(), &line[arrow + 2..]);
    if name.is_empty() {
        return Err(input.error(&line[..2], "the block's name is missing before `->`", FORM));
    }
    if name.contains(is_separator) {
        let help = "give each block a line of its own, and join words with `_`";
        return Err(input.error(name, format!("{} is more than one name", quote(name)), help));
    }
    check_name(name, input)?;
    targets.clear();
    targets.extend(rest.split(is_separator).filter(|word| !word.is_empty()));
    let exit = match targets[..] {
        [] => return Err(input.error(&line[arrow..], "nothing follows `->`", FORM)),
        ["switch"] => {
            let help = "list the default, then the cases: `switch default, case0, case1`";
            return Err(input.error(targets[0], "this switch has no target", help));
        }
        ["return"] => Exit::Return,
        ["switch", ..] => Exit::Switch,
        _ => Exit::with_targets(targets.len()),
    };
    if matches!(targets[0], "switch") || exit == Exit::Return {
        targets.remove(0);
    }
    targets.iter().try_for_each(|target| check_name(target, input))?;
    if line.ends_with(',') {
        let (comma, help) = (&line[line.len() - 1..], "add the next target, or remove the comma");
        return Err(input.error(comma, "no target follows this comma", help));
    }
    Ok((name, exit))
}

fn is_separator(c: char) -> bool {
    c == ',' || c.is_whitespace()
}

/// Refuses what would be read as a name but was surely meant as something else.
fn check_name(name: &str, input: Input) -> Result<(), Diagnostic> {
    let suspect = |byte| matches!(byte, b'>' | b';' | b'/' | ..b' ' | 0x7f..);
    if !name.bytes().any(suspect) {
        return Ok(());
    }
    let unprintable = name.matches(char::is_control).next();
    let (at, message, help) = if let Some(arrow) = name.matches("->").next() {
        (arrow, "this line has a second `->`", "start a new line for each block")
    } else if name.ends_with(';') {
        (&name[name.len() - 1..], "this notation has no semicolons", "remove the `;`")
    } else if name.starts_with("//") {
        (&name[..2], "`//` starts no comment here", "start a comment with `#`")
    } else if let Some(at) = unprintable {
        (at, "this name holds a control character", "remove it")
    } else {
        return input.check_encoding(name);
    };
    Err(input.error(at, message, help))
}

fn missing_arrow(line: &str, input: Input) -> Diagnostic {
    let lookalikes = ["→", "⟶", "=>", "–>", "—>", "- >", "<-", "--"];
    if line.starts_with("//") || line.starts_with(';') {
        return input.error(line, "this is not a block", "start a comment with `#`");
    }
    match lookalikes.iter().find_map(|arrow| line.matches(arrow).next()) {
        Some(arrow) => input.error(arrow, format!("`{arrow}` is not the arrow"), "write `->`"),
        None => input.error(line, "this line has no `->`", FORM),
    }
}

/// People who know edge lists write one line per edge.
fn list_once(mut error: Diagnostic, name: &str) -> Diagnostic {
    if error.message.ends_with("twice") {
        error.help = format!("list all its targets on one line, as in `{name} -> yes, no`");
    }
    error
}
