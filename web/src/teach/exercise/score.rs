//! How a round has gone so far.
//!
//! The tab's own storage keeps it, so that it outlasts a reload but is in no link that is shared.

use super::RoundOptions;
use crate::browser;
use crate::state::State;
use crate::teach::quiz::{AnswerOutcome, Quiz};
use std::hash::BuildHasher;
use web_sys::Storage;

/// By their digits in storage.
const OUTCOMES: [AnswerOutcome; 3] =
    [AnswerOutcome::Right, AnswerOutcome::Corrected, AnswerOutcome::Shown];
/// Follows the digits if the open question has had a wrong answer.
const ERRED: char = '!';

#[derive(Clone, Default)]
pub struct Score {
    key: String,
    /// One for each question that is settled.
    pub outcomes: Vec<AnswerOutcome>,
    /// The question after those has had a wrong answer.
    pub has_erred: bool,
}

fn storage() -> Option<Storage> {
    browser::window().session_storage().ok()?
}

impl Score {
    /// That of a round of so many questions on the function on screen.
    pub fn resume(options: RoundOptions, state: &State, questions: usize) -> Self {
        let run = (
            &state.text.string,
            state.choice.function,
            state.strategy.name(),
            state.irreducible.name(),
        );
        let run = foldhash::fast::FixedState::default().hash_one(run);
        let key = format!("structurizer:{}.{run:x}", options.link());
        let stored = storage().and_then(|it| it.get_item(&key).ok()?).unwrap_or_default();
        let outcomes = stored.chars().map_while(|it| OUTCOMES.get(it.to_digit(10)? as usize));
        let outcomes = outcomes.copied().take(questions).collect();
        Self { key, outcomes, has_erred: stored.ends_with(ERRED) }
    }

    /// Takes in an attempt at the first question that was not settled.
    pub fn note(&mut self, quiz: &Quiz) {
        self.outcomes.extend(quiz.outcome);
        self.has_erred = quiz.has_erred && quiz.outcome.is_none();
        self.save();
    }

    pub fn clear(&mut self) {
        (self.outcomes, self.has_erred) = Default::default();
        self.save();
    }

    /// If storage is full or off, the score lasts as long as the round is on screen.
    fn save(&self) {
        let mut stored: String = self.outcomes.iter().map(|&it| (it as u8).to_string()).collect();
        stored.extend(self.has_erred.then_some(ERRED));
        storage().map(|storage| storage.set_item(&self.key, &stored));
    }
}
