//! A module's metadata, which describes the shader: its entry points, signatures and resources.

use super::stream::Block;
use super::values::Values;
use super::{Fallible, list, quoted};

const METADATA_BLOCK: u64 = 15;

const STRING: u64 = 1;
const VALUE: u64 = 2;
const NODE: u64 = 3;
const NAME: u64 = 4;
const DISTINCT_NODE: u64 = 5;
const KIND: u64 = 6;
const NAMED_NODE: u64 = 10;

/// The named lists and then the plain nodes. Nodes of debug information are left out.
pub fn print(
    module: &Block,
    values: &Values,
    add_line: &mut impl FnMut(String) -> Fallible<()>,
) -> Fallible<()> {
    let records: Vec<_> = module.records_in(METADATA_BLOCK)?.collect();
    let numbered: Vec<_> =
        records.iter().filter(|(code, _)| !matches!(*code, NAME | KIND | NAMED_NODE)).collect();
    let operand = |id: u64| match numbered.get(id as usize) {
        Some((STRING, text)) => format!("!{}", quoted(text)),
        Some(&&(VALUE, &[kind, id])) => {
            format!(
                "{} {}",
                values.types.text(kind as usize),
                values.text(id as usize).unwrap_or_default()
            )
        }
        Some(_) => format!("!{id}"),
        None => "null".into(),
    };
    for pair in records.windows(2) {
        if let [(NAME, name), (NAMED_NODE, nodes)] = pair {
            let nodes = Vec::from_iter(nodes.iter().map(|id| format!("!{id}"))).join(", ");
            add_line(format!("!{} = !{{{nodes}}}", quoted(name).trim_matches('"')))?;
        }
    }
    for (id, &&(code, operands)) in numbered.iter().enumerate() {
        if matches!(code, NODE | DISTINCT_NODE) {
            let distinct = if code == NODE { "" } else { "distinct " };
            let operands = list(operands.iter().map(|id| operand(id.wrapping_sub(1))));
            add_line(format!("!{id} = {distinct}!{{{operands}}}"))?;
        }
    }
    Ok(())
}
