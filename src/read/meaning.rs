//! Says what a function's instructions do. Each language has a [`Dialect`] beside its reader.

use super::{bril, llvm, log, spirv};
use crate::ir::expression::{
    BlockBody, Body, Expression, Kind, PhiCopies, Slot, SlotId, Statement, Storage,
};
use crate::ir::{Function, InstructionSet, ValueId};
use foldhash::HashMap;
use std::borrow::Cow;

/// An instruction with more indexes than this is taken as unknown, which bounds the depth of its
/// expression.
pub(super) const MAX_INDEXES: usize = 24;

/// Translates one language. What it does not know becomes a call that may do anything.
pub(super) trait Dialect<'a> {
    fn scope(&mut self) -> &mut Scope<'a>;

    /// A parameter, a condition or the source of a phi.
    fn operand(&mut self, text: &'a str) -> Expression<'a>;

    /// Any instruction but a phi.
    fn statement(&mut self, text: &'a str) -> Statement<'a>;
}

/// Nothing for a function whose instructions are of no known language.
pub(crate) fn body(function: &Function) -> Option<Body<'_>> {
    let (declarations, scope) = (function.declarations.as_deref()?, Scope::new(function));
    Some(match declarations.instruction_set {
        InstructionSet::Llvm => translate(function, &mut llvm::Llvm::new(scope, declarations)),
        InstructionSet::Spirv => translate(function, &mut spirv::Spirv::new(scope, declarations)),
        InstructionSet::Vsir => translate(function, &mut log::Vsir(scope)),
        InstructionSet::Bril => translate(function, &mut bril::Bril(scope)),
    })
}

fn translate<'a>(function: &'a Function, dialect: &mut dyn Dialect<'a>) -> Body<'a> {
    let (mut body, values) = (Body::default(), &function.values);
    body.parameters =
        function.parameters.iter().map(|&it| dialect.operand(function.text(it))).collect();
    for (id, block) in function.blocks.iter() {
        let own = function.instructions_but_phis(id).map(|(_, instruction)| instruction);
        let mut statements = Vec::with_capacity(function.instructions[id].len());
        statements.extend(
            own.map(|it| Statement { line: it.line, ..dialect.statement(function.text(it.text)) }),
        );
        let test = block.condition.map(|text| dialect.operand(function.text(text)));
        let test =
            test.map(|test| Statement { line: block.exit_line, ..Statement::new(None, test) });
        body.blocks.push(BlockBody { statements, test, copies: Vec::new() });
    }
    for phi in &values.phis {
        let target = values.definitions[phi.value].block;
        for source in &phi.sources {
            let value = dialect.operand(function.text(source.operand));
            let copy = Statement::new(Some(Kind::Value(phi.value).into()), value);
            let copies = &mut body.blocks[source.from].copies;
            match copies.last_mut().filter(|last| last.target == target) {
                Some(last) => last.statements.push(copy),
                None => {
                    let mut statements = Vec::with_capacity(values.phis_of(target).len());
                    statements.push(copy);
                    copies.push(PhiCopies { target, statements });
                }
            }
        }
    }
    let scope = dialect.scope();
    let names = values.definitions.values().iter().map(|value| function.text(value.name));
    body.source_names = names.map(|name| scope.source_name(name)).collect();
    body.slots = std::mem::take(&mut scope.slots);
    body
}

/// What the names in one function stand for.
pub(super) struct Scope<'a> {
    function: &'a Function,
    values: HashMap<&'a str, ValueId>,
    source_names: HashMap<&'a str, &'a str>,
    slot_ids: HashMap<Cow<'a, str>, SlotId>,
    slots: crate::ir::IdVec<SlotId, Slot<'a>>,
}

impl<'a> Scope<'a> {
    fn new(function: &'a Function) -> Self {
        let values =
            function.values.definitions.iter().map(|(id, it)| (function.text(it.name), id));
        // A value that is passed to an inlined function gets a second name there.
        let names = function.source_names.iter().rev();
        Self {
            function,
            values: values.collect(),
            source_names: names
                .map(|&(own, name)| (function.text(own), function.text(name)))
                .collect(),
            slot_ids: HashMap::default(),
            slots: Default::default(),
        }
    }

    pub fn value(&self, name: &str) -> Option<Expression<'a>> {
        self.values.get(name).map(|&value| Kind::Value(value).into())
    }

    /// The instruction that defines a value.
    pub fn definition(&self, name: &str) -> Option<&'a str> {
        let home = self.function.values.definitions[*self.values.get(name)?];
        Some(
            self.function
                .text(self.function.instructions[home.block][home.instruction as usize].text),
        )
    }

    pub fn source_name(&self, name: &str) -> Option<&'a str> {
        self.source_names.get(name).copied()
    }

    /// The slot with a key, which gets its name and storage at its first mention.
    pub fn slot(
        &mut self,
        key: impl Into<Cow<'a, str>>,
        name: impl Into<Cow<'a, str>>,
        storage: Storage,
    ) -> Expression<'a> {
        let key = key.into();
        let name = self.source_name(&key).map_or_else(|| name.into(), Cow::from);
        let slot =
            self.slot_ids.entry(key).or_insert_with(|| self.slots.push(Slot { name, storage }));
        Kind::Slot(*slot).into()
    }

    /// A value, or else the slot of that name.
    pub fn named(&mut self, name: &'a str, storage: Storage) -> Expression<'a> {
        self.value(name).unwrap_or_else(|| self.slot(name, name, storage))
    }

    /// Assigns `value` to `result`, unless that is empty.
    pub fn assign(&mut self, result: &'a str, value: Expression<'a>) -> Statement<'a> {
        Statement::new((!result.is_empty()).then(|| self.named(result, Storage::Local)), value)
    }
}

/// With a point, and with the fewest digits that tell it from any other of its width.
pub(super) fn float<'a>(number: f64, is_wide: bool) -> Expression<'a> {
    Expression::literal(if is_wide {
        format!("{number:?}")
    } else {
        format!("{:?}", number as f32)
    })
}
