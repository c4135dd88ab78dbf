//! The nodes of debug information, as far as lines and names need them.

/// What a number in a record stands for.
#[derive(Clone, Copy)]
enum Field {
    Number,
    /// A node or a string, by its id plus one. Zero is none.
    Node,
    Tag,
}

use Field::{Node, Number, Tag};

/// The name and the index in its record of each field that is printed.
type Fields = &'static [(&'static str, usize, Field)];

const EXPRESSION: u64 = 29;
const BIT_PIECE: u64 = 0x9d;
const ARRAY_TYPE: u64 = 1;

/// What a kind of node is called, and its fields.
fn layout(code: u64) -> Option<(&'static str, Fields)> {
    Some(match code {
        16 => ("DIFile", &[("filename", 1, Node), ("directory", 2, Node)]),
        17 => (
            "DIDerivedType",
            &[("name", 2, Node), ("baseType", 6, Node), ("size", 7, Number), ("offset", 9, Number)],
        ),
        18 => (
            "DICompositeType",
            &[("tag", 1, Tag), ("name", 2, Node), ("baseType", 6, Node), ("elements", 11, Node)],
        ),
        21 => ("DISubprogram", &[("name", 2, Node), ("file", 4, Node), ("line", 5, Number)]),
        22 => ("DILexicalBlock", &[("scope", 1, Node), ("file", 2, Node), ("line", 3, Number)]),
        23 => ("DILexicalBlockFile", &[("scope", 1, Node), ("file", 2, Node)]),
        28 => (
            "DILocalVariable",
            &[("name", 3, Node), ("scope", 2, Node), ("line", 5, Number), ("type", 6, Node)],
        ),
        _ => return None,
    })
}

/// A specialised node, if it is of a kind that is printed. `operand` prints one that it refers to.
pub fn node(code: u64, numbers: &[u64], operand: impl Fn(u64) -> String) -> Option<String> {
    if code == EXPRESSION {
        let operations = match *numbers.get(1..)? {
            [BIT_PIECE, offset, size] => format!("DW_OP_bit_piece, {offset}, {size}"),
            ref other => super::list(other.iter().map(u64::to_string)),
        };
        return Some(format!("!DIExpression({operations})"));
    }
    let (kind, fields) = layout(code)?;
    let fields = fields.iter().filter_map(|&(name, index, field)| {
        let value = match (field, *numbers.get(index)?) {
            (Node, 0) => return None,
            (Node, id) => operand(id - 1).replacen("!\"", "\"", 1),
            (Tag, ARRAY_TYPE) => "DW_TAG_array_type".into(),
            (Tag | Number, number) => number.to_string(),
        };
        Some(format!("{name}: {value}"))
    });
    Some(format!("!{kind}({})", Vec::from_iter(fields).join(", ")))
}

/// The attachment for a function's record of a location.
pub fn location(numbers: &[u64]) -> String {
    match *numbers {
        [line, column, scope, ..] if scope > 0 => {
            format!(", !dbg !DILocation(line: {line}, column: {column}, scope: !{})", scope - 1)
        }
        _ => String::new(),
    }
}
