//! Gives each item its words, and puts the lines of the original source above them.

use super::idioms::{Guard, Item, Items, label_name};
use super::words::{Vocabulary, Writer, cut};
use super::{Code, CodeLine, Syntax};
use crate::ir::expression::{Body, Expression, Statement};
use crate::ir::{BlockId, Exit, FileId, IdVec, SourceLine, Span};
use crate::program::{Label, Op, Operand, Program, Selector};
use crate::strategy::Names;
use crate::trace::Subject;
use crate::trace::sentence::Naming;
use crate::view::listing::{Line, Row};
use foldhash::{HashMap, HashSet};

/// The most characters of a source line that are shown.
const MAX_SOURCE: usize = 200;

pub struct Printer<'a> {
    names: Names<'a>,
    program: &'a Program,
    body: &'a Body<'a>,
    selectors: HashMap<Selector, String>,
    out: Writer,
    lines: Vec<CodeLine>,
    tests: HashMap<BlockId, Span>,
    /// The source line that was shown last, and all that were.
    current: Option<SourceLine>,
    shown: HashSet<SourceLine>,
    /// The file that the function starts in.
    main_file: Option<FileId>,
    /// The lines of the files that were met.
    files: HashMap<FileId, Vec<&'a str>>,
}

impl<'a> Printer<'a> {
    pub fn new(names: Names<'a>, program: &'a Program, body: &'a Body<'a>) -> Self {
        let stored = program
            .ops
            .iter()
            .filter_map(|op| if let Op::Set(it, _) = *op { Some(it) } else { None });
        let selectors = HashSet::from_iter(stored).into_iter().map(|it| (it, names.selector(it)));
        let selectors: HashMap<_, _> = selectors.collect();
        let out = Writer::new(Vocabulary::new(names.function, body, selectors.values().cloned()));
        let main_file = names.function.source_line(BlockId::ENTRY).map(|line| line.file);
        let (tests, shown, files) = Default::default();
        Self {
            names,
            program,
            body,
            selectors,
            tests,
            out,
            lines: Vec::new(),
            current: None,
            shown,
            main_file,
            files,
        }
    }

    pub fn print(mut self, items: Items) -> Code {
        // Room for most code, so that it is not copied as it grows.
        self.lines.reserve(items.len());
        self.out.tokens.reserve(8 * items.len());
        self.out.list(&self.body.parameters);
        let parameters = self.out.text.clone();
        let mut subjects = Vec::new();
        for mut item in items.all {
            subjects.append(&mut item.subjects);
            if item.row.line != Line::Gap {
                let source = self.source_lines(&item);
                let start = self.out.tokens.len();
                self.item(&item, &items.is_named);
                self.end_line(item.row, start, source, std::mem::take(&mut subjects));
            }
        }
        self.lines.last_mut().into_iter().for_each(|last| last.subjects.extend(&items.pending));
        let graph = &self.names.function.graph;
        for switch in graph.blocks().filter(|&block| graph.exit(block) == Exit::Switch) {
            let (start, operand) = (self.out.text.len(), self.operand(Operand::Edge(switch)));
            self.tests.insert(switch, (start..self.out.expression(&operand).text.len()).into());
        }
        Code {
            parameters,
            tests: self.tests,
            text: self.out.text,
            tokens: self.out.tokens,
            lines: self.lines,
            names: self.out.vocabulary.values,
        }
    }

    fn end_line(
        &mut self,
        row: Row,
        start: usize,
        source: Option<SourceLine>,
        subjects: Vec<Subject>,
    ) {
        self.lines.push(CodeLine { row, source, subjects, tokens: start..self.out.tokens.len() });
    }

    /// Shows the lines that an item comes from, and gives its own.
    fn source_lines(&mut self, item: &Item) -> Option<SourceLine> {
        if self.names.function.sources.is_empty() {
            return None;
        }
        let operand = match item.row.line {
            Line::Switch(operand) => Some(operand),
            _ => item.guard.as_ref().map(|guard| guard.operand),
        };
        let statement = item.statement.or_else(|| self.test(operand?));
        let own = match (statement, item.row.line) {
            (Some(statement), _) => statement.line,
            (None, Line::Loop(label)) => self.names.source_line(Subject::Label(label)),
            _ => None,
        };
        for &line in statement.iter().flat_map(|statement| &statement.folded_lines) {
            if Some(line) != own && !self.shown.contains(&line) {
                self.show(line, item.row);
            }
        }
        own.inspect(|&line| self.show(line, item.row))
    }

    fn show(&mut self, line: SourceLine, above: Row) {
        if self.current.replace(line) == Some(line) {
            return;
        }
        self.shown.insert(line);
        let file = &self.names.function.sources[line.file];
        let lines = self.files.entry(line.file).or_insert_with(|| {
            file.text.iter().flat_map(|text| text.lines().map(str::trim)).collect()
        });
        let name = Some(cut(file.name(), MAX_SOURCE))
            .filter(|_| self.main_file.is_some_and(|it| it != line.file));
        let place = name.map_or(line.number.to_string(), |name| format!("{name}:{}", line.number));
        let comment = match lines.get(line.number as usize - 1).filter(|text| !text.is_empty()) {
            Some(text) => format!("// {place}: {}", cut(text, MAX_SOURCE)),
            None => format!("// line {place}"),
        };
        let start = self.out.tokens.len();
        for word in comment.split_inclusive(' ') {
            self.out.may_break().word(Syntax::Comment, word);
        }
        self.end_line(
            Row { line: Line::Source, mark: None, ..above },
            start,
            Some(line),
            Vec::new(),
        );
    }

    fn item(&mut self, item: &Item, is_named: &IdVec<Label, bool>) {
        if let Some(label) = item.row.line.label().filter(|&label| is_named[label]) {
            self.out.word(Syntax::Label, &label_name(label)).plain(": ");
        }
        let guard = item.guard.as_ref();
        match item.row.line {
            Line::Loop(_) if item.is_do => self.out.keyword("do").plain(" {"),
            Line::Loop(_) => self.tested("while", guard, "true").plain(" {"),
            Line::Labelled(_) => self.out.plain("{"),
            Line::If(_) => self.tested("if", guard, "").plain(" {"),
            Line::Else => {
                self.out.plain("} ").keyword("else").plain(" ");
                self.conditional(guard).plain("{")
            }
            Line::End if item.is_do => {
                self.out.plain("} ");
                self.tested("while", guard, "false").plain(";")
            }
            Line::End => self.out.plain("}"),
            Line::Switch(operand) => {
                let tested = self.operand(operand);
                self.out.keyword("switch").plain(" (").expression(&tested).plain(") {")
            }
            Line::Case(operand, set) => self.case(operand, self.program.set(set)),
            Line::Jump { kind, target, .. } => {
                let out = self.conditional(guard).keyword(kind.keyword());
                target.inspect(|&label| _ = out.plain(" ").word(Syntax::Label, &label_name(label)));
                out.plain(";")
            }
            Line::Return => self.conditional(guard).keyword("return").plain(";"),
            Line::Set { selector, value } => {
                self.out.word(Syntax::Name, &self.selectors[&selector]).plain(" = ");
                self.out.word(Syntax::Literal, &value.to_string()).plain(";")
            }
            Line::Trampoline(label) => {
                let comment =
                    format!("// pass on jumps that cross {}", self.names.label_name(label));
                self.out.word(Syntax::Comment, &comment)
            }
            _ => self
                .out
                .statement(item.statement.expect("the other lines are statements"))
                .plain(";"),
        };
    }

    fn case(&mut self, operand: Operand, values: &[u32]) -> &mut Writer {
        let (values, is_default) = self.names.case(operand, values);
        for value in values {
            self.out
                .may_break()
                .keyword("case")
                .plain(" ")
                .word(Syntax::Literal, &value)
                .plain(": ");
        }
        if is_default {
            self.out.keyword("default").plain(": ");
        }
        self.out.plain("{")
    }

    /// `if (test) `, if there is one.
    fn conditional(&mut self, guard: Option<&Guard>) -> &mut Writer {
        if guard.is_some() {
            self.tested("if", guard, "").plain(" ").may_break()
        } else {
            &mut self.out
        }
    }

    /// A keyword, and in parentheses a guard or else a constant.
    fn tested(
        &mut self,
        keyword: &str,
        guard: Option<&Guard>,
        constant: &'static str,
    ) -> &mut Writer {
        let (terms, joint) =
            guard.map_or((vec![Expression::literal(constant)], ""), |it| self.terms(it));
        let start = self.out.keyword(keyword).plain(" (").text.len();
        for (index, term) in terms.iter().enumerate() {
            if index > 0 {
                self.out.plain(" ").may_break().plain(joint);
            }
            self.out.expression(term);
        }
        if let Some(&Guard { operand: Operand::Edge(block), .. }) = guard {
            self.tests.insert(block, (start..self.out.text.len()).into());
        }
        self.out.plain(")")
    }

    /// A guard as a list with an operator between, since a switch may have any number of cases.
    fn terms(
        &self,
        Guard { operand, values, is_negated }: &Guard,
    ) -> (Vec<Expression<'a>>, &'static str) {
        let (function, tested) = (self.names.function, self.operand(*operand));
        let (cases, is_negated): (Vec<_>, _) = match *operand {
            Operand::Selector(_) => (values.iter().map(u32::to_string).collect(), *is_negated),
            Operand::Edge(block) if function.graph.exit(block) != Exit::Switch => {
                return (
                    vec![if values.contains(&0) == *is_negated {
                        tested.negated()
                    } else {
                        tested
                    }],
                    "",
                );
            }
            // The default has no value, so a set with it is told by the cases that it lacks.
            Operand::Edge(block) if values.first() == Some(&0) => {
                let edges = 1..function.graph.targets(block).len() as u32;
                let lacking = edges.filter(|edge| values.binary_search(edge).is_err());
                (lacking.map(|edge| function.case(block, edge as usize - 1)).collect(), !is_negated)
            }
            Operand::Edge(block) => (
                values.iter().map(|&edge| function.case(block, edge as usize - 1)).collect(),
                *is_negated,
            ),
        };
        let (relation, joint, empty) =
            if is_negated { ("!=", "&& ", "true") } else { ("==", "|| ", "false") };
        let terms =
            cases.into_iter().map(|case| tested.clone().infix(relation, Expression::literal(case)));
        let terms: Vec<_> = terms.collect();
        (if terms.is_empty() { vec![Expression::literal(empty)] } else { terms }, joint)
    }

    fn operand(&self, operand: Operand) -> Expression<'a> {
        match (operand, self.test(operand)) {
            (_, Some(test)) => test.value.clone(),
            (Operand::Selector(selector), _) => {
                Expression::literal(self.selectors.get(&selector).cloned().unwrap_or_default())
            }
            // An `invoke` and its like choose an edge without a condition.
            (Operand::Edge(_), _) => Expression::pure("outcome", []),
        }
    }

    fn test(&self, operand: Operand) -> Option<&'a Statement<'a>> {
        let Operand::Edge(block) = operand else { return None };
        self.body.blocks[block].test.as_ref()
    }
}
