//! Decides whether one function, AFTER, behaves as another, BEFORE, on every path.
//!
//! Readers put both in a small form: *work*, which must stay as it is, and *bookkeeping*, which a
//! structurizer may change at will. That is jumps, phis, copies, comparisons with constants, and
//! local variables that never escape. The two run side by side on unknown inputs, and must do the
//! same work on the same values in the same order.
//!
//! # The lattice
//!
//! A *state* belongs to a pair of positions, one in each function, and gives each live register of
//! both a value: `undef`, a constant, a *symbol*, "this symbol lies in these intervals", or an
//! address that is computed from other values. Registers with one symbol are equal, so a state is a
//! partition. Each symbol has the intervals that it is known to lie in, and may be marked as
//! possibly `undef`. A state is above another if it has fewer equalities and wider intervals.
//!
//! The *join* of two states gives each distinct pair of values a symbol, so that only what holds in
//! both is kept. Its intervals are the union, and it may be `undef` if either may. Opposite truth
//! values stay opposite. An `undef` of BEFORE stands for any value, so it takes the one that keeps it
//! equal to AFTER's.
//!
//! # The transfer functions
//!
//! - A copy moves a value. The phis of an edge copy in parallel.
//! - A comparison with a constant makes "lies in these intervals", and so does a negation.
//! - A branch that the intervals decide is taken. Any other forks the run, and narrows its symbol's
//!   intervals for both functions. That makes a switch and its tree of comparisons one thing.
//! - Work waits for the other function's. The two must have one operation and equal operands, where
//!   an `undef` of BEFORE equals anything. Both results become one new symbol.
//! - `unreachable`, or a branch on `undef`, ends a run of BEFORE, since anything may follow. In AFTER
//!   alone it is a difference.
//!
//! # The verdict
//!
//! States are joined until none changes. If no run has failed by then, the functions are alike. A
//! failure may come from a join, so the search is then repeated without joins. That either finds a
//! shortest path to a difference, or visits every state and finds none, or runs out of its budget.
//! In the last case it goes on with only those states that would have changed a join, which may yet
//! find a path. The results of work are free, so no input may take that path.

mod facts;
pub(crate) mod form;
mod globals;
mod join;
mod liveness;
mod machine;
mod numbers;
mod overhead;
mod program;
mod report;
mod search;
mod well_formed;
mod witness;
mod writer;

pub use form::Side;
pub(crate) use numbers::Numbers;
pub use overhead::{Likeness, Overhead, Role};
pub use report::{Checked, Conclusion, Outcome, Report};
pub use witness::{Visit, Witness};
pub(crate) use writer::{Relation, Writer};

use form::Pair;
use globals::Partners;
use std::rc::Rc;

/// Checks each function that the two files share, or only BEFORE's function of one name.
pub(crate) fn check(mut pair: Pair, only: Option<&str>) -> Report {
    let mut partners = Partners::new(&pair.globals);
    let (mut outcomes, mut next) = (Vec::new(), 0);
    // A call pairs its targets, so the list grows on the way.
    while let Some(globals) = partners.nth_or_leftover(next) {
        next += 1;
        let [Some(before), Some(after)] = globals.map(|id| pair.globals[id].routine.as_ref())
        else {
            continue;
        };
        if only.is_none_or(|name| name == before.function.name) {
            outcomes.push((globals, search::decide([before, after], &pair.keys, &mut partners)));
        }
    }
    let mut doubts = pair.doubts.clone();
    doubts.extend(pair.unequal_declarations());
    let lonely = partners.unpaired().filter(|global| global.is_exported && only.is_none());
    doubts.extend(
        lonely.map(|global| format!("`{}` is in {} only", global.name, Side::name(global.side))),
    );
    if outcomes.is_empty() && doubts.is_empty() {
        doubts.push("no function of BEFORE has a partner in AFTER".into());
    }
    let mut function = |id| {
        Rc::unwrap_or_clone(pair.globals[id].routine.take().expect("it has one partner").function)
    };
    let checked =
        |(ids, outcome): ([_; 2], _)| Checked { functions: ids.map(&mut function), outcome };
    Report { functions: outcomes.into_iter().map(checked).collect(), doubts }
}
