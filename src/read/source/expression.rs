//! Checks an expression in one pass from left to right, and finds the locals in it.
//!
//! It builds no tree. It only tracks whether an operand or an operator comes next, which is
//! enough to find where the expression ends, or where it is broken.

use super::tokens::{Kind, Role};
use super::{Reader, builtin};
use crate::ir::Diagnostic;

/// The most tokens in a template's arguments. It bounds the search that tells them from `<`.
const MAX_TEMPLATE: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Next {
    Operand,
    Operator,
    /// After `(name)`, which may be a cast or a value from another file.
    Either,
}

/// A bracket or a `?` that is not closed yet.
#[derive(Clone, Copy)]
pub struct Open {
    pub at: usize,
    pub is_call: bool,
}

impl Reader<'_> {
    /// Reads up to the first token that cannot go on.
    pub fn expression(&mut self) -> Result<(), Diagnostic> {
        self.opens.clear();
        let mut next = Next::Operand;
        loop {
            next = if next == Next::Operand || next == Next::Either && self.starts_operand() {
                self.operand(next == Next::Either)?
            } else if let Some(next) = self.operator()? {
                next
            } else {
                return self.opens.last().map_or(Ok(()), |open| Err(self.misplaced(open.at)));
            };
        }
    }

    /// Says why the current token cannot stand inside what the token at `open` starts.
    pub fn misplaced(&self, open: usize) -> Diagnostic {
        match (self.tokens.kind(open), self.kind()) {
            (Kind::Question, _) => {
                self.tokens.error(open, "this `?` has no `:`", "write `test ? yes : no`")
            }
            _ if self.tokens.closer(open).is_none() => self.tokens.unclosed(open),
            (_, Kind::Semicolon | Kind::Keyword | Kind::OpenBrace) => self.tokens.unclosed(open),
            _ => self.tokens.missing(self.at, "an operator or a comma"),
        }
    }

    fn starts_operand(&self) -> bool {
        use Kind::*;
        match self.kind() {
            Name | Number | Literal | OpenParen | Unary | Sign | Star | Ampersand => true,
            OpenBrace => self.tokens.closer(self.at).is_some(),
            Step => matches!(self.tokens.kind(self.at + 1), Name | OpenParen | Star),
            _ => false,
        }
    }

    fn operand(&mut self, may_be_call: bool) -> Result<Next, Diagnostic> {
        use Kind::*;
        let (at, before) = (self.at, self.tokens.kind(self.at.wrapping_sub(1)));
        let open = self.opens.last().copied();
        let is_in_list = open.is_some_and(|open| self.tokens.kind(open.at) == OpenBrace);
        let is_in_call = open.is_some_and(|open| open.is_call);
        match self.kind() {
            Name if is_in_call
                && matches!(before, OpenParen | Comma)
                && self.skip_type_argument() => {}
            // An operator that is given to a macro, as in `APPLY(+, a, b)`.
            Sign | Star | Ampersand | Less | Operator | And | Or
                if is_in_call
                    && matches!(before, OpenParen | Comma)
                    && self.tokens.kind(at + 1) == Comma =>
            {
                self.at += 1;
            }
            Name => return Ok(self.name()),
            Number | Literal => self.at += 1,
            OpenParen if let Some(closer) = self.cast_end(at) => {
                self.pin(at..closer);
                // A lone name may as well be a value from another file.
                if closer == at + 2 {
                    self.mention(at + 1);
                }
                (self.tokens[closer].role, self.at) = (Role::Cast(at as u32), closer + 1);
                return Ok(Next::Either);
            }
            OpenParen => return self.open(may_be_call),
            OpenBrace
                if is_in_list || may_be_call || matches!(before, Assign | Keyword | Comma) =>
            {
                return self.open(false);
            }
            // Designators: `{ .x = 1, [2] = 3 }`.
            Dot | OpenBracket if is_in_list => {}
            Unary | Sign | Star | Ampersand | Step | Scope => {
                self.tokens[at].role = Role::Prefix;
                self.at += 1;
                return Ok(Next::Operand);
            }
            CloseParen if is_in_call && before == OpenParen => {}
            // GLSL's `float[][](a, b)`.
            CloseBracket
                if before == OpenBracket
                    && matches!(self.tokens.kind(at + 1), OpenParen | OpenBracket) => {}
            CloseBrace if is_in_list && matches!(before, OpenBrace | Comma) => {}
            Colon if before == Question => {}
            And if self.tokens.kind(at + 1) == Name
                && matches!(before, Assign | Comma | OpenBrace) =>
            {
                let message = "the address of a label cannot be followed";
                return Err(self.tokens.error(at, message, "use a `switch` of plain `goto`s"));
            }
            End | Semicolon | CloseBrace if matches!(before, OpenParen | OpenBracket) => {
                return Err(self.tokens.unclosed(at - 1));
            }
            _ => return Err(self.tokens.missing(at, "a value")),
        }
        Ok(Next::Operator)
    }

    fn name(&mut self) -> Next {
        let (at, name) = (self.at, self.tokens.text(self.at));
        self.at += 1;
        if let Some(object) = self.mention(at) {
            if object.local.is_none() {
                self.skip_template(false);
            }
            return Next::Operator;
        }
        match (name, self.kind()) {
            ("sizeof" | "__extension__", _) | ("new" | "delete", Kind::Name) => Next::Operand,
            // A macro that stands for a cast.
            (_, Kind::Name) if builtin::is_shouted(name) && !self.opens.is_empty() => Next::Operand,
            (_, Kind::OpenBrace) if self.type_named(name).is_some() => Next::Either,
            _ => {
                self.skip_template(true);
                Next::Operator
            }
        }
    }

    /// Gives none if the current token does not continue the expression.
    fn operator(&mut self) -> Result<Option<Next>, Diagnostic> {
        use Kind::*;
        let (at, open) = (self.at, self.opens.last().map(|open| open.at));
        let next = match self.kind() {
            OpenParen => return self.open(true).map(Some),
            OpenBracket | Question => return self.open(false).map(Some),
            Dot | Arrow | Scope => {
                self.at += 1 + usize::from(self.tokens.text(at + 1) == "template");
                self.expect(Name, "a member's name")?;
                self.skip_template(true);
                return Ok(Some(Next::Operator));
            }
            Step => Next::Operator,
            Assign | Update | And | Or | Sign | Star | Ampersand | Less | Operator => Next::Operand,
            Comma if open.is_some() => Next::Operand,
            Colon if open.is_some_and(|open| self.tokens.kind(open) == Question) => {
                self.opens.pop();
                Next::Operand
            }
            _ if open.is_some_and(|open| self.tokens.closer(open) == Some(at)) => {
                self.opens.pop();
                Next::Operator
            }
            Literal | Name if self.continues_string() => Next::Operator,
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(next))
    }

    fn open(&mut self, is_call: bool) -> Result<Next, Diagnostic> {
        let at = self.at;
        if (self.kind(), self.tokens.kind(at + 1)) == (Kind::OpenParen, Kind::OpenBrace)
            && self.tokens.closer(at).is_some()
        {
            let message = "statements inside an expression cannot be read";
            return Err(self.tokens.error(
                at + 1,
                message,
                "move them before it, or into a function",
            ));
        }
        self.opens.push(Open { at, is_call });
        self.at += 1;
        Ok(Next::Operand)
    }

    /// Whether strings and macros for strings stand in a row, as in `"%" PRIu64 "\n"`.
    fn continues_string(&self) -> bool {
        let is_string = |at: usize| self.tokens.kind(at) == Kind::Literal;
        let is_unknown = |at: usize| {
            self.tokens.kind(at) == Kind::Name && self.scopes.get(self.tokens.text(at)).is_none()
        };
        let (before, at) = (self.at - 1, self.at);
        if is_string(at) {
            return is_string(before)
                || is_unknown(before)
                || self.tokens.kind(before) == Kind::CloseParen;
        }
        let is_inside = !self.opens.is_empty() || !self.tokens[at].starts_line;
        is_unknown(at) && (is_string(at + 1) || is_string(before) && is_inside)
    }

    /// Skips a type that is given to a macro, as in `va_arg(list, char *)`.
    fn skip_type_argument(&mut self) -> bool {
        if !matches!(self.tokens.kind(self.at + 1), Kind::Name | Kind::Star) {
            return false;
        }
        let is_last =
            |&end: &usize| matches!(self.tokens.kind(end), Kind::Comma | Kind::CloseParen);
        self.type_end(self.at).filter(is_last).map(|end| self.at = end).is_some()
    }

    /// The `)` of the group at `open`, if that can hold a type. Only a type comes before `{`.
    fn cast_end(&self, open: usize) -> Option<usize> {
        let (closer, first) = (self.tokens.closer(open)?, self.tokens.text(open + 1));
        let is_literal = self.tokens.kind(closer + 1) == Kind::OpenBrace
            && self.tokens.kind(open + 1) == Kind::Name
            && !self.is_object(first);
        (is_literal || self.type_end(open + 1) == Some(closer)).then_some(closer)
    }

    /// The end of what may be a type with no name, such as `const struct node **`.
    fn type_end(&self, start: usize) -> Option<usize> {
        let (mut at, mut has_star) = (start, false);
        loop {
            let text = self.tokens.text(at);
            at = match self.tokens.kind(at) {
                Kind::Name if at == start && (text == "sizeof" || self.is_object(text)) => {
                    return None;
                }
                Kind::Name if has_star && !builtin::is_qualifier(text) => return None,
                Kind::Name if text.trim_matches('_') == "typeof" || builtin::is_attribute(text) => {
                    self.tokens.closer(at + 1)? + 1
                }
                Kind::Name => self.template_end(at + 1).unwrap_or(at + 1),
                _ if at == start => return None,
                Kind::Star | Kind::Ampersand => {
                    has_star = true;
                    at + 1
                }
                Kind::Scope => at + 1,
                Kind::OpenBrace
                    if (1..=2)
                        .any(|back| builtin::is_tag(self.tokens.text(at.wrapping_sub(back)))) =>
                {
                    self.tokens.closer(at)? + 1
                }
                Kind::OpenBracket
                    if has_star
                        || self.tokens.kind(at + 1) == Kind::CloseBracket
                        || at > start + 1
                            && self.tokens.kind(at - 1) == Kind::Name
                            && self.tokens.kind(at - 2) == Kind::Name
                        || self.type_named(self.tokens.text(start)).is_some() =>
                {
                    self.tokens.closer(at)? + 1
                }
                // A pointer to a function: `void (*)(int)`.
                Kind::OpenParen
                    if self.tokens.kind(at + 1) == Kind::Star
                        && (self.tokens.kind(self.tokens.closer(at)? - 1) == Kind::Star
                            || self.tokens.text(start) == "void") =>
                {
                    self.tokens.closer(self.tokens.after(at))? + 1
                }
                _ => return Some(at),
            };
        }
    }

    /// Skips the `<int, float>` of `same<int, float>;`. Where an operand could follow a `>`, as in
    /// `Load<float4>(0)`, only what `may_be_function` has such arguments.
    fn skip_template(&mut self, may_be_function: bool) {
        use Kind::*;
        let Some(end) = self.template_end(self.at) else { return };
        let is_template = match self.tokens.kind(end) {
            OpenParen => may_be_function,
            Scope | Semicolon | Comma | CloseParen | CloseBracket | CloseBrace | Question
            | Colon | And | Or | Operator | Dot | OpenBracket => true,
            _ => self.type_named(self.tokens.text(self.at + 1)).is_some(),
        };
        if is_template {
            self.pin(self.at..end);
            self.tokens[self.at].role = Role::Opens(end as u32 - 1);
            self.tokens[end - 1].role = Role::Closes(self.at as u32);
            self.at = end;
        }
    }

    /// The index after a template's arguments, if they can start at `start`.
    pub fn template_end(&self, start: usize) -> Option<usize> {
        let mut depth = 0;
        if self.tokens.kind(start) != Kind::Less {
            return None;
        }
        for at in start..start + MAX_TEMPLATE {
            let can_stand = match self.tokens.kind(at) {
                Kind::Name => {
                    self.scopes.object(self.tokens.text(at)).is_none_or(|it| it.constant.is_some())
                }
                Kind::Number | Kind::Comma | Kind::Scope | Kind::Star | Kind::Sign => true,
                _ => self.tokens.angles(at) != 0,
            };
            if !can_stand {
                return None;
            }
            depth += self.tokens.angles(at);
            if depth <= 0 {
                return (depth == 0).then_some(at + 1);
            }
        }
        None
    }
}
