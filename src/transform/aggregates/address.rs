//! A part of a variable: as code, as an index path, and as a register or a buffer's bytes.

use crate::ir::{Major, REGISTER, Type, TypeId, TypeKind, Types};

/// The bytes of one of a register's `x`, `y`, `z` and `w`.
const COMPONENT: u64 = 4;

#[derive(Clone, Copy)]
pub enum Index<'a> {
    Constant(u32),
    /// A variable, whose value is known only at run time.
    Named(&'a str),
}

#[derive(Clone)]
pub struct Address {
    /// As in `a.lights[1].colour`.
    pub text: String,
    path: Vec<String>,
    /// In bytes from the start of the variable, with every named index at 0.
    offset: Option<u64>,
    /// What the named indexes add to the register or byte, as in `2*i + `.
    terms: String,
    /// Whether it lies in an element of a structured buffer, which has no registers.
    pub is_in_buffer: bool,
}

impl Address {
    pub(super) fn new(root: &str) -> Self {
        Self {
            text: root.into(),
            path: Vec::new(),
            offset: Some(0),
            terms: String::new(),
            is_in_buffer: false,
        }
    }

    /// Goes to one part of what has the type `ty`, and gives that part's type.
    pub(super) fn enter(&mut self, types: &Types, ty: TypeId, index: Index) -> TypeId {
        let name = match index {
            Index::Constant(index) => index.to_string(),
            Index::Named(name) => name.into(),
        };
        self.path.push(name.clone());
        let element = match (&types[ty].shape, index) {
            (TypeKind::Struct(fields), Index::Constant(index)) => {
                let field = &fields[index as usize];
                self.text.extend([".", &field.name]);
                self.advance(if self.is_in_buffer { field.tight_offset } else { field.offset });
                return field.ty;
            }
            // Places count from the element, which lies in memory.
            (shape @ &(TypeKind::Pointer(element) | TypeKind::Buffer(element)), _) => {
                self.is_in_buffer = matches!(shape, TypeKind::Buffer(_));
                self.text.extend(["[", &name, "]"]);
                return element;
            }
            (&TypeKind::Matrix { vector, major, .. }, _) => {
                self.text += match major {
                    Major { is_subscript: true, .. } => "",
                    Major { is_row: true, .. } => ".row",
                    _ => ".column",
                };
                vector
            }
            (&TypeKind::Array { element, .. }, _) => element,
            _ => unreachable!("a path only enters what has parts"),
        };
        self.text.extend(["[", &name, "]"]);
        let (stride, unit) = match self.is_in_buffer {
            true => (types[element].tight.map(|tight| tight.size), 1),
            false => (types[element].stride(), REGISTER),
        };
        match (index, stride) {
            (Index::Constant(index), _) => {
                self.advance(stride.and_then(|stride| stride.checked_mul(unit * u64::from(index))));
            }
            (_, None) => self.offset = None,
            (_, Some(1)) => self.terms.extend([&name, " + "]),
            (_, Some(stride)) => self.terms += &format!("{stride}*{name} + "),
        }
        element
    }

    fn advance(&mut self, bytes: Option<u64>) {
        self.offset = self.offset.zip(bytes).and_then(|(offset, more)| offset.checked_add(more));
    }

    /// As in `[2, i, 1]`.
    pub fn path(&self) -> String {
        format!("[{}]", self.path.join(", "))
    }

    /// Where a part of the type `ty` lies: `r3.xy` or `r[2*i + 1].w`, `r0.bytes[2..4]` for less than
    /// whole components, or `byte 12` in a structured buffer.
    pub fn location(&self, ty: &Type) -> Option<String> {
        let (offset, size) = (self.offset?, ty.size?);
        let indexed = |constant: u64| match self.terms.strip_suffix(" + ") {
            Some(terms) if constant == 0 => terms.into(),
            _ => format!("{}{constant}", self.terms),
        };
        if self.is_in_buffer {
            return Some(format!("byte {}", indexed(offset)));
        }
        let (number, first) = (indexed(offset / REGISTER), offset % REGISTER);
        let register =
            if self.terms.is_empty() { format!("r{number}") } else { format!("r[{number}]") };
        Some(match first.saturating_add(size) {
            end if end > REGISTER => format!("{register} and {} more", size.div_ceil(REGISTER) - 1),
            end if first % COMPONENT == 0 && end % COMPONENT == 0 => {
                let components = (first / COMPONENT) as usize..(end / COMPONENT) as usize;
                format!("{register}.{}", &"xyzw"[components])
            }
            end => format!("{register}.bytes[{first}..{end}]"),
        })
    }
}
