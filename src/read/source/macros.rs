//! Defines macros and expands them, as C does.

use super::MAX_NESTING;
use super::lexer::measure;
use super::tokens::{Expansion, Kind, Letters, Role, Token};
use crate::ir::{Diagnostic, IdVec, id};
use crate::read::text::quote;
use foldhash::HashMap;

id!(MacroId);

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
    names: HashMap<&'a str, MacroId>,
    macros: IdVec<MacroId, Macro>,
    /// How many more tokens and pasted bytes may be made. A few lines can ask for billions.
    budget: usize,
}

/// The tokens still to scan: those of expansions first, then the text's.
struct Queue<'a> {
    /// In reverse. A macro's id marks the end of its expansion.
    expanded: Vec<Result<Token, MacroId>>,
    text: &'a [Token],
}

impl<'a> Macros<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            letters: Letters { source, made: String::new(), sites: IdVec::default() },
            names: HashMap::default(),
            macros: IdVec::default(),
            budget: 4_000_000 + source.len() / 4,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    pub fn undefine(&mut self, name: Token) {
        self.names.remove(self.letters.of(name));
    }

    pub fn define(&mut self, name: Token, mut body: &[Token]) -> Result<(), Diagnostic> {
        let source = self.letters.source;
        let text = |token: Token| &source[token.span.range()];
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
        self.names.insert(text(name), id);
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
            let is_word = matches!(token.kind, Kind::Name | Kind::Keyword);
            if is_word
                && token.role != Role::Spent
                && let Some(&id) = self.names.get(self.letters.of(token))
            {
                if self.macros[id].is_expanding {
                    token.role = Role::Spent;
                } else if self.replace(id, token, &mut queue, depth)? {
                    continue;
                }
            }
            out.push(token);
        }
        Ok(())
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

    /// Puts a macro's body in the queue, unless its arguments do not follow.
    fn replace(
        &mut self,
        id: MacroId,
        mut name: Token,
        queue: &mut Queue,
        depth: usize,
    ) -> Result<bool, Diagnostic> {
        if self.macros[id].parameters.is_some() {
            let next = self.take(queue);
            if next.is_none_or(|next| next.kind != Kind::OpenParen) {
                queue.expanded.extend(next.map(Ok));
                return Ok(false);
            }
        }
        let expansion = *name.expansion.get_or_insert_with(|| self.letters.sites.push(name.span));
        if depth == MAX_NESTING {
            let message =
                format!("macros nest more than {MAX_NESTING} deep here, which is the limit");
            return Err(self.letters.error(name, message, "keep a result in a variable"));
        }
        let arguments = self.arguments(id, name, expansion, queue)?;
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

    fn arguments(
        &mut self,
        id: MacroId,
        name: Token,
        expansion: Expansion,
        queue: &mut Queue,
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
            self.spend(1, name)?;
            match token.kind {
                Kind::CloseParen if depth == 0 => {
                    let end = self.letters.site(token).end;
                    let site = &mut self.letters.sites[expansion];
                    site.end = site.end.max(end);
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
                    self.spend(argument.len(), name)?;
                    self.expand(argument, &mut out, depth + 1)?;
                }
            }
            self.spend(1 + out.len() - start, name)?;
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
        let start = self.letters.source.len() + self.letters.made.len();
        self.letters.made.push_str(text);
        Ok(Token::new(measure(text, 0).0, (start..start + text.len()).into()))
    }

    fn spend(&mut self, amount: usize, name: Token) -> Result<(), Diagnostic> {
        self.budget = self.budget.checked_sub(amount).ok_or_else(|| {
            let message = "by here, macros have made millions of tokens, which is past the limit";
            self.letters.error(name, message, "preprocess the file with `cc -E` or `dxc -P` first")
        })?;
        Ok(())
    }
}
