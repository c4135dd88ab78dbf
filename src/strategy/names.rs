//! What the blocks, labels and tests of one run are called.

use super::Structure;
use crate::analysis::LoopId;
use crate::ir::{BlockId, Edge, Exit, Function, Id};
use crate::program::{Label, LabelKind, Operand, Selector, Test};
use crate::trace::Sentence;
use crate::trace::sentence::{Naming, say};
use crate::transform::prepare::Origin;
use crate::transform::values;
use std::borrow::Cow;

/// The most cases that a test spells out.
const CASES_TESTED: usize = 6;

#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub function: &'a Function,
    pub structure: &'a Structure,
}

impl Naming for Names<'_> {
    fn block_name(&self, block: BlockId) -> Cow<'_, str> {
        self.block(block)
    }

    fn label_name(&self, label: Label) -> String {
        match self.structure.labelled.labels()[label] {
            LabelKind::Block => format!("labelled block {}", label.index()),
            _ => format!("loop {}", label.index()),
        }
    }
}

impl<'a> Names<'a> {
    /// The name of any block of the prepared graph.
    pub fn block(self, block: BlockId) -> Cow<'a, str> {
        let prepared = &self.structure.prepared;
        let input = |block| match self.function.block_name(prepared.uncopied(block)) {
            name if prepared.is_copy(block) => Cow::from(format!("{name}.copy{}", block.number())),
            name => name.into(),
        };
        match prepared.origins[block] {
            Origin::Rung { switch, case } if switch != block => {
                format!("{}.case{case}", input(switch)).into()
            }
            Origin::Input | Origin::Rung { .. } => input(block),
            Origin::Store { from, entry, .. } => {
                format!("{}.to.{}", self.block(from), input(entry)).into()
            }
            Origin::Dispatch { .. } => {
                format!("{}.dispatch", input(prepared.graph.targets(block)[0])).into()
            }
            Origin::Latch { header } => format!("{}.latch", self.block(header)).into(),
        }
    }

    /// A natural loop: by its label, or by its header if the program has no loop for it.
    pub(crate) fn natural_loop(self, id: LoopId) -> Sentence {
        match self.structure.label_of(id) {
            Some(label) => say!(self, label),
            None => say!(self, "the loop of ", self.structure.loops[id].header),
        }
    }

    /// A selector's name, which none of the function's own variables has.
    pub fn selector(self, selector: Selector) -> String {
        self.function.unused_name(selector.to_string())
    }

    /// `jump = 3`.
    pub fn store(self, selector: Selector, value: u32) -> String {
        format!("{} = {value}", self.selector(selector))
    }

    /// What a switch looks at.
    pub fn operand(self, operand: Operand) -> Cow<'a, str> {
        match operand {
            Operand::Selector(selector) => self.selector(selector).into(),
            Operand::Edge(block) => values::condition(self.function, block)
                .unwrap_or_else(|| self.function.block_name(block).into()),
        }
    }

    /// A test in the input's own terms if it has any, and otherwise by the edge taken.
    pub fn test(self, test: Test) -> String {
        let (function, values) = (self.function, self.structure.labelled.values(&test.condition));
        let block = match test.condition.operand() {
            Operand::Edge(block) if function.graph.exit(block) == Exit::Switch => {
                return self.switch_test(block, values, test.is_negated);
            }
            Operand::Edge(block) => block,
            Operand::Selector(selector) => {
                return format!(
                    "{} {} {}",
                    self.selector(selector),
                    relation(test.is_negated),
                    values[0]
                );
            }
        };
        self.branch_test(block, values[0] as usize ^ usize::from(test.is_negated))
    }

    /// When an edge of the input is taken, if the input says what its source tests.
    pub(crate) fn edge_test(self, Edge { from, to }: Edge) -> Option<String> {
        self.function.blocks[from].condition?;
        let targets = (0..).zip(self.function.graph.targets(from));
        let edges: Vec<u32> = targets.filter(|it| *it.1 == to).map(|it| it.0).collect();
        Some(match self.function.graph.exit(from) {
            Exit::Switch => self.switch_test(from, &edges, false),
            _ => self.branch_test(from, *edges.first()? as usize),
        })
    }

    fn branch_test(self, block: BlockId, edge: usize) -> String {
        let function = self.function;
        match values::condition(function, block).as_deref() {
            None => {
                let [from, to] = [block, function.graph.targets(block)[edge]];
                format!("{} → {}", function.block_name(from), function.block_name(to))
            }
            Some(condition) if edge == 0 => condition.into(),
            Some(condition) => match condition.strip_prefix('!').map(tight) {
                Some(Cow::Borrowed(positive)) => positive.into(),
                _ => format!("!{}", tight(condition)),
            },
        }
    }

    fn switch_test(self, switch: BlockId, edges: &[u32], is_negated: bool) -> String {
        let all = self.function.graph.targets(switch).len();
        // The default has no value, so a set with it is told by the cases that it lacks.
        let has_default = edges.first() == Some(&0);
        let (count, cases): (_, Vec<_>) = if has_default {
            let lacking = (1..all as u32).filter(|edge| edges.binary_search(edge).is_err());
            (all - edges.len(), lacking.take(CASES_TESTED).collect())
        } else {
            (edges.len(), edges.iter().copied().take(CASES_TESTED).collect())
        };
        let value = |&edge: &u32| match &self.function.blocks[switch].cases[..] {
            [] => format!("case {}", edge - 1),
            _ => self.function.case(switch, edge as usize - 1),
        };
        let mut cases: Vec<_> = cases.iter().map(value).collect();
        cases.extend((count > CASES_TESTED).then(|| format!("… {} more", count - CASES_TESTED)));
        let (tested, cases) = (self.operand(Operand::Edge(switch)), cases.join(", "));
        let (tested, is_negated) = (tight(&tested), is_negated != has_default);
        match (count, is_negated) {
            (1, _) => format!("{tested} {} {cases}", relation(is_negated)),
            (_, false) => format!("{tested} in {{{cases}}}"),
            (_, true) => format!("{tested} not in {{{cases}}}"),
        }
    }

    /// The values that a case lists, and whether it is the default too.
    pub fn case(self, operand: Operand, values: &[u32]) -> (Vec<String>, bool) {
        let Operand::Edge(switch) = operand else {
            return (values.iter().map(u32::to_string).collect(), values.is_empty());
        };
        let cases = values.iter().filter_map(|edge| edge.checked_sub(1));
        let cases = cases.map(|case| self.function.case(switch, case as usize));
        (cases.collect(), values.first().is_none_or(|&edge| edge == 0))
    }
}

fn relation(is_negated: bool) -> &'static str {
    if is_negated { "!=" } else { "==" }
}

/// An expression that an operator can stand beside: in parentheses, unless it is a name with
/// subscripts and calls after it.
fn tight(text: &str) -> Cow<'_, str> {
    let mut depth = 0;
    let is_tight = text.char_indices().all(|(at, character)| {
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        let is_in_name = character.is_alphanumeric() || "_$.)]".contains(character);
        !"'\"".contains(character) && (depth > 0 || is_in_name || (at, character) == (0, '%'))
    });
    if is_tight { text.into() } else { format!("({text})").into() }
}
