//! What is folded in the graph.

use super::State;
use std::ops::Range;
use std::rc::Rc;
use structurizer::ir::BlockId;
use structurizer::story::Story;
use structurizer::trace::Subject;
use structurizer::view::layout::Folds;

/// Who decides what is folded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FoldScope {
    #[default]
    Manual,
    /// A large function has opened folded. Stepping unfolds it, as any block may be next.
    Overview,
    /// All is folded but what lies near the selection.
    Neighbourhood,
}

#[derive(Clone, Copy)]
pub enum FoldCommand {
    /// Folds what a block starts, or opens the fold that holds it.
    Toggle(BlockId),
    /// Folds a large function to its overview, and in a small one the loops.
    All,
    Nothing,
    ToggleNeighbourhood,
}

impl State {
    pub(super) fn fold(&mut self, command: FoldCommand) {
        let scope = std::mem::take(&mut self.fold_scope);
        match command {
            FoldCommand::Toggle(block) => {
                self.change_folds(|story, folds| match folds.holds(story, block) {
                    true => folds.unfold(story, block),
                    false => folds.fold(story, block),
                });
                if scope == FoldScope::Overview {
                    self.fold_scope = scope;
                }
            }
            FoldCommand::All => {
                self.fold_to_overview();
                if self.graph.folds.is_empty() {
                    self.change_folds(|story, folds| *folds = Folds::loops(story));
                }
            }
            FoldCommand::Nothing => self.change_folds(|_, folds| *folds = Folds::default()),
            FoldCommand::ToggleNeighbourhood if scope == FoldScope::Neighbourhood => {
                self.fold_to_overview()
            }
            FoldCommand::ToggleNeighbourhood => self.fold_scope = FoldScope::Neighbourhood,
        }
        if self.fold_scope != FoldScope::Manual {
            self.unfold_selection();
        }
    }

    pub(super) fn fold_to_overview(&mut self) {
        let Some(overview) = self.analysis.as_ref().map(|it| it.overview.clone()) else { return };
        self.fold_scope = if overview.is_empty() { FoldScope::Manual } else { FoldScope::Overview };
        self.change_folds(|_, folds| *folds = overview);
    }

    pub(super) fn set_folds(&mut self, scope: FoldScope, stretches: &[Range<u32>]) {
        self.fold_scope = scope;
        self.change_folds(|story, folds| *folds = Folds::within(story, stretches));
    }

    pub(super) fn leave_overview(&mut self) {
        if self.fold_scope == FoldScope::Overview {
            self.fold(FoldCommand::Nothing);
        }
    }

    /// Brings a new selection out of the folds. A fold's first block stands for the fold.
    pub(super) fn unfold_selection(&mut self) {
        let (selection, scope) = (self.selection, self.fold_scope);
        self.change_folds(|story, folds| {
            let blocks = selection.map_or(Vec::new(), |subject| blocks_of(story, subject));
            match (scope, &blocks[..]) {
                (FoldScope::Neighbourhood, [first, ..]) => {
                    *folds = Folds::neighbourhood(story, *first)
                }
                (FoldScope::Overview, [only])
                    if folds.members(story, *only).first() == Some(only) => {}
                (FoldScope::Overview, all) => all.iter().for_each(|&it| folds.reveal(story, it)),
                _ => {}
            }
        });
    }

    fn change_folds(&mut self, change: impl FnOnce(&Story, &mut Folds)) {
        let mut folds = self.graph.folds.clone();
        self.story().inspect(|story| change(story, &mut folds));
        if folds != self.graph.folds {
            Rc::make_mut(&mut self.graph).folds = folds;
        }
    }
}

/// The blocks of the graph at which a subject is seen.
pub(super) fn blocks_of(story: &Story, subject: Subject) -> Vec<BlockId> {
    let structure = &story.structure;
    match subject {
        Subject::Block(block) => vec![block],
        Subject::Edge(edge) => vec![edge.from, edge.to],
        Subject::Label(id) | Subject::Trampoline(id) => {
            Vec::from_iter(story.chart.order.at(story.chart.intervals[id].begin))
        }
        Subject::Statement(id) => {
            let program = &structure.labelled;
            let related = program.position(id).map(|at| Subject::all_of_op(program, at));
            let in_graph = |it: &Subject| matches!(it, Subject::Block(_) | Subject::Edge(_));
            related
                .into_iter()
                .flatten()
                .find(in_graph)
                .map_or(Vec::new(), |it| blocks_of(story, it))
        }
    }
}
