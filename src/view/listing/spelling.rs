//! The words of a row.

use super::Line;
use crate::ir::Id;
use crate::program::{Label, LabelKind};
use crate::strategy::Names;
use crate::trace::sentence::Naming;
use crate::transform::values;
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Keyword,
    Punctuation,
    Block,
    /// A block that the structurizer invented.
    Invented,
    /// An instruction, a test or a store.
    Code,
    /// The number of a natural loop.
    Natural,
    /// The number of a synthetic loop or of a labelled block.
    Synthetic,
    Comment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub style: Style,
    pub text: Cow<'a, str>,
}

impl<'a> Names<'a> {
    /// A row's text, spaces included, without its indentation and mark.
    pub fn tokens(self, line: Line) -> Vec<Token<'a>> {
        let token = |style, text: Cow<'a, str>| Token { style, text };
        let keyword = |text: &'a str| token(Style::Keyword, text.into());
        let plain = |text: &'a str| token(Style::Punctuation, text.into());
        let comment = |text: String| token(Style::Comment, text.into());
        let code = |text: String| token(Style::Code, text.into());
        let guard = |test| [keyword("if"), plain(" ("), code(self.test(test)), plain(") ")];
        let number = |label: Label| {
            let style = match self.structure.labelled.labels()[label] {
                LabelKind::Natural { .. } => Style::Natural,
                LabelKind::Synthetic | LabelKind::Block => Style::Synthetic,
            };
            token(style, format!(" {}", label.index()).into())
        };
        match line {
            Line::Block(block) => {
                let is_input = !self.structure.prepared.is_invented(block);
                vec![token(
                    if is_input { Style::Block } else { Style::Invented },
                    self.block(block),
                )]
            }
            Line::Instruction(block, index) => {
                let instruction = &self.function.instructions[block][index as usize];
                vec![token(Style::Code, values::rewritten(self.function, instruction.text))]
            }
            Line::Save(value) => {
                let old = values::old_name(self.function, value);
                vec![code(format!("{old} = {}", values::temporary(self.function, value)))]
            }
            Line::Copies(edge) => {
                let (to, from) = edge.spelled(self.function);
                let copies = code(format!("{} = {}", to.join(", "), from.join(", ")));
                edge.guard().into_iter().flat_map(guard).chain([copies]).collect()
            }
            Line::Moved(value) => {
                let (name, temporary) =
                    (values::name(self.function, value), values::temporary(self.function, value));
                vec![comment(format!("{name} is kept in {temporary}"))]
            }
            Line::Loop(id) => vec![keyword("loop"), number(id), plain(" {")],
            Line::Labelled(label) => vec![keyword("block"), number(label), plain(" {")],
            Line::End => vec![plain("}")],
            Line::Switch(operand) => {
                let tested = token(Style::Code, self.operand(operand));
                vec![keyword("switch"), plain(" ("), tested, plain(") {")]
            }
            Line::Case(operand, set) => {
                match self.case(operand, self.structure.labelled.set(set)) {
                    (values, _) if values.is_empty() => vec![keyword("default"), plain(" {")],
                    (values, is_default) => {
                        let values = [keyword("case"), plain(" "), code(values.join(", "))];
                        let default =
                            [plain(", "), keyword("default")].into_iter().filter(|_| is_default);
                        values.into_iter().chain(default).chain([plain(" {")]).collect()
                    }
                }
            }
            Line::If(test) => vec![keyword("if"), plain(" ("), code(self.test(test)), plain(") {")],
            Line::Else => vec![plain("} "), keyword("else"), plain(" {")],
            Line::Jump { kind, target, test } => {
                let jump = [keyword(kind.keyword())].into_iter().chain(target.map(number));
                test.into_iter().flat_map(guard).chain(jump).collect()
            }
            Line::Return => vec![keyword("return")],
            Line::Set { selector, value } => vec![code(self.store(selector, value))],
            Line::Trampoline(id) => {
                vec![comment(format!("pass on jumps that cross {}", self.label_name(id)))]
            }
            Line::Gap | Line::Code | Line::Source => vec![comment("…".into())],
        }
    }

    /// The same as one string.
    pub fn line(self, line: Line) -> String {
        self.tokens(line).into_iter().map(|token| token.text).collect()
    }
}
