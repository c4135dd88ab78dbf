//! The four kinds of thing that keep one colour and one glyph everywhere.

use structurizer::program::{Label, LabelKind};
use structurizer::story::Story;
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub struct LegendEntry {
    /// The CSS class that sets `--tone`.
    pub class: &'static str,
    pub glyph: &'static str,
    pub name: &'static str,
    pub meaning: &'static str,
}

impl LegendEntry {
    pub const NATURAL: Self = Self {
        class: "natural",
        glyph: "↻",
        name: "natural loop",
        meaning: "A cycle of the graph. Its outline is solid.",
    };
    pub const SYNTHETIC: Self = Self {
        class: "synthetic",
        glyph: "◇",
        name: "synthetic loop",
        meaning: "A loop that the graph lacks. Most run once, so that a break can skip ahead. Its outline is dashed.",
    };
    /// Lowering makes it a synthetic loop, so it has that one's colour and no line in the legend.
    pub const LABELLED: Self = Self {
        glyph: "↴",
        name: "labelled block",
        meaning: "Runs once, and a break out of it goes to what follows it.",
        ..Self::SYNTHETIC
    };
    pub const LAUNCHER: Self = Self {
        class: "launcher",
        glyph: "▲",
        name: "launcher",
        meaning: "A store before a jump, which says where the jump is going.",
    };
    pub const TRAMPOLINE: Self = Self {
        class: "trampoline",
        glyph: "◆",
        name: "trampoline",
        meaning: "Tests after a loop, which pass on a jump that goes further out.",
    };
    pub const ALL: [Self; 4] = [Self::NATURAL, Self::SYNTHETIC, Self::LAUNCHER, Self::TRAMPOLINE];

    pub fn of_loop(story: &Story, id: Label) -> Self {
        match story.structure.labelled.labels()[id] {
            LabelKind::Natural { .. } => Self::NATURAL,
            LabelKind::Synthetic => Self::SYNTHETIC,
            LabelKind::Block => Self::LABELLED,
        }
    }

    pub fn glyph(self) -> Html {
        html! { <span class={classes!("glyph", self.class)} aria-hidden="true">{ self.glyph }</span> }
    }
}

pub fn legend() -> Html {
    let entry =
        |kind: LegendEntry| html! { <li title={kind.meaning}>{ kind.glyph() }{ kind.name }</li> };
    html! { <ul class="legend" aria-label="Legend">{ for LegendEntry::ALL.map(entry) }</ul> }
}
