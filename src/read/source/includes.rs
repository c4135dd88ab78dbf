//! `#include`: asks the caller for each header once, and reads it where it is included.

use super::MAX_NESTING;
use super::directives::Preprocessor;
use super::tokens::{Kind, Token};
use crate::ir::{Diagnostic, Id, id};
use crate::read::text::decode;
use crate::read::{Header, Include};
use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};
use std::rc::Rc;

/// The most times that headers are read for one file. A few lines can ask for billions.
const MAX_READINGS: usize = 10_000;
/// The most bytes in all those readings.
const MAX_BYTES: usize = 32 << 20;

id!(HeaderId);

pub struct Headers<'f> {
    find: &'f mut dyn FnMut(Include) -> Option<Header>,
    answers: HashMap<(Option<HeaderId>, Name), Option<HeaderId>>,
    /// By path, in the order of their ids.
    found: IndexMap<Rc<str>, Found>,
    missing: IndexSet<String>,
    /// Those that are not to be read again, in the order in which they said so.
    pub once: IndexSet<HeaderId>,
    /// Whether the file itself says `#pragma once`. Its headers may include it.
    is_file_read_once: bool,
    readings: usize,
    bytes: usize,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Name {
    text: String,
    is_angled: bool,
}

struct Found {
    text: Rc<str>,
    guard: Guard,
}

/// An `#ifndef` around a whole header. While its macro is set, the header need not be read again.
#[derive(Clone, Copy, Default)]
pub enum Guard {
    #[default]
    Unknown,
    Macro(Token),
    Absent,
}

impl<'f> Headers<'f> {
    pub fn new(find: &'f mut dyn FnMut(Include) -> Option<Header>) -> Self {
        Self {
            find,
            answers: HashMap::default(),
            found: IndexMap::new(),
            missing: IndexSet::new(),
            once: IndexSet::new(),
            is_file_read_once: false,
            readings: 0,
            bytes: 0,
        }
    }

    pub fn read_once(&mut self, header: Option<HeaderId>) {
        match header {
            Some(header) => _ = self.once.insert(header),
            None => self.is_file_read_once = true,
        }
    }

    pub fn found_and_missing(self) -> (Vec<String>, Vec<String>) {
        (self.found.keys().map(ToString::to_string).collect(), self.missing.into_iter().collect())
    }

    fn path(found: &IndexMap<Rc<str>, Found>, header: HeaderId) -> &Rc<str> {
        found.get_index(header.index()).expect("an id is an index").0
    }

    fn look_up(&mut self, from: Option<HeaderId>, name: &Name) -> Option<HeaderId> {
        *self.answers.entry((from, name.clone())).or_insert_with(|| {
            let from = from.map(|from| &**Self::path(&self.found, from));
            let include = Include { name: &name.text, is_angled: name.is_angled, from };
            let Header { path, bytes } = (self.find)(include)?;
            let entry = self.found.entry(path.into());
            let id = HeaderId::new(entry.index());
            entry.or_insert_with(|| Found { text: decode(&bytes).into(), guard: Guard::Unknown });
            Some(id)
        })
    }
}

impl Preprocessor<'_, '_> {
    pub fn include(&mut self, word: Token, operand: &[Token]) -> Result<(), Diagnostic> {
        let name = self.header_name(operand)?;
        // The next header of a name is the system's.
        let is_next = self.text(word) == "include_next";
        let header = if is_next { None } else { self.headers.look_up(self.file.header, &name) };
        let Some(header) = header else {
            self.headers.missing.extend(Some(name.text).filter(|name| !name.is_empty()));
            return Ok(());
        };
        if self.is_spent(header) {
            return Ok(());
        }
        if self.text(word) == "import" {
            self.headers.read_once(Some(header));
        }
        let line = Token { span: word.span.to(operand.last().unwrap_or(&word).span), ..word };
        let text = self.headers.found[header.index()].text.clone();
        self.count_reading(line, text.len())?;
        let (letters, path) =
            (&mut self.macros.letters, Headers::path(&self.headers.found, header));
        let start = letters.add_header(path.clone(), &text, letters.site(line)).start;
        self.macros.allow_for(&text);
        self.headers.found[header.index()].guard = self.nested(Some(header), &text, start)?;
        Ok(())
    }

    pub fn has_include(&mut self, operand: &[Token]) -> Result<bool, Diagnostic> {
        let name = self.header_name(operand)?;
        Ok(self.headers.look_up(self.file.header, &name).is_some())
    }

    /// Sees each directive before it is obeyed.
    pub fn watch_guard(&mut self, word: Token, rest: &[Token]) {
        self.file.guard = match (self.file.conditionals.len(), self.text(word), self.file.guard) {
            (0, "ifndef", Guard::Unknown) if !rest.is_empty() => Guard::Macro(rest[0]),
            (0, ..) | (1, "else" | "elif" | "elifdef" | "elifndef", _) => Guard::Absent,
            (.., guard) => guard,
        };
    }

    /// Whether to read a header again would add nothing.
    fn is_spent(&self, header: HeaderId) -> bool {
        let found = &self.headers.found[header.index()];
        self.headers.once.contains(&header)
            || matches!(found.guard, Guard::Macro(name) if self.macros.is_macro(name))
            || self.headers.is_file_read_once && *found.text == *self.macros.letters.source
    }

    fn count_reading(&mut self, line: Token, bytes: usize) -> Result<(), Diagnostic> {
        self.headers.readings += 1;
        self.headers.bytes += bytes;
        let excess = if self.file.depth >= MAX_NESTING {
            format!("headers nest more than {MAX_NESTING} deep here")
        } else if self.headers.readings > MAX_READINGS {
            format!("by here, headers have been read more than {MAX_READINGS} times")
        } else if self.headers.bytes > MAX_BYTES {
            format!("by here, more than {} MB of headers have been read", MAX_BYTES >> 20)
        } else {
            return Ok(());
        };
        let help = "give `#pragma once` to those that are included again, or include fewer";
        Err(self.error(line, format!("{excess}, which is the limit"), help))
    }

    /// What is neither `"name"` nor `<name>`, even with its macros expanded, is taken as it stands.
    fn header_name(&mut self, operand: &[Token]) -> Result<Name, Diagnostic> {
        let mut tokens = Vec::new();
        match operand.first().map(|first| first.kind) {
            Some(Kind::Name) => self.macros.expand(operand, &mut tokens, 0)?,
            _ => tokens.extend(operand),
        }
        let spelled =
            tokens.iter().flat_map(|&t| [if t.is_spaced { " " } else { "" }, self.text(t)]);
        let spelled = String::from_iter(spelled).trim_start().replace('\\', "/");
        let between = |open, close| Some(spelled.strip_prefix(open)?.split_once(close)?.0);
        let (quoted, angled) = (between('"', '"'), between('<', '>'));
        Ok(Name { text: quoted.or(angled).unwrap_or(&spelled).into(), is_angled: angled.is_some() })
    }
}
