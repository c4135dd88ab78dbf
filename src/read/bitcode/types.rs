//! A module's types.

use super::stream::Block;
use super::{Fallible, MALFORMED, symbol};
use foldhash::HashMap;

const TYPE_BLOCK: u64 = 17;

/// A type with a longer spelling is named by its number, since nesting could double it each time.
const MAX_SPELLING: usize = 400;

pub type TypeId = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Type {
    /// A type with no parts, such as `void`.
    Plain(&'static str),
    Integer(u64),
    /// With its address space.
    Pointer(TypeId, u64),
    Array(u64, TypeId),
    Vector(u64, TypeId),
    /// With its name, which may be empty.
    Struct(String, Vec<TypeId>),
    /// The result, then the parameters.
    Function(Vec<TypeId>),
}

#[derive(Default)]
pub struct Types {
    types: Vec<Type>,
    spellings: Vec<String>,
    made: HashMap<Type, TypeId>,
}

impl Types {
    pub fn read(module: &Block) -> Fallible<Self> {
        let (mut types, mut name) = (Self::default(), String::new());
        for (code, operands) in module.records_in(TYPE_BLOCK)? {
            let ids = || operands.iter().skip(1).map(|&id| id as TypeId).collect();
            types.types.push(match (code, operands) {
                (1, _) => continue,
                (19, _) => {
                    name = symbol('%', operands);
                    continue;
                }
                (2, _) => Type::Plain("void"),
                (3, _) => Type::Plain("float"),
                (4, _) => Type::Plain("double"),
                (5, _) => Type::Plain("label"),
                (10, _) => Type::Plain("half"),
                (16, _) => Type::Plain("metadata"),
                (7, &[width]) => Type::Integer(width),
                (8, &[to]) => Type::Pointer(to as TypeId, 0),
                (8, &[to, space]) => Type::Pointer(to as TypeId, space),
                (11, &[count, item]) => Type::Array(count, item as TypeId),
                (12, &[count, item]) => Type::Vector(count, item as TypeId),
                (18, _) => Type::Struct(String::new(), ids()),
                (6 | 20, _) if name.is_empty() => {
                    Type::Struct(format!("%type.{}", types.types.len()), ids())
                }
                (6 | 20, _) => Type::Struct(std::mem::take(&mut name), ids()),
                (21, [_, _, ..]) => Type::Function(ids()),
                _ => Type::Plain("opaque"),
            });
        }
        for id in 0..types.types.len() {
            types.spellings.push(types.spell(id));
        }
        Ok(types)
    }

    pub fn get(&self, id: TypeId) -> Fallible<&Type> {
        self.types.get(id).ok_or("a type is missing")
    }

    /// Only a named struct may be mentioned before its record.
    pub fn text(&self, id: TypeId) -> &str {
        match self.types.get(id) {
            Some(Type::Struct(name, _)) if !name.is_empty() => name,
            _ => self.spellings.get(id).map_or("opaque", String::as_str),
        }
    }

    /// The id of a type that an instruction's result has, though no record gives it.
    pub fn make(&mut self, kind: Type) -> TypeId {
        if let Some(&id) = self.made.get(&kind) {
            return id;
        }
        let id = self.types.len();
        self.types.push(kind.clone());
        self.spellings.push(self.spell(id));
        self.made.insert(kind, id);
        id
    }

    /// What a pointer points to, or the part of an aggregate at `index`.
    pub fn part(&self, id: TypeId, index: u64) -> Fallible<TypeId> {
        match self.get(id)? {
            Type::Pointer(part, _) | Type::Array(_, part) | Type::Vector(_, part) => Ok(*part),
            Type::Struct(_, fields) => fields.get(index as usize).copied().ok_or(MALFORMED),
            _ => Err(MALFORMED),
        }
    }

    /// A function type's result and parameters.
    pub fn signature(&self, id: TypeId) -> Fallible<(TypeId, &[TypeId])> {
        match self.get(id)? {
            Type::Function(parts) => Ok((parts[0], &parts[1..])),
            _ => Err(MALFORMED),
        }
    }

    pub fn definitions(&self) -> impl Iterator<Item = String> {
        self.types.iter().filter_map(|kind| match kind {
            Type::Struct(name, fields) if !name.is_empty() => {
                Some(format!("{name} = type {{ {} }}", self.list(fields)))
            }
            _ => None,
        })
    }

    pub fn list(&self, ids: &[TypeId]) -> String {
        super::list(ids.iter().map(|&id| self.text(id).into()))
    }

    fn spell(&self, id: TypeId) -> String {
        let spelling = match &self.types[id] {
            Type::Plain(name) => (*name).into(),
            Type::Integer(width) => format!("i{width}"),
            Type::Pointer(to, 0) => format!("{}*", self.text(*to)),
            Type::Pointer(to, space) => format!("{} addrspace({space})*", self.text(*to)),
            Type::Array(count, item) => format!("[{count} x {}]", self.text(*item)),
            Type::Vector(count, item) => format!("<{count} x {}>", self.text(*item)),
            Type::Struct(_, fields) => format!("{{ {} }}", self.list(fields)),
            Type::Function(parts) => {
                format!("{} ({})", self.text(parts[0]), self.list(&parts[1..]))
            }
        };
        if spelling.len() > MAX_SPELLING { format!("%type.{id}") } else { spelling }
    }
}
