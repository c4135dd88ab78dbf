//! What can be told of an expression by looking at it.

use crate::ir::expression::{Effect, Expression, Kind, Slot, SlotId, Storage};
use crate::ir::{IdVec, ValueId};

/// A value whose expression would be wider than this, in characters, keeps its name.
pub const MAX_WIDTH: usize = 90;
/// The same for one whose expression would be repeated.
pub const MAX_REPEATED_WIDTH: usize = 44;
/// About that of a name.
pub const NAME_WIDTH: usize = 4;

/// About how many characters it takes. Each level counts, so this bounds its depth too.
pub fn width(expression: &Expression, of_value: &impl Fn(ValueId) -> usize) -> usize {
    let own = match &expression.kind {
        Kind::Value(value) => of_value(*value),
        Kind::Slot(_) => NAME_WIDTH + 2,
        Kind::Literal(text) | Kind::Member(text) | Kind::Swizzle(text) => text.len() + 1,
        Kind::Call(name, _) => name.len() + 2 * expression.operands.len().max(1),
        Kind::AddressOf | Kind::Dereference | Kind::Prefix(_) => 1,
        _ => 3,
    };
    own + expression.operands.iter().map(|operand| width(operand, of_value)).sum::<usize>()
}

/// Whether it only names something or a part of that, and computes nothing.
pub fn is_path(expression: &Expression) -> bool {
    use Kind::{AddressOf, Dereference, Index, Literal, Member, Slot, Swizzle, Value};
    matches!(
        expression.kind,
        Literal(_) | Value(_) | Slot(_) | AddressOf | Dereference | Member(_) | Swizzle(_) | Index
    ) && expression.operands.iter().all(is_path)
}

/// Whether it is a path that means the same everywhere in the function.
pub fn is_constant(expression: &Expression, slots: &IdVec<SlotId, Slot>) -> bool {
    is_fixed(expression, false, slots) && width(expression, &|_| NAME_WIDTH) <= MAX_WIDTH
}

fn is_fixed(expression: &Expression, is_address: bool, slots: &IdVec<SlotId, Slot>) -> bool {
    match (&expression.kind, &expression.operands[..]) {
        (Kind::Literal(_), _) => true,
        (&Kind::Slot(slot), _) => is_address || slots[slot].storage == Storage::ReadOnly,
        (Kind::AddressOf, [place]) => is_fixed(place, true, slots),
        (Kind::Member(_) | Kind::Swizzle(_) | Kind::Index, [whole, index @ ..]) => {
            is_fixed(whole, is_address, slots) && index.iter().all(|it| is_fixed(it, false, slots))
        }
        _ => false,
    }
}

pub fn writes(expression: &Expression) -> bool {
    matches!(expression.kind, Kind::Call(_, Effect::Writes))
        || expression.operands.iter().any(writes)
}
