//! What blocks and tests are called.

use crate::ir::{BlockId, Exit, Function};
use crate::structure::{Condition, Structure, Test};
use crate::transform::prepare::Origin;
use crate::transform::values;
use std::borrow::Cow;

/// The most cases that a test spells out.
const CASES_SHOWN: usize = 6;

#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub function: &'a Function,
    pub structure: &'a Structure,
}

impl<'a> Names<'a> {
    /// The name of any block of the prepared graph.
    pub fn block(self, block: BlockId) -> Cow<'a, str> {
        let prepared = &self.structure.prepared;
        let input = |block| self.function.block_name(block);
        match prepared.origins[block] {
            Origin::Rung { switch, case } if switch != block => {
                format!("{}.case{case}", input(switch)).into()
            }
            Origin::Input | Origin::Rung { .. } => input(block).into(),
            Origin::Store { from, entry, .. } => {
                format!("{}.to.{}", self.block(from), input(entry)).into()
            }
            Origin::Dispatch { .. } => {
                format!("{}.dispatch", input(prepared.graph.targets(block)[0])).into()
            }
            Origin::Latch { header } => format!("{}.latch", self.block(header)).into(),
        }
    }

    /// A test in the input's own terms if it has any, and otherwise by the edge taken.
    pub fn test(self, test: Test) -> String {
        let relation = if test.is_negated { "!=" } else { "==" };
        if let Condition::Equals { selector, value } = test.condition {
            return format!("{selector} {relation} {value}");
        }
        let (block, edges) =
            self.structure.program.edges_of(&test.condition).expect("it tests edges");
        let function = self.function;
        let (name, condition) = (function.block_name(block), values::condition(function, block));
        let condition = condition.as_deref();
        if function.graph.exit(block) == Exit::Switch {
            let cases = self.cases(block, edges);
            return match (condition.map_or(name.into(), operand), edges, test.is_negated) {
                (tested, [_], _) => format!("{tested} {relation} {cases}"),
                (tested, _, false) => format!("{tested} in {{{cases}}}"),
                (tested, _, true) => format!("{tested} not in {{{cases}}}"),
            };
        }
        let edge = edges[0] as usize ^ usize::from(test.is_negated);
        match condition {
            None => {
                format!("{name} → {}", function.block_name(function.graph.targets(block)[edge]))
            }
            Some(condition) if edge == 0 => condition.into(),
            Some(condition) => match condition.strip_prefix('!').map(operand) {
                Some(Cow::Borrowed(positive)) => positive.into(),
                _ => format!("!{}", operand(condition)),
            },
        }
    }

    fn cases(self, switch: BlockId, edges: &[u32]) -> String {
        let values = &self.function.blocks[switch].cases;
        let spell = |&edge: &u32| match (edge as usize).checked_sub(1) {
            None => "default".into(),
            Some(case) => values
                .get(case)
                .map_or_else(|| format!("case {case}"), |&value| self.function.text(value).into()),
        };
        let mut cases: Vec<String> = edges.iter().take(CASES_SHOWN).map(spell).collect();
        if edges.len() > CASES_SHOWN {
            cases.push(format!("… {} more", edges.len() - CASES_SHOWN));
        }
        cases.join(", ")
    }
}

/// An expression that an operator can stand beside: in parentheses, unless it is a name with
/// subscripts and calls after it.
fn operand(text: &str) -> Cow<'_, str> {
    let mut depth = 0;
    let is_tight = text.char_indices().all(|(at, character)| {
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        let is_in_name = character.is_alphanumeric() || "_$.)]".contains(character);
        !"'\"".contains(character) && (depth > 0 || is_in_name || (at, character) == (0, '%'))
    });
    if is_tight { text.into() } else { format!("({text})").into() }
}
