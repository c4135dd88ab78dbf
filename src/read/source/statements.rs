//! The statements that steer control. Those that are open lie on a stack, so any depth is safe.

use super::assignments::Assignment;
use super::conditions::Condition;
use super::flow::{DraftId, Drafts, Statement};
use super::tokens::Kind;
use super::variables::{Local, LocalId};
use super::{Reader, builtin};
use crate::ir::{Diagnostic, Exit, Id, IdVec};
use foldhash::HashMap;

/// What is known of the function being read.
#[derive(Default)]
pub struct Body<'a> {
    pub flow: Drafts,
    pub locals: IdVec<LocalId, Local<'a>>,
    pub loop_variables: HashMap<&'a str, LocalId>,
    /// The first `&&` or `||` that makes no branch.
    pub unsplit: Option<usize>,
    /// Whether the file is bare statements. Then it has names that it need not declare.
    pub is_snippet: bool,
    /// The names in expressions that stand for no local.
    pub outsiders: Vec<usize>,
    pub assignments: Vec<Assignment>,
    /// Whether it has a `discard`, in a file that may be HLSL or GLSL.
    pub has_unclear_discard: bool,
    /// Each label, with the token that first names it.
    pub labels: HashMap<&'a str, (DraftId, usize)>,
    frames: Vec<Frame>,
    pub exits: Exits,
}

impl Body<'_> {
    /// Keeps the memory for the next function, except that of the maps, which is slow to clear.
    pub fn clear(&mut self) {
        let (mut flow, mut frames) =
            (std::mem::take(&mut self.flow), std::mem::take(&mut self.frames));
        flow.clear();
        frames.clear();
        *self = Self { flow, frames, locals: IdVec::with_capacity(16), ..Self::default() };
    }
}

/// Where jumps lead from the place being read.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub on_break: Option<DraftId>,
    pub on_continue: Option<DraftId>,
    /// The index of the innermost switch's frame.
    pub switch: Option<usize>,
}

/// A statement that waits for the end of another inside it.
struct Frame {
    kind: Nest,
    /// What its blocks' names start with.
    stem: String,
    /// The block after it.
    end: DraftId,
    outer: Exits,
}

enum Nest {
    Braces,
    Then,
    Else,
    Loop { head: DraftId, next: DraftId, step: Vec<Statement> },
    Do { head: DraftId, next: DraftId },
    Switch { head: DraftId, default: Option<DraftId> },
}

impl Reader<'_> {
    /// Reads a function's body, or a whole snippet.
    pub fn statements(&mut self, name: usize) -> Result<(), Diagnostic> {
        let entry = self.body.flow.fresh();
        self.body.flow.begin(entry, "entry".into(), self.tokens.site(name));
        loop {
            let mut is_complete = self.statement()?;
            while is_complete
                && let Some(frame) =
                    self.body.frames.pop_if(|frame| !matches!(frame.kind, Nest::Braces))
            {
                is_complete = self.close(frame)?;
            }
            if self.body.frames.is_empty() && (!self.body.is_snippet || self.kind() == Kind::End) {
                break;
            }
        }
        if self.body.is_snippet {
            self.declare_outsiders();
        }
        if self.body.labels.contains_key("entry") {
            self.body.flow.drafts[entry].name = "function.entry".into();
        }
        self.check_labels()
    }

    /// Reads a statement or its start, and says whether it is complete.
    fn statement(&mut self) -> Result<bool, Diagnostic> {
        let (start, next) = (self.at, self.tokens.kind(self.at + 1));
        let is_in_braces =
            matches!(self.body.frames.last(), Some(Frame { kind: Nest::Braces, .. }));
        match self.kind() {
            Kind::Keyword => return self.keyword(),
            Kind::OpenBrace => {
                self.tokens.closer(start).ok_or_else(|| self.unclosed_brace(start))?;
                self.at += 1;
                self.scopes.open();
                self.enter(Nest::Braces, String::new(), DraftId::new(0));
                return Ok(false);
            }
            Kind::CloseBrace if is_in_braces => {
                self.at += 1;
                self.scopes.close();
                self.body.frames.pop();
            }
            Kind::CloseBrace if self.body.frames.is_empty() => {
                return Err(self.tokens.missing(start, "`{`"));
            }
            Kind::CloseBrace | Kind::End => return Err(self.tokens.missing(start, "a statement")),
            Kind::Semicolon => self.at += 1,
            Kind::OpenBracket => {
                self.at = self.tokens.group_end(start)?;
                return Ok(false);
            }
            Kind::Name if next == Kind::Colon => {
                self.label()?;
                return Ok(false);
            }
            Kind::Name if self.is_exit() => self.exit()?,
            Kind::Name if self.skip_hint() => return Ok(false),
            _ => self.simple_statement()?,
        }
        Ok(true)
    }

    /// Skips `_Pragma("unroll")`, and macros such as `UNROLL` that engines put before a loop.
    fn skip_hint(&mut self) -> bool {
        let (name, has_group) = (self.text(), self.tokens.kind(self.at + 1) == Kind::OpenParen);
        let end = if has_group { self.tokens.after(self.at + 1) } else { self.at + 1 };
        let is_hint = match self.tokens.kind(end) {
            _ if has_group && matches!(name, "_Pragma" | "__pragma" | "__attribute__") => true,
            Kind::Keyword
                if matches!(self.tokens.text(end), "if" | "for" | "while" | "do" | "switch") =>
            {
                let hints = ["UNROLL", "LOOP", "BRANCH", "FLATTEN"];
                let hints = &hints[..if has_group { 1 } else { 4 }];
                builtin::is_shouted(name) && hints.iter().any(|hint| name.contains(hint))
            }
            _ => false,
        };
        self.at = if is_hint { end } else { self.at };
        is_hint
    }

    fn keyword(&mut self) -> Result<bool, Diagnostic> {
        let (start, keyword) = (self.at, self.text());
        self.at += 1;
        match keyword {
            "if" => self.open_if(start)?,
            "while" | "for" => self.open_loop(start)?,
            "do" => self.open_do(start),
            "switch" => self.open_switch(start)?,
            "case" | "default" => self.case(start)?,
            "else" => {
                let help =
                    "put the statements after the `if` in `{ }`, with no `;` after its `)` or `}`";
                return Err(self.tokens.error(start, "this `else` has no `if`", help));
            }
            _ => return self.jump(start).map(|()| true),
        }
        Ok(false)
    }

    fn enter(&mut self, kind: Nest, stem: String, end: DraftId) {
        let (outer, index) = (self.body.exits, self.body.frames.len());
        self.body.exits = match kind {
            Nest::Loop { head, next, .. } | Nest::Do { head, next } => {
                self.body.flow.drafts[head].loop_exits = [Some(end), Some(next)];
                Exits { on_break: Some(end), on_continue: Some(next), ..outer }
            }
            Nest::Switch { .. } => Exits { on_break: Some(end), switch: Some(index), ..outer },
            _ => outer,
        };
        self.body.frames.push(Frame { kind, stem, end, outer });
    }

    fn begin(&mut self, id: DraftId, stem: &str, part: &str, origin: usize) {
        self.body.flow.begin(id, [stem, ".", part].concat(), self.tokens.site(origin));
    }

    fn open_if(&mut self, start: usize) -> Result<(), Diagnostic> {
        self.at += usize::from(self.text() == "constexpr");
        self.scopes.open();
        let condition = self.parenthesised()?;
        self.open_block(start);
        let condition = self.set_up(condition);
        let (stem, then, otherwise) =
            (self.stem(start), self.body.flow.fresh(), self.body.flow.fresh());
        self.branch(condition, &stem, then, otherwise);
        self.begin(then, &stem, "then", self.at);
        self.enter(Nest::Then, stem, otherwise);
        Ok(())
    }

    fn open_loop(&mut self, start: usize) -> Result<(), Diagnostic> {
        let stem = self.stem(start);
        self.scopes.open();
        let (condition, step) = match self.tokens.text(start) {
            "for" => self.for_head()?,
            _ => (self.parenthesised()?, Vec::new()),
        };
        let (head, end) = (self.body.flow.fresh(), self.body.flow.fresh());
        let is_endless = self.always(condition.tokens.clone()) == Some(true);
        self.begin(head, &stem, if is_endless { "body" } else { "test" }, start);
        let condition = self.set_up(condition);
        if !is_endless {
            let body = self.body.flow.fresh();
            self.branch(condition, &stem, body, end);
            self.begin(body, &stem, "body", self.at);
        }
        let next = if step.is_empty() { head } else { self.body.flow.fresh() };
        self.enter(Nest::Loop { head, next, step }, stem, end);
        Ok(())
    }

    /// Reads `(start; condition; step)`, and runs the start.
    fn for_head(&mut self) -> Result<(Condition, Vec<Statement>), Diagnostic> {
        let (open, first_local) = (self.at, self.body.locals.len());
        self.expect(Kind::OpenParen, "`(`")?;
        let inside = open + 1..self.tokens.group_end(open)? - 1;
        if self.tokens.split(inside, Kind::Semicolon).count() != 3 {
            let help = "write `for (start; condition; step)`";
            return Err(self.tokens.error(
                open - 1,
                "this `for` needs two `;` in its parentheses",
                help,
            ));
        }
        if !self.eat(Kind::Semicolon) {
            self.simple_statement()?;
        }
        for id in (first_local..self.body.locals.len()).map(LocalId::new) {
            self.body.loop_variables.insert(self.body.locals[id].name, id);
        }
        let condition =
            if self.kind() == Kind::Semicolon { Condition::default() } else { self.condition()? };
        self.expect(Kind::Semicolon, "`;`")?;
        let mut step = Vec::new();
        while self.kind() != Kind::CloseParen && (step.is_empty() || self.eat(Kind::Comma)) {
            step.push(self.expression_statement()?);
        }
        if !self.eat(Kind::CloseParen) {
            return Err(self.misplaced(open));
        }
        Ok((condition, step))
    }

    fn open_do(&mut self, start: usize) {
        let stem = self.stem(start);
        let [head, next, end] = [(); 3].map(|()| self.body.flow.fresh());
        self.begin(head, &stem, "body", start);
        self.scopes.open();
        self.enter(Nest::Do { head, next }, stem, end);
    }

    fn open_switch(&mut self, start: usize) -> Result<(), Diagnostic> {
        self.scopes.open();
        let value = self.parenthesised()?;
        let value = self.set_up(value);
        let head = self.test(value, Exit::Switch, &[]);
        let (stem, end) = (self.stem(start), self.body.flow.fresh());
        self.enter(Nest::Switch { head, default: None }, stem, end);
        Ok(())
    }

    fn case(&mut self, start: usize) -> Result<(), Diagnostic> {
        let keyword = self.tokens.text(start);
        if keyword == "case" {
            self.expression()?;
        }
        let value = start + 1..self.at;
        self.pin(value.clone());
        self.expect(Kind::Colon, "`:`")?;
        let (id, spelled) = (self.body.flow.fresh(), self.spelled(value.clone()));
        let Some(Frame { kind: Nest::Switch { head, default }, stem, .. }) =
            self.body.exits.switch.map(|index| &mut self.body.frames[index])
        else {
            let message = format!("this `{keyword}` is not in a `switch`");
            return Err(self.tokens.error(start, message, "look for a `}` too many above"));
        };
        let flow = &mut self.body.flow;
        let name = if keyword == "case" {
            flow.add_case(*head, value, id);
            match spelled.chars().all(|c| c.is_alphanumeric() || c == '_') {
                true => format!("{stem}.case_{spelled}"),
                false => format!("{stem}.arm{}", flow.drafts[*head].cases.len()),
            }
        } else if default.replace(id).is_some() {
            return Err(self.tokens.error(
                start,
                "this `switch` has a `default` already",
                "remove one",
            ));
        } else {
            format!("{stem}.default")
        };
        flow.begin(id, name, self.tokens.span(start..self.at));
        flow.cover(self.tokens.span(start..self.at));
        Ok(())
    }

    /// Goes on after the statement inside `frame`, and says whether that completes it too.
    fn close(&mut self, Frame { kind, stem, end, outer }: Frame) -> Result<bool, Diagnostic> {
        self.body.exits = outer;
        let header = if let Nest::Loop { head, .. } | Nest::Do { head, .. } = kind {
            Some(head)
        } else {
            None
        };
        match kind {
            Nest::Then if self.text() == "else" => {
                let join = self.body.flow.fresh();
                self.body.flow.jump(join);
                self.begin(end, &stem, "else", self.at);
                self.at += 1;
                self.enter(Nest::Else, stem, join);
                return Ok(false);
            }
            Nest::Braces | Nest::Then | Nest::Else => {}
            Nest::Loop { head, next, step } => {
                if let Some(first) = step.first() {
                    self.begin(next, &stem, "step", first.tokens.start);
                }
                step.into_iter().for_each(|statement| self.add(statement));
                self.body.flow.jump(head);
            }
            Nest::Do { head, next } => {
                if self.text() != "while" {
                    return Err(self.tokens.missing(self.at, "the `while (...);` of a `do`"));
                }
                self.body.flow.resume(next, [&stem, ".test"].concat(), self.tokens.site(self.at));
                self.at += 1;
                let condition = self.parenthesised()?;
                self.expect(Kind::Semicolon, "`;`")?;
                let condition = self.set_up(condition);
                match self.always(condition.clone()) {
                    Some(true) => self.body.flow.jump(head),
                    Some(false) => {}
                    None => self.branch(condition, &stem, head, end),
                }
            }
            Nest::Switch { head, default } => {
                self.body.flow.set_default(head, default.unwrap_or(end))
            }
        }
        header.into_iter().for_each(|head| self.body.flow.end_loop(head));
        self.scopes.close();
        self.body.flow.resume(end, stem + ".end", self.tokens.site(self.at - 1));
        Ok(true)
    }
}
