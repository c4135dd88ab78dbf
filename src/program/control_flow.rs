//! Where control goes from each op. Everything that runs or analyses a program asks here.

use super::{Label, Lane, Op, Program, Test};
use crate::ir::IdVec;
use foldhash::HashMap;

/// A program with its brackets matched. Ops are named by index, and the index after the last one
/// stands for having returned.
pub struct ControlFlow<'a> {
    /// The program that it is of.
    pub program: &'a Program,
    partners: Vec<u32>,
    /// For each opener, its `End`. For each `Else` and `Case`, its opener.
    owners: Vec<u32>,
    /// The `Case` for each `Switch` and value, and with no value its last.
    cases: HashMap<(u32, Option<u32>), u32>,
}

impl<'a> ControlFlow<'a> {
    /// It takes time linear in the program's size.
    pub fn new(program: &'a Program) -> Self {
        let (mut partners, mut owners) = (vec![0; program.ops.len()], vec![0; program.ops.len()]);
        let (mut open, mut cases) = (Vec::<(u32, u32)>::new(), HashMap::default());
        let mut openers = IdVec::filled(0, program.labels.len());
        for (&op, at) in program.ops.iter().zip(0u32..) {
            if let (Op::Else | Op::Case(_) | Op::End, Some((opener, last))) = (op, open.last_mut())
            {
                partners[std::mem::replace(last, at) as usize] = at;
                owners[at as usize] = *opener;
                if let Op::Case(set) = op {
                    let values = program.set(set).iter().copied().map(Some).chain([None]);
                    cases.extend(values.map(|value| ((*opener, value), at)));
                } else if matches!(op, Op::End) {
                    (partners[at as usize], owners[*opener as usize]) = (*opener, at);
                    open.pop();
                }
            } else if op.is_opener() {
                open.push((at, at));
                op.label().inspect(|&label| openers[label] = at);
            } else if let Some((_, target)) = op.jump() {
                partners[at as usize] = openers[target];
            }
        }
        Self { program, partners, owners, cases }
    }

    /// For an opener, an `Else` or a `Case`: the next bracket of its construct.
    /// For an `End`: its opener. For a jump: the opener of its target.
    #[inline]
    pub fn partner(&self, at: usize) -> usize {
        self.partners[at] as usize
    }

    /// The `End` of the construct that a bracket belongs to, or that a jump targets.
    #[inline]
    pub fn end(&self, at: usize) -> usize {
        match self.program.ops[at] {
            Op::End => at,
            Op::Else | Op::Case(_) => self.owners[self.owners[at] as usize] as usize,
            Op::Break(_) | Op::Continue(_) => self.owners[self.partner(at)] as usize,
            _ => self.owners[at] as usize,
        }
    }

    /// The `Case`s of the `Switch` at an index.
    pub fn cases(&self, switch: usize) -> impl Iterator<Item = usize> + Clone {
        let brackets = std::iter::successors(Some(switch + 1), |&at| Some(self.partner(at)));
        brackets.take_while(|&at| self.program.ops[at] != Op::End)
    }

    /// Each op that may run next: for an `If`, first the one for when its test holds.
    #[inline]
    pub fn successors(&self, at: usize) -> impl Iterator<Item = usize> + Clone {
        let ops = &self.program.ops;
        let (first, second) = match ops[at] {
            Op::If(_) => (Some(at), Some(self.partner(at))),
            Op::Switch(_) => (None, None),
            Op::Else | Op::Case(_) | Op::Break(_) => (Some(self.end(at)), None),
            Op::Continue(_) => (Some(self.partner(at)), None),
            Op::End if matches!(ops[self.partner(at)], Op::Loop(_)) => {
                (Some(self.partner(at)), None)
            }
            Op::Return => (Some(ops.len() - 1), None),
            _ => (Some(at), None),
        };
        let cases = first.is_none().then(|| self.cases(at)).into_iter().flatten();
        first.into_iter().chain(second).chain(cases).map(|before| before + 1)
    }

    /// The successor that control goes to if the op's operand, should it have one, has a value.
    /// An unset selector has none.
    #[inline]
    pub fn successor(&self, at: usize, value: Option<u32>) -> usize {
        let way = match &self.program.ops[at] {
            Op::Switch(_) => {
                let case = |value| self.cases.get(&(at as u32, value));
                return *case(value).or(case(None)).expect("a switch has a case") as usize + 1;
            }
            Op::If(test) => usize::from(!self.program.holds(test, value)),
            _ => 0,
        };
        self.successors(at).nth(way).expect("an `If` has two successors, and the rest one")
    }

    /// Runs one op for a lane, and returns the next. A block's edge is the caller's to pick.
    #[inline]
    pub fn step(&self, at: usize, lane: &mut Lane) -> usize {
        let op = self.program.ops[at];
        if let Op::Set(selector, value) = op {
            lane.set(selector, value);
        }
        self.successor(at, op.operand().and_then(|operand| lane.get(operand)))
    }

    /// For each op and for the return, whether any path leads to it, whatever the selectors hold.
    pub fn reachable(&self) -> Vec<bool> {
        let (mut is_reached, mut todo) = (vec![false; self.program.ops.len() + 1], vec![0]);
        while let Some(at) = todo.pop() {
            if !std::mem::replace(&mut is_reached[at], true) && at < self.program.ops.len() {
                todo.extend(self.successors(at));
            }
        }
        is_reached
    }

    /// For each label, whether it is a loop whose body can run again.
    pub fn repeating_loops(&self) -> IdVec<Label, bool> {
        let (ops, is_reached) = (&self.program.ops, self.reachable());
        let mut repeats = IdVec::filled(false, self.program.labels.len());
        for (at, &op) in ops.iter().enumerate() {
            match op {
                Op::Loop(label) => repeats[label] = is_reached[self.end(at)],
                Op::Continue(label) => repeats[label] = true,
                _ => {}
            }
        }
        repeats
    }
}

impl Program {
    /// Whether a test holds if its operand has a value. An unset selector has none.
    #[inline]
    pub fn holds(&self, test: &Test, value: Option<u32>) -> bool {
        let values = self.values(&test.condition);
        value.is_some_and(|value| values.binary_search(&value).is_ok()) != test.is_negated
    }
}
