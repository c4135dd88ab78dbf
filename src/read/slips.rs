//! Notes on what is legal in a graph that someone typed, but was probably not meant.

use super::text::quote;
use crate::ir::{BlockId, Function, Id};
use foldhash::HashMap;
use petgraph::visit::Dfs;

/// The most blocks that a note names.
const MAX_NAMED: usize = 5;

/// Names the blocks that the entry does not reach.
pub fn note_unreachable(function: &mut Function) {
    let mut walk = Dfs::new(&function.graph, BlockId::ENTRY);
    while walk.next(&function.graph).is_some() {}
    let unreachable = function.graph.blocks().filter(|&block| !walk.discovered[block]);
    let mut names: Vec<_> = unreachable
        .clone()
        .take(MAX_NAMED)
        .map(|block| quote(function.block_name(block)))
        .collect();
    match unreachable.count() - names.len() {
        _ if names.is_empty() => return,
        0 => {}
        more => names.push(format!("{more} more")),
    }
    let (names, entry) = (names.join(", "), quote(function.block_name(BlockId::ENTRY)));
    function.notes.push(format!("Left out as unreachable from {entry}: {names}."));
}

/// The blocks from `first_unlisted` on have no line. Names one that is a typo away from another.
pub fn note_misspelt(function: &mut Function, first_unlisted: usize) {
    let spellings = |block| spellings(function.block_name(block)).map(move |it| (it, block));
    let unlisted: HashMap<_, _> =
        function.graph.blocks().skip(first_unlisted).flat_map(spellings).collect();
    let listed = BlockId::all(first_unlisted).take_while(|_| !unlisted.is_empty());
    let pair =
        listed.flat_map(spellings).find_map(|(it, block)| Some([*unlisted.get(&it)?, block]));
    if let Some([unlisted, listed]) = pair.map(|pair| pair.map(|it| quote(function.block_name(it))))
    {
        let note =
            format!("{unlisted} has no line, so it returns. Is it the same block as {listed}?");
        function.notes.push(note);
    }
}

/// A name, and the name without each letter in turn. Names that are one typo apart share one of
/// these. Short names, digits and suffixes such as the `a` of `exit_a` differ on purpose.
fn spellings(name: &str) -> impl Iterator<Item = String> {
    let is_letter = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_lowercase);
    let is_long = name.len() <= 32 && (0..name.len()).filter(|&at| is_letter(at)).count() >= 3;
    let in_words = (0..name.len())
        .filter(move |&at| is_letter(at) && (is_letter(at + 1) || is_letter(at.wrapping_sub(1))));
    let shorter =
        in_words.filter(move |_| name.len() > 3).map(|at| [&name[..at], &name[at + 1..]].concat());
    is_long.then(|| shorter.chain([name.into()])).into_iter().flatten()
}
