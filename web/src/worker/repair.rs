//! The job that repairs a SPIR-V module, and tells its lines from the input's.

use super::{Files, Job};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use structurizer::ir::Diagnostic;
use structurizer::read::Source;
use structurizer::repair::{Change, Repaired, repair};

/// The most blocks whose changes are listed.
const LISTED: usize = 100;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Repair {
    pub file: usize,
}

#[derive(Serialize, Deserialize)]
pub struct RepairResult {
    pub bytes: Vec<u8>,
    pub changes: Vec<Change>,
    /// The lines of each block that has changed, and how many more such blocks there are.
    pub blocks: Vec<Vec<(Fate, String)>>,
    pub unlisted: usize,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    Kept,
    Removed,
    Added,
}

impl Job for Repair {
    const NAME: &str = "repair";
    type Reply = Result<RepairResult, Diagnostic>;

    fn run(self, files: &mut Files, reply: &dyn Fn(&Self::Reply)) {
        reply(&files.bytes(self.file).and_then(|input| {
            let Repaired { bytes, changes } = repair(&input)?;
            let mut blocks =
                changed_blocks(&Source::decode(&input)?.text, &Source::decode(&bytes)?.text);
            let unlisted = blocks.drain(blocks.len().min(LISTED)..).count();
            Ok(RepairResult { bytes, changes, blocks, unlisted })
        }));
    }
}

/// A repair keeps ids, so a block is known by its label. What precedes the first counts as one.
fn changed_blocks(before: &str, after: &str) -> Vec<Vec<(Fate, String)>> {
    let [before, after] = [before, after].map(|text| {
        Vec::from_iter(text.lines().map(str::trim).filter(|line| !line.starts_with(';')))
    });
    let is_label = |line: &str| line.ends_with("= OpLabel");
    let goes_on = |_: &&str, next: &&str| !is_label(next);
    let old: HashMap<_, _> = before.chunk_by(goes_on).map(|block| (block[0], block)).collect();
    let changed = after.chunk_by(goes_on).filter_map(|new| {
        let old = old.get(new[0]).copied().unwrap_or_default();
        let only_in = |these: &[&str], those: &[&str], fate| {
            let those = HashSet::from_iter(those);
            let own = these.iter().filter(|line| !those.contains(line));
            Vec::from_iter(own.map(|&line| (fate, line.to_owned())))
        };
        let lines = [only_in(old, new, Fate::Removed), only_in(new, old, Fate::Added)].concat();
        let label =
            old.first().filter(|line| is_label(line)).map(|&line| (Fate::Kept, line.into()));
        (!lines.is_empty()).then(|| label.into_iter().chain(lines).collect())
    });
    changed.collect()
}
