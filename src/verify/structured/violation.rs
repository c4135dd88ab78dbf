//! The rules, and the evidence that one is broken.

use super::Constructs;
use crate::analysis::Paths;
use crate::ir::{BlockId, Edge};
use serde::{Deserialize, Serialize};

/// A rule of structured control flow. Each variant says what breaks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Rule {
    /// A branch leads to the function's first block.
    EntryTargeted,
    /// The merge instruction does not suit the branch after it.
    MisplacedMerge,
    /// Another instruction stands between the merge instruction and the branch.
    StrayMerge,
    /// The `other` header has the same merge block.
    SharedMerge,
    /// A loop's merge block is its continue target.
    MergeIsContinueTarget,
    /// A header is its own merge block.
    OwnMerge,
    /// A header does not dominate its merge block.
    MergeNotDominated,
    /// Nor is that block in the construct around the header, which starts at the `other`.
    MergeOutsideParent,
    /// A loop header does not dominate its continue target.
    ContinueNotDominated,
    /// A back edge leads to a block that is no loop header.
    UndeclaredLoop,
    /// A loop header has no back edge.
    NoBackEdge,
    /// A loop header has a back edge from the `other` block too.
    SecondBackEdge,
    /// The continue target does not dominate the back edge.
    BackEdgeOutsideContinue,
    /// A header is its own continue target, in a loop of several blocks.
    OwnContinueTarget,
    /// The `other` block, in a continue construct, leaves it before the back edge.
    ContinueLeftEarly,
    /// An edge leaves the construct that starts at the `other` block, in no way that is allowed.
    UnstructuredExit,
    /// An edge enters a construct, but not at its header.
    UnstructuredEntry,
    /// An edge to a continue target comes from outside its loop construct.
    ContinueFromOutside,
    /// A switch, or a branch that is no break or continue, has no `OpSelectionMerge`.
    MissingMerge,
    /// A switch does not dominate one of its cases.
    CaseNotDominated,
    /// A case falls through to the `other` case too.
    CaseFallsToSeveral,
    /// The `other` case falls through to the same case.
    CaseFallenIntoTwice,
    /// The `other` case falls through to one that is not the next in the `OpSwitch`.
    CaseOutOfOrder,
    /// Constructs nest deeper than the universal limit.
    TooDeep,
}

/// One place where a rule is broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Violation {
    /// The rule.
    pub rule: Rule,
    /// The block whose merge instruction, or lack of one, the rule is about.
    pub header: BlockId,
    /// The branch at fault, if one is.
    pub edge: Option<Edge>,
    /// One more block, for the rules that name one.
    pub other: Option<BlockId>,
}

impl Rule {
    pub(super) fn at(self, header: BlockId) -> Violation {
        Violation { rule: self, header, edge: None, other: None }
    }
}

impl Violation {
    pub(super) fn on(self, edge: Edge) -> Self {
        Self { edge: Some(edge), ..self }
    }

    pub(super) fn with(self, other: BlockId) -> Self {
        Self { other: Some(other), ..self }
    }

    /// The block to look at first.
    pub fn block(self) -> BlockId {
        match (self.rule, self.edge) {
            (_, Some(edge)) => edge.from,
            (Rule::ContinueLeftEarly, _) => self.other.unwrap_or(self.header),
            _ => self.header,
        }
    }
}

impl Constructs<'_> {
    /// The blocks at fault, each once, starting with [`Violation::block`].
    pub fn blocks_at_fault(&self, violation: Violation) -> Vec<BlockId> {
        let Violation { header, edge, other, .. } = violation;
        let declared = self.merges[header].iter().flat_map(|merge| merge.targets());
        let named = [Some(violation.block()), edge.map(|edge| edge.to), Some(header), other];
        let mut blocks = Vec::new();
        for block in named.into_iter().flatten().chain(declared) {
            blocks.extend((!blocks.contains(&block)).then_some(block));
        }
        blocks
    }

    /// A shortest structural path that shows a violation, such as one that gets to a merge block
    /// without its header. It may take merge and continue edges. Finding it takes linear time.
    pub fn witness(&self, violation: Violation) -> Vec<BlockId> {
        let Violation { rule, header, edge, other } = violation;
        let (entry, block) = (BlockId::ENTRY, violation.block());
        let merge = self.merges[header].map_or(header, |merge| merge.block);
        let next = self.merges[header].and_then(|merge| merge.continue_target).unwrap_or(header);
        let (start, avoided, end) = match (rule, edge) {
            (Rule::MergeNotDominated | Rule::MergeOutsideParent, _) => (entry, Some(header), merge),
            (Rule::ContinueNotDominated, _) => (entry, Some(header), next),
            (Rule::CaseNotDominated, Some(edge)) => return self.path(entry, Some(header), edge.to),
            (Rule::SharedMerge, _) => (other.unwrap_or(header), None, merge),
            (Rule::OwnMerge | Rule::TooDeep, _) => (entry, None, header),
            (Rule::MergeIsContinueTarget, _) => (header, None, merge),
            (Rule::NoBackEdge, _) => (header, None, next),
            (Rule::BackEdgeOutsideContinue, _) => (header, Some(next), block),
            (Rule::ContinueLeftEarly, _) => (next, None, block),
            (Rule::UnstructuredExit | Rule::CaseOutOfOrder, _) => {
                (other.unwrap_or(header), None, block)
            }
            (Rule::MissingMerge | Rule::MisplacedMerge | Rule::StrayMerge, _) => {
                (entry, None, header)
            }
            _ => (header, None, block),
        };
        let mut path = self.path(start, avoided, end);
        if let Some(Edge { from, to }) = edge {
            path.extend(path.is_empty().then_some(from).into_iter().chain([to]));
        }
        path
    }

    /// It keeps to real branches if it can.
    fn path(&self, start: BlockId, avoided: Option<BlockId>, end: BlockId) -> Vec<BlockId> {
        let path = |graph| Paths::from(graph, start, avoided).to(end);
        let real = path(self.graph);
        if real.is_empty() { path(&self.structural) } else { real }
    }
}
