//! The branches at which a lane is not free to choose, whatever its data.

use super::dxc::is_dxc_break;
use super::operations::{as_call, first_name, is_vote};
use crate::ir::{BlockId, Exit, Function, Span, Text};

/// The operations that give each lane the first active lane's value.
const BROADCASTS: [&str; 7] = [
    "waveReadLaneFirst",
    "WaveReadLaneFirst",
    "wave_read_lane_first",
    "OpGroupNonUniformBroadcastFirst",
    "OpSubgroupFirstInvocationKHR",
    "subgroupBroadcastFirst",
    "readFirstInvocationARB",
];
/// The operations that are true in the first active lane alone.
const ELECTIONS: [&str; 5] = [
    "waveIsFirstLane",
    "WaveIsFirstLane",
    "wave_is_first_lane",
    "OpGroupNonUniformElect",
    "subgroupElect",
];
/// Comparisons of integers in LLVM, SPIR-V and vkd3d: equal, then not equal.
const COMPARISONS: [[&str; 3]; 2] = [["eq", "OpIEqual", "ieq"], ["ne", "OpINotEqual", "ine"]];

/// What a block's condition settles about the edges that its active lanes take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaneRule {
    Free,
    /// DXC's `dx.break` branch, which always holds.
    Constant,
    /// A vote: all lanes go one way.
    Uniform,
    /// The first lane takes this edge, as its value is compared with itself.
    FirstTakes(u32),
    /// The first lane takes this edge, and the rest the other.
    OnlyFirstTakes(u32),
}

impl LaneRule {
    /// That of a block of a function in SSA form.
    pub fn of(function: &Function, block: BlockId) -> Self {
        let is_branch = function.graph.exit(block) == Exit::Branch;
        let Some(condition) = function.blocks[block].condition.filter(|_| is_branch) else {
            return Self::Free;
        };
        let reader = Reader { function, block };
        let positive = reader.part(condition, function.text(condition).trim_start_matches('!'));
        let (test, holds) = (reader.definition(positive), u32::from(positive != condition));
        if is_dxc_break(function, block) {
            Self::Constant
        } else if is_vote(function, block) {
            Self::Uniform
        } else if reader.is_operation(test, &ELECTIONS) {
            Self::OnlyFirstTakes(holds)
        } else {
            let edge = reader.edge_of_first(test);
            edge.map_or(Self::Free, |edge| Self::FirstTakes(edge ^ holds))
        }
    }

    /// The edge that a lane has to take. `first` is that of the first lane, unless this is it.
    pub fn edge(self, first: Option<u32>) -> Option<u32> {
        match (self, first) {
            (Self::Constant, _) => Some(0),
            (Self::Uniform, first) => first,
            (Self::FirstTakes(edge) | Self::OnlyFirstTakes(edge), None) => Some(edge),
            (Self::OnlyFirstTakes(edge), Some(_)) => Some(1 - edge),
            (Self::Free | Self::FirstTakes(_), _) => None,
        }
    }

    /// Why, as a clause.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Free => "its data decide",
            Self::Constant => "DXC's dx.break branch always holds",
            Self::Uniform => "all lanes get the same vote, so it follows the first",
            Self::FirstTakes(_) => "the first active lane is compared with itself",
            Self::OnlyFirstTakes(_) => "the test asks for the first active lane",
        }
    }
}

/// Looks only into one block, as another may have had another first lane.
struct Reader<'a> {
    function: &'a Function,
    block: BlockId,
}

impl Reader<'_> {
    fn part(&self, whole: Text, part: &str) -> Text {
        whole.part(Span::of(part.trim(), self.function.text(whole)).range())
    }

    /// What computes a value of this block. Any other expression stands for itself.
    fn definition(&self, text: Text) -> Text {
        let function = self.function;
        let value = function.values.uses_in(text).first().filter(|used| used.at == text);
        let value = value.map(|used| function.values.definitions[used.value]);
        let Some(value) = value.filter(|value| value.block == self.block) else { return text };
        let whole = function.instructions[self.block][value.instruction as usize].text;
        let assignment = function.text(whole).split_once('=').filter(|_| function.is_source);
        assignment.map_or(whole, |(_, right)| self.part(whole, right.trim_end_matches(';')))
    }

    fn is_operation(&self, text: Text, names: &[&str]) -> bool {
        let text = self.function.text(text);
        let name = match self.function.is_source {
            true => as_call(text).map(|(name, _)| name),
            false => first_name(text),
        };
        name.is_some_and(|name| names.contains(&name))
    }

    /// The first lane's edge, if `test` compares a value with the first lane's.
    fn edge_of_first(&self, test: Text) -> Option<u32> {
        let (edge, [left, right]) = self.comparison(test)?;
        (self.broadcasts(left, right) || self.broadcasts(right, left)).then_some(edge as u32)
    }

    /// The edge for equal operands, and those.
    fn comparison(&self, test: Text) -> Option<(usize, [Text; 2])> {
        let text = self.function.text(test);
        if self.function.is_source {
            let split = |(edge, operator)| Some((edge, text.split_once(operator)?));
            let (edge, (left, right)) = ["==", "!="].into_iter().enumerate().find_map(split)?;
            return Some((edge, [left, right].map(|side| self.part(test, side))));
        }
        let has = |words: &[&str; 3]| text.split(' ').any(|word| words.contains(&word));
        let [left, right] = self.function.values.uses_in(test) else { return None };
        Some((COMPARISONS.iter().position(has)?, [left.at, right.at]))
    }

    fn broadcasts(&self, operand: Text, source: Text) -> bool {
        let (function, call) = (self.function, self.definition(operand));
        let argument = match function.is_source {
            true => as_call(function.text(call)).map(|(_, argument)| argument),
            false => function.values.uses_in(call).last().map(|used| function.text(used.at)),
        };
        self.is_operation(call, &BROADCASTS) && argument == Some(function.text(source))
    }
}
