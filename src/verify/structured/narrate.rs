//! Each violation in plain words.

use super::{Constructs, Edit, Merge, Rule, Violation};
use crate::ir::{BlockId, Edge, Exit, Function};
use crate::program::Label;
use crate::trace::Sentence;
use crate::trace::sentence::{Naming, code, say};
use std::borrow::Cow;

/// What a user is told about a violation.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// What is wrong here.
    pub fault: Sentence,
    /// The rule that this breaks.
    pub rule: &'static str,
    /// What to change.
    pub fix: Sentence,
}

impl Naming for &Function {
    fn block_name(&self, block: BlockId) -> Cow<'_, str> {
        Function::block_name(self, block).into()
    }

    fn label_name(&self, _: Label) -> String {
        unreachable!("a function as read has no labels")
    }
}

impl Rule {
    /// The rule in plain words.
    pub fn words(self) -> &'static str {
        match self {
            Self::EntryTargeted => "No branch may lead to a function's first block.",
            Self::MisplacedMerge => {
                "OpSelectionMerge goes before a conditional branch or a switch, and OpLoopMerge \
                 before a plain or a conditional branch."
            }
            Self::StrayMerge => "A merge instruction must be the last but one of its block.",
            Self::SharedMerge => "A block may be the merge block of only one header.",
            Self::MergeIsContinueTarget => "A loop's merge block and continue target must differ.",
            Self::OwnMerge | Self::MergeNotDominated => {
                "A header must strictly dominate its merge block, with merges and continue \
                 targets counted as edges."
            }
            Self::MergeOutsideParent => {
                "A header must dominate its merge block, so a construct that holds the one must \
                 hold the other."
            }
            Self::ContinueNotDominated => "A loop header must dominate its continue target.",
            Self::UndeclaredLoop => "A back edge must lead to a block that has an OpLoopMerge.",
            Self::NoBackEdge | Self::SecondBackEdge => "A loop header has exactly one back edge.",
            Self::BackEdgeOutsideContinue => {
                "Every way round a loop must pass its continue target."
            }
            Self::OwnContinueTarget => {
                "A header may be its own continue target only in a loop of one block."
            }
            Self::ContinueLeftEarly => {
                "Every path from a continue target must reach the block that has the back edge."
            }
            Self::UnstructuredExit => {
                "A branch may leave a construct only for that construct's merge block, the \
                 innermost loop's merge block or continue target, the innermost switch's merge \
                 block, or the next case."
            }
            Self::UnstructuredEntry => "A construct may be entered only at its header.",
            Self::ContinueFromOutside => {
                "Only the blocks of a loop construct may branch to its continue target."
            }
            Self::MissingMerge => {
                "A switch needs an OpSelectionMerge, and so does a conditional branch unless one \
                 of its targets is a merge block or a continue target."
            }
            Self::CaseNotDominated => "A switch must dominate each of its cases.",
            Self::CaseFallsToSeveral => "A case may fall through to at most one other case.",
            Self::CaseFallenIntoTwice => "At most one case may fall through to a given case.",
            Self::CaseOutOfOrder => {
                "A case may fall through only to the one that follows it in the OpSwitch."
            }
            Self::TooDeep => "Constructs may nest at most 1,023 deep.",
        }
    }
}

impl Merge {
    /// The instruction in words, as a part of a sentence.
    pub fn describe(self, function: &Function) -> Sentence {
        let opcode = self.continue_target.map_or("OpSelectionMerge", |_| "OpLoopMerge");
        let next = self.continue_target.map(|it| say!(function, " and the continue target ", it));
        say!(function, "an ", code(opcode), " with the merge block ", self.block, next)
    }
}

impl Edit {
    /// The edit as advice.
    pub fn describe(self, function: &Function) -> Sentence {
        let (header, new) = (self.header, self.merge.map(|merge| merge.describe(function)));
        match (function.blocks[header].merge_target, new) {
            (_, None) => say!(function, "Drop the merge instruction of ", header, "."),
            (None, new) => say!(function, "Give ", header, " ", new, "."),
            (_, new) => {
                say!(function, "Change the merge instruction of ", header, " to ", new, ".")
            }
        }
    }
}

impl Constructs<'_> {
    /// Puts a violation in words, with the names of the function that these are the constructs of.
    #[rustfmt::skip]
    pub fn explain(&self, violation: Violation, function: &Function) -> Explanation {
        let (Violation { rule, header, .. }, f) = (violation, function);
        let edge @ Edge { from, to } = violation.edge.unwrap_or(Edge { from: header, to: header });
        let other = violation.other.unwrap_or(header);
        let merge = self.merges[header].map_or(header, |merge| merge.block);
        let next = self.merges[header].and_then(|merge| merge.continue_target).unwrap_or(header);
        let exit = self.graph.exit(header);
        let (fault, fix) = match rule {
            Rule::EntryTargeted => (
                say!(f, edge, " leads to the function's first block."),
                say!(f, "Put a new first block, with the variables, before ", to, "."),
            ),
            Rule::MisplacedMerge => (
                say!(f, "The merge instruction of ", header, " does not suit the way that block ends."),
                match exit {
                    Exit::Switch => say!(f, "Move the switch to a new block after ", header, "."),
                    _ => say!(f, "Drop the merge instruction."),
                },
            ),
            Rule::StrayMerge => (
                say!(f, "In ", header, ", something other than a branch follows a merge instruction."),
                say!(f, "Keep one merge instruction, just before the branch."),
            ),
            Rule::SharedMerge => (
                say!(f, merge, " is the merge block of both ", other, " and ", header, "."),
                say!(f, "Give one of them a merge block of its own, such as an empty one before ", merge, "."),
            ),
            Rule::MergeIsContinueTarget => (
                say!(f, merge, " is both the merge block and the continue target of ", header, "."),
                say!(f, "Name the block after the loop as the merge, and the way to the back edge as the continue target."),
            ),
            Rule::OwnMerge => (
                say!(f, header, " names itself as its merge block."),
                say!(f, "Name the block where its paths meet again."),
            ),
            Rule::MergeNotDominated => (
                say!(f, merge, ", the merge block of ", header, ", can be reached without passing that header."),
                say!(f, "Name a block that only ", header, " leads to, or add an empty one."),
            ),
            Rule::MergeOutsideParent => (
                say!(f, header, " lies in ", self.name(other, header, f), ", but its merge block ", merge, " does not."),
                say!(f, "Name a block inside that construct, or add an empty one there."),
            ),
            Rule::ContinueNotDominated => (
                say!(f, next, ", the continue target of ", header, ", can be reached without passing that header."),
                say!(f, "Name a block of the loop that all ways to the back edge pass."),
            ),
            Rule::UndeclaredLoop => (
                say!(f, edge, " is a back edge, but ", to, " is not declared as a loop header."),
                say!(f, "Give ", to, " an ", code("OpLoopMerge"), ", unless a wrong merge closes this cycle."),
            ),
            Rule::NoBackEdge => (
                say!(f, header, " is declared as a loop header, but nothing branches back to it."),
                say!(f, "Branch back to it from its continue construct, even one that never runs, or drop the ", code("OpLoopMerge"), "."),
            ),
            Rule::SecondBackEdge => (
                say!(f, "Both ", other, " and ", from, " branch back to ", header, "."),
                say!(f, "Send both to one continue target, which alone branches back."),
            ),
            Rule::BackEdgeOutsideContinue => (
                say!(f, "The back edge ", edge, " can be reached without passing the continue target ", next, "."),
                say!(f, "Name a continue target that all ways to ", from, " pass, such as that block itself."),
            ),
            Rule::OwnContinueTarget => (
                say!(f, header, " is its own continue target, but ", edge, " puts another block in its loop."),
                say!(f, "Name the last block of the loop as the continue target."),
            ),
            Rule::ContinueLeftEarly => (
                say!(f, other, " leaves the continue construct of ", header, " before the back edge."),
                say!(f, "Name a continue target that comes after ", other, ", or after the branch to it."),
            ),
            Rule::UnstructuredExit => (
                say!(f, edge, " leaves ", self.name(other, from, f), " by no exit that is allowed."),
                say!(f, "Leave by way of the merge block ", merge, ", and go on to ", to, " from there."),
            ),
            Rule::UnstructuredEntry => (
                say!(f, edge, " enters the construct of ", header, " from beyond its end."),
                say!(f, "Name a merge block for ", header, " that comes after ", from, ", or no later than ", to, "."),
            ),
            Rule::ContinueFromOutside => (
                say!(f, edge, " leads to the continue target of ", header, " from outside that loop."),
                say!(f, "Name a merge block for ", header, " that does not lead back into the loop, or drop the branch."),
            ),
            Rule::MissingMerge => (
                say!(f, header, if exit == Exit::Switch { " switches" } else { " branches two ways" }, ", and does not declare where the paths meet."),
                match self.merges[header] {
                    Some(_) => say!(f, "Move the branch to a new block after the loop header, with an ", code("OpSelectionMerge"), "."),
                    None => say!(f, "Give it an ", code("OpSelectionMerge"), " that names the block where they do."),
                },
            ),
            Rule::CaseNotDominated => (
                say!(f, to, ", a case of ", header, ", can be reached without passing that switch."),
                say!(f, "Put an empty block on the edge ", edge, ", to be the case."),
            ),
            Rule::CaseFallsToSeveral => (
                say!(f, "One case of ", header, " falls through to both ", other, " and ", to, "."),
                say!(f, "Move one of them after the merge block ", merge, ", behind a test."),
            ),
            Rule::CaseFallenIntoTwice => (
                say!(f, edge, " falls through to a case that ", other, " falls through to as well."),
                say!(f, "Move ", to, " after the merge block ", merge, ", behind a test."),
            ),
            Rule::CaseOutOfOrder => (
                say!(f, "The case ", other, " falls through by ", edge, ", out of the order of the switch in ", header, "."),
                say!(f, "List the cases in the order in which they fall through."),
            ),
            Rule::TooDeep => (
                say!(f, "The construct of ", header, " is nested more than 1,023 deep."),
                say!(f, "Move the innermost constructs to a function of their own."),
            ),
        };
        Explanation { fault, rule: rule.words(), fix }
    }

    /// Names the innermost construct around `inside` that starts at `start`.
    fn name(&self, start: BlockId, inside: BlockId, function: &Function) -> Sentence {
        let mut around = std::iter::successors(self.innermost(inside), |&id| self[id].parent);
        let kind = around.find(|&id| self[id].start == start).map(|id| self[id].kind.name());
        say!(function, "the ", kind, " construct at ", start)
    }
}
