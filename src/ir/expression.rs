//! What instructions do, as statements and expressions that are the same for every input language.

use super::{BlockId, IdVec, SourceLine, ValueId, id};
use std::borrow::Cow;

/// The names of a vector's components.
pub(crate) const COMPONENTS: &str = "xyzw";

id!(
    /// Something named that is no value: a variable, a parameter or a resource.
    SlotId
);

/// What can change a [`Slot`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    /// Nothing.
    ReadOnly,
    /// Only an assignment to it, unless its address is given away.
    Local,
    /// Any call or barrier too, and any store that may alias it.
    Memory,
}

#[derive(Clone, Debug)]
pub(crate) struct Slot<'a> {
    pub name: Cow<'a, str>,
    pub storage: Storage,
}

/// What a call does beside giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    None,
    Reads,
    /// It may read and write memory, or do anything else whose order matters.
    Writes,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind<'a> {
    Literal(Cow<'a, str>),
    Value(ValueId),
    Slot(SlotId),
    AddressOf,
    /// What a pointer points to. A second operand counts elements from there.
    Dereference,
    Member(Cow<'a, str>),
    /// Components of a vector, by their letters.
    Swizzle(Cow<'a, str>),
    Index,
    Prefix(&'static str),
    Infix(&'static str),
    /// A comparison of floats. Both it and its opposite fail for a NaN.
    Ordered(&'static str),
    /// The condition, and then the two choices.
    Select,
    /// With no name, it is a tuple.
    Call(Cow<'a, str>, Effect),
    /// Ends the function, as `return` does.
    Exit(&'static str),
}

/// A tree. Readers and the folding pass bound its depth, so it can be walked by recursion.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expression<'a> {
    pub kind: Kind<'a>,
    pub operands: Vec<Self>,
}

impl<'a> From<Kind<'a>> for Expression<'a> {
    fn from(kind: Kind<'a>) -> Self {
        Self { kind, operands: Vec::new() }
    }
}

impl<'a> Expression<'a> {
    /// In its simplest form: `x` for `*&x`, `a >= b` for `!(a < b)` and `v.z` for `v.yz.y`.
    pub fn new(kind: Kind<'a>, operands: impl Into<Vec<Self>>) -> Self {
        let mut operands = operands.into();
        let [only] = &mut operands[..] else { return Self { kind, operands } };
        match (&kind, &only.kind) {
            (Kind::Dereference, Kind::AddressOf) | (Kind::Prefix("!"), Kind::Prefix("!")) => {
                return only.operands.remove(0);
            }
            (Kind::Prefix("!"), &Kind::Infix(symbol)) => match opposite(symbol) {
                Some(symbol) => only.kind = Kind::Infix(symbol),
                None => return Self { kind, operands },
            },
            (Kind::Swizzle(outer), Kind::Swizzle(inner)) => {
                let letters = outer.chars().map(|it| inner.chars().nth(COMPONENTS.find(it)?));
                match letters.collect::<Option<String>>() {
                    Some(letters) => only.kind = Kind::Swizzle(letters.into()),
                    None => return Self { kind, operands },
                }
            }
            _ => return Self { kind, operands },
        }
        operands.remove(0)
    }

    pub fn literal(text: impl Into<Cow<'a, str>>) -> Self {
        Kind::Literal(text.into()).into()
    }

    pub fn call(name: impl Into<Cow<'a, str>>, effect: Effect, all: impl Into<Vec<Self>>) -> Self {
        Self::new(Kind::Call(name.into(), effect), all)
    }

    pub fn pure(name: impl Into<Cow<'a, str>>, operands: impl Into<Vec<Self>>) -> Self {
        Self::call(name, Effect::None, operands)
    }

    /// `self` as the only operand.
    pub fn then(self, kind: Kind<'a>) -> Self {
        Self::new(kind, [self])
    }

    pub fn member(self, name: impl Into<Cow<'a, str>>) -> Self {
        self.then(Kind::Member(name.into()))
    }

    pub fn index(self, index: Self) -> Self {
        Self::new(Kind::Index, [self, index])
    }

    /// One component of a vector.
    pub fn component(self, index: usize) -> Self {
        match COMPONENTS.get(index..index.saturating_add(1)) {
            Some(letter) => self.then(Kind::Swizzle(letter.into())),
            None => self.index(Self::literal(index.to_string())),
        }
    }

    pub fn infix(self, symbol: &'static str, right: Self) -> Self {
        Self::new(Kind::Infix(symbol), [self, right])
    }

    pub fn negated(self) -> Self {
        self.then(Kind::Prefix("!"))
    }

    pub fn value(&self) -> Option<ValueId> {
        if let Kind::Value(value) = self.kind { Some(value) } else { None }
    }

    /// Visits itself and all that it holds.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.operands.iter().for_each(|operand| operand.walk(visit));
    }

    /// Visits each mention of a value.
    pub fn each_value(&self, visit: &mut impl FnMut(ValueId)) {
        self.walk(&mut |part| part.value().into_iter().for_each(&mut *visit));
    }
}

/// The comparison that holds exactly when another does not.
fn opposite(symbol: &str) -> Option<&'static str> {
    const PAIRS: [[&str; 2]; 7] = [
        ["==", "!="],
        ["<", ">="],
        [">", "<="],
        ["u<", "u>="],
        ["u>", "u<="],
        ["s<", "s>="],
        ["s>", "s<="],
    ];
    PAIRS.iter().find_map(|pair| Some(pair[1 - pair.iter().position(|&it| it == symbol)?]))
}

/// `target = value`, or `value` alone.
#[derive(Clone, Debug)]
pub(crate) struct Statement<'a> {
    /// A value that it defines, a place that it stores to, or a tuple of those.
    pub target: Option<Expression<'a>>,
    pub value: Expression<'a>,
    /// Whether it only gives something a name, and so says nothing unless that is used.
    pub is_declaration: bool,
    pub line: Option<SourceLine>,
    /// The lines of the statements before it that were folded away.
    pub folded_lines: Vec<SourceLine>,
}

impl<'a> Statement<'a> {
    pub fn new(target: Option<Expression<'a>>, value: Expression<'a>) -> Self {
        Self { target, value, is_declaration: false, line: None, folded_lines: Vec::new() }
    }

    /// The value that it defines, if it defines just one.
    pub fn defined(&self) -> Option<ValueId> {
        self.target.as_ref()?.value()
    }

    /// What it assigns, with a tuple taken apart.
    pub fn targets(&self) -> &[Expression<'a>] {
        match &self.target {
            Some(Expression { kind: Kind::Call(..), operands }) => operands,
            target => target.as_slice(),
        }
    }

    /// Visits each mention of a value that it reads.
    pub fn each_use(&self, visit: &mut impl FnMut(ValueId)) {
        let places = self.targets().iter().filter(|target| target.value().is_none());
        places.chain([&self.value]).for_each(|part| part.each_value(visit));
    }
}

/// The assignments to the phis of `target`, for when control goes there.
#[derive(Clone, Debug)]
pub(crate) struct PhiCopies<'a> {
    pub target: BlockId,
    pub statements: Vec<Statement<'a>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockBody<'a> {
    pub statements: Vec<Statement<'a>>,
    /// What its branch or switch tests.
    pub test: Option<Statement<'a>>,
    /// In the order of their targets. As read, those for one target all run at once.
    pub copies: Vec<PhiCopies<'a>>,
}

impl<'a> BlockBody<'a> {
    pub fn all(&self) -> impl Iterator<Item = &Statement<'a>> {
        let copies = self.copies.iter().flat_map(|copies| &copies.statements);
        self.statements.iter().chain(&self.test).chain(copies)
    }

    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut Statement<'a>> {
        let copies = self.copies.iter_mut().flat_map(|copies| &mut copies.statements);
        self.statements.iter_mut().chain(&mut self.test).chain(copies)
    }
}

/// What a function does.
#[derive(Clone, Debug, Default)]
pub(crate) struct Body<'a> {
    pub parameters: Vec<Expression<'a>>,
    pub slots: IdVec<SlotId, Slot<'a>>,
    pub blocks: IdVec<BlockId, BlockBody<'a>>,
    /// What the original source calls each value, where that is known.
    pub source_names: IdVec<ValueId, Option<&'a str>>,
}
