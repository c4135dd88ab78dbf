//! What a caller gives the preprocessor of source code, and what it learns from it.

use super::source;
use super::text::quote;
use crate::ir::{Diagnostic, Module};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// A macro that is set from outside the file. It is parsed from what a compiler takes after `-D`:
/// `NAME`, which sets it to 1, `NAME=VALUE` or `NAME(a, b)=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Define(String);

impl Define {
    /// The name with any parameters, and the value.
    pub(super) fn parts(&self) -> (&str, &str) {
        self.0.split_once('=').unwrap_or((&self.0, "1"))
    }
}

impl FromStr for Define {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let define = Self(text.trim().into());
        let (head, value) = define.parts();
        if source::is_definition(head, value) {
            return Ok(define);
        }
        let message = format!("{} does not set a macro", quote(text));
        Err(Diagnostic::new(message, "write `NAME` or `NAME=VALUE`, on one line"))
    }
}

impl fmt::Display for Define {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// An `#include`, for the caller to find.
#[derive(Clone, Copy, Debug)]
pub struct Include<'a> {
    /// What stands between the quotes or angle brackets, with `/` for each `\`.
    pub name: &'a str,
    /// Whether it is `<name>` rather than `"name"`.
    pub is_angled: bool,
    /// The [`Header::path`] of the header that holds it, or none for the file itself.
    pub from: Option<&'a str>,
}

/// A file that an [`Include`] leads to.
#[derive(Clone, Debug)]
pub struct Header {
    /// Names it in messages. Headers of one path are one file to `#pragma once`.
    pub path: String,
    /// Text, in any encoding that [`Source::decode`](super::Source::decode) takes.
    pub bytes: Vec<u8>,
}

/// What a file's functions rest on beyond its own text. Each list names a thing once. All are
/// empty unless the file is source code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dependencies {
    /// The [`Header::path`] of each header that was found.
    pub included: Vec<String>,
    /// The [`Include::name`] of each header that was not.
    pub missing: Vec<String>,
    /// The macros that are not set, and whose test leaves code out. The file's own come first.
    pub hiding: Vec<String>,
}

/// The outcome of [`Source::parse_with`](super::Source::parse_with).
#[derive(Clone, Debug)]
pub struct Parsed {
    /// As from [`Source::parse`](super::Source::parse).
    pub module: Result<Module, Diagnostic>,
    /// Given even if there is no module, since it often says why.
    pub dependencies: Dependencies,
}

impl Dependencies {
    /// What each function of the file should say.
    pub(super) fn notes(&self) -> Vec<String> {
        let missing = self.missing_headers().map(|headers| {
            format!("{headers} not found, so a macro from there is taken for a plain name or call.")
        });
        let hiding =
            self.hiding_macros().map(|macros| format!("Code is left out because {macros}."));
        missing.into_iter().chain(hiding).collect()
    }

    /// Adds to the help of a problem that a missing header may have caused.
    pub(super) fn explain(&self, problem: &mut Diagnostic) {
        if let Some(headers) = self.missing_headers() {
            problem.help +=
                &format!(". {headers} not found, and may define a macro that this needs");
        }
    }

    /// Why a file has no function, if its dependencies may be the cause.
    pub(super) fn no_function(&self) -> Option<Diagnostic> {
        let set = "set a macro, as with `-D NAME`";
        let find = "open the headers with the file, or name their folder with `-I`";
        let (cause, help) = match (self.hiding_macros(), self.missing_headers()) {
            (None, None) => return None,
            (Some(macros), None) => (format!("Code is left out because {macros}"), set.into()),
            (None, Some(headers)) => (format!("{headers} not found"), find.into()),
            (Some(macros), Some(headers)) => (
                format!("Code is left out because {macros}. {headers} not found"),
                format!("{set}; or {find}"),
            ),
        };
        Some(Diagnostic::new(format!("this file has no function with a body. {cause}"), help))
    }

    fn missing_headers(&self) -> Option<String> {
        match &self.missing[..] {
            [] => None,
            [_] => Some(format!("The header {} was", listed(&self.missing))),
            all => Some(format!("The headers {} were", listed(all))),
        }
    }

    fn hiding_macros(&self) -> Option<String> {
        match &self.hiding[..] {
            [] => None,
            [_] => Some(format!("the macro {} is not set", listed(&self.hiding))),
            all => Some(format!("the macros {} are not set", listed(all))),
        }
    }
}

/// "`a`, `b` and `c`", cut short if there are many.
fn listed(names: &[String]) -> String {
    const SHOWN: usize = 12;
    const LONGEST: usize = 120;
    let whole =
        |name: &String| if name.len() > LONGEST { quote(name) } else { format!("`{name}`") };
    let mut parts: Vec<_> = names.iter().take(SHOWN).map(whole).collect();
    parts.extend((names.len() > SHOWN).then(|| format!("{} more", names.len() - SHOWN)));
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}
