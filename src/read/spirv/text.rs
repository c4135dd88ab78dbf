//! SPIR-V assembly, as `spirv-dis` prints it.

use super::debug::DebugInfo;
use crate::ir::{
    Declarations, Diagnostic, Exit, Function, FunctionBuilder, InstructionSet, Module, Undefined,
};
use crate::read::text::{Input, first_word, line_end, quote};
use foldhash::HashMap;

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub text: &'a str,
    /// With its `%`, or empty.
    pub result: &'a str,
    pub opcode: &'a str,
    pub operands: &'a str,
}

impl<'a> Instruction<'a> {
    pub fn new(text: &'a str) -> Self {
        let equals =
            text.starts_with('%').then(|| text.bytes().position(|it| it == b'=')).flatten();
        let (result, operation) = equals.map_or(("", text), |at| (&text[..at], &text[at + 1..]));
        let (opcode, operands) = first_word(operation.trim_ascii_start());
        Self { text, result: result.trim_ascii_end(), opcode, operands }
    }

    /// Whether it comes from an extension that the grammar lacks, rather than being misspelt.
    fn is_newer(self) -> bool {
        let has_vendor = self.opcode.bytes().rev().take_while(u8::is_ascii_uppercase).count() >= 2;
        let mut known = rspirv::grammar::INSTRUCTION_TABLE.iter().map(|entry| entry.opname);
        self.opcode.strip_prefix("Op").is_some_and(|name| {
            name.starts_with("Unknown") || has_vendor && !known.any(|known| known == name)
        })
    }

    /// Its string, if that is a name, which has no quote in it.
    pub fn string(self) -> Option<&'a str> {
        self.operands.split('"').nth(1)
    }

    /// Its string, if that is its last operand.
    pub fn unescaped(self) -> Option<String> {
        let mut letters = self.operands.split_once('"')?.1.strip_suffix('"')?.chars();
        let next =
            || letters.next().and_then(|it| if it == '\\' { letters.next() } else { Some(it) });
        Some(std::iter::from_fn(next).collect())
    }
}

pub fn opcode(instruction: &str) -> &str {
    Instruction::new(instruction).opcode
}

/// Whether only SPIR-V assembly could hold `line`.
pub fn is_spirv_line(line: &str) -> bool {
    line == "; SPIR-V"
        || matches!(opcode(line), "OpCapability" | "OpMemoryModel" | "OpFunction" | "OpLabel")
}

pub fn read(text: &str) -> Result<Module, Diagnostic> {
    let input = Input(text);
    let mut module = Module::default();
    let mut names = HashMap::default();
    let needs_structure = !is_kernel(text);
    let (mut debug, mut declarations) = (DebugInfo::default(), String::new());
    let mut outside = FunctionBuilder::default();
    let mut instructions = instructions(text).peekable();
    while let Some(instruction) = instructions.peek().copied() {
        if matches!(instruction.opcode, "OpFunction" | "OpLabel") {
            let id = instructions
                .next_if(|first| first.opcode == "OpFunction")
                .map(|first| first.result);
            let name =
                id.map_or("main", |id| names.get(id).copied().unwrap_or(&id[id.len().min(1)..]));
            let mut body =
                std::iter::from_fn(|| instructions.next_if(|next| next.opcode != "OpFunction"));
            let mut body = body.by_ref().inspect(|it| {
                if it.opcode == "OpFunctionParameter" {
                    declarations.extend([it.text, "\n"]);
                }
            });
            module.extend(function(name, instruction, &mut body, input, &mut debug).transpose());
            module.problems.extend(body.filter_map(|rest| input.check_intact(rest.text).err()));
            continue;
        }
        instructions.next();
        module.problems.extend(input.check_intact(instruction.text).err());
        if !debug.read(instruction, &mut outside) {
            declarations.extend([instruction.text, "\n"]);
        }
        if matches!(instruction.opcode, "OpName" | "OpEntryPoint") {
            let id =
                instruction.operands.split_ascii_whitespace().find(|word| word.starts_with('%'));
            // glslang appends the parameters' types, as in `shade(vf3;`.
            let name = instruction.string().and_then(|name| name.split('(').next());
            names.extend(
                id.zip(name.filter(|name| !name.is_empty() && !name.contains(char::is_control))),
            );
        }
    }
    module.functions.iter_mut().for_each(|function| function.needs_structure = needs_structure);
    debug.sources.share(Declarations::new(InstructionSet::Spirv, declarations), &mut module);
    Ok(module)
}

/// Text that has lost its capabilities is taken for a shader's.
fn is_kernel(text: &str) -> bool {
    let head = instructions(text).take_while(|it| !matches!(it.opcode, "OpFunction" | "OpLabel"));
    let modes = head.filter(|it| matches!(it.opcode, "OpCapability" | "OpMemoryModel"));
    let modes: Vec<_> = modes.flat_map(|it| words(it.operands)).collect();
    modes.contains(&"OpenCL") && !modes.contains(&"Shader")
}

/// Gives nothing for a function that is only declared.
fn function<'a>(
    name: &str,
    first: Instruction,
    body: &mut impl Iterator<Item = Instruction<'a>>,
    input: Input<'a>,
    debug: &mut DebugInfo<'a>,
) -> Result<Option<Function>, Diagnostic> {
    let mut builder = FunctionBuilder::new(name);
    let (mut is_open, mut is_empty, mut last) = (false, true, first);
    for instruction in body {
        let Instruction { text, result, opcode, .. } = instruction;
        input.check_intact(text)?;
        if is_open && matches!(opcode, "OpLabel" | "OpFunctionEnd") && last.is_newer() {
            builder.note(format!(
                "{} is unknown and ends a block, so it is taken to return.",
                quote(last.opcode)
            ));
            builder.end(Exit::Return, &[], input.span(last.text));
            is_open = false;
        }
        let follows_merge = is_open && matches!(last.opcode, "OpSelectionMerge" | "OpLoopMerge");
        if follows_merge && !matches!(opcode, "OpBranch" | "OpBranchConditional" | "OpSwitch") {
            builder.has_stray_merge();
        }
        if debug.read(instruction, &mut builder) {
            last = instruction;
            continue;
        }
        builder.source_line(debug.line);
        match (opcode, is_open) {
            ("OpLabel" | "OpFunctionEnd", true) => {
                let help = "end it with an instruction such as `OpBranch` or `OpReturn`";
                return Err(input.error(last.text, "this block does not end in a jump", help));
            }
            ("OpFunctionEnd", _) if is_empty => return Ok(None),
            ("OpFunctionEnd", _) => return builder.finish(Undefined::Refused).map(Some),
            ("OpLabel", _) if result.len() > 1 => {
                input.check_encoding(result)?;
                let label = builder.label(&result[1..], input.span(result));
                builder.begin(label, input.span(text))?;
                (is_open, is_empty) = (true, false);
            }
            ("OpFunctionParameter", false) => builder.parameter(result),
            ("OpExtInst" | "OpExtInstWithForwardRefsKHR", false) => {}
            (_, true) => {
                is_open = !add(instruction, &mut builder, input)?;
                // A line is in effect up to the end of its block.
                debug.line = debug.line.filter(|_| is_open);
            }
            (_, false) if instruction.is_newer() => {}
            (_, false) => {
                let help = "start a block before it, with `%name = OpLabel`";
                return Err(input.error(text, "this instruction is in no block", help));
            }
        }
        last = instruction;
    }
    if is_open || first.opcode == "OpFunction" {
        return Err(input.cut_short(last.text));
    }
    builder.finish(Undefined::Refused).map(Some)
}

/// Adds an instruction to the open block, and says whether it ends the block.
fn add<'a>(
    instruction: Instruction<'a>,
    builder: &mut FunctionBuilder<'a>,
    input: Input,
) -> Result<bool, Diagnostic> {
    let Instruction { text, result, opcode, operands } = instruction;
    match opcode {
        "OpBranch" | "OpBranchConditional" | "OpSwitch" | "OpSelectionMerge" | "OpLoopMerge" => {
            return add_control(instruction, builder, input).ok_or_else(|| {
                let help = "give it all its operands, each block as `%name`";
                input.error(text, format!("this {} is incomplete", quote(opcode)), help)
            });
        }
        "OpReturn" => {}
        _ => {
            builder.instruction(text, input.span(text));
            if !result.is_empty() {
                builder.defines(result);
            }
            let mut ids = words(operands).filter(|word| word.starts_with('%'));
            // The first id of an instruction with a result is its type.
            ids.by_ref().take(usize::from(!result.is_empty())).for_each(drop);
            while let Some(id) = ids.next() {
                builder.reads(id);
                if opcode == "OpPhi"
                    && !result.is_empty()
                    && let Some(from) = ids.next()
                {
                    builder.phi_source(id, &from[1..]);
                }
            }
        }
    }
    let is_return = matches!(
        opcode,
        "OpReturn"
            | "OpReturnValue"
            | "OpKill"
            | "OpUnreachable"
            | "OpTerminateInvocation"
            | "OpIgnoreIntersectionKHR"
            | "OpTerminateRayKHR"
            | "OpEmitMeshTasksEXT"
            | "OpAbortKHR"
    );
    if is_return {
        builder.end(Exit::Return, &[], input.span(text));
    }
    Ok(is_return)
}

fn add_control<'a>(
    instruction: Instruction<'a>,
    builder: &mut FunctionBuilder<'a>,
    input: Input,
) -> Option<bool> {
    let words: Vec<_> = words(instruction.operands).collect();
    let mut label = |id: &'a str| Some(builder.label(id.strip_prefix('%')?, input.span(id)));
    let (exit, targets) = match (instruction.opcode, &words[..]) {
        ("OpBranch", [target]) => (Exit::Jump, vec![label(target)?]),
        ("OpBranchConditional", [_, yes, no, ..]) => (Exit::Branch, vec![label(yes)?, label(no)?]),
        ("OpSwitch", [_, cases @ ..]) if cases.len() % 2 == 1 => {
            let targets =
                cases.iter().step_by(2).map(|target| label(target)).collect::<Option<_>>()?;
            cases.iter().skip(1).step_by(2).for_each(|case| builder.case(case));
            (Exit::Switch, targets)
        }
        (opcode @ ("OpSelectionMerge" | "OpLoopMerge"), [merge, next, ..]) => {
            let next = if opcode == "OpLoopMerge" { Some(label(next)?) } else { None };
            let merge = label(merge)?;
            builder.declares(Some(merge), next);
            return Some(false);
        }
        _ => return None,
    };
    if exit != Exit::Jump {
        builder.condition(words[0]);
        builder.reads(words[0]);
    }
    builder.end(exit, &targets, input.span(instruction.text));
    Some(true)
}

/// The words of some operands. Those that span lines may have comments among them.
pub fn words(mut operands: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let word;
        (word, operands) = first_word(skip_comments(operands));
        (!word.is_empty()).then_some(word)
    })
}

pub fn instructions(text: &str) -> impl Iterator<Item = Instruction<'_>> {
    let mut rest = skip_comments(text);
    std::iter::from_fn(move || {
        let start = Some(rest).filter(|rest| !rest.is_empty())?;
        loop {
            let end = start.len() - rest.len() + code_end(rest);
            rest = skip_comments(&start[end..]);
            if !is_operand(rest) {
                return Some(Instruction::new(start[..end].trim_end()));
            }
        }
    })
}

/// Whether the line that `text` starts with goes on with the last one's operands.
fn is_operand(text: &str) -> bool {
    match text.as_bytes().first() {
        Some(b'%') => {
            let (word, rest) = first_word(text);
            !rest.starts_with('=') && !word.contains('=')
        }
        first => first.is_some_and(|byte| byte.is_ascii_digit() || b"-\"".contains(byte)),
    }
}

#[inline]
pub fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_ascii_start();
        let skipped = match text.as_bytes().first() {
            Some(b';') => line_end(text),
            Some(0x0b | 0x80..) => text.len() - text.trim_start().len(),
            _ => return text,
        };
        if skipped == 0 {
            return text;
        }
        text = &text[skipped..];
    }
}

/// Where the line or its code ends. A string may hold line breaks.
fn code_end(text: &str) -> usize {
    let line = &text.as_bytes()[..line_end(text)];
    if memchr::memchr2(b';', b'"', line).is_none() {
        return line.len();
    }
    let (mut is_quoted, mut is_escaped) = (false, false);
    let end = text.bytes().position(|byte| {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = is_quoted && byte == b'\\' && !is_escaped;
        !is_quoted && matches!(byte, b'\n' | b'\r' | b';')
    });
    end.unwrap_or(text.len())
}
