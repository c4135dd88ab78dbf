//! The macros that the user has set for source code, as a compiler's `-D` does.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use structurizer::ir::Diagnostic;
use structurizer::read::Define;

/// Each definition, such as `N=4`, by the name of its macro.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Macros(BTreeMap<String, String>);

impl Macros {
    /// Reads what [`Self::to_text`] writes. A line that sets no macro is left out.
    pub fn parse(text: &str) -> Self {
        let mut macros = Self::default();
        for line in text.lines() {
            macros.set(line).ok();
        }
        macros
    }

    /// Replaces any definition of the same macro.
    pub fn set(&mut self, definition: &str) -> Result<(), Diagnostic> {
        let definition = definition.parse::<Define>()?.to_string();
        let name = definition.split(['=', '(']).next().unwrap_or_default().trim();
        self.0.insert(name.into(), definition);
        Ok(())
    }

    pub fn unset(&mut self, name: &str) {
        self.0.remove(name);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each macro's name and definition, in order of name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, definition)| (&**name, &**definition))
    }

    pub fn defines(&self) -> Vec<Define> {
        self.0.values().filter_map(|definition| definition.parse().ok()).collect()
    }

    /// One on a line, if there are any.
    pub fn to_text(&self) -> Option<String> {
        (!self.is_empty()).then(|| Vec::from_iter(self.0.values().cloned()).join("\n"))
    }
}

#[test]
fn a_macro_has_its_last_definition_and_nonsense_none() {
    let macros = Macros::parse("N=1\nF(a)=a\n1 2\n\nN=2\nF");
    assert_eq!(macros.to_text().as_deref(), Some("F\nN=2"));
    assert_eq!(Macros::parse("").to_text(), None);
}
