//! Which panes are on screen, and in what form.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Source,
    Graph,
    Dominators,
    Intervals,
    Structure,
}

impl Pane {
    pub const ALL: [Self; 5] =
        [Self::Source, Self::Graph, Self::Dominators, Self::Intervals, Self::Structure];

    /// The pane's name in links and in `data-pane`.
    pub fn key(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Graph => "cfg",
            Self::Dominators => "dominators",
            Self::Intervals => "intervals",
            Self::Structure => "structure",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Source => "Source",
            Self::Graph => "Control-flow graph",
            Self::Dominators => "Dominator tree",
            Self::Intervals => "Order and intervals",
            Self::Structure => "Structure",
        }
    }

    /// For where the title has no room.
    pub fn short_title(self) -> &'static str {
        match self {
            Self::Graph => "Graph",
            Self::Dominators => "Tree",
            Self::Intervals => "Order",
            other => other.title(),
        }
    }
}

type Hidden = [bool; Pane::ALL.len()];

/// What Inspect hides at first: all but the graph and the structure.
const HIDDEN_IN_INSPECT: Hidden = [true, false, true, true, false];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Views {
    /// The arrangement is Inspect, and not Steps. Each has its own choice of panes.
    pub inspecting: bool,
    hidden: Hidden,
    hidden_in_inspect: Option<Hidden>,
    /// The one pane that covers the others for now.
    pub enlarged: Option<Pane>,
    /// The structure shows the selector's stores and tests.
    pub lowered: bool,
    /// In Steps, the structure lists each block's instructions, or for source code does not.
    pub instructions: bool,
    /// In Inspect, the structure is without its code.
    pub hides_code: bool,
    /// The page is a figure in somebody else's.
    pub embedded: bool,
}

impl Views {
    /// Shows these panes, or all if there are none.
    pub fn showing(panes: impl Iterator<Item = Pane> + Clone) -> Self {
        let hidden = Pane::ALL.map(|pane| !panes.clone().any(|shown| shown == pane));
        Self {
            hidden: if hidden.contains(&false) { hidden } else { Default::default() },
            ..Self::default()
        }
    }

    /// The same panes, but as those of Inspect.
    #[must_use]
    pub fn in_inspect(self) -> Self {
        Self { inspecting: true, hidden: Hidden::default(), ..self }.hiding(self.hidden)
    }

    fn hidden(&self) -> Hidden {
        if self.inspecting {
            self.hidden_in_inspect.unwrap_or(HIDDEN_IN_INSPECT)
        } else {
            self.hidden
        }
    }

    fn hiding(self, hidden: Hidden) -> Self {
        match self.inspecting {
            true => Self { hidden_in_inspect: Some(hidden), enlarged: None, ..self },
            false => Self { hidden, enlarged: None, ..self },
        }
    }

    /// The same views of the structure, in only these panes of Steps.
    #[must_use]
    pub fn with_panes(self, panes: &[Pane]) -> Self {
        Self { inspecting: false, ..self }.hiding(Self::showing(panes.iter().copied()).hidden)
    }

    /// Only these panes, each in its first form.
    #[must_use]
    pub fn reset_to(self, panes: &[Pane]) -> Self {
        Self { lowered: false, instructions: false, ..self.with_panes(panes) }
    }

    pub fn shows(&self, pane: Pane) -> bool {
        self.enlarged.map_or(!self.hidden()[pane as usize], |enlarged| enlarged == pane)
    }

    pub fn shown(&self) -> impl Iterator<Item = Pane> + Clone {
        Pane::ALL.into_iter().filter(|&pane| self.shows(pane))
    }

    /// Shows or hides a pane. The last one stays.
    #[must_use]
    pub fn toggled(self, toggled: Pane) -> Self {
        let hidden = Pane::ALL.map(|pane| self.shows(pane) == (pane == toggled));
        if hidden.contains(&false) { self.hiding(hidden) } else { self }
    }
}
