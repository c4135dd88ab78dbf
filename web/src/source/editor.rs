//! The text, line by line. While it is small enough, an invisible text field lies over the lines.

use super::colours;
use super::typing::{self, use_tab_key};
use crate::input::{IndexedText, MAX_EDITABLE};
use crate::state::{Action, ByAddress, use_dispatcher, use_selector};
use crate::widgets::{ListWindow, use_list_window};
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use structurizer::ir::Span;
use structurizer::read::{Format, Source};
use structurizer::teach::lesson::Lesson;
use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

pub const ROW: u32 = 20;
/// The width of the ruler in characters, as the style sheet has it.
const RULER: usize = 100;
/// The most characters shown of a line that cannot be edited.
const MAX_COLUMNS: usize = 4000;

#[component]
pub fn Editor() -> Html {
    let dispatcher = use_dispatcher();
    let (ByAddress(text), generation) =
        use_selector(|state| (ByAddress(state.text.clone()), state.generation));
    let (error, selected, focus) =
        use_selector(|state| (state.faulty_span(), state.selected_span(), state.focus_span()));
    let (start, choice, is_drawn) = use_selector(|state| {
        let is_drawn = state.story_of_text().is_some();
        (state.function_span().unwrap_or_default(), state.choice, is_drawn)
    });
    let lit = use_selector(|state| state.mode.as_ref().map(|mode| mode.lit_lines().to_vec()));
    let (text, lit) = (&text, lit.unwrap_or_default());
    let format = use_selector(|state| state.summary.format);
    let window = use_list_window(text.line_count(), ROW);
    let place = selected.map(|span| text.lines_of(span));
    let is_typing = use_mut_ref(|| false);
    let focus = focus.filter(|_| place.is_none());
    let target = error.or(selected).or(focus);
    let focus = focus.map(|span| text.lines_of(span));
    let (sheet, ruler) = (use_node_ref(), use_node_ref());
    use_effect_with((generation, choice, is_drawn), {
        let reveal = revealer(&window, &ruler, text, &is_typing);
        move |_| reveal(start)
    });
    use_memo((target, generation), |(target, _)| {
        target.filter(|_| !*is_typing.borrow()).map(|span| window.anticipate(text.lines_of(span)))
    });
    use_effect_with((target, generation), {
        let reveal = revealer(&window, &ruler, text, &is_typing);
        move |(target, _)| target.iter().copied().for_each(reveal)
    });
    let select_line = dispatcher.callback(Action::SelectLine);
    let faulty = error.map(|span| text.lines_of(span));
    let look = |line| {
        classes!(
            holds(&place, line).then_some("selected"),
            (holds(&focus, line) || lit.contains(&line)).then_some("focus"),
            holds(&faulty, line).then_some("faulty"),
        )
    };
    let looks: Vec<_> = window.rows().map(|line| (line, look(line))).collect();
    let lines = looks.iter().map(|&(line, ref look)| {
        let code = code(text, line, format, error.filter(|_| holds(&faulty, line)));
        html! { <div class={classes!("line", look.clone())}>{ code }</div> }
    });
    let onclick = select_line.reform({
        let (sheet, first) = (sheet.clone(), window.rows().start);
        move |event: MouseEvent| {
            let top = sheet.cast::<Element>().map_or(0.0, |it| it.get_bounding_client_rect().y());
            first + (f64::from(event.client_y()) - top) as usize / ROW as usize
        }
    });
    let rows = html! {
        <div ref={sheet} class="lines" aria-hidden={text.is_editable().then_some("true")} {onclick}>
            { numbers(&looks) }
            <div>{ for lines }</div>
        </div>
    };
    let wanted = text.lines_of(target.unwrap_or(start)).start;
    let columns = columns(text, window.rows().chain([wanted]));
    let field = html! {
        <>
            <div class="columns" style={format!("--columns:{columns}")} />
            if text.is_editable() {
                <TextArea text={text.string.clone()} onedit={dispatcher.callback(Action::Edit)} {select_line}
                    ontyping={move |typing| *is_typing.borrow_mut() = typing} />
            }
        </>
    };
    let digits = text.line_count().max(10).ilog10() + 1;
    html! {
        <div class={classes!("editor", (digits > 3).then_some("long"))} style={format!("--digits:{digits}")}>
            { window.view("code", "Source text", rows, field) }
            <span ref={ruler} class="ruler" />
        </div>
    }
}

fn holds(lines: &Option<Range<usize>>, line: usize) -> bool {
    lines.as_ref().is_some_and(|lines| lines.contains(&line))
}

/// The gutter. Lines of one look share an element, as a browser pays for each.
pub fn numbers(looks: &[(usize, Classes)]) -> Html {
    let runs = looks.chunk_by(|a, b| a.1 == b.1).map(|run| {
        let numbers: String = run.iter().map(|(line, _)| format!("{}\n", line + 1)).collect();
        html! { <div class={run[0].1.clone()}>{ numbers }</div> }
    });
    html! { <div class="numbers" aria-hidden="true">{ for runs }</div> }
}

/// Scrolls to a span, but never away from someone who is typing.
fn revealer(
    window: &ListWindow,
    ruler: &NodeRef,
    text: &Rc<IndexedText>,
    is_typing: &Rc<RefCell<bool>>,
) -> impl Fn(Span) + use<> {
    let (window, text, is_typing) = (window.clone(), text.clone(), is_typing.clone());
    let ruler = ruler.clone();
    move |span| {
        if !*is_typing.borrow() {
            window.reveal(text.lines_of(span));
            // A log's lines start with a long prefix, which this scrolls out of the way.
            let width = ruler.cast::<Element>().map_or(0, |ruler| ruler.client_width() as usize);
            let columns = (text.line_and_column(span).1 - 1).min(MAX_EDITABLE);
            window.reveal_column((columns * width / RULER) as u32, 4);
        }
    }
}

/// Enough columns for these lines, so that the text field never scrolls by itself.
fn columns(text: &IndexedText, lines: impl Iterator<Item = usize>) -> usize {
    let width = |line| {
        let line = &text.string[text.line(line)];
        shown(text, line).bytes().map(|byte| if byte == b'\t' { 4 } else { 1 }).sum()
    };
    lines.map(width).max().unwrap_or(0)
}

fn shown<'a>(text: &IndexedText, part: &'a str) -> &'a str {
    let end = part.char_indices().nth(MAX_COLUMNS).filter(|_| !text.is_editable());
    end.map_or(part, |(end, _)| &part[..end])
}

/// A line in its colours, or with its fault marked.
fn code(text: &IndexedText, line: usize, format: Option<Format>, error: Option<Span>) -> Html {
    let [before, fault, after] =
        text.split_line(line, error.unwrap_or_default()).map(|part| shown(text, part));
    if error.is_some() {
        return html! { <>{ before }<mark>{ fault }</mark>{ after }</> };
    }
    colours::line(after, format)
}

#[derive(Properties, PartialEq)]
struct TextAreaProps {
    text: Rc<str>,
    onedit: Callback<Rc<str>>,
    select_line: Callback<usize>,
    ontyping: Callback<bool>,
}

#[component]
fn TextArea(TextAreaProps { text, onedit, select_line, ontyping }: &TextAreaProps) -> Html {
    let (node, dispatcher) = (use_node_ref(), use_dispatcher());
    // Setting the value resets the caret and the undo history, so it is set only when it differs.
    use_effect_with((node.clone(), text.clone()), |(node, text)| {
        let field = node.cast::<HtmlTextAreaElement>();
        field.filter(|field| field.value() != **text).inspect(|field| field.set_value(text));
    });
    use_effect_with((), {
        let ontyping = ontyping.clone();
        |()| move || ontyping.emit(false)
    });
    let tab_key = use_tab_key(&node);
    let field = |event: &Event| event.target_unchecked_into::<HtmlTextAreaElement>();
    let oninput = onedit.reform(move |event: InputEvent| field(&event).value().into());
    let onpaste = {
        let (onedit, open) = (onedit.clone(), dispatcher.callback(Action::Paste));
        move |event: Event| {
            let copied = crate::opening::pasted_text(&event);
            // A lesson brings its own graph, and would mean nothing among this one's lines.
            if Lesson::is_one(&copied) {
                event.prevent_default();
                field(&event).blur().ok();
                return open.emit(copied);
            }
            // Spans refer to the text without its line numbers and the like, so that is what is shown.
            let source = Source::of_text(&copied).ok();
            let pasted = source.as_ref().map_or(&*copied, |source| &source.text);
            if pasted.len() > MAX_EDITABLE {
                event.prevent_default();
                onedit.emit(typing::with_selection_replaced(&field(&event), pasted).into());
            } else if pasted != copied {
                event.prevent_default();
                typing::insert(pasted);
            }
        }
    };
    html! {
        <textarea ref={node} aria-label="Source" wrap="off" spellcheck="false" autocapitalize="off"
            autocomplete="off" aria-description={typing::TAB_HELP} onkeydown={tab_key.onkeydown}
            onpointerdown={tab_key.onpointerdown} onfocusout={tab_key.onfocusout} {oninput} {onpaste}
            onfocus={ontyping.reform(|_| true)} onblur={ontyping.reform(|_| false)}
            onscroll={move |event| field(&event).scroll_to_with_x_and_y(0.0, 0.0)}
            onclick={select_line.reform(|event: MouseEvent| event.offset_y() as usize / ROW as usize)} />
    }
}
