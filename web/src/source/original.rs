//! The source that a shader embeds. Its lines select the code that they became, and the reverse.

use super::colours;
use super::editor::{ROW, numbers};
use crate::state::{Action, ByAddress, use_dispatcher, use_selector};
use crate::widgets::use_list_window;
use foldhash::HashSet;
use structurizer::ir::{BlockId, FileId, Function, Id, SourceLine};
use structurizer::read::Format;
use structurizer::story::Story;
use structurizer::trace::Subject;
use web_sys::HtmlSelectElement;
use yew::prelude::*;

/// The most characters that are shown of a line.
const MAX_COLUMNS: usize = 1000;

/// The file to show first, if the module embeds any.
pub fn main_file(function: &Function) -> Option<FileId> {
    let first = function.source_line(BlockId::ENTRY).map(|line| line.file);
    first
        .into_iter()
        .chain(function.sources.ids())
        .find(|&file| function.sources[file].text.is_some())
}

#[derive(Properties, PartialEq)]
pub struct OriginalProps {
    pub story: ByAddress<Story>,
    pub main_file: FileId,
}

#[component]
pub fn Original(OriginalProps { story, main_file }: &OriginalProps) -> Html {
    let (dispatcher, function) = (use_dispatcher(), &story.function);
    let (subject, picked) = use_selector(|state| {
        let focus = state.moment.as_ref().and_then(|moment| moment.focus.first().copied());
        (state.selection.or(focus), state.source_line)
    });
    let has_text = |file: &FileId| function.sources.get(*file).is_some_and(|it| it.text.is_some());
    let place = use_memo((story.clone(), subject), |(story, subject)| {
        story.names().source_line(subject.filter(|&it| story.has(it))?)
    });
    let place = picked.or(*place).filter(|line| has_text(&line.file));
    // A choice of file holds until the selection moves.
    let choice = use_state_eq(|| None);
    let chosen = choice.filter(|(_, then)| *then == place).map(|(file, _)| file).filter(has_text);
    let file = chosen.or(place.map(|line| line.file)).unwrap_or(*main_file);
    let lines = use_memo((story.clone(), file), |(story, file)| {
        let text = story.function.sources[*file].text.iter().flat_map(|text| text.lines());
        Vec::from_iter(text.map(|line| String::from_iter(line.chars().take(MAX_COLUMNS))))
    });
    let window = use_list_window(lines.len(), ROW);
    let shown = place.or(function.source_line(BlockId::ENTRY)).filter(|line| line.file == file);
    use_effect_with((story.clone(), shown), {
        let window = window.clone();
        move |(_, shown)| {
            shown
                .iter()
                .for_each(|line| window.reveal(line.number as usize - 1..line.number as usize))
        }
    });
    let of_block: HashSet<_> = match subject {
        Some(Subject::Block(block)) if block.index() < function.graph.len() => {
            lines_of(function, block).collect()
        }
        _ => HashSet::default(),
    };
    let at = |index: usize| SourceLine { file, number: index as u32 + 1 };
    let look = |index| {
        let class = if place == Some(at(index)) { "selected" } else { "focus" };
        (
            index,
            classes!((place == Some(at(index)) || of_block.contains(&at(index))).then_some(class)),
        )
    };
    let looks: Vec<_> = window.rows().map(look).collect();
    let rows = looks.iter().map(|(index, look)| {
        let (story, line) = (story.clone(), at(*index));
        let onclick = dispatcher.callback(move |_| {
            let mut blocks = story.function.graph.blocks();
            let block = blocks.find(|&block| lines_of(&story.function, block).any(|it| it == line));
            Action::PickLine(block.map(Subject::Block), line)
        });
        let text = colours::line(&lines[*index], Some(Format::Code));
        html! { <div class={classes!("line", look.clone())} {onclick}>{ text }</div> }
    });
    let rows = html! { <div class="lines">{ numbers(&looks) }<div>{ for rows }</div></div> };
    let width = |line: &String| line.len() + 3 * line.matches('\t').count();
    let columns = lines[window.rows()].iter().map(width).max().unwrap_or(0);
    let track = html! { <div class="columns" style={format!("--columns:{columns}")} /> };
    let files: Vec<_> = function.sources.ids().filter(has_text).collect();
    let options = files.iter().map(
        |&it| html! { <option selected={it == file}>{ &*function.sources[it].path }</option> },
    );
    let onchange = {
        let files = files.clone();
        move |event: Event| {
            let index = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
            choice.set(files.get(index as usize).map(|&file| (file, place)));
        }
    };
    html! {<>
        if files.len() > 1 { <select class="field files" aria-label="Embedded file" {onchange}>{ for options }</select> }
        <div class="editor original" style={format!("--digits:{}", lines.len().max(10).ilog10() + 1)}>
            { window.view("code", "Original source", rows, track) }
        </div>
    </>}
}

fn lines_of(function: &Function, block: BlockId) -> impl Iterator<Item = SourceLine> {
    let own = function.instructions[block].iter().filter_map(|instruction| instruction.line);
    own.chain(function.blocks[block].exit_line)
}
