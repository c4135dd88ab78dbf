//! Bril's JSON form. Each instruction is shown as the text form has it.

use super::blocks::{self, Item};
use crate::ir::{Diagnostic, Function, Module, Span};
use crate::read::text::{Input, quote};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::borrow::Cow;

/// A program, a function, a parameter, a label or an instruction. One type serves for all, which
/// keeps the page small.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Object<'a> {
    #[serde(borrow)]
    functions: Option<Vec<&'a RawValue>>,
    instrs: Option<Vec<&'a RawValue>>,
    args: Vec<&'a RawValue>,
    funcs: Vec<&'a RawValue>,
    labels: Vec<&'a RawValue>,
    name: Option<&'a RawValue>,
    label: Option<&'a RawValue>,
    op: Option<&'a RawValue>,
    dest: Option<&'a RawValue>,
    r#type: Option<&'a RawValue>,
    value: Option<&'a RawValue>,
}

const HELP: &str = "the JSON that can be read is a Bril program, as `bril2json` prints it";

pub fn read(text: &str) -> Result<Module, Diagnostic> {
    let input = Input(text);
    let program: Object = parse(text, input, HELP)?;
    let functions =
        program.functions.ok_or_else(|| missing(text.trim_start(), "functions", input))?;
    let mut module = Module::default();
    module.extend(functions.iter().map(|json| function(json.get(), input)));
    Ok(module)
}

fn function(json: &str, input: Input) -> Result<Function, Diagnostic> {
    let object: Object = parse(json, input, HELP)?;
    let name = object.name.ok_or_else(|| missing(json, "name", input))?;
    let instructions = object.instrs.ok_or_else(|| missing(json, "instrs", input))?;
    let items =
        instructions.iter().map(|json| Ok((item(json.get(), input)?, input.span(json.get()))));
    let items = items.collect::<Result<Vec<_>, _>>()?;
    let mut parameters = Vec::new();
    for json in object.args {
        let Object { name, r#type, .. } = parse(json.get(), input, HELP)?;
        parameters
            .extend(name.map(|name| (string(name), r#type.map(type_name).unwrap_or_default())));
    }
    blocks::function(&string(name), input.span(name.get()), &parameters, &items)
}

fn item<'a>(json: &'a str, input: Input) -> Result<Item<'a>, Diagnostic> {
    let object: Object = parse(json, input, HELP)?;
    if let Some(label) = object.label {
        return Ok(Item::Label(string(label)));
    }
    let mut text = String::with_capacity(32);
    if let Some(result) = object.dest {
        text += &word(result, input)?;
        object.r#type.iter().for_each(|json| text.extend([": ", &type_name(json)]));
        text += " = ";
    }
    text += &string(object.op.ok_or_else(|| missing(json, "op", input))?);
    for (sign, names) in [(" @", &object.funcs), (" ", &object.args), (" .", &object.labels)] {
        for name in names {
            text.extend([sign, &word(name, input)?]);
        }
    }
    object.value.iter().for_each(|value| text.extend([" ", value.get()]));
    Ok(Item::Instruction(text.into()))
}

/// A name inside an instruction. One that the text form would take apart is refused.
fn word<'a>(json: &'a RawValue, input: Input) -> Result<Cow<'a, str>, Diagnostic> {
    let name = string(json);
    if name.is_empty() || name.bytes().any(|byte| matches!(byte, 0..=b' ' | b'=' | b':')) {
        let message = format!("{} cannot be a name in Bril's text form", quote(json.get()));
        return Err(input.error(json.get(), message, "give it a name with no blank, `=` or `:`"));
    }
    Ok(name)
}

fn string(json: &RawValue) -> Cow<'_, str> {
    let json = json.get();
    let escaped = json.contains('\\').then(|| serde_json::from_str::<String>(json).ok()).flatten();
    escaped.map_or(json.trim_matches('"').into(), Cow::Owned)
}

/// `ptr<int>` of `{"ptr": "int"}`.
fn type_name(json: &RawValue) -> Cow<'_, str> {
    if !json.get().starts_with('{') {
        return string(json);
    }
    let words: Vec<_> = json.get().split('"').skip(1).step_by(2).collect();
    (words.join("<") + &">".repeat(words.len().saturating_sub(1))).into()
}

/// Reads a part of `input`, and gives an error its place there.
pub fn parse<'a, T: Deserialize<'a>>(
    json: &'a str,
    input: Input,
    help: &str,
) -> Result<T, Diagnostic> {
    serde_json::from_str(json).map_err(|error| {
        let lines = json.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let offset =
            (0..=offset.min(json.len())).rfind(|&at| json.is_char_boundary(at)).unwrap_or(0);
        let message = error.to_string();
        let message = message.rsplit_once(" at line").map_or(&*message, |(message, _)| message);
        let span: Span = input.span(&json[offset..offset]);
        Diagnostic::new(format!("this JSON cannot be read: {message}"), help).at(span)
    })
}

fn missing(json: &str, key: &str, input: Input) -> Diagnostic {
    input.error(json.get(..1).unwrap_or(json), format!("this object has no `{key}`"), HELP)
}
