//! The resources, signatures and constant-buffer layouts that DXIL's metadata describes.

use super::operands::{part_type, words};
use crate::ir::expression::Expression;
use crate::read::llvm::metadata::{Metadata, integer, string};
use foldhash::HashMap;

/// The registers of the classes of resource, in the order of `!dx.resources`.
const REGISTERS: [&str; 4] = ["t", "u", "cb", "s"];
/// The most structs around a member that are named.
const MAX_NESTING: usize = 8;
const REGISTER_BYTES: u32 = 16;

/// Tags in the annotation of a field.
const OFFSET: &str = "i32 3";
const NAME: &str = "i32 6";

#[derive(Clone, Copy)]
pub enum Signature {
    Input,
    Output,
    Patch,
}

pub struct Element {
    /// Its semantic.
    pub name: String,
    pub rows: u32,
    pub columns: u32,
}

#[derive(Clone)]
pub struct Resource<'a> {
    /// Its own name, or that of its register if names were stripped.
    pub name: String,
    pub kind: &'a str,
    class: u32,
    id: u32,
    space: u32,
    /// Its first register, and how many it has unless it is unbounded.
    pub first: u32,
    pub count: Option<u32>,
}

struct Field<'a> {
    name: String,
    offset: u32,
    kind: &'a str,
}

pub struct Resources<'a> {
    metadata: Metadata<'a>,
    /// Read at the first look-up.
    all: Option<Vec<Resource<'a>>>,
    /// The fields of each struct that was met, by offset.
    layouts: HashMap<&'a str, Vec<Field<'a>>>,
}

impl<'a> Resources<'a> {
    pub fn new(metadata: Metadata<'a>) -> Self {
        Self { metadata, all: None, layouts: HashMap::default() }
    }

    pub fn by_id(&mut self, class: u32, id: u32) -> Option<Resource<'a>> {
        self.all().iter().find(|it| (it.class, it.id) == (class, id)).cloned()
    }

    pub fn by_binding(&mut self, class: u32, space: u32, first: u32) -> Option<Resource<'a>> {
        self.all()
            .iter()
            .find(|it| (it.class, it.space, it.first) == (class, space, first))
            .cloned()
    }

    fn all(&mut self) -> &[Resource<'a>] {
        let metadata = self.metadata;
        self.all.get_or_insert_with(|| {
            let lists = reflected(metadata, ["!stat.dx.resources", "!dx.resources"]).take(1);
            let classes = lists.flat_map(|list| metadata.list(list)).zip(0..REGISTERS.len() as u32);
            let nodes =
                classes.flat_map(|(list, class)| metadata.list(list).map(move |it| (it, class)));
            nodes
                .filter_map(|(node, class)| resource(&Vec::from_iter(metadata.list(node)), class))
                .collect()
        })
    }

    pub fn element(&self, signature: Signature, id: u32) -> Option<Element> {
        let nth = |node, index| self.metadata.list(node).nth(index);
        let signatures = nth(nth("!dx.entryPoints", 0)?, 2)?;
        let node = nth(nth(signatures, signature as usize)?, id as usize)?;
        let [_, name, _, _, indexes, _, rows, columns, ..] =
            Vec::from_iter(self.metadata.list(node))[..]
        else {
            return None;
        };
        let index = nth(indexes, 0).and_then(integer).filter(|&index| index > 0);
        let name = string(name)? + &index.map_or(String::new(), |index| index.to_string());
        Some(Element { name, rows: integer(rows)?, columns: integer(columns)? })
    }

    /// The member of a struct at a byte, and then `registers` further on. `outermost` gives the
    /// expression for a name among the struct's own fields.
    pub fn member(
        &mut self,
        kind: &'a str,
        byte: u32,
        registers: Option<Expression<'a>>,
        outermost: impl FnOnce(String) -> Expression<'a>,
    ) -> Option<Expression<'a>> {
        let (name, mut kind, mut byte) = self.field(kind, byte)?;
        let mut place = outermost(name);
        for _ in 0..MAX_NESTING {
            let Some((name, inner, rest)) = self.field(kind, byte) else { break };
            (place, kind, byte) = (place.member(name), inner, rest);
        }
        let (register, component) = (byte / REGISTER_BYTES, (byte % REGISTER_BYTES / 4) as usize);
        let element = kind.starts_with('[').then(|| part_type(self.metadata, kind, 0).1);
        let fills_one_register =
            |kind: &str| !kind.starts_with(['%', '[', '{']) && !kind.contains("double");
        match (element.filter(|it| fills_one_register(it)), registers) {
            (Some(element), Some(index)) if register == 0 => {
                (place, kind) = (place.index(index), element)
            }
            (_, Some(_)) => return None,
            (Some(element), None) => {
                (place, kind) = (place.index(Expression::literal(register.to_string())), element);
            }
            (None, None) if fills_one_register(kind) => {}
            (None, None) => {
                return Some(place.member(format!("reg{register}")).component(component));
            }
        }
        Some(if kind.starts_with('<') { place.component(component) } else { place })
    }

    /// The name and type of the field that holds a byte, and that byte's offset in it.
    fn field(&mut self, kind: &'a str, byte: u32) -> Option<(String, &'a str, u32)> {
        let fields = self.layouts.entry(kind).or_insert_with(|| layout(self.metadata, kind));
        let field = fields[..fields.partition_point(|field| field.offset <= byte)].last()?;
        Some((field.name.clone(), field.kind, byte - field.offset))
    }
}

/// The operands of the first of some named lists that there is.
fn reflected<'a>(metadata: Metadata<'a>, names: [&'a str; 2]) -> impl Iterator<Item = &'a str> {
    let name = names.into_iter().find(|name| metadata.definition(name).is_some());
    name.into_iter().flat_map(move |name| metadata.list(name))
}

fn resource<'a>(fields: &[&'a str], class: u32) -> Option<Resource<'a>> {
    let &[id, symbol, name, space, first, count, ..] = fields else { return None };
    let (space, first) = (integer(space).unwrap_or(0), integer(first)?);
    let name = string(name).filter(|name| !name.is_empty()).unwrap_or_else(|| {
        let space = if space == 0 { String::new() } else { format!("_space{space}") };
        format!("{}{first}{space}", REGISTERS[class as usize])
    });
    let kind = words(symbol).next()?.trim_end_matches('*');
    Some(Resource { name, kind, class, id: integer(id)?, space, first, count: integer(count) })
}

fn layout<'a>(metadata: Metadata<'a>, kind: &'a str) -> Vec<Field<'a>> {
    let groups = reflected(metadata, ["!stat.dx.typeAnnotations", "!dx.typeAnnotations"]);
    let mut pairs = groups.flat_map(|group| metadata.list(group));
    let annotation = pairs.find(|it| it.strip_suffix(" undef") == Some(kind)).and(pairs.next());
    let nodes = annotation.into_iter().flat_map(|node| metadata.list(node).skip(1));
    let fields = nodes.zip(0..).filter_map(|(node, index)| {
        let tags: Vec<_> = metadata.list(node).collect();
        let value = |tag| Some(tags.chunks_exact(2).find(|pair| pair[0] == tag)?[1]);
        let kind = part_type(metadata, kind, index).1;
        Some(Field { name: string(value(NAME)?)?, offset: integer(value(OFFSET)?)?, kind })
    });
    let mut fields: Vec<_> = fields.collect();
    fields.sort_by_key(|field| field.offset);
    fields
}
