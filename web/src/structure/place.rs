//! Keeps the list at the same blocks when another program for the same graph takes its place.

use super::folding::UnfoldedRows;
use crate::state::ByAddress;
use crate::widgets::ListWindow;
use std::rc::Rc;
use structurizer::story::Story;
use structurizer::trace::Subject;
use yew::prelude::*;

/// A new story starts at the top, unless it has the last one's graph. Gives whether one with that
/// graph has just come.
#[hook]
pub fn use_place(
    story: &ByAddress<Story>,
    visible: &Rc<UnfoldedRows>,
    window: &ListWindow,
) -> bool {
    let last = use_mut_ref(|| None);
    let last = last.replace(Some((story.clone(), visible.clone(), window.clone())));
    let last = last.filter(|(old, ..)| old != story && old.function.graph == story.function.graph);
    let top = use_memo(story.clone(), |_| {
        let (_, old, old_window) = last.as_ref()?;
        let sight = old_window.in_sight();
        let is_input = |it: &Subject| matches!(*it, Subject::Block(block) if story.structure.prepared.is_input(block));
        let anchor = sight.clone().map(|position| old.at(position).subject).find(is_input)?;
        let position = |rows: &UnfoldedRows| Some(rows.position(rows.find(anchor)?));
        let top = (sight.start + position(visible)?).saturating_sub(position(old)?);
        Some(top).filter(|_| sight.start > 0)
    });
    let window = window.clone();
    use_effect_with(story.clone(), move |_| window.scroll_to(top.unwrap_or(0)));
    last.is_some()
}
