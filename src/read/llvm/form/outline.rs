//! What an LLVM module says outside its functions' bodies, spelled so that it can be compared.

use super::tokens::tokens;
use crate::ir::{BlockId, Function, Span};
use crate::read::llvm::heading;
use crate::read::llvm::statements::{Statement, Statements};
use crate::read::llvm::syntax::items;
use crate::read::text::{first_word, is_number, quote};
use crate::verify::pair::form::{Pair, Side};
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
enum Kind {
    Function,
    Variable,
    Type,
    /// What another module defines. Its name is all that tells what it is.
    External,
    /// A numbered node, or a group of attributes.
    Numbered,
    /// A setting of the whole module.
    Setting,
}

pub struct Outline<'a> {
    pub text: &'a str,
    /// By name, with its sign.
    entities: IndexMap<&'a str, (Kind, &'a str), RandomState>,
    /// The name of each function, with the place of its heading.
    functions: Vec<(u32, &'a str)>,
    /// For what is defined here and has no namesake on the other side, its rank among those.
    aliases: HashMap<&'a str, String>,
    assembly: Vec<&'a str>,
}

impl<'a> Outline<'a> {
    pub fn read(text: &'a str) -> Self {
        let (entities, functions, aliases, assembly) = Default::default();
        let mut outline = Self { text, entities, functions, aliases, assembly };
        for statement in Statements(text).take_while(|it| !matches!(it, Statement::End)) {
            if let Statement::Instruction(code, _) = statement {
                outline.add(code);
            }
        }
        outline
    }

    fn add(&mut self, code: &'a str) {
        let mut words = tokens(code);
        let first = words.next().unwrap_or_default();
        let value = |name: &str| {
            code[Span::of(name, code).end as usize..]
                .trim_start()
                .trim_start_matches('=')
                .trim_start()
        };
        let (name, kind, definition) = match first {
            "define" | "declare" => {
                let Some(name) = words.find(|word| word.starts_with('@')) else { return };
                if first == "declare" {
                    (name, Kind::External, code)
                } else {
                    self.functions.push((Span::of(code, self.text).start, name));
                    let body = heading(code).map_or("", |(.., body)| body);
                    (name, Kind::Function, &code[..code.len() - body.len()])
                }
            }
            "attributes" | "target" => {
                let Some(name) = words.next() else { return };
                (name, if first == "target" { Kind::Setting } else { Kind::Numbered }, value(name))
            }
            "module" => return self.assembly.push(code),
            _ => {
                let is_external = || first_word(value(first)).0.starts_with("extern");
                let kind = match first.split_at_checked(1) {
                    Some(("@", _)) if is_external() => Kind::External,
                    Some(("@", _)) => Kind::Variable,
                    Some(("%", _)) => Kind::Type,
                    Some(("!", number)) if is_number(number) => Kind::Numbered,
                    // DXIL's entry points, signatures and resources.
                    Some(("!", name))
                        if name.starts_with("dx.") && !name.starts_with("dx.source") =>
                    {
                        Kind::Setting
                    }
                    _ => return,
                };
                (first, kind, value(first))
            }
        };
        self.entities.insert(name, (kind, definition));
    }

    /// Takes definitions with no namesake on the other side to be renamed, and in the same order.
    pub fn match_names(outlines: &mut [Self; 2]) {
        for (own, other) in [(0, 1), (1, 0)] {
            let mut counts = HashMap::<Kind, usize>::default();
            let lonely = outlines[own].entities.iter().filter(|(name, (kind, _))| {
                matches!(kind, Kind::Function | Kind::Variable | Kind::Type)
                    && !name.starts_with("@llvm.")
                    && !outlines[other].entities.contains_key(*name)
            });
            let aliases = lonely.map(|(&name, &(kind, _))| {
                let count = counts.entry(kind).or_default();
                *count += 1;
                (name, format!("renamed {} {count}", format!("{kind:?}").to_lowercase()))
            });
            outlines[own].aliases = aliases.collect();
        }
    }

    /// Tells the pair all that both sides must agree on.
    pub fn declare(&self, pair: &mut Pair, side: Side) {
        for (&name, &(_, definition)) in self.entities.iter().filter(|it| it.1.0 != Kind::Numbered)
        {
            let subject = format!("what they say of `{}`", self.alias(name));
            pair.declare(side, &subject, &self.spell_with_nodes(definition));
            if is_abridged(definition) {
                pair.doubts.push(format!("{} is too long to be disassembled whole", quote(name)));
            }
        }
        // These act though no instruction names them, so it matters too if one side has none.
        let unnamed = self.entities.iter().filter(|(name, (kind, _))| {
            name.starts_with("!dx.") || name.starts_with("@llvm.") && *kind == Kind::Variable
        });
        let mut unnamed =
            Vec::from_iter(unnamed.map(|(&name, _)| name).chain(self.assembly.iter().copied()));
        unnamed.sort_unstable();
        pair.declare(
            side,
            "their DXIL metadata, constructors or inline assembly",
            &unnamed.join(" "),
        );
    }

    /// What a function has in common with its partner.
    pub fn identity(&self, function: &Function) -> &str {
        let start = function.blocks[BlockId::ENTRY].span.start;
        let earlier = &self.functions[..self.functions.partition_point(|it| it.0 <= start)];
        earlier.last().map_or("@main", |&(_, name)| self.alias(name))
    }

    pub fn is_type(&self, name: &str) -> bool {
        matches!(self.entities.get(name), Some((Kind::Type, _)))
    }

    /// A name as both sides know it. Any other token stays as it is.
    pub fn alias<'s>(&'s self, token: &'s str) -> &'s str {
        self.aliases.get(token).map_or(token, String::as_str)
    }

    /// A global's name, with its type and first value if it is a variable.
    pub fn global(&self, name: &str) -> String {
        let variable = self.entities.get(name).filter(|it| it.0 == Kind::Variable);
        let words = tokens(variable.and_then(|it| items(it.1).next()).unwrap_or_default());
        let content = words.skip_while(|word| !matches!(*word, "global" | "constant")).skip(1);
        Vec::from_iter([name].into_iter().chain(content).map(|it| self.alias(it))).join(" ")
    }

    /// A constant, with no trace of its layout or of the names that were changed.
    pub fn spell(&self, text: &str) -> String {
        let word = |token: &str| {
            if token.starts_with('@') { self.global(token) } else { self.alias(token).into() }
        };
        Vec::from_iter(tokens(text).map(word)).join(" ")
    }

    /// Some text without its parameters' names and debug information, and then each numbered
    /// entity that it leads to. Those are numbered anew in order of mention.
    pub fn spell_with_nodes(&self, text: &str) -> String {
        let (mut spelled, mut nodes) = (String::new(), IndexSet::<&str, RandomState>::default());
        let (mut next, mut done) = (Some(text), 0);
        while let Some(text) = next {
            let mut words = tokens(text);
            while let Some(word) = words.next() {
                match self.entities.get(word) {
                    None if word == "!dbg" => _ = words.next(),
                    None if word.starts_with('%') || word == "," => {}
                    Some((Kind::Numbered, node)) if node.contains("!DI") => {}
                    Some((Kind::Numbered, _)) => {
                        spelled += &format!("!{} ", nodes.insert_full(word).0)
                    }
                    _ => spelled.extend([self.alias(word), " "]),
                }
            }
            spelled.push('\n');
            next = nodes.get_index(done).map(|&node| self.entities[node].1);
            done += 1;
        }
        spelled
    }
}

/// Whether the disassembler has put `...` for a part of it.
pub fn is_abridged(code: &str) -> bool {
    code.contains("...")
        && tokens(code).zip(tokens(code).skip(1).chain([""])).any(|it| it.0 == "..." && it.1 != ")")
}
