//! A module's metadata, which describes the shader: its entry points, signatures and resources.

use super::stream::Block;
use super::values::Values;
use super::{Fallible, debug, list, quoted, quoted_whole};

const METADATA_BLOCK: u64 = 15;

const STRING: u64 = 1;
pub const VALUE: u64 = 2;
const NODE: u64 = 3;
const NAME: u64 = 4;
const DISTINCT_NODE: u64 = 5;
const KIND: u64 = 6;
const NAMED_NODE: u64 = 10;

/// The records of a module or a function that others refer to by number.
pub fn numbered(parent: &Block) -> Fallible<Vec<(u64, &[u64])>> {
    let records = parent.records_in(METADATA_BLOCK)?;
    Ok(records.filter(|(code, _)| !matches!(*code, NAME | KIND | NAMED_NODE)).collect())
}

/// The named lists and then the nodes, each with `sign` before its name or number.
pub fn print(
    module: &Block,
    values: &Values,
    sign: &str,
    add_line: &mut impl FnMut(String) -> Fallible<()>,
) -> Fallible<()> {
    let records: Vec<_> = module.records_in(METADATA_BLOCK)?.collect();
    let numbered = numbered(module)?;
    let operand = |id: u64| match numbered.get(id as usize) {
        Some((STRING, text)) => format!("!{}", quoted_whole(text)),
        Some(&(VALUE, &[kind, id])) => {
            format!(
                "{} {}",
                values.types.text(kind as usize),
                values.text(id as usize).unwrap_or_default()
            )
        }
        Some(_) => format!("{sign}{id}"),
        None => "null".into(),
    };
    for pair in records.windows(2) {
        if let [(NAME, name), (NAMED_NODE, nodes)] = pair {
            let nodes = Vec::from_iter(nodes.iter().map(|id| format!("{sign}{id}"))).join(", ");
            add_line(format!("{sign}{} = !{{{nodes}}}", quoted(name).trim_matches('"')))?;
        }
    }
    for (id, &(code, operands)) in numbered.iter().enumerate() {
        if matches!(code, NODE | DISTINCT_NODE) {
            let distinct = if code == NODE { "" } else { "distinct " };
            let operands = list(operands.iter().map(|id| operand(id.wrapping_sub(1))));
            add_line(format!("{sign}{id} = {distinct}!{{{operands}}}"))?;
        } else if let Some(node) = debug::node(code, operands, operand) {
            add_line(format!("{sign}{id} = {node}"))?;
        }
    }
    Ok(())
}
