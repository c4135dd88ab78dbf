//! The verdict on a graph and its structured program, in the terms of that on two functions.

use super::{Checked, Likeness, Outcome, Overhead, Role, Visit, Witness};
use crate::analysis::Loops;
use crate::ir::{BlockId, Function, Graph, IdVec};
use crate::program::{Op, Program, Selector};
use crate::strategy::{Strategy, structurize};
use crate::verify::{Difference, Fault, Verdict, check};
use std::collections::BTreeSet;

impl Checked {
    /// Holds a program against a function's graph, which then stands for both sides. `selectors`
    /// has their names by number. Those past its end have their usual ones.
    pub fn of_program(function: &Function, program: &Program, selectors: &[String]) -> Self {
        let outcome = match check(&function.graph, program) {
            Verdict::Equivalent => Outcome::Alike(likeness(function, program)),
            Verdict::Differs(difference) => {
                Outcome::Different(witness(function, &difference, selectors))
            }
            Verdict::NotChecked => Outcome::Undecided("the selectors have too many states".into()),
        };
        Self { functions: [function.clone(), function.clone()], outcome }
    }
}

impl Overhead {
    /// What each of our strategies adds to a graph.
    pub fn of_strategies(graph: &Graph) -> Vec<(Strategy, Self)> {
        let of = |strategy| Self::of_program(&structurize(graph, strategy, &mut ()).program);
        Strategy::ALL.into_iter().map(|strategy| (strategy, of(strategy))).collect()
    }

    /// That of a structured program, whose selectors are its flags.
    fn of_program(program: &Program) -> Self {
        let (counts, ops) = (program.counts(), program.ops.iter());
        let stored = ops
            .clone()
            .filter_map(|op| if let Op::Set(selector, _) = op { Some(selector) } else { None });
        let runs = Vec::from_iter(ops.filter_map(|op| op.runs()));
        Self {
            flags: BTreeSet::from_iter(stored).len(),
            stores: counts.stores,
            tests: counts.tests,
            loops: counts.synthetic_loops + counts.labelled_blocks,
            duplicates: runs.len() - BTreeSet::from_iter(&runs).len(),
            ..Self::default()
        }
    }
}

fn likeness(function: &Function, program: &Program) -> Likeness {
    // A program that was read does not say which of its loops the graph has too.
    let natural = Loops::find(&function.graph).len();
    let loops = program.ops.iter().filter_map(|op| op.label()).count().saturating_sub(natural);
    let overhead = Overhead { loops, ..Overhead::of_program(program) };
    let partners = function.graph.blocks().map(|block| [block; 2]).collect();
    Likeness { partners, roles: IdVec::filled(Role::default(), function.graph.len()), overhead }
}

fn witness(function: &Function, difference: &Difference, selectors: &[String]) -> Witness {
    let name =
        |it: Selector| selectors.get(it.0 as usize).cloned().unwrap_or_else(|| it.to_string());
    let goes = |to: Option<BlockId>| {
        to.map_or("returns".into(), |to| format!("runs `{}`", function.block_name(to)))
    };
    let instead = match difference.fault {
        Fault::Runs(block) => goes(Some(block)),
        Fault::Returns => goes(None),
        Fault::Spins => "loops for ever".into(),
        Fault::ReadsUnset(selector) => format!("tests `{}`, which nothing has set", name(selector)),
        Fault::TestsStale(block) => {
            format!("tests `{}`, which is not the last block run", function.block_name(block))
        }
    };
    let values = Vec::from_iter(
        difference.selectors.iter().map(|&(it, value)| format!("{} = {value}", name(it))),
    );
    let reason = (!values.is_empty()).then(|| values.join(", "));
    let with = reason.as_ref().map(|values| format!(", with {values}")).unwrap_or_default();
    let after =
        difference.path.last().map(|&last| format!("after `{}` ", function.block_name(last)));
    let after = after.unwrap_or_default();
    let visit = |block| Visit { block, reason: None };
    let mut legs = Vec::from_iter(
        difference.path.iter().map(|&block| [vec![visit(block)], vec![visit(block)]]),
    );
    let run = if let Fault::Runs(block) = difference.fault {
        Some(Visit { block, reason })
    } else {
        None
    };
    legs.push([Vec::from_iter(difference.expected.map(visit)), Vec::from_iter(run)]);
    legs.retain(|leg| leg.iter().any(|visits| !visits.is_empty()));
    Witness {
        legs,
        difference: format!(
            "{after}the graph {}, but the program {instead}{with}.",
            goes(difference.expected)
        ),
        places: [difference.path.last().map(|&last| function.blocks[last].span), None],
        is_shortest: true,
    }
}
