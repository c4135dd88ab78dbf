//! Writes expressions as tokens, with C's precedence.

use super::{Symbol, Syntax, Token};
use crate::ir::expression::{Body, Expression, Kind, SlotId, Statement};
use crate::ir::{Function, IdVec, ValueId};
use foldhash::{HashMap, HashSet};

/// Longer names are cut, so that the text stays in proportion to the input.
const MAX_NAME: usize = 64;
const RESERVED: &str = "break case continue default discard do else false function if \
    return switch true undef unreachable while";

/// How tightly the operators that are not infix bind.
const SELECT: u8 = 1;
const PREFIX: u8 = 12;
const POSTFIX: u8 = 13;

/// What each value and slot is called. No two have the same name.
pub struct Vocabulary {
    /// Empty for those that the code does not show.
    pub values: IdVec<ValueId, String>,
    slots: IdVec<SlotId, String>,
}

impl Vocabulary {
    pub fn new(function: &Function, body: &Body, selectors: impl Iterator<Item = String>) -> Self {
        let mut taken: HashSet<_> =
            RESERVED.split(' ').map(String::from).chain(selectors).collect();
        let mut counts = HashMap::<String, u32>::default();
        let mut unique = |name: &str| {
            let stem = identifier(name);
            let mut name = stem.clone();
            while !taken.insert(name.clone()) {
                let count = counts.entry(stem.clone()).or_insert(1);
                *count += 1;
                name = format!("{stem}_{count}");
            }
            name
        };
        let slots = body.slots.values().iter().map(|slot| unique(&slot.name)).collect();
        let mut is_shown = IdVec::filled(false, body.source_names.len());
        for statement in body.blocks.values().iter().flat_map(|block| block.all()) {
            let parts = statement.target.iter().chain([&statement.value]);
            parts.for_each(|part| part.each_value(&mut |value| is_shown[value] = true));
        }
        let values =
            function.values.definitions.iter().map(|(value, definition)| match is_shown[value] {
                true => unique(body.source_names[value].unwrap_or(function.text(definition.name))),
                false => String::new(),
            });
        Self { values: values.collect(), slots }
    }
}

/// `_5` for `%5`, and `hit_x` for `hit.x`.
fn identifier(name: &str) -> String {
    let letters = name.trim_start_matches('%').trim_matches('"').chars().take(MAX_NAME);
    let name: String = letters.map(|it| if it.is_alphanumeric() { it } else { '_' }).collect();
    if name.starts_with(|first: char| !first.is_numeric()) { name } else { format!("_{name}") }
}

/// At most so many characters of a text.
pub fn cut(text: &str, most: usize) -> &str {
    text.char_indices().nth(most).map_or(text, |(end, _)| &text[..end])
}

pub struct Writer {
    pub vocabulary: Vocabulary,
    pub text: String,
    pub tokens: Vec<Token>,
    /// How many expressions are around the token at hand.
    nesting: u8,
    /// The nesting at which a long line may be broken before the next token, if it may.
    next_break: Option<u8>,
}

impl Writer {
    pub fn new(vocabulary: Vocabulary) -> Self {
        Self { vocabulary, text: String::new(), tokens: Vec::new(), nesting: 0, next_break: None }
    }

    pub fn word(&mut self, syntax: Syntax, text: &str) -> &mut Self {
        self.text += text;
        self.end_token(text.len(), syntax, None)
    }

    pub fn keyword(&mut self, text: &str) -> &mut Self {
        self.word(Syntax::Keyword, text)
    }

    pub fn plain(&mut self, text: &str) -> &mut Self {
        self.word(Syntax::Punctuation, text)
    }

    pub fn may_break(&mut self) -> &mut Self {
        self.next_break = Some(self.nesting);
        self
    }

    fn end_token(&mut self, length: usize, syntax: Syntax, symbol: Option<Symbol>) -> &mut Self {
        let break_nesting = self.next_break.take();
        let span = (self.text.len() - length..self.text.len()).into();
        self.tokens.push(Token { syntax, symbol, is_assigned: false, span, break_nesting });
        self
    }

    fn symbol(&mut self, symbol: Symbol) -> &mut Self {
        let name = match symbol {
            Symbol::Value(value) => &self.vocabulary.values[value],
            Symbol::Slot(slot) => &self.vocabulary.slots[slot],
        };
        self.text += name;
        self.end_token(name.len(), Syntax::Name, Some(symbol))
    }

    /// Without its `;`.
    pub fn statement(&mut self, statement: &Statement) -> &mut Self {
        let Statement { target: Some(target), value, .. } = statement else {
            return self.expression(&statement.value);
        };
        let start = self.tokens.len();
        self.expression(target);
        let names = self.tokens[start..].iter_mut().filter(|token| token.symbol.is_some());
        let is_direct = !matches!(target.kind, Kind::Dereference);
        names.take(statement.targets().len()).for_each(|token| token.is_assigned = is_direct);
        match (&value.kind, &value.operands[..]) {
            (&Kind::Infix(symbol), [left, right])
                if left == target && has_compound_form(symbol) =>
            {
                let is_step =
                    matches!(symbol, "+" | "-") && right.kind == Kind::Literal("1".into());
                match is_step && target.kind != Kind::Dereference {
                    true => self.plain(&symbol.repeat(2)),
                    false => self.plain(&format!(" {symbol}= ")).expression(right),
                }
            }
            _ => self.plain(" = ").expression(value),
        }
    }

    pub fn expression(&mut self, expression: &Expression) -> &mut Self {
        self.nesting = self.nesting.saturating_add(1);
        match (&expression.kind, &expression.operands[..]) {
            (Kind::Literal(text), _) => self.word(Syntax::Literal, text),
            (&Kind::Value(value), _) => self.symbol(Symbol::Value(value)),
            (&Kind::Slot(slot), _) => self.symbol(Symbol::Slot(slot)),
            (Kind::AddressOf, [place]) => self.plain("&").operand(place, POSTFIX),
            (Kind::Dereference, [pointer]) => self.plain("*").operand(pointer, POSTFIX),
            (Kind::Prefix(symbol), [operand]) => self.plain(symbol).operand(operand, POSTFIX),
            (Kind::Member(name) | Kind::Swizzle(name), [whole]) => {
                match (&whole.kind, &whole.operands[..]) {
                    (Kind::Dereference, [pointer]) => self.operand(pointer, POSTFIX).plain("->"),
                    _ => self.operand(whole, POSTFIX).plain("."),
                }
                .word(Syntax::Member, cut(name, MAX_NAME))
            }
            (Kind::Index | Kind::Dereference, [whole, index]) => {
                self.operand(whole, POSTFIX).plain("[").expression(index).plain("]")
            }
            (Kind::Infix(symbol) | Kind::Ordered(symbol), [left, right]) => {
                self.infix(symbol, left, right)
            }
            (Kind::Select, [test, yes, no]) => {
                self.operand(test, SELECT + 1)
                    .plain(" ")
                    .may_break()
                    .plain("? ")
                    .operand(yes, SELECT + 1);
                self.plain(" ").may_break().plain(": ").operand(no, SELECT)
            }
            (Kind::Exit(keyword), [value]) => self.keyword(keyword).plain(" ").expression(value),
            (Kind::Exit(keyword), _) => self.keyword(keyword),
            (Kind::Call(name, _), arguments) => {
                self.word(Syntax::Function, cut(name, 2 * MAX_NAME)).list(arguments)
            }
            (kind, _) => unreachable!("{kind:?} has the wrong number of operands"),
        };
        self.nesting = self.nesting.saturating_sub(1);
        self
    }

    /// In parentheses.
    pub fn list(&mut self, all: &[Expression]) -> &mut Self {
        self.plain("(");
        for (index, expression) in all.iter().enumerate() {
            if index > 0 {
                self.plain(", ").may_break();
            }
            self.expression(expression);
        }
        self.plain(")")
    }

    /// Few readers know how C ranks its bitwise and logical operators, so those get parentheses.
    fn infix(&mut self, symbol: &str, left: &Expression, right: &Expression) -> &mut Self {
        let own = rank(symbol);
        let least = match own {
            _ if is_comparison(symbol) => rank("<<"),
            _ if own == rank("||") || own == rank("&&") => rank("=="),
            _ if own < rank("+") => PREFIX,
            _ => own + 1,
        };
        let is_chain = !is_comparison(symbol) && precedence(left) == own;
        self.operand(left, if is_chain { own } else { least });
        self.plain(" ").may_break().plain(symbol).plain(" ").operand(right, least)
    }

    /// In parentheses, if it binds less tightly than `least`.
    fn operand(&mut self, expression: &Expression, least: u8) -> &mut Self {
        if precedence(expression) < least {
            self.plain("(").expression(expression).plain(")")
        } else {
            self.expression(expression)
        }
    }
}

fn precedence(expression: &Expression) -> u8 {
    match &expression.kind {
        Kind::Select => SELECT,
        Kind::Infix(symbol) | Kind::Ordered(symbol) => rank(symbol),
        Kind::AddressOf | Kind::Prefix(_) => PREFIX,
        Kind::Dereference if expression.operands.len() == 1 => PREFIX,
        Kind::Literal(text) if text.starts_with('-') => PREFIX,
        _ => POSTFIX,
    }
}

fn rank(symbol: &str) -> u8 {
    match symbol.trim_start_matches(['u', 's']) {
        "||" => 2,
        "&&" => 3,
        "|" => 4,
        "^" => 5,
        "&" => 6,
        "==" | "!=" | "<>" => 7,
        "<<" | ">>" => 9,
        "+" | "-" => 10,
        "*" | "/" | "%" => 11,
        _ => 8,
    }
}

fn is_comparison(symbol: &str) -> bool {
    (rank("==")..=rank("<")).contains(&rank(symbol))
}

fn has_compound_form(symbol: &str) -> bool {
    matches!(symbol, "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>")
}
