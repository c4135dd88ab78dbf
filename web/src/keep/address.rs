//! The page's state to a link, and back. Anyone can write a link, so no part of one is trusted.

use super::link::{self, Link};
use crate::browser;
use crate::input::{File, IndexedText, Macros};
use crate::state::{Destination, FoldScope, Pane, StagePosition, State, Views};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::{Rc, Weak};
use structurizer::ir::{Diagnostic, Edge, Id};
use structurizer::strategy::{Irreducible, Strategy};
use structurizer::trace::Subject;

const NEAR_SELECTION: &str = "near";

/// Everything on screen, the text too unless it is too big.
pub fn link_to(state: &State) -> Link {
    let views = &state.views;
    let panes: Vec<_> = views.shown().map(Pane::key).collect();
    let flag = |is_set: bool| is_set.then_some("1");
    let has_toggled_instructions =
        state.row_options().has_instructions != state.starts_with_instructions();
    let text = packed(&state.text);
    let link = Link::new()
        .with("name", Some(state.file_name()))
        .with("function", Some(state.choice.function).filter(|&n| n > 0).map(|n| n.to_string()))
        .with("macros", state.input.macros.to_text())
        .with("strategy", (state.strategy != Strategy::default()).then(|| state.strategy.name()))
        .with(
            "irreducible",
            Some(state.irreducible)
                .filter(|&it| it != Irreducible::default())
                .map(Irreducible::name),
        )
        .with("step", Some(state.place().to_string()))
        .with("select", state.selection.map(subject_name))
        .with("inspect", flag(views.inspecting))
        .with("views", (views.inspecting || panes.len() < Pane::ALL.len()).then(|| panes.join("-")))
        .with("lowered", flag(views.lowered))
        .with("instructions", flag(has_toggled_instructions))
        .with("graph-instructions", flag(state.graph.has_instructions))
        .with("folds", graph_folds(state))
        .with("folded", program_folds(state))
        .with("mode", state.mode.as_ref().and_then(|mode| mode.link()))
        .with("embed", flag(views.embedded))
        .with("edited", flag(text.is_none() && state.typed))
        .with("text", text);
    let keys = state.mode.iter().flat_map(|mode| mode.link_keys());
    keys.fold(link, |link, (key, value)| link.with(key, value))
}

/// What the address bar holds. A mode's result stands in for the input, which may be confidential.
pub fn of_page(state: &State) -> Link {
    let link = link_to(state);
    let Some(result) = state.mode_result() else { return link };
    Link::new()
        .with("name", Some(result.name))
        .with("strategy", link.get("strategy"))
        .with("text", link::pack(&result.text))
}

/// Whether a link is to the file of this name as it stands, which was too big to go in.
pub fn leaves_out_file(link: &Link, name: &str) -> bool {
    link.get("name") == Some(name) && link.get("text").is_none() && !link.is_set("edited")
}

pub fn destination(link: &Link) -> Destination {
    let keys = link.get("views").unwrap_or_default();
    let panes = Pane::ALL.into_iter().filter(|pane| keys.split('-').any(|key| key == pane.key()));
    let mut views = Views::showing(panes);
    match (link.is_set("inspect"), link.get("views")) {
        (true, Some(_)) => views = views.in_inspect(),
        (inspect, _) => views.inspecting = inspect,
    }
    views.lowered = link.is_set("lowered");
    let toggled = if views.inspecting { &mut views.hides_code } else { &mut views.instructions };
    *toggled = link.is_set("instructions");
    views.embedded = link.is_set("embed");
    let folded = link.get("folded").unwrap_or_default().split('.');
    Destination {
        function: link.get("function").and_then(|index| index.parse().ok()),
        place: link.get("step").map(StagePosition::parse).unwrap_or_default(),
        selection: link.get("select").and_then(named_subject),
        views: Some(views),
        graph_folds: link.get("folds").map(named_folds),
        graph_instructions: Some(link.is_set("graph-instructions")),
        program_folds: folded.filter_map(|index| Some(Id::new(index_in(index)?))).collect(),
        strategy: Some(link.get("strategy").and_then(Strategy::named).unwrap_or_default()),
        irreducible: Some(link.get("irreducible").and_then(Irreducible::named).unwrap_or_default()),
        mode: link.get("mode").map(String::from),
        macros: Macros::parse(link.get("macros").unwrap_or_default()).into(),
        other_file: other_file(link),
        ..Destination::default()
    }
}

/// Nothing, if the graph is folded as it opens.
fn graph_folds(state: &State) -> Option<String> {
    let folds = &state.graph.folds;
    if state.fold_scope == FoldScope::Neighbourhood {
        return Some(NEAR_SELECTION.into());
    }
    let stretches = folds.stretches().map(|fold| format!("{}-{}", fold.start, fold.end));
    let is_own =
        state.fold_scope == FoldScope::Manual && *folds != state.analysis.as_ref()?.overview;
    is_own.then(|| Vec::from_iter(stretches).join("."))
}

fn named_folds(text: &str) -> (FoldScope, Vec<Range<u32>>) {
    let stretch = |text: &str| {
        let (start, end) = text.split_once('-')?;
        Some(start.parse().ok()?..end.parse().ok()?)
    };
    let scope = if text == NEAR_SELECTION { FoldScope::Neighbourhood } else { FoldScope::Manual };
    (scope, text.split('.').filter_map(stretch).collect())
}

fn program_folds(state: &State) -> Option<String> {
    let sorted = BTreeSet::from_iter(state.program_folds.iter().map(|id| id.index()));
    (!sorted.is_empty()).then(|| Vec::from_iter(sorted.iter().map(usize::to_string)).join("."))
}

/// An index that an id can hold.
fn index_in(text: &str) -> Option<usize> {
    text.parse::<i32>().ok()?.try_into().ok()
}

fn other_file(link: &Link) -> Option<File> {
    let text = link::unpack(link.get("other")?).ok()?;
    Some(File::text(link.get("other-name").unwrap_or("after"), &text))
}

fn subject_name(subject: Subject) -> String {
    let (kind, index) = match subject {
        Subject::Edge(edge) => return format!("edge.{}.{}", edge.from.index(), edge.to.index()),
        Subject::Block(block) => ("block", block.index()),
        Subject::Label(id) => ("loop", id.index()),
        Subject::Statement(id) => ("item", id.index()),
        Subject::Trampoline(id) => ("trampoline", id.index()),
    };
    format!("{kind}.{index}")
}

fn named_subject(name: &str) -> Option<Subject> {
    let mut parts = name.split('.');
    let kind = parts.next()?;
    let mut index = || index_in(parts.next()?);
    Some(match kind {
        "edge" => Subject::Edge(Edge { from: Id::new(index()?), to: Id::new(index()?) }),
        "block" => Subject::Block(Id::new(index()?)),
        "loop" => Subject::Label(Id::new(index()?)),
        "item" => Subject::Statement(Id::new(index()?)),
        "trampoline" => Subject::Trampoline(Id::new(index()?)),
        _ => return None,
    })
}

pub fn file(link: &Link) -> Result<File, Diagnostic> {
    let name = link.get("name").unwrap_or("link");
    let missing = || {
        let message =
            format!("`{name}` was too big for the address to hold, so it is not what is shown");
        Diagnostic::new(message, "open the file itself")
    };
    Ok(File::text(name, &link::unpack(link.get("text").ok_or_else(missing)?)?))
}

/// The whole address of a link.
pub fn url_of(state: &State, embedded: bool) -> String {
    let address = browser::window().location().href().unwrap_or_default();
    let page = address.split('#').next().unwrap_or_default();
    format!("{page}{}", link_to(state).with("embed", embedded.then_some("1")).fragment())
}

/// Packs a text once, however many steps are taken in it.
pub fn packed(text: &Rc<IndexedText>) -> Option<String> {
    thread_local! {
        static LAST: RefCell<(Weak<IndexedText>, Option<String>)> = RefCell::default();
    }
    LAST.with_borrow_mut(|last| {
        if !last.0.ptr_eq(&Rc::downgrade(text)) {
            *last = (Rc::downgrade(text), link::pack(&text.string));
        }
        last.1.clone()
    })
}
