//! Chooses how each `if` is written, for the least nesting. None of it changes the overhead.
//!
//! If one arm never reaches the end of the `if`, the other can follow the `if` unnested. An arm
//! that would fall straight onto a jump may take that jump itself, and so count as such an arm.
//! Going backwards, that jump is known before the arms are, and both arms before their `if`.

use super::Event;
use super::sketch::{IfForm, Mark};
use crate::program::JumpKind;
use std::mem::take;

/// The part of a list that the walk has seen.
#[derive(Clone, Copy, Default)]
struct Part {
    depth: u32,
    size: u32,
    /// Whether control never falls off its end.
    is_closed: bool,
    ends_in_continue: bool,
}

struct Bracket {
    /// What follows it in its list.
    rest: Part,
    /// The jump that control falls onto after it.
    fate: Option<JumpKind>,
    closer: usize,
    /// For an `if`, once seen: where its `Else` is, and that arm. For a `switch`, its later cases.
    otherwise: (usize, Part),
}

impl Part {
    fn after(self, first: Self) -> Self {
        let last = if self.size == 0 { first } else { self };
        Self { depth: self.depth.max(first.depth), size: self.size + first.size, ..last }
    }

    /// Two cases of one `switch`.
    fn beside(self, other: Self) -> Self {
        let is_closed = self.is_closed && other.is_closed;
        Self { is_closed, ends_in_continue: false, ..self.after(other) }
    }
}

/// Each change is made only if `decide` agrees to it. The program is right either way.
pub fn flatten(marks: &mut [Mark], mut decide: impl FnMut(Event) -> bool) {
    const STATEMENT: Part = Part { depth: 0, size: 1, is_closed: false, ends_in_continue: false };
    let (mut part, mut next, mut open) = (Part::default(), None, Vec::<Bracket>::new());
    for index in (0..marks.len()).rev() {
        match &mut marks[index] {
            Mark::Nothing => {}
            Mark::Block(_) => (part, next) = (part.after(STATEMENT), None),
            Mark::Return => part = Part { is_closed: true, ..STATEMENT },
            Mark::Slot { store, jump, .. } => {
                jump.take_if(|&mut kind| {
                    Some(kind) == next && decide(Event::Dropped(index as u32))
                });
                if let Some(kind) = *jump {
                    let ends_in_continue = kind == JumpKind::Continue;
                    (part, next) =
                        (Part { is_closed: true, ends_in_continue, ..STATEMENT }, Some(kind));
                }
                if store.is_some() {
                    (part, next) = (part.after(STATEMENT), None);
                }
            }
            mark @ (Mark::EndIf | Mark::EndSwitch | Mark::EndLoop { .. }) => {
                open.push(Bracket {
                    rest: take(&mut part),
                    fate: next,
                    closer: index,
                    otherwise: (index, Part { is_closed: true, ..Part::default() }),
                });
                if let Mark::EndLoop { repeats, .. } = mark {
                    next = repeats.then_some(JumpKind::Continue);
                }
            }
            Mark::Else { .. } => {
                let bracket = open.last_mut().expect("brackets match");
                (bracket.otherwise, next) = ((index, take(&mut part)), bracket.fate);
            }
            Mark::Case => {
                let bracket = open.last_mut().expect("brackets match");
                (bracket.otherwise.1, next) =
                    (bracket.otherwise.1.beside(take(&mut part)), bracket.fate);
            }
            Mark::Switch(_) => {
                let Bracket { rest, otherwise: (_, later), .. } =
                    open.pop().expect("brackets match");
                let cases = later.beside(part);
                let whole = Part { depth: cases.depth + 1, size: cases.size + 1, ..cases };
                (part, next) = (rest.after(whole), None);
            }
            Mark::If { divider, .. } => {
                let bracket = open.pop().expect("brackets match");
                *divider = bracket.otherwise.0 as u32;
                let whole = form(marks, &bracket, part, || decide(Event::Flattened(index as u32)));
                (part, next) =
                    (bracket.rest.after(whole), bracket.fate.filter(|_| whole.size == 0));
            }
            Mark::Loop(_) => {
                let Bracket { rest, closer, .. } = open.pop().expect("brackets match");
                let is_closed = matches!(marks[closer], Mark::EndLoop { is_left: false, .. });
                let whole = Part { depth: part.depth + 1, size: part.size, is_closed, ..STATEMENT };
                (part, next) = (rest.after(whole), None);
            }
        }
    }
}

/// Decides on an `if`, and returns what it then amounts to.
fn form(
    marks: &mut [Mark],
    bracket: &Bracket,
    then: Part,
    may_move: impl FnOnce() -> bool,
) -> Part {
    let &Bracket { fate, closer, otherwise: (divider, otherwise), .. } = bracket;
    let size = then.size + otherwise.size;
    let fork = Part { depth: then.depth.max(otherwise.depth) + 1, size, ..Part::default() };
    let guard = |holds_then, inside: Part, outside: Part| {
        let depth = outside.depth.max(inside.depth + 1);
        // A jump is added only to nest less, or in place of one that then goes.
        let is_worth_a_jump = fate.is_some() && (depth < fork.depth || outside.is_closed);
        let continues = if inside.is_closed {
            inside.ends_in_continue
        } else {
            fate == Some(JumpKind::Continue)
        };
        (inside.is_closed || is_worth_a_jump).then_some((
            (depth, continues, inside.size),
            holds_then,
            inside,
            outside,
        ))
    };
    let options = [guard(true, then, otherwise), guard(false, otherwise, then)];
    let best = options.into_iter().flatten().min_by_key(|option| option.0);
    let (form, whole) = match best.filter(|(.., outside)| outside.size == 0 || may_move()) {
        Some(((depth, ..), holds_then, inside, outside)) => {
            if let Mark::Slot { jump, .. } =
                &mut marks[if holds_then { divider } else { closer } - 1]
                && !inside.is_closed
            {
                *jump = fate;
            }
            (IfForm::Guard { holds_then }, Part { depth, size, ..outside })
        }
        None if size == 0 => (IfForm::Nothing, Part::default()),
        None if size == then.size || size == otherwise.size => {
            (IfForm::Guard { holds_then: then.size > 0 }, fork)
        }
        None => (IfForm::Fork, fork),
    };
    marks[divider] = Mark::Else { form, closer: closer as u32 };
    whole
}
