//! The parts of a run.

/// A part of a run. Each strategy lists those that it goes through between `Phis` and `Lower`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// The graph as read.
    Read,
    /// Splits the copies of structs, arrays and matrices. Only source code with one has it.
    Copies,
    /// Replaces phis with temporaries. Only a function with values has it, and `Temporaries`.
    Phis,
    /// Changes the graph so that the strategy can take it.
    Prepare,
    /// Builds the dominator tree.
    Dominators,
    /// Finds the back edges and their loops.
    Loops,
    /// A stage that a strategy defines: its name, and what it works on.
    Own(&'static str, StageKind),
    /// Finds the loops that far jumps cross.
    Trampolines,
    /// Finds the jumps that a trampoline must recognise.
    Launchers,
    /// Spells launchers and trampolines out.
    Lower,
    /// Moves the values that no longer dominate their uses to temporaries.
    Temporaries,
}

/// What a stage works on, which decides the views that matter. A run meets these in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StageKind {
    /// The input and its graph.
    Input,
    /// Dominators and loops.
    Analysis,
    /// The order of the blocks, and the intervals over it.
    Planning,
    /// The program, while it is first written.
    Writing,
    /// The program, once it is whole.
    Rewriting,
    /// The program as a GPU takes it.
    Lowered,
}

impl Stage {
    /// Its name in the page, and in lower case in links, lessons and commands.
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "Read",
            Self::Copies => "Copies",
            Self::Phis => "Phis",
            Self::Prepare => "Prepare",
            Self::Dominators => "Dominators",
            Self::Loops => "Loops",
            Self::Own(name, _) => name,
            Self::Trampolines => "Trampolines",
            Self::Launchers => "Launchers",
            Self::Lower => "Lower",
            Self::Temporaries => "Temporaries",
        }
    }

    /// What it works on.
    pub fn kind(self) -> StageKind {
        match self {
            Self::Read | Self::Copies | Self::Phis | Self::Prepare => StageKind::Input,
            Self::Dominators | Self::Loops => StageKind::Analysis,
            Self::Own(_, kind) => kind,
            Self::Trampolines | Self::Launchers => StageKind::Rewriting,
            Self::Lower | Self::Temporaries => StageKind::Lowered,
        }
    }
}
