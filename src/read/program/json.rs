//! The JSON that `--emit json` writes. It is read one level at a time, so depth needs no recursion.

use super::{Assembler, Written};
use crate::ir::Diagnostic;
use crate::program::{Condition, Op};
use crate::read::bril::json::parse;
use crate::read::text::Input;
use serde::Deserialize;
use serde_json::value::RawValue;

/// Each level is scanned once for each around it.
const MAX_DEPTH: usize = 4096;

const HELP: &str = "write the program as `--emit json` does";

/// A file, a function, a statement or a test. One type serves for all, which keeps the page small.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Object<'a> {
    #[serde(borrow)]
    functions: Vec<&'a RawValue>,
    program: Option<Vec<&'a RawValue>>,
    body: Vec<&'a RawValue>,
    then: Vec<&'a RawValue>,
    r#else: Vec<&'a RawValue>,
    test: Option<&'a RawValue>,
    name: String,
    op: String,
    block: Option<String>,
    edges: Vec<u32>,
    var: Option<String>,
    value: Option<u32>,
    equals: Option<u32>,
}

pub fn is_program(text: &str) -> bool {
    text.trim_start().starts_with('{')
        && text.contains("\"program\"")
        && !text.contains("\"instrs\"")
}

pub fn split(text: &str) -> Result<Vec<Written<'_>>, Diagnostic> {
    let input = Input(text);
    let functions = parse::<Object>(text, input, HELP)?.functions.into_iter().map(RawValue::get);
    functions
        .map(|body| {
            Ok(Written { name: parse::<Object>(body, input, HELP)?.name, body, parse: read })
        })
        .collect()
}

enum Pending<'a> {
    Statement(&'a str),
    Bracket(Op, &'a str),
    EndOfLoop(&'a str),
}

fn backwards(list: Vec<&RawValue>) -> impl Iterator<Item = Pending<'_>> {
    list.into_iter().rev().map(|json| Pending::Statement(json.get()))
}

fn read<'a>(function: &'a str, assembler: &mut Assembler<'a>) -> Result<(), Diagnostic> {
    let input = assembler.input;
    let program = parse::<Object>(function, input, HELP)?.program;
    let program = program
        .ok_or_else(|| input.error(&function[..1], "this function has no `program`", HELP))?;
    let (mut todo, mut depth) = (Vec::from_iter(backwards(program)), 0);
    while let Some(pending) = todo.pop() {
        let (op, at) = match pending {
            Pending::Bracket(op, at) => (op, at),
            Pending::EndOfLoop(at) => {
                assembler.loops.pop();
                (Op::End, at)
            }
            Pending::Statement(json) => {
                let (it, at) = (parse::<Object>(json, input, HELP)?, &json[..1]);
                depth += usize::from(matches!(&*it.op, "loop" | "if"));
                if depth > MAX_DEPTH {
                    let message =
                        "this program nests deeper than 4,096 levels, which is the limit for JSON";
                    return Err(input.error(at, message, "give it in the text form"));
                }
                let op = match (&*it.op, it.test, it.var.as_ref().zip(it.value)) {
                    ("copy", ..) => continue,
                    ("loop", ..) => {
                        assembler.open_loop(at);
                        todo.extend([Pending::EndOfLoop(at)].into_iter().chain(backwards(it.body)));
                        continue;
                    }
                    ("if", Some(test), _) => {
                        todo.extend(
                            [Pending::Bracket(Op::End, at)].into_iter().chain(backwards(it.r#else)),
                        );
                        todo.extend(
                            [Pending::Bracket(Op::Else, at)].into_iter().chain(backwards(it.then)),
                        );
                        Op::If(condition(test.get(), assembler)?.into())
                    }
                    ("block", ..) => Op::Block(assembler.block(&it.name, json)?),
                    ("set", _, Some((name, value))) => Op::Set(assembler.selector(name), value),
                    ("break", ..) => Op::Break(assembler.innermost_loop(json)?),
                    ("continue", ..) => Op::Continue(assembler.innermost_loop(json)?),
                    ("return", ..) => Op::Return,
                    _ => {
                        return Err(input.error(
                            at,
                            "this is no statement, or it is incomplete",
                            HELP,
                        ));
                    }
                };
                (op, at)
            }
        };
        depth -= usize::from(op == Op::End);
        assembler.push(op, at);
    }
    Ok(())
}

fn condition(json: &str, assembler: &mut Assembler) -> Result<Condition, Diagnostic> {
    let test: Object = parse(json, assembler.input, HELP)?;
    match (test.block, test.var.zip(test.equals)) {
        (Some(name), None) => {
            Ok(Condition::TookAny(assembler.block(&name, json)?, assembler.builder.set(test.edges)))
        }
        (None, Some((name, value))) => Ok(Condition::Equals(assembler.selector(&name), value)),
        _ => Err(assembler.input.error(
            json,
            "a test has `block` and `edges`, or `var` and `equals`",
            HELP,
        )),
    }
}
