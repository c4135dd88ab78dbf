//! A part of a variable: as code, as an index path, and as a register.

use crate::ir::{Major, REGISTER, Shape, TypeId, Types};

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
    /// In components from the start of the variable, with every named index at 0.
    offset: Option<u64>,
    /// What the named indexes add to the register, as in `2*i + `.
    terms: String,
}

impl Address {
    pub(super) fn new(root: &str) -> Self {
        Self { text: root.into(), path: Vec::new(), offset: Some(0), terms: String::new() }
    }

    /// Goes to one part of what has the type `ty`, and gives that part's type.
    pub(super) fn enter(&mut self, types: &Types, ty: TypeId, index: Index) -> TypeId {
        let name = match index {
            Index::Constant(index) => index.to_string(),
            Index::Named(name) => name.into(),
        };
        self.path.push(name.clone());
        let element = match (&types[ty].shape, index) {
            (Shape::Struct(fields), Index::Constant(index)) => {
                let field = &fields[index as usize];
                self.text.extend([".", &field.name]);
                self.advance(field.offset);
                return field.ty;
            }
            // Registers count from the element, which lies in memory.
            (&Shape::Pointer(element), _) => {
                self.text.extend(["[", &name, "]"]);
                return element;
            }
            (&Shape::Matrix { vector, major, .. }, _) => {
                self.text += match major {
                    Major { is_subscript: true, .. } => "",
                    Major { is_row: true, .. } => ".row",
                    _ => ".column",
                };
                vector
            }
            (&Shape::Array { element, .. }, _) => element,
            _ => unreachable!("a path only enters what has parts"),
        };
        self.text.extend(["[", &name, "]"]);
        let stride = types[element].stride();
        match (index, stride) {
            (Index::Constant(index), _) => {
                self.advance(
                    stride.and_then(|stride| stride.checked_mul(REGISTER * u64::from(index))),
                );
            }
            (_, None) => self.offset = None,
            (_, Some(1)) => self.terms.extend([&name, " + "]),
            (_, Some(stride)) => self.terms += &format!("{stride}*{name} + "),
        }
        element
    }

    fn advance(&mut self, components: Option<u64>) {
        self.offset =
            self.offset.zip(components).and_then(|(offset, more)| offset.checked_add(more));
    }

    /// As in `[2, i, 1]`.
    pub fn path(&self) -> String {
        format!("[{}]", self.path.join(", "))
    }

    /// As in `r3.xy` or `r[2*i + 1].w`, for what fills `size` components.
    pub fn register(&self, size: u64) -> Option<String> {
        let (number, first) = (self.offset? / REGISTER, self.offset? % REGISTER);
        let register = match (self.terms.strip_suffix(" + "), number) {
            (None, _) => format!("r{number}"),
            (Some(terms), 0) => format!("r[{terms}]"),
            (Some(terms), _) => format!("r[{terms} + {number}]"),
        };
        Some(
            match "xyzw".get(first as usize..first.saturating_add(size).min(REGISTER + 1) as usize)
            {
                Some(components) => format!("{register}.{components}"),
                None => format!("{register} and {} more", size.div_ceil(REGISTER) - 1),
            },
        )
    }
}
