//! Finds blocks by their name or by the text of an instruction.

use crate::browser;
use crate::state::{Action, use_store};
use crate::widgets::{counted, query_field};
use structurizer::ir::BlockId;
use structurizer::story::Story;
use structurizer::trace::Subject;
use yew::prelude::*;

const SHOWN: usize = 60;

#[component]
pub fn Search() -> Html {
    let (store, node, query) = (use_store(), use_node_ref(), use_state(String::new));
    let Some(story) = store.story() else {
        return html! { <p>{ "There is no graph to search." }</p> };
    };
    let found = find(story, query.trim());
    let choose = Callback::from({
        let store = store.clone();
        move |block| {
            store.dispatch(Action::Select(Some(Subject::Block(block))));
            store.dispatch(Action::Show(None));
        }
    });
    let items = found.iter().take(SHOWN).map(|&(block, instruction)| {
        html! {
            <button onclick={choose.reform(move |_| block)}>
                <b>{ &*story.names().block(block) }</b><span class="muted">{ instruction }</span>
            </button>
        }
    });
    let onenter = found.first().map(|&(block, _)| choose.reform(move |()| block));
    html! {
        <div ref={&node} class="contents" onkeydown={browser::arrows_move_focus(&node, "input, button")}>
            { query_field("A block's name, or part of an instruction", &query, onenter) }
            <div class="matches">{ for items }</div>
            <p class="muted" role="status">
                { counted(found.len(), "block") }if found.len() > SHOWN { { format!(", the first {SHOWN} listed") } }
            </p>
        </div>
    }
}

/// The blocks that match whatever the case: whole names, then parts of names, then instructions.
fn find<'a>(story: &'a Story, query: &str) -> Vec<(BlockId, &'a str)> {
    let (function, names) = (&story.function, story.names());
    let query = query.to_lowercase();
    let matches = |text: &str| text.to_lowercase().contains(&query);
    let rank = |block| {
        let name = names.block(block);
        if matches(&name) {
            return Some((u8::from(name.len() != query.len()), block, ""));
        }
        let condition = function.blocks.get(block)?.condition;
        let texts = function.instructions[block].iter().map(|line| line.text).chain(condition);
        Some((2, block, texts.map(|text| function.text(text)).find(|text| matches(text))?))
    };
    let mut found: Vec<_> = story.structure.prepared.graph.blocks().filter_map(rank).collect();
    found.sort_unstable();
    found.into_iter().map(|(_, block, text)| (block, text)).collect()
}
