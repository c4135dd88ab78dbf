//! The scrolling, folding list of rows. It reads no store, so it can show any story.

use super::boxes::RowsInSight;
use super::folding::{Folds, UnfoldedRows};
use super::highlights::RowHighlights;
use super::mentions::Mentions;
use super::place::use_place;
use super::readable::{CodeSource, use_readable};
use super::spread::{Spread, use_room};
use super::{ROW, enclosing, route, row};
use crate::state::{ByAddress, Direction};
use crate::widgets::{ListWindow, counted, use_list_window};
use std::rc::Rc;
use structurizer::ir::SourceLine;
use structurizer::program::StatementId;
use structurizer::story::{Explanation, Moment, Story};
use structurizer::trace::Subject;
use structurizer::view::draw::Overlay;
use structurizer::view::listing::{Line, Mark, Row, RowOptions, Symbol};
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
    #[prop_or_default]
    pub code: Option<CodeSource>,
}

#[component]
pub fn ProgramView(props: &ProgramViewProps) -> Html {
    let ProgramViewProps { story, moment, options, explanation, .. } = props;
    let node = use_node_ref();
    let readable = use_readable(props.code.clone(), &node);
    let listed = use_memo(readable.is_none().then(|| (moment.clone(), *options)), |wanted| {
        wanted.iter().flat_map(|(moment, options)| moment.rows(story, *options)).collect()
    });
    let rows = readable.as_ref().map_or(listed, |readable| readable.rows.clone());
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
            .with_words(readable.clone())
    });
    let highlights = use_memo(
        (ByAddress(visible.rows.clone()), explanation.clone(), props.overlay.clone()),
        |(rows, explanation, overlay)| {
            RowHighlights::new(
                rows,
                moment,
                explanation.as_deref(),
                overlay.as_deref(),
                readable.is_some(),
            )
        },
    );
    let window = use_list_window(visible.len(), ROW);
    // The chosen name, and the row that was last gone to, hold for one layout of the rows.
    let (chosen, visited) = (use_state(|| None), use_state(|| None));
    let code = props.code.as_ref().map(|source| source.code.clone());
    let symbol = Option::clone(&chosen).filter(|(of, _)| *of == code).map(|(_, symbol)| symbol);
    let choose = Callback::from(move |symbol: Option<Symbol>| {
        chosen.set(symbol.map(|it| (code.clone(), it)))
    });
    let mentions = use_memo((readable.clone().map(ByAddress), symbol), |(readable, symbol)| {
        Some(Mentions::new(readable.as_ref()?, (*symbol)?))
    });
    let visit =
        Option::clone(&visited).filter(|it: &ByAddress<Visit>| Rc::ptr_eq(&it.rows, &visible.rows));
    let go = Callback::from({
        let rows = visible.rows.clone();
        move |index| visited.set(Some(ByAddress(Rc::new(Visit { rows: rows.clone(), index }))))
    });
    use_reveal(props, &visible, (highlights.row, visit.clone()), &window, &folds, &set_folds);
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
    let choose_name = choose.reform(Some);
    let words = |index: usize, choose: Option<&Callback<Symbol>>| match &readable {
        Some(readable) if readable.is_continued(index) => {
            html! { <span class="words continued">{ readable.words(index, symbol, choose) }</span> }
        }
        Some(readable) => row::with_glyph(
            story,
            &visible.rows[index],
            Classes::new(),
            readable.words(index, symbol, choose),
        ),
        None => row::words(story, &visible.rows[index]),
    };
    let visited = visit.map(|visit| visit.index).filter(|_| symbol.is_some());
    let key = window.keys();
    let rows = |positions| {
        let slice = RowsInSight::new(&visible, positions);
        let rows = slice.positions.clone().map(|position| {
            let index = visible.index(position);
            // A row is lit for what it takes the place of too, but for no block that only starts there.
            let others =
                visible.subjects(index).skip(1).filter(|it| !matches!(it, Subject::Block(_)));
            let others = others.map(|subject| classes(&Row { subject, ..visible.rows[index] }));
            let class = classes!(
                classes(&visible.rows[index]),
                Vec::from_iter(others),
                (visited == Some(index)).then_some("focus")
            );
            let row = view(
                props,
                &slice,
                position,
                class,
                &highlights,
                &toggle,
                words(index, Some(&choose_name)),
            );
            html! { <key={key(position)}>{ row }</> }
        });
        html! { <>{ slice.boxes(story, classes) }<div class="rows">{ for rows }</div>{ route::view(&slice, &stops) }</> }
    };
    let listed = if spread.is_some() { 0..0 } else { window.rows() };
    let (slice, in_sight) = (RowsInSight::new(&visible, listed.clone()), window.in_sight());
    let (base, room) = (slice.base, enclosing::room(&visible, in_sight.len().min(listed.len())));
    html! {<>
        <div ref={node} class="program" onkeydown={keys(props, visible.clone(), toggle.clone())}>
            { window.view("listing", "Program", rows(listed), Html::default()) }
            if let Some(spread) = &spread { { spread.view(rows) } }
            { enclosing::view(&slice, in_sight.start, room, |index| words(index, None), &go) }
            if base > 0 { <span class="depth">{ counted(base as usize, "level") }{ " in" }</span> }
        </div>
        if let Some((mentions, readable)) = Option::as_ref(&mentions).zip(readable.as_ref()) {
            { mentions.view(&story.function, readable, &go, choose.reform(|_| None)) }
        }
    </>}
}

/// A row that the user has asked to see.
struct Visit {
    rows: Rc<Vec<Row>>,
    index: usize,
}

fn view(
    props: &ProgramViewProps,
    slice: &RowsInSight,
    position: usize,
    class: Classes,
    highlights: &RowHighlights,
    toggle: &Callback<StatementId>,
    words: Html,
) -> Html {
    let visible = slice.visible;
    let row @ &Row { subject, statement, .. } = visible.at(position);
    let block = if let Line::Block(block) = row.line {
        Some(props.story.names().block(block).into_owned())
    } else {
        None
    };
    // A lowered trampoline has two rows, and is still one trampoline.
    let is_new_mark = || {
        is_first_of_subject(visible, position)
            || visible.at(position.saturating_sub(1)).mark.is_none()
    };
    let mark = row.mark.filter(|_| !row.line.closes() && is_new_mark()).map(Mark::name);
    let index = visible.index(position);
    let badge_of = |subject: &Subject| props.overlay.as_ref()?.badges.get(subject);
    let badge = highlights.badge(index).or_else(|| match &visible.readable {
        Some(readable) => readable.subjects(index).iter().find_map(badge_of),
        None => badge_of(&subject).filter(|_| is_first_of_subject(visible, position)),
    });
    let onpick = props.onpick.as_ref().unwrap_or(&props.onselect);
    let line = visible.readable.as_ref().and_then(|readable| readable.line(index).source);
    let (onclick, is_picked) = match props.code.as_ref().zip(line) {
        Some((code, line)) => {
            (code.onpick.reform(move |_| (subject, line)), code.line == Some(line))
        }
        None => (onpick.reform(move |_| Some(subject)), false),
    };
    let is_statement = matches!(row.line, Line::Code | Line::Source);
    let class = classes!(class, is_statement.then_some("statement"), is_picked.then_some("focus"));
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
            { words }
            if let Some(badge) = badge { <span class="remark">{ badge }</span> }
            if folded > 0 {
                <button class="fold" tabindex="-1" aria-expanded="false" onclick={fold}>{ counted(folded, "line") }</button>
                if visible.rows[index + folded + 1].line != Line::Else { <span class="muted">{ "}" }</span> }
            } else if row.closer.is_some() {
                <button class="fold" tabindex="-1" aria-expanded="true" aria-label="Fold" title="Fold" onclick={fold} />
            }
            { visible.readable.as_ref().map(|readable| readable.blocks(&props.story, index, props.selection, onpick)) }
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
                .filter(|&position| is_first_of_subject(&visible, position))
                // In readable code, a block's copies may stand apart from it.
                .find(|&position| {
                    let first = || {
                        visible.find(visible.at(position).subject).map(|it| visible.position(it))
                    };
                    visible.readable.is_none() || first() == Some(position)
                });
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
    Line(SourceLine),
}

/// Unfolds and scrolls to the step's subject or the selection, whichever changed last.
#[hook]
fn use_reveal(
    props: &ProgramViewProps,
    visible: &Rc<UnfoldedRows>,
    lit_row_and_visit: (Option<usize>, Option<ByAddress<Visit>>),
    window: &ListWindow,
    folds: &Rc<Folds>,
    set_folds: &Callback<Folds>,
) {
    let (lit_row, visit) = lit_row_and_visit;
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
    use_memo(props.code.as_ref().and_then(|code| code.line), |line| {
        wanted.borrow_mut().splice(..0, line.map(RevealTarget::Line));
    });
    use_memo(visit, |visit| {
        wanted.borrow_mut().splice(..0, visit.as_ref().map(|visit| RevealTarget::Row(visit.index)));
    });
    // Many lines of code may stand for one thing, and one that is in sight will do.
    let in_sight = window
        .in_sight()
        .rev()
        .skip(1)
        .filter(|_| visible.readable.is_some())
        .map(|it| visible.index(it));
    let found = wanted.borrow().iter().find_map(|target| match *target {
        RevealTarget::Subject(subject) => {
            let is_own = |&index: &usize| {
                visible.rows[index].subject == subject && !visible.rows[index].line.closes()
            };
            in_sight.clone().find(is_own).or_else(|| visible.find(subject))
        }
        RevealTarget::Line(line) => {
            let readable = visible.readable.as_ref()?;
            in_sight
                .clone()
                .chain(0..visible.rows.len())
                .find(|&index| readable.line(index).source == Some(line))
        }
        RevealTarget::Row(index) => (index < visible.rows.len()).then_some(index),
    });
    let room = enclosing::room(visible, window.in_sight().len());
    let uncovered = move |position: usize| position.saturating_sub(room)..position + 1;
    if let Some(position) = found.map(|index| visible.position(index)) {
        window.anticipate(uncovered(position));
    }
    let (visible, window, folds, set_folds) =
        (visible.clone(), window.clone(), folds.clone(), set_folds.clone());
    let drawn = window.rows();
    use_effect(move || {
        let subjects = wanted.take();
        let Some(index) = found else { return };
        let position = visible.position(index);
        if visible.index(position) == index {
            window.reveal(uncovered(position));
            let slice = RowsInSight::new(&visible, drawn);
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
