//! From a graph to a program. Each strategy is one folder that implements the `Method` trait.
//!
//! `docs/strategies.md` walks through adding one.

mod bahmann;
mod bohm_jacopini;
#[doc(hidden)]
mod chart;
mod lean;
mod method;
#[doc(hidden)]
mod names;
mod options;
mod ramsey;
mod registry;
mod relooper;
mod structure;
pub(crate) mod vkd3d;
mod way;
mod writer;
mod written;

#[doc(hidden)]
pub use chart::{Chart, ChartState, Interval, Intervals};
#[doc(hidden)]
pub use method::Edit;
pub(crate) use method::{About, Context, Deferral, Draft, Frame, Method, Shown, Steps};
#[doc(hidden)]
pub use names::Names;
pub use options::{Irreducible, Options};
pub use structure::Structure;
pub(crate) use way::Way;
use writer::Writer;
use written::Written;

pub use crate::analysis::{DeclaredLoop, LoopEnd};
use crate::ir::Graph;
use crate::trace::{Observer, Stage};

registry::strategies! {
    /// What vkd3d 1.17 computes, ties and quirks included.
    #[default]
    Vkd3d => vkd3d::Vkd3d,
    /// The least overhead that we can find, and never more than vkd3d's.
    Lean => lean::Lean,
    /// Ramsey's translation of the dominator tree to labelled blocks.
    Ramsey => ramsey::Ramsey,
    /// Zakai's simple, loop and multiple blocks.
    Relooper => relooper::Relooper,
    /// Bahmann, Reissmann, Jahre and Meyer's restructuring with predicates.
    Bahmann => bahmann::Bahmann,
    /// One loop around one switch.
    BohmJacopini => bohm_jacopini::BohmJacopini,
}

/// Structurizes any graph that has an entry. Pass `&mut ()` to hear none of the decisions.
pub fn structurize(
    graph: &Graph,
    options: impl Into<Options>,
    observer: &mut impl Observer<Decision>,
) -> Structure {
    let options = options.into();
    let mut method = options.strategy;
    loop {
        match method.draft(graph, &options, observer) {
            Ok(draft) => return Structure::lower(draft, method),
            Err(deferral) => method = deferral.to,
        }
    }
}

impl Strategy {
    /// Its name in commands and links.
    pub fn name(self) -> &'static str {
        self.about().name
    }

    /// The strategy with that [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|strategy| strategy.name() == name)
    }

    /// What sets it apart, in one line.
    pub fn summary(self) -> &'static str {
        self.about().summary
    }

    /// Every stage that a run of it may have, in order.
    pub fn stages(self) -> impl Iterator<Item = Stage> + Clone {
        let own = self.about().stages.iter().copied();
        let before = [Stage::Read, Stage::Copies, Stage::Phis];
        before.into_iter().chain(own).chain([Stage::Lower, Stage::Temporaries])
    }

    /// Its stage with a name, in any case of letters.
    pub fn stage_named(self, name: &str) -> Option<Stage> {
        self.stages().find(|stage| stage.name().eq_ignore_ascii_case(name))
    }
}

impl Stage {
    /// The stages of all strategies, one for each name.
    pub fn all() -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for stage in Strategy::ALL.into_iter().flat_map(Strategy::stages) {
            all.extend(all.iter().all(|known| known.name() != stage.name()).then_some(stage));
        }
        all
    }

    /// The stage with a name, in any case of letters, of the first strategy that has one.
    pub fn named(name: &str) -> Option<Self> {
        Strategy::ALL.into_iter().find_map(|strategy| strategy.stage_named(name))
    }
}
