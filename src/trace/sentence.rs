//! Prose in which blocks, loops and jumps can be clicked.

use super::Subject;
use crate::ir::{BlockId, Edge, Id};
use crate::program::{JumpKind, Label, Program, StatementId};
use std::borrow::Cow;
use std::fmt;

/// The most entries of a list that a sentence names.
const NAMED: usize = 5;

/// A piece of a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Phrase {
    /// Plain words.
    Text(String),
    /// Code, or a name that leads nowhere.
    Code(String),
    /// The name of something that can be selected.
    Subject(String, Subject),
}

/// One or more sentences, in pieces.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sentence(pub Vec<Phrase>);

impl Sentence {
    /// Reads text that has code in backticks. A backtick with no partner stays as it is.
    pub fn with_code(mut text: &str) -> Self {
        let mut phrases = Vec::new();
        while let Some((before, rest)) = text.split_once('`') {
            // Code is never empty, so it may start with a backtick.
            let Some((end, _)) = rest.match_indices('`').find(|&(at, _)| at > 0) else { break };
            phrases.extend([Phrase::Text(before.into()), code(&rest[..end])]);
            text = &rest[end + 1..];
        }
        phrases.push(Phrase::Text(text.into()));
        Self(phrases)
    }
}

/// Plain text, with names and code in backticks.
impl fmt::Display for Sentence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|phrase| match phrase {
            Phrase::Text(text)
            | Phrase::Subject(text, Subject::Label(_) | Subject::Trampoline(_)) => {
                f.write_str(text)
            }
            Phrase::Code(text) | Phrase::Subject(text, _) => write!(f, "`{text}`"),
        })
    }
}

/// Knows what the subjects of one run are called.
pub(crate) trait Naming {
    fn block_name(&self, block: BlockId) -> Cow<'_, str>;
    fn label_name(&self, label: Label) -> String;
}

/// Joins [`Part`]s into a [`Sentence`]. The first argument is a [`Naming`].
macro_rules! say {
    ($names:expr $(, $part:expr)* $(,)?) => {{
        let mut sentence = $crate::trace::Sentence::default();
        $($crate::trace::sentence::Part::add_to($part, &mut sentence, &$names);)*
        sentence
    }};
}
pub(crate) use say;

pub(crate) trait Part {
    fn add_to(self, sentence: &mut Sentence, names: &dyn Naming);
}

impl Part for Phrase {
    fn add_to(self, sentence: &mut Sentence, _: &dyn Naming) {
        match (sentence.0.last_mut(), self) {
            (Some(Self::Text(text)), Self::Text(more)) => text.push_str(&more),
            (_, phrase) => sentence.0.push(phrase),
        }
    }
}

impl Part for Sentence {
    fn add_to(self, sentence: &mut Sentence, names: &dyn Naming) {
        self.0.into_iter().for_each(|phrase| phrase.add_to(sentence, names));
    }
}

impl<P: Part> Part for Option<P> {
    fn add_to(self, sentence: &mut Sentence, names: &dyn Naming) {
        self.into_iter().for_each(|part| part.add_to(sentence, names));
    }
}

macro_rules! parts {
    ($($kind:ty: |$value:pat_param, $names:pat_param| $phrase:expr;)*) => {$(
        impl Part for $kind {
            fn add_to(self, sentence: &mut Sentence, names: &dyn Naming) {
                let ($value, $names) = (self, names);
                $phrase.add_to(sentence, names);
            }
        }
    )*};
}

parts! {
    &str: |text, _| Phrase::Text(text.into());
    String: |text, _| Phrase::Text(text);
    Code<'_>: |Code(text), _| code(text);
    u32: |number, _| Phrase::Text(number.to_string());
    BlockId: |block, names| Phrase::Subject(names.block_name(block).into(), Subject::Block(block));
    Label: |label, names| Phrase::Subject(names.label_name(label), Subject::Label(label));
    Edge: |edge, names| {
        let text = format!("{} → {}", names.block_name(edge.from), names.block_name(edge.to));
        Phrase::Subject(text, Subject::Edge(edge))
    };
    JumpName: |JumpName(statement, kind, target), _| {
        let text = format!("{} {}", kind.keyword(), target.index());
        Phrase::Subject(text, Subject::Statement(statement))
    };
}

/// Reads as "a, b and c", cut short if it is long.
impl<P: Part + Copy> Part for &[P] {
    fn add_to(self, sentence: &mut Sentence, names: &dyn Naming) {
        Listed(self, NAMED).add_to(sentence, names);
    }
}

/// A list that is cut short only if it has more than so many entries.
pub(crate) struct Listed<'a, P>(pub &'a [P], pub usize);

impl<P: Part + Copy> Part for Listed<'_, P> {
    fn add_to(self, sentence: &mut Sentence, names: &dyn Naming) {
        let Self(parts, most) = self;
        let named = if parts.len() > most { most - 1 } else { parts.len() };
        for (index, &part) in parts[..named].iter().enumerate() {
            let separator = match index {
                0 => None,
                _ if index + 1 == parts.len() => Some(" and "),
                _ => Some(", "),
            };
            separator.add_to(sentence, names);
            part.add_to(sentence, names);
        }
        (named < parts.len())
            .then(|| format!(" and {} more", parts.len() - named))
            .add_to(sentence, names);
    }
}

/// Reads as `break 2`.
#[derive(Clone, Copy)]
pub(crate) struct JumpName(pub StatementId, pub JumpKind, pub Label);

impl JumpName {
    /// That of the op at an index, if it is a jump.
    pub fn of(program: &Program, at: usize) -> Option<Self> {
        let (kind, target) = program.ops[at].jump()?;
        Some(Self(program.provenance(at).statement, kind, target))
    }
}

/// Code that can stand in a list.
#[derive(Clone, Copy)]
pub(crate) struct Code<'a>(pub &'a str);

pub(crate) fn code(text: impl Into<String>) -> Phrase {
    Phrase::Code(text.into())
}

/// "no jump", "1 jump", "2 jumps".
pub(crate) fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}

#[test]
fn code_is_what_stands_between_backticks() {
    let text = |text: &str| Phrase::Text(text.into());
    let expected = [text("a "), code("b"), text(", "), code("`"), text(" and `c")];
    assert_eq!(Sentence::with_code("a `b`, ``` and `c").0, expected);
}
