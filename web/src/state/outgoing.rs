//! What Export and Share give out: what is shown, which may be a mode's result and not the input.

use super::{Destination, State, use_store};
use crate::input::{IndexedText, Input, TextFile};
use crate::worker::Analysis;
use std::rc::Rc;
use structurizer::debug::findings::Linter;
use structurizer::read::{Format, Source};
use structurizer::story::Story;
use structurizer::strategy::Strategy;
use yew::prelude::*;

pub struct Outgoing {
    pub state: Rc<State>,
    /// The state holds only the mode's result.
    pub is_result: bool,
}

#[hook]
pub fn use_outgoing() -> Outgoing {
    let store = use_store();
    let result = store.mode_result();
    let alone = use_memo((result, store.strategy), |(result, strategy)| {
        Some(Rc::new(State::showing(result.clone()?, *strategy)))
    });
    let state = Option::clone(&alone).unwrap_or_else(|| State::clone(&store).into());
    Outgoing { state, is_result: alone.is_some() }
}

impl State {
    /// A state that has opened this file and nothing else, at its last step.
    fn showing(file: TextFile, strategy: Strategy) -> Self {
        let module = Source::decode(file.text.as_bytes()).and_then(|source| source.parse());
        let text = IndexedText::new(file.text.clone()).into();
        let input = Input { files: [file.into()].into(), ..Input::default() };
        let mut state = Self { input, text, strategy, ..Self::default() };
        if let Some(function) = module.into_iter().flat_map(|module| module.functions).next() {
            let linter = Linter::new(Format::Cfg, &state.text.string, strategy);
            state.show(
                &Destination::default(),
                Analysis::of(Story::record(function, strategy), &linter),
            );
            state.update_light();
        }
        state
    }
}
