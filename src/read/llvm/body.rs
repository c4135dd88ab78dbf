//! The blocks of one function.

use super::debug::DebugInfo;
use super::statements::{Statement, Statements};
use super::syntax::{items, labels, name, operands, plain};
use crate::ir::{Diagnostic, Exit, FunctionBuilder, Span};
use crate::read::text::{Input, first_word, lines, quote};

pub struct Body<'a, 'b> {
    pub input: Input<'a>,
    pub builder: &'b mut FunctionBuilder<'a>,
    pub debug: &'b mut DebugInfo<'a>,
    /// What an unnamed block would be called next. Values and blocks share one count.
    pub next_number: u32,
}

impl<'a> Body<'a, '_> {
    /// Says whether a `}` ended the blocks.
    pub fn read(&mut self, text: &'a str) -> Result<bool, Diagnostic> {
        // The last line of the open block, and the comment that numbers the next.
        let (mut open, mut numbered) = (None, None);
        for statement in Statements(text) {
            match (statement, open) {
                (Statement::NumberComment(number), _) => numbered = Some(number),
                (Statement::Label(_) | Statement::End, Some(last)) => {
                    let help = "end it with `br`, `switch`, `ret` or `unreachable`";
                    return Err(self.input.error(last, "this block does not end in a jump", help));
                }
                (Statement::End, None) => return Ok(true),
                (Statement::Label(label), None) => {
                    self.begin(Some(label), label)?;
                    (open, numbered) = (Some(label), None);
                }
                (Statement::Instruction(code, _), None) if code.starts_with("uselistorder") => {}
                (Statement::Instruction(code, comment), _) => {
                    self.input.check_intact(code)?;
                    if open.is_none() {
                        self.begin(numbered, numbered.unwrap_or(code))?;
                    }
                    let is_jump = self.instruction(code, comment)?;
                    (open, numbered) = ((!is_jump).then_some(code), None);
                }
            }
        }
        match open {
            Some(last) => Err(self.input.cut_short(last)),
            None => Ok(false),
        }
    }

    fn begin(&mut self, label: Option<&'a str>, at: &str) -> Result<(), Diagnostic> {
        self.input.check_encoding(label.unwrap_or_default())?;
        let name = label.map_or_else(|| self.next_number.to_string().into(), plain);
        self.count(&name);
        let label = self.builder.label(name, self.input.span(at));
        self.builder.begin(label, self.input.span(at)).map(drop)
    }

    fn count(&mut self, name: &str) {
        if let Ok(number) = name.parse::<u32>() {
            self.next_number = number.saturating_add(1);
        }
    }

    /// Says whether it ends the block.
    fn instruction(&mut self, code: &'a str, comment: &'a str) -> Result<bool, Diagnostic> {
        let (result, operation) = split_result(code);
        let (opcode, rest) = operation.split_at(name(operation).len());
        self.count(result.trim_start_matches('%'));
        let is_jump = matches!(
            opcode,
            "br" | "switch"
                | "ret"
                | "unreachable"
                | "invoke"
                | "indirectbr"
                | "callbr"
                | "resume"
                | "catchswitch"
                | "catchret"
                | "cleanupret"
        );
        let is_only_jump = matches!(opcode, "br" | "switch")
            || opcode == "ret" && items(rest).next() == Some("void");
        let is_debug_info =
            code.starts_with("#dbg_") || result.is_empty() && code.contains("void @llvm.dbg.");
        if is_debug_info {
            self.debug
                .source_name(code)
                .inspect(|(value, name)| self.builder.source_name(value, name));
            return Ok(false);
        }
        self.builder.source_line(self.debug.line(code));
        if !is_only_jump {
            self.add(code, comment);
        }
        if is_jump {
            self.end(code, opcode, rest)?;
        }
        Ok(is_jump)
    }

    fn add(&mut self, code: &'a str, comment: &str) {
        let span = self.input.span(code);
        let code = without_metadata(code);
        let is_one_line = memchr::memchr2(b'\n', b'\r', code.as_bytes()).is_none();
        let operation = dx_operation(code, comment);
        match operation {
            None if is_one_line => self.add_line(code, span, |label| plain(label)),
            _ => {
                let pieces =
                    lines(code).map(|line| line.split(';').next().unwrap_or_default().trim());
                let pieces: Vec<_> =
                    pieces.chain(operation).filter(|piece| !piece.is_empty()).collect();
                self.add_line(&pieces.join(" "), span, |label| plain(label).into_owned().into());
            }
        }
    }

    fn add_line<'t>(
        &mut self,
        line: &'t str,
        span: Span,
        block: fn(&'t str) -> std::borrow::Cow<'a, str>,
    ) {
        self.builder.instruction(line, span);
        let (result, operation) = split_result(line);
        if !result.is_empty() {
            self.builder.defines(result);
        }
        let Some(sources) = operation.strip_prefix("phi ").filter(|_| !result.is_empty()) else {
            return operands(operation).for_each(|operand| self.builder.reads(operand));
        };
        for (operand, from) in items(sources).filter_map(phi_source) {
            self.builder.reads(operand);
            self.builder.phi_source(operand, block(from));
        }
    }

    fn end(&mut self, code: &'a str, opcode: &str, rest: &'a str) -> Result<(), Diagnostic> {
        let label = |label| self.builder.label(plain(label), self.input.span(label));
        let mut code_lines = lines(rest).map(|line| {
            if line.contains('"') { line } else { line.split(';').next().unwrap_or_default() }
        });
        let targets: Vec<_> = code_lines.clone().flat_map(labels).map(label).collect();
        let (kind, tested) = first_word(items(rest).next().unwrap_or_default());
        let exit = match (opcode, targets.len()) {
            ("br", 1) if kind == "label" => Exit::Jump,
            ("br", 2) if kind != "label" => Exit::Branch,
            ("switch", 1..) if rest.contains(']') => Exit::Switch,
            ("br" | "switch", _) | ("invoke", 0..2) => {
                let help = "write `br label %a`, `br i1 %c, label %a, label %b` or \
                            `switch i32 %v, label %a [ i32 0, label %b ]`";
                return Err(self.input.error(
                    code,
                    format!("this {} is incomplete", quote(opcode)),
                    help,
                ));
            }
            (_, count) => Exit::with_targets(count),
        };
        if matches!(opcode, "br" | "switch") && exit != Exit::Jump {
            self.builder.condition(tested);
            self.builder.reads(tested);
        }
        if opcode == "switch" {
            let words: Vec<_> = code_lines
                .by_ref()
                .flat_map(|line| line.split([' ', '\t', ',']))
                .filter(|word| !word.is_empty())
                .collect();
            let cases = words.windows(2).filter(|pair| pair[1] == "label").skip(1);
            cases.for_each(|pair| self.builder.case(pair[0]));
        }
        self.builder.end(exit, &targets, self.input.span(code));
        Ok(())
    }
}

/// `%5` and `add i32 %3, 1` of `%5 = add i32 %3, 1`.
pub fn split_result(code: &str) -> (&str, &str) {
    let split = code.strip_prefix('%').and_then(|rest| {
        let (result, rest) = code.split_at(1 + name(rest).len());
        Some((result, rest.trim_ascii_start().strip_prefix('=')?.trim_ascii_start()))
    });
    split.unwrap_or(("", code))
}

/// `; Sin` of `; Sin(value)`, if the call is to a function that several operations share.
fn dx_operation<'a>(code: &str, comment: &'a str) -> Option<&'a str> {
    let comment = comment[comment.rfind(';')?..].split('(').next()?;
    let function = code.split_once("@dx.op.")?.1.split(['.', '(']).next()?;
    (!function.eq_ignore_ascii_case(comment[1..].trim())).then_some(comment)
}

pub fn without_metadata(mut code: &str) -> &str {
    if code.contains('!') {
        // An attachment is a name and a node, as in `!dbg !5` or `!prof !{i32 1, i32 2}`.
        let is_attachment = |item: &&str| item.starts_with('!') && item.contains(" !");
        if let Some(first) = items(code).skip(1).find(is_attachment) {
            let head = &code[..Input(code).span(first).start as usize];
            code = head.trim_ascii_end().trim_end_matches(',');
        }
    }
    code
}

/// `1` and `%a` of `[ 1, %a ]`. The first source has the type before it, which may have brackets.
pub fn phi_source(item: &str) -> Option<(&str, &str)> {
    let mut rest = item;
    loop {
        let inside = &rest[super::syntax::find_outside(rest, |byte| byte == b'[')? + 1..];
        let mut parts = items(inside);
        if let Some(source) = parts.next().zip(parts.next()) {
            return Some(source);
        }
        rest = &inside[super::syntax::find_outside(inside, |byte| byte == b']')?..];
    }
}
