//! The scrolling, folding list of rows. It reads no store, so it can show any story.

use super::boxes::RowsInSight;
use super::folding::{Folds, UnfoldedRows};
use super::highlights::RowHighlights;
use super::place::use_place;
use super::spread::{Spread, use_room};
use super::{ROW, route, row};
use crate::state::{ByAddress, Direction};
use crate::widgets::{ListWindow, counted, use_list_window};
use std::rc::Rc;
use structurizer::program::StatementId;
use structurizer::story::{Explanation, Moment, Story};
use structurizer::trace::Subject;
use structurizer::view::draw::Overlay;
use structurizer::view::listing::{Line, Mark, Row, RowOptions};
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ProgramViewProps {
    pub story: ByAddress<Story>,
    pub moment: ByAddress<Moment>,
    pub options: RowOptions,
    pub selection: Option<Subject>,
    pub explanation: Option<ByAddress<Explanation>>,
    #[prop_or_default]
    pub overlay: Option<ByAddress<Overlay>>,
    pub onselect: Callback<Option<Subject>>,
    /// The folds and the way to change them, unless the view is to keep its own.
    #[prop_or_default]
    pub folds: Option<(Rc<Folds>, Callback<Folds>)>,
    /// Takes the clicks, which otherwise go to `onselect` as the keys do.
    #[prop_or_default]
    pub onpick: Option<Callback<Option<Subject>>>,
    /// It is on a projector, so it shows all that it can without scrolling.
    #[prop_or_default]
    pub is_presented: bool,
}

#[component]
pub fn ProgramView(props: &ProgramViewProps) -> Html {
    let ProgramViewProps { story, moment, options, explanation, .. } = props;
    let rows =
        use_memo((moment.clone(), *options), |(moment, options)| moment.rows(story, *options));
    // Items mean nothing in another story.
    let folds = use_state(|| (story.clone(), Rc::new(Folds::default())));
    let set_folds = Callback::from({
        let (folds, story) = (folds.setter(), story.clone());
        move |next: Folds| folds.set((story.clone(), next.into()))
    });
    let folds = if folds.0 == *story { folds.1.clone() } else { Rc::default() };
    let (folds, set_folds) = props.folds.clone().unwrap_or((folds, set_folds));
    let visible = use_memo((ByAddress(rows), folds.clone()), |(rows, folds)| {
        UnfoldedRows::new(rows.0.clone(), folds, options.has_instructions)
    });
    let highlights = use_memo(
        (ByAddress(visible.rows.clone()), explanation.clone(), props.overlay.clone()),
        |(rows, explanation, overlay)| {
            RowHighlights::new(rows, moment, explanation.as_deref(), overlay.as_deref())
        },
    );
    let window = use_list_window(visible.len(), ROW);
    use_reveal(props, &visible, highlights.row, &window, &folds, &set_folds);
    let node = use_node_ref();
    let spread = use_room(&node, props.is_presented).and_then(|room| {
        let route = explanation.as_ref().map_or(&[][..], |explanation| &explanation.route);
        Spread::new(story, &visible.rows, options.has_instructions, room, |index, row| {
            highlights.stands_out(index, row)
                || route.contains(&row.subject)
                || props.selection == Some(row.subject)
        })
    });
    let visible = spread.as_ref().map_or(visible, |spread| spread.visible.clone());
    let stops =
        use_memo((ByAddress(visible.clone()), explanation.clone()), |(visible, explanation)| {
            route::locate(
                visible,
                explanation.as_ref().map_or(&[], |explanation| &explanation.route),
            )
        });

    let toggle =
        set_folds.reform(move |statement: StatementId| &*folds ^ &Folds::from_iter([statement]));
    let classes = |row: &Row| {
        classes!(
            highlights.is_focus(row).then_some("focus"),
            (highlights.is_related(row) && !row.line.closes() && !row.line.is_inside_block())
                .then_some("related"),
            (props.selection == Some(row.subject) && !row.line.is_inside_block())
                .then_some("selected"),
        )
    };
    let rows = |positions| {
        let slice = RowsInSight::new(&visible, positions);
        let rows = slice.positions.clone().map(|position| {
            view(props, &slice, position, classes(visible.at(position)), &highlights, &toggle)
        });
        html! { <>{ slice.boxes(story, classes) }<div class="rows">{ for rows }</div>{ route::view(&slice, &stops) }</> }
    };
    let listed = if spread.is_some() { 0..0 } else { window.rows() };
    let base = RowsInSight::new(&visible, listed.clone()).base;
    html! {
        <div ref={node} class="program" onkeydown={keys(props, visible.clone(), toggle.clone())}>
            { window.view("listing", "Program", rows(listed), Html::default()) }
            if let Some(spread) = &spread { { spread.view(rows) } }
            if base > 0 { <span class="depth">{ counted(base as usize, "level") }{ " in" }</span> }
        </div>
    }
}

fn view(
    props: &ProgramViewProps,
    slice: &RowsInSight,
    position: usize,
    class: Classes,
    highlights: &RowHighlights,
    toggle: &Callback<StatementId>,
) -> Html {
    let visible = slice.visible;
    let row @ &Row { subject, statement, .. } = visible.at(position);
    let block = if let Line::Block(block) = row.line {
        Some(props.story.names().block(block).into_owned())
    } else {
        None
    };
    // A lowered trampoline has two rows, and is still one trampoline.
    let mark = row.mark.filter(|_| is_first_of_subject(visible, position)).map(Mark::name);
    let index = visible.index(position);
    let own_badge = props.overlay.as_ref().and_then(|overlay| overlay.badges.get(&subject));
    let badge =
        highlights.badge(index).or(own_badge.filter(|_| is_first_of_subject(visible, position)));
    let onclick = props.onpick.as_ref().unwrap_or(&props.onselect).reform(move |_| Some(subject));
    let folded = visible.folded_under(position);
    let fold = toggle.reform(move |event: MouseEvent| {
        event.stop_propagation();
        statement
    });
    let is_described = matches!(row.line, Line::Trampoline(_));
    html! {
        <div class={classes!("row", class, (highlights.row == Some(index)).then_some("focus"), is_described.then_some("described"))}
            style={format!("padding-left:{}px", slice.left(row))}
            data-block={block} data-mark={mark} {onclick}>
            { row::words(&props.story, row) }
            if let Some(badge) = badge { <span class="remark">{ badge }</span> }
            if folded > 0 {
                <button class="fold" tabindex="-1" aria-expanded="false" onclick={fold}>{ counted(folded, "line") }</button>
                if visible.rows[index + folded + 1].line != Line::Else { <span class="muted">{ "}" }</span> }
            } else if row.closer.is_some() {
                <button class="fold" tabindex="-1" aria-expanded="true" aria-label="Fold" title="Fold" onclick={fold} />
            }
        </div>
    }
}

fn is_first_of_subject(visible: &UnfoldedRows, position: usize) -> bool {
    let row = visible.at(position);
    !row.line.closes() && (position == 0 || visible.at(position - 1).subject != row.subject)
}

/// Up and Down move the selection, and Enter or Z folds it.
fn keys(
    props: &ProgramViewProps,
    visible: Rc<UnfoldedRows>,
    toggle: Callback<StatementId>,
) -> Callback<KeyboardEvent> {
    let (selection, onselect) = (props.selection, props.onselect.clone());
    let explanation = props.explanation.clone();
    // Under an overlay, Enter is for the mode.
    let is_picking = props.overlay.is_some();
    Callback::from(move |event: KeyboardEvent| {
        // An edge has no row, but its jump or its source has.
        let related = explanation.iter().flat_map(|it| it.route.iter().chain(&it.related));
        let here = (selection.iter().chain(related))
            .find_map(|&subject| visible.find(subject))
            .map(|index| visible.position(index));
        let go = |direction: Direction| {
            let next = direction
                .around(here, visible.len())
                .find(|&position| is_first_of_subject(&visible, position));
            onselect.emit(next.map(|position| visible.at(position).subject));
        };
        match (event.key().as_str(), here.map(|position| visible.at(position))) {
            ("ArrowUp", _) => go(Direction::Back),
            ("ArrowDown", _) => go(Direction::Forward),
            ("Enter" | "z", Some(row))
                if row.closer.is_some() && (event.key() == "z" || !is_picking) =>
            {
                toggle.emit(row.statement)
            }
            _ => return,
        }
        event.prevent_default();
    })
}

enum RevealTarget {
    Subject(Subject),
    Row(usize),
}

/// Unfolds and scrolls to the step's subject or the selection, whichever changed last.
#[hook]
fn use_reveal(
    props: &ProgramViewProps,
    visible: &Rc<UnfoldedRows>,
    lit_row: Option<usize>,
    window: &ListWindow,
    folds: &Rc<Folds>,
    set_folds: &Callback<Folds>,
) {
    // What is not drawn yet stays wanted until the next render.
    let wanted = use_mut_ref(Vec::new);
    use_memo((props.moment.clone(), props.overlay.clone()), |(moment, overlay)| {
        let (focus, witnesses) = match overlay {
            Some(overlay) => (&overlay.focus, &overlay.witnesses),
            None => (&moment.focus, &moment.witnesses),
        };
        let subjects = focus.iter().take(1).chain(witnesses).chain(focus).take(8);
        let targets = subjects.map(|&subject| RevealTarget::Subject(subject));
        *wanted.borrow_mut() = lit_row.map(RevealTarget::Row).into_iter().chain(targets).collect();
    });
    if use_place(&props.story, visible, window) {
        wanted.borrow_mut().clear();
    }
    use_memo((props.selection, props.options), |(selection, _)| {
        let route = props.explanation.iter().flat_map(|explanation| explanation.route.first());
        wanted
            .borrow_mut()
            .splice(..0, selection.iter().chain(route).copied().map(RevealTarget::Subject));
    });
    // Folds that come with a story, as from a link, are meant to stay.
    use_memo(props.story.clone(), |_| wanted.borrow_mut().retain(|_| folds.is_empty()));
    let found = wanted.borrow().iter().find_map(|target| match *target {
        RevealTarget::Subject(subject) => visible.find(subject),
        RevealTarget::Row(index) => (index < visible.rows.len()).then_some(index),
    });
    if let Some(position) = found.map(|index| visible.position(index)) {
        window.anticipate(position..position + 1);
    }
    let (visible, window, folds, set_folds) =
        (visible.clone(), window.clone(), folds.clone(), set_folds.clone());
    use_effect(move || {
        let subjects = wanted.take();
        let Some(index) = found else { return };
        let position = visible.position(index);
        if visible.index(position) == index {
            window.reveal(position..position + 1);
            let slice = RowsInSight::new(&visible, window.rows());
            if slice.positions.contains(&position) {
                window.reveal_column(slice.left(visible.at(position)), 32);
            } else {
                *wanted.borrow_mut() = subjects;
            }
        } else {
            *wanted.borrow_mut() = subjects;
            set_folds.emit(
                &*folds
                    - &visible.around(index).map(|index| visible.rows[index].statement).collect(),
            );
        }
    });
}
