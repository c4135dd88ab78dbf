//! The instruction form that the checker runs. Each format's reader writes it.

use super::Numbers;
use crate::ir::{BlockId, Function, Id, IdVec, Span, id};
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

id!(
    /// Holds a value of one routine. It may be assigned more than once.
    Register
);

id!(
    /// An operation, a type or a constant, spelled so that equal ones of both files share a key.
    Key
);

id!(
    /// A function or a global variable of either file.
    GlobalId
);

/// One of the two files. It indexes an array of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Side {
    /// The structurizer's input.
    Before,
    /// Its output.
    After,
}

impl Side {
    /// In the order in which they index.
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];

    /// The one that it is not.
    pub fn other(self) -> Self {
        [Self::After, Self::Before][self]
    }

    /// `BEFORE` or `AFTER`.
    pub fn name(self) -> &'static str {
        ["BEFORE", "AFTER"][self]
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// Gives each distinct text an id.
pub(crate) struct Interner<I>(IndexSet<Box<str>, RandomState>, PhantomData<I>);

impl<I> Default for Interner<I> {
    fn default() -> Self {
        Self(IndexSet::default(), PhantomData)
    }
}

impl<I: Id> Interner<I> {
    fn with_capacity(capacity: usize) -> Self {
        Self(IndexSet::with_capacity_and_hasher(capacity, RandomState::default()), PhantomData)
    }

    pub fn id(&mut self, text: &str) -> I {
        self.find(text).unwrap_or_else(|| I::new(self.0.insert_full(text.into()).0))
    }

    pub fn find(&self, text: &str) -> Option<I> {
        self.0.get_index_of(text).map(I::new)
    }

    pub fn text(&self, id: I) -> &str {
        &self.0[id.index()]
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// Two files in the checker's form.
#[derive(Default)]
pub(crate) struct Pair {
    pub(crate) keys: Interner<Key>,
    pub(crate) globals: IdVec<GlobalId, Global>,
    /// What each side says of something outside its functions, by that thing's name.
    declarations: IndexMap<String, [Option<Key>; 2], RandomState>,
    /// Why the files cannot be called alike, even if their functions are.
    pub(crate) doubts: Vec<String>,
}

impl Pair {
    /// Records something on which the sides must agree if both mention it.
    pub(crate) fn declare(&mut self, side: Side, name: &str, text: &str) {
        let key = self.keys.id(text);
        self.declarations.entry(name.into()).or_default()[side] = Some(key);
    }

    /// Adds a function that is the partner of the other side's with the same `identity`.
    pub(crate) fn export(&mut self, side: Side, identity: &str, routine: Routine) {
        let (name, shape) = (routine.function.name.clone(), self.keys.id(identity));
        self.globals.push(Global { side, name, shape, is_exported: true, routine: Some(routine) });
    }

    pub(super) fn unequal_declarations(&self) -> impl Iterator<Item = String> {
        let unequal =
            |keys: &[_; 2]| matches!(keys, [Some(before), Some(after)] if before != after);
        let names = self.declarations.iter().filter(move |(_, keys)| unequal(keys));
        names.map(|(name, _)| format!("the two files differ in {name}"))
    }
}

pub(crate) struct Global {
    pub side: Side,
    pub name: String,
    /// Only globals of one shape can be partners. Among several, their uses decide.
    pub shape: Key,
    /// Whether it matters even if nothing in the file uses it.
    pub is_exported: bool,
    pub routine: Option<Routine>,
}

pub(crate) struct Routine {
    /// It has the graph, and the names of the blocks.
    pub function: Rc<Function>,
    pub blocks: IdVec<BlockId, Body>,
    pub registers: Interner<Register>,
    /// What is unknown but fixed, such as a parameter. One key is one value on both sides.
    pub inputs: IndexMap<Register, Key, RandomState>,
    /// Why the form does not say all that the function does.
    pub doubt: Option<String>,
}

impl Routine {
    /// Its blocks are empty, and end the function.
    pub fn new(function: Rc<Function>) -> Self {
        let blocks = function.graph.blocks().map(|_| Body::default()).collect();
        let registers = Interner::with_capacity(function.values.definitions.len());
        Self { function, blocks, registers, inputs: IndexMap::default(), doubt: None }
    }

    pub fn has_work(&self, block: BlockId) -> bool {
        self.blocks[block].instructions.iter().any(|it| matches!(it.action, Action::Work(_)))
    }
}

#[derive(Default)]
pub(crate) struct Body {
    pub phis: Vec<Phi>,
    pub instructions: Vec<Instruction>,
    pub jump: Jump,
}

pub(crate) struct Phi {
    pub result: Register,
    pub sources: Vec<(BlockId, Operand)>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    Register(Register),
    /// An integer with no sign, or a truth value as 0 or 1. The operation's key has its type.
    Number(u64),
    /// Any other constant that no branch can test.
    Constant(Key),
    Global(GlobalId),
    Undefined,
}

impl Operand {
    pub fn register(self) -> Option<Register> {
        if let Self::Register(register) = self { Some(register) } else { None }
    }
}

pub(crate) struct Instruction {
    pub action: Action,
    pub span: Span,
}

pub(crate) enum Action {
    Copy(Register, Operand),
    /// Whether an integer of some bits is one of some numbers.
    Test {
        result: Register,
        of: Operand,
        bits: u32,
        among: Numbers,
    },
    /// It is as wrong for this to be `undef` as for a branch's condition.
    Require(Operand),
    Work(Work),
}

impl Action {
    pub fn not(result: Register, of: Operand) -> Self {
        Self::Test { result, of, bits: 1, among: Numbers::only(0) }
    }

    pub fn result(&self) -> Option<Register> {
        match *self {
            Self::Copy(result, _) | Self::Test { result, .. } => Some(result),
            Self::Require(_) => None,
            Self::Work(ref work) => work.result,
        }
    }

    pub fn operands(&self) -> &[Operand] {
        match self {
            Self::Copy(_, of) | Self::Test { of, .. } | Self::Require(of) => {
                std::slice::from_ref(of)
            }
            Self::Work(work) => &work.operands,
        }
    }
}

pub(crate) struct Work {
    pub result: Option<Register>,
    /// All that there is to it but its operands' values.
    pub operation: Key,
    pub operands: Vec<Operand>,
    /// Promises to the optimiser. If they differ, the effect is unknown.
    pub hints: Option<Key>,
    pub kind: WorkKind,
}

impl Work {
    pub fn new(result: Option<Register>, operation: Key, operands: Vec<Operand>) -> Self {
        Self { result, operation, operands, hints: None, kind: WorkKind::Plain }
    }

    /// If it only picks one of two values: its condition, and then the values for 0 and for 1.
    /// AFTER may add such work to compute its flags.
    pub fn choice(&self) -> Option<(Operand, [Operand; 2])> {
        let [zero, one] = [0, 1].map(Operand::Number);
        match (self.kind, &self.operands[..]) {
            (WorkKind::And, &[left, right]) => Some((left, [zero, right])),
            (WorkKind::Or, &[left, right]) => Some((left, [right, one])),
            (WorkKind::Select, &[condition, yes, no]) => Some((condition, [no, yes])),
            (WorkKind::Extend, &[condition]) => Some((condition, [zero, one])),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WorkKind {
    Plain,
    /// A pointer or a handle that depends on its operands alone, so it may be computed again.
    Address,
    /// Of two truth values.
    And,
    /// Likewise.
    Or,
    /// By a truth value.
    Select,
    /// Makes an integer of a truth value.
    Extend,
}

#[derive(Default)]
pub(crate) enum Jump {
    /// The last work was a return, or the like.
    #[default]
    End,
    Unreachable,
    /// To the only target.
    Always,
    Switch(Switch),
}

impl Jump {
    /// To the first target if the condition holds, or else to the second.
    pub fn branch(condition: Operand) -> Self {
        Self::switch(condition, 1, [0])
    }

    /// The first target is the default, and the others have these values in turn.
    pub fn switch(on: Operand, bits: u32, values: impl IntoIterator<Item = u64>) -> Self {
        let mut cases = Vec::from_iter(values.into_iter().zip(1..));
        cases.sort_unstable();
        cases.dedup_by_key(|&mut (value, _)| value);
        Self::Switch(Switch { on, bits, cases })
    }

    pub fn operand(&self) -> Option<Operand> {
        if let Self::Switch(switch) = self { Some(switch.on) } else { None }
    }
}

pub(crate) struct Switch {
    pub on: Operand,
    pub bits: u32,
    /// Each value with the index of its target, in order of value.
    pub cases: Vec<(u64, usize)>,
}

impl Switch {
    pub fn target(&self, value: u64) -> usize {
        let case = self.cases.binary_search_by_key(&value, |&(value, _)| value);
        case.map_or(0, |case| self.cases[case].1)
    }
}
