//! Joins the `if`s that tell one switch's edges apart into a `switch`.
//!
//! The sweep halves a switch with `if`s. Where an arm holds nothing but the next such `if`, the
//! arms of that become cases beside it. Cases that share a block or a store stay nested in one case.

use super::sketch::{IfForm, Mark, Question};
use super::successors::{SuccessorRange, Successors};
use crate::ir::{BlockId, Exit, Lists};
use crate::program::{Condition, JumpKind, Test, ValueSet};
use crate::transform::prepare::Prepared;
use std::ops::Range;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Switches {
    pub all: Vec<Switch>,
    /// The edges of each case and of each test.
    pub sets: Lists<ValueSet, u32>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Switch {
    pub block: BlockId,
    /// Each with the mark that opens it, in the input's order but with the default last.
    pub cases: Vec<(ValueSet, u32)>,
    pub closer: u32,
}

/// An arm of an `if` on a switch's edges.
struct Arm {
    successors: SuccessorRange,
    /// Its marks, which follow the one that opens it.
    marks: Range<usize>,
    /// The jump that control takes if it falls out of the arm.
    then_jumps: Option<JumpKind>,
}

impl Switches {
    /// Leaves no [`Question::Cases`] in `marks`.
    pub fn gather(marks: &mut [Mark], successors: &Successors, prepared: &Prepared) -> Self {
        let (mut switches, graph) = (Self::default(), &prepared.graph);
        if graph.blocks().all(|block| graph.exit(block) != Exit::Switch) {
            return switches;
        }
        link(marks);
        for at in 0..marks.len() {
            let Mark::If { question: Question::Cases { ranges, is_loop_exit }, divider } =
                marks[at]
            else {
                continue;
            };
            let block = successors.nearest(ranges[0]).edge.from;
            let edges = ranges.map(|range| successors.indexes(range));
            let is_whole = edges[0].len() + edges[1].len() == graph.targets(block).len();
            let (arms, closer) = arms(marks, at, None).expect("it asks about cases");
            if !is_loop_exit && (is_whole || arms.iter().any(|arm| is_nested_if(marks, arm))) {
                let cases = switches.merge(marks, at, arms, successors);
                take_in_jump(marks, &cases, closer);
                (marks[at], marks[closer]) =
                    (Mark::Switch(switches.all.len() as u32), Mark::EndSwitch);
                switches.all.push(Switch { block, cases, closer: closer as u32 });
            } else {
                marks[at] = Mark::If {
                    question: Question::Test(switches.test(prepared.uncopied(block), edges)),
                    divider,
                };
            }
        }
        switches
    }

    /// Takes out the nested `if`s of the one at `opener`, and returns the arms that are left.
    fn merge(
        &mut self,
        marks: &mut [Mark],
        opener: usize,
        [first, second]: [Arm; 2],
        successors: &Successors,
    ) -> Vec<(ValueSet, u32)> {
        let (mut cases, mut todo) = (Vec::new(), vec![(second, None), (first, Some(opener))]);
        while let Some((arm, opened_by)) = todo.pop() {
            let Range { start, end } = arm.marks;
            let opened_by = opened_by.unwrap_or(start - 1);
            if is_nested_if(marks, &arm) {
                let own = if let Mark::Slot { jump, .. } = marks[end - 1] { jump } else { None };
                let ([first, second], closer) =
                    arms(marks, start, own.or(arm.then_jumps)).expect("it is nested");
                marks[start] = Mark::Nothing;
                marks[closer..end].fill(Mark::Nothing);
                todo.extend([(second, None), (first, Some(opened_by))]);
                continue;
            }
            if let Mark::Slot { jump: jump @ None, .. } = &mut marks[end - 1] {
                *jump = arm.then_jumps;
            }
            marks[opened_by] = Mark::Case;
            cases.push((self.set(successors.indexes(arm.successors)), opened_by as u32));
        }
        cases.sort_by_key(|&(set, _)| self.sets[set][0].wrapping_sub(1));
        cases
    }

    /// The test for the first of two sets of edges. It spells out the shorter, and of equal ones
    /// that without the default.
    fn test(&mut self, block: BlockId, [near, far]: [&[u32]; 2]) -> Test {
        let is_negated = (far.len(), far.contains(&0)) < (near.len(), near.contains(&0));
        let condition = match if is_negated { far } else { near } {
            &[edge] => Condition::Took(block, edge),
            edges => Condition::TookAny(block, self.set(edges)),
        };
        Test { condition, is_negated }
    }

    fn set(&mut self, edges: &[u32]) -> ValueSet {
        let set = self.sets.push(edges.iter().copied());
        self.sets[set].sort_unstable();
        set
    }
}

/// If a jump follows a switch and only one case falls onto it, moves it into that case.
fn take_in_jump(marks: &mut [Mark], cases: &[(ValueSet, u32)], closer: usize) {
    let Some(&Mark::Slot { edge, store: None, jump: Some(kind) }) = marks.get(closer + 1) else {
        return;
    };
    // Each case ends before the next one's mark, or before the closer.
    let ends = cases.iter().map(|&(_, opener)| opener as usize).chain([closer]);
    let first = ends.clone().min();
    let last_marks = ends.filter(|&end| Some(end) != first).map(|end| {
        (0..end).rfind(|&at| marks[at] != Mark::Nothing).expect("a switch follows its block")
    });
    let falling: Vec<_> =
        last_marks.filter(|&at| matches!(marks[at], Mark::Slot { jump: None, .. })).collect();
    if let [only] = falling[..]
        && let Mark::Slot { jump, .. } = &mut marks[only]
    {
        *jump = Some(kind);
        marks[closer + 1] = Mark::Slot { edge, store: None, jump: None };
    }
}

/// Points each `If` to its `Else`, and that to its `EndIf`.
fn link(marks: &mut [Mark]) {
    let mut open = Vec::new();
    for at in 0..marks.len() {
        if let Some(earlier) = open.pop_if(|_| matches!(marks[at], Mark::Else { .. } | Mark::EndIf))
        {
            match &mut marks[earlier] {
                Mark::If { divider, .. } => *divider = at as u32,
                other => *other = Mark::Else { form: IfForm::Fork, closer: at as u32 },
            }
        }
        open.extend(matches!(marks[at], Mark::If { .. } | Mark::Else { .. }).then_some(at));
    }
}

/// Those of the `if` at an index, with its `EndIf`, if it asks about cases.
fn arms(marks: &[Mark], opener: usize, then_jumps: Option<JumpKind>) -> Option<([Arm; 2], usize)> {
    let Mark::If { question: Question::Cases { ranges, .. }, divider } = marks[opener] else {
        return None;
    };
    let Mark::Else { closer, .. } = marks[divider as usize] else { unreachable!("it is linked") };
    let arm = |successors, marks| Arm { successors, marks, then_jumps };
    let (divider, closer) = (divider as usize, closer as usize);
    Some(([arm(ranges[0], opener + 1..divider), arm(ranges[1], divider + 1..closer)], closer))
}

/// Whether an arm holds only the next `if` on its edges, and after that a jump at most.
fn is_nested_if(marks: &[Mark], arm: &Arm) -> bool {
    arms(marks, arm.marks.start, None).is_some_and(|(_, closer)| {
        matches!(marks[closer + 1..arm.marks.end], [] | [Mark::Slot { store: None, .. }])
    })
}
