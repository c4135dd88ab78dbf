//! Defines macros and expands them, as C does.

use super::MAX_NESTING;
use super::letters::Letters;
use super::lexer::measure;
use super::tokens::{Expansion, Kind, Role, Token};
use crate::ir::{Diagnostic, IdVec, id};
use crate::read::text::quote;
use foldhash::HashMap;

id!(MacroId);

/// A token counts against the budget once, and once more for each so many of its bytes.
const BYTES_PER_TOKEN: usize = 16;

#[derive(Clone, Copy)]
enum Meaning {
    Defined(MacroId),
    /// `__LINE__`.
    Line,
    /// `__COUNTER__`.
    Counter,
}

struct Macro {
    /// How many parameters it has, if it takes arguments.
    parameters: Option<usize>,
    is_variadic: bool,
    /// Each token, with the index of the parameter that it names.
    body: Vec<(Token, Option<usize>)>,
    is_expanding: bool,
}

pub struct Macros<'a> {
    pub letters: Letters<'a>,
    names: HashMap<Box<str>, Meaning>,
    /// Each name whose meaning was changed, with the one that it had.
    changes: Vec<(Box<str>, Option<Meaning>)>,
    macros: IdVec<MacroId, Macro>,
    /// How many more tokens and pasted bytes may be made. A few lines can ask for billions.
    budget: usize,
    /// What `#line` adds to `__LINE__`.
    pub line_shift: i64,
    counter: i64,
}

/// The tokens still to scan: those of expansions first, then the text's.
struct Queue<'a> {
    /// In reverse. A macro's id marks the end of its expansion.
    expanded: Vec<Result<Token, MacroId>>,
    text: &'a [Token],
}

impl<'a> Macros<'a> {
    pub fn new(source: &'a str) -> Self {
        let computed = [("__LINE__", Meaning::Line), ("__COUNTER__", Meaning::Counter)];
        let mut macros = Self {
            letters: Letters::new(source),
            names: computed.into_iter().map(|(name, meaning)| (name.into(), meaning)).collect(),
            changes: Vec::new(),
            macros: IdVec::default(),
            budget: 4_000_000,
            line_shift: 0,
            counter: 0,
        };
        macros.allow_for(source);
        macros
    }

    /// A longer input may make more.
    pub fn allow_for(&mut self, input: &str) {
        self.budget += input.len() / 4;
    }

    #[inline]
    pub fn is_macro(&self, token: Token) -> bool {
        self.meaning(token).is_some()
    }

    #[inline]
    fn meaning(&self, token: Token) -> Option<Meaning> {
        let is_word = matches!(token.kind, Kind::Name | Kind::Keyword);
        is_word.then(|| self.names.get(self.letters.of(token)).copied())?
    }

    pub fn undefine(&mut self, name: &str) {
        self.changes.push((name.into(), self.names.remove(name)));
    }

    pub fn change_count(&self) -> usize {
        self.changes.len()
    }

    /// Takes back all definitions and removals but the first `kept`.
    pub fn undo(&mut self, kept: usize) {
        for (name, meaning) in self.changes.drain(kept..).rev() {
            match meaning {
                Some(meaning) => self.names.insert(name, meaning),
                None => self.names.remove(&name),
            };
        }
    }

    pub fn define(&mut self, name: Token, mut body: &[Token]) -> Result<(), Diagnostic> {
        let text = |token: Token| self.letters.of(token);
        let (mut indexes, mut parameters, mut is_variadic) = (HashMap::default(), None, false);
        if let [open @ Token { kind: Kind::OpenParen, is_spaced: false, .. }, rest @ ..] = body {
            let end = rest.iter().position(|token| token.kind == Kind::CloseParen);
            let unclosed = || self.letters.error(*open, "this `(` is never closed", "add its `)`");
            let list = &rest[..end.ok_or_else(unclosed)?];
            let names = list.split(|token| token.kind == Kind::Comma).filter_map(<[_]>::first);
            for (index, &name) in names.enumerate() {
                indexes.insert(
                    if name.kind == Kind::Operator { "__VA_ARGS__" } else { text(name) },
                    index,
                );
                parameters = Some(index + 1);
            }
            parameters.get_or_insert(0);
            is_variadic = list.last().is_some_and(|&last| text(last) == "...");
            body = &rest[list.len() + 1..];
        }
        let body = body.iter().map(|&token| (token, indexes.get(text(token)).copied())).collect();
        let id = self.macros.push(Macro { parameters, is_variadic, body, is_expanding: false });
        let old = self.names.insert(text(name).into(), Meaning::Defined(id));
        self.changes.push((text(name).into(), old));
        Ok(())
    }

    /// `depth` counts the arguments that `text` lies in.
    pub fn expand(
        &mut self,
        text: &[Token],
        out: &mut Vec<Token>,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let mut queue = Queue { expanded: Vec::new(), text };
        while let Some(mut token) = self.take(&mut queue) {
            match self.meaning(token).filter(|_| token.role != Role::Spent) {
                Some(Meaning::Defined(id)) if self.macros[id].is_expanding => {
                    token.role = Role::Spent;
                }
                Some(Meaning::Defined(id))
                    if self.replace(id, &mut token, &mut queue, depth)? =>
                {
                    continue;
                }
                Some(Meaning::Defined(_)) | None => {}
                Some(Meaning::Line) => {
                    let line = self.line_shift.saturating_add(self.letters.line(token) as i64);
                    token = self.number(line.max(0), token)?;
                }
                Some(Meaning::Counter) => {
                    token = self.number(self.counter, token)?;
                    self.counter += 1;
                }
            }
            out.push(token);
        }
        Ok(())
    }

    /// A number that stands in the place of `name`.
    pub fn number(&mut self, value: i64, name: Token) -> Result<Token, Diagnostic> {
        let Token { kind, span, .. } = self.make(&value.to_string(), name)?;
        Ok(Token { kind, span, expansion: Some(self.letters.expansion(name)), ..name })
    }

    #[inline]
    fn take(&mut self, queue: &mut Queue) -> Option<Token> {
        loop {
            match queue.expanded.pop() {
                Some(Ok(token)) => return Some(token),
                Some(Err(ended)) => self.macros[ended].is_expanding = false,
                None => return queue.text.split_off_first().copied(),
            }
        }
    }

    /// Puts a macro's body in the queue, unless its arguments do not follow. Wrong ones make its
    /// name invalid, which loses only the function that it stands in.
    fn replace(
        &mut self,
        id: MacroId,
        used: &mut Token,
        queue: &mut Queue,
        depth: usize,
    ) -> Result<bool, Diagnostic> {
        let (mut name, mut taken) = (*used, Vec::new());
        if self.macros[id].parameters.is_some() {
            taken.extend(self.take(queue));
            if taken.first().is_none_or(|next| next.kind != Kind::OpenParen) {
                queue.expanded.extend(taken.pop().map(Ok));
                return Ok(false);
            }
        }
        let expansion = self.letters.expansion(name);
        name.expansion = Some(expansion);
        if depth == MAX_NESTING {
            let message =
                format!("macros nest more than {MAX_NESTING} deep here, which is the limit");
            return Err(self.letters.error(name, message, "keep a result in a variable"));
        }
        let arguments = self.arguments(id, name, expansion, queue, &mut taken);
        self.spend(taken.len(), name)?;
        let arguments = match arguments {
            Ok(arguments) => arguments,
            Err(problem) => {
                self.letters.misuses.entry(expansion).or_insert(problem);
                queue.expanded.extend(taken.into_iter().rev().map(Ok));
                *used = Token { kind: Kind::Invalid, ..name };
                return Ok(false);
            }
        };
        let mut body = self.substitute(id, name, &arguments, depth)?;
        body.iter_mut().for_each(|token| token.expansion = Some(expansion));
        body.iter_mut().for_each(|token| token.starts_line = false);
        if let Some(first) = body.first_mut() {
            (first.is_spaced, first.starts_line) = (name.is_spaced, name.starts_line);
        }
        self.macros[id].is_expanding = true;
        queue.expanded.push(Err(id));
        queue.expanded.extend(body.into_iter().rev().map(Ok));
        Ok(true)
    }

    /// Adds the tokens that it reads to `taken`.
    fn arguments(
        &mut self,
        id: MacroId,
        name: Token,
        expansion: Expansion,
        queue: &mut Queue,
        taken: &mut Vec<Token>,
    ) -> Result<Vec<Vec<Token>>, Diagnostic> {
        let Macro { parameters: Some(count), is_variadic, .. } = self.macros[id] else {
            return Ok(Vec::new());
        };
        let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0);
        loop {
            let Some(token) = self.take(queue) else {
                let message = "the arguments of this macro are never closed";
                return Err(self.letters.error(name, message, "add their `)`"));
            };
            taken.push(token);
            match token.kind {
                Kind::CloseParen if depth == 0 => {
                    self.letters.stretch(expansion, token);
                    break;
                }
                Kind::Comma if depth == 0 && !(is_variadic && arguments.len() + 1 == count) => {
                    arguments.push(std::mem::take(&mut argument));
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                _ => {}
            }
            argument.push(Token { expansion: Some(expansion), ..token });
        }
        arguments.extend((count > 0 || !argument.is_empty()).then_some(argument));
        arguments.extend((is_variadic && arguments.len() + 1 == count).then(Vec::new));
        if arguments.len() != count {
            let (macro_name, given) = (quote(self.letters.of(name)), arguments.len());
            let message =
                format!("the macro {macro_name} is given {given} arguments, but takes {count}");
            return Err(self.letters.error(name, message, "compare this with its `#define`"));
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        id: MacroId,
        name: Token,
        arguments: &[Vec<Token>],
        depth: usize,
    ) -> Result<Vec<Token>, Diagnostic> {
        let mut out = Vec::<Token>::new();
        // Where the left operand of a `##` starts. It may be empty.
        let mut operand = 0;
        for index in 0..self.macros[id].body.len() {
            let body = &self.macros[id].body;
            let kind = |index: usize| body.get(index).map(|(token, _)| token.kind);
            let (before, after) = (kind(index.wrapping_sub(1)), kind(index + 1));
            let is_quoting = body.get(index + 1).is_some_and(|next| next.1.is_some());
            let ((token, parameter), start) = (body[index], out.len());
            match (token.kind, parameter.map(|parameter| &arguments[parameter])) {
                (Kind::Paste, _) => continue,
                (Kind::Hash, _) if is_quoting => continue,
                (_, None) => out.push(token),
                (_, Some(argument)) if before == Some(Kind::Hash) => {
                    out.push(self.quoted(argument, name)?);
                }
                (_, Some(argument)) if [before, after].contains(&Some(Kind::Paste)) => {
                    out.extend(argument);
                }
                (_, Some(argument)) => {
                    self.spend(weight(argument), name)?;
                    self.expand(argument, &mut out, depth + 1)?;
                }
            }
            self.spend(1 + weight(&out[start..]), name)?;
            if let Some(first) = out.get_mut(start) {
                first.is_spaced = token.is_spaced;
            }
            if before != Some(Kind::Paste) {
                operand = start;
            } else if operand < start {
                self.paste(&mut out, start, name)?;
            }
        }
        Ok(out)
    }

    /// Joins the tokens on both sides of `seam`, if they make one.
    fn paste(&mut self, out: &mut Vec<Token>, seam: usize, name: Token) -> Result<(), Diagnostic> {
        let left = out[seam - 1];
        let Some(&right) = out.get(seam) else {
            // `, ## __VA_ARGS__` drops its comma when no argument follows.
            out.pop_if(|last| last.kind == Kind::Comma);
            return Ok(());
        };
        let text = [self.letters.of(left), self.letters.of(right)].concat();
        if measure(&text, 0).1 == text.len() {
            out[seam - 1] = Token { is_spaced: left.is_spaced, ..self.make(&text, name)? };
            out.remove(seam);
        }
        Ok(())
    }

    fn quoted(&mut self, argument: &[Token], name: Token) -> Result<Token, Diagnostic> {
        let mut text = String::from('"');
        for &token in argument {
            text.extend((token.is_spaced && text.len() > 1).then_some(' '));
            for letter in self.letters.of(token).chars() {
                text.extend(
                    matches!(letter, '"' | '\\').then_some('\\').into_iter().chain([letter]),
                );
            }
            self.spend(token.span.range().len(), name)?;
        }
        self.make(&(text + "\""), name)
    }

    fn make(&mut self, text: &str, name: Token) -> Result<Token, Diagnostic> {
        self.spend(text.len(), name)?;
        Ok(Token::new(measure(text, 0).0, self.letters.add(text)))
    }

    fn spend(&mut self, amount: usize, name: Token) -> Result<(), Diagnostic> {
        self.budget = self.budget.checked_sub(amount).ok_or_else(|| {
            let message =
                "by here, macros have made millions of tokens or bytes, which is past the limit";
            self.letters.error(name, message, "preprocess the file with `cc -E` or `dxc -P` first")
        })?;
        Ok(())
    }
}

fn weight(tokens: &[Token]) -> usize {
    tokens.iter().map(|token| 1 + token.span.range().len() / BYTES_PER_TOKEN).sum()
}
