//! What each name stands for at the place being read.

use super::variables::LocalId;
use crate::ir::TypeId;
use foldhash::HashMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Type(TypeId),
    Object(Object),
}

/// A variable, a parameter, a field or a named constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Object {
    pub ty: TypeId,
    pub local: Option<LocalId>,
    pub constant: Option<i64>,
    /// A local says this for itself.
    pub is_volatile: bool,
}

impl Object {
    /// One that is no local, of which only the type is known.
    pub fn of(ty: TypeId) -> Self {
        Self { ty, local: None, constant: None, is_volatile: false }
    }
}

#[derive(Default)]
pub struct Scopes<'a> {
    meanings: HashMap<&'a str, Meaning>,
    /// Each binding, with the meaning that it hides.
    hidden: Vec<(&'a str, Option<Meaning>)>,
    /// How many bindings came before each open scope.
    starts: Vec<usize>,
}

impl<'a> Scopes<'a> {
    pub fn open(&mut self) {
        self.starts.push(self.hidden.len());
    }

    pub fn depth(&self) -> usize {
        self.starts.len()
    }

    pub fn close(&mut self) {
        self.close_to(self.depth() - 1);
    }

    pub fn close_to(&mut self, depth: usize) {
        let start = self.starts.drain(depth..).next().unwrap_or(self.hidden.len());
        for (name, hidden) in self.hidden.drain(start..).rev() {
            match hidden {
                Some(meaning) => self.meanings.insert(name, meaning),
                None => self.meanings.remove(name),
            };
        }
    }

    pub fn bind(&mut self, name: &'a str, meaning: Meaning) {
        let hidden = self.meanings.insert(name, meaning);
        self.hidden.push((name, hidden));
        // Namespaces are not told apart, so a name that two of them define has no known type.
        if self.starts.is_empty() && hidden.is_some_and(|hidden| hidden != meaning) {
            let unknown = match meaning {
                Meaning::Type(_) => Meaning::Type(TypeId::OPAQUE),
                Meaning::Object(_) => Meaning::Object(Object::of(TypeId::OPAQUE)),
            };
            self.meanings.insert(name, unknown);
        }
    }

    #[inline]
    pub fn get(&self, name: &str) -> Option<Meaning> {
        self.meanings.get(name).copied()
    }

    pub fn object(&self, name: &str) -> Option<Object> {
        if let Meaning::Object(object) = self.get(name)? { Some(object) } else { None }
    }
}
