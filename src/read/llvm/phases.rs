//! Finds a hull shader's two functions in DXIL's metadata.

use super::syntax::{items, name};
use crate::ir::Phase;
use crate::read::text::lines;
use foldhash::HashMap;

/// The tag of the hull shader's state among an entry point's properties.
const HULL_STATE: &str = "i32 3";

/// The phase of each function that is one, by its name as written.
pub fn phases(text: &str) -> HashMap<&str, Phase> {
    let mut phases = HashMap::default();
    let Some(start) = memchr::memmem::find(text.as_bytes(), b"!dx.entryPoints") else {
        return phases;
    };
    let nodes: HashMap<_, _> =
        lines(&text[start..]).filter_map(|line| line.trim().split_once(" = !{")).collect();
    let node = |id: &str| Vec::from_iter(nodes.get(id).into_iter().flat_map(|list| items(list)));
    let mut entries = node("!dx.entryPoints");
    entries.dedup();
    for entry in entries.into_iter().map(node) {
        let [function, _, _, _, properties] = entry[..] else { continue };
        for property in node(properties).chunks_exact(2).filter(|pair| pair[0] == HULL_STATE) {
            phases.extend(global(function).zip(Some(Phase::ControlPoint)));
            phases.extend(
                node(property[1]).first().copied().and_then(global).zip(Some(Phase::PatchConstant)),
            );
        }
    }
    phases
}

fn global(operand: &str) -> Option<&str> {
    Some(name(operand.split_once('@')?.1))
}
