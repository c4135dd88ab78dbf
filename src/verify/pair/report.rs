//! What the checker finds.

use super::{Likeness, Witness};
use crate::ir::Function;
use serde::{Deserialize, Serialize};

/// What is found of two files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    /// The functions that were held against each other.
    pub functions: Vec<Checked>,
    /// What keeps the files from being called alike, apart from those functions.
    pub doubts: Vec<String>,
}

/// What is found of two functions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checked {
    /// BEFORE's and AFTER's.
    pub functions: [Function; 2],
    /// How they compare.
    pub outcome: Outcome,
}

/// How two functions compare.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    /// For one lane, AFTER does on every path what BEFORE does.
    Alike(Likeness),
    /// On this path it does not.
    Different(Witness),
    /// Why neither can be shown.
    Undecided(String),
}

/// A verdict alone. That of several parts is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Conclusion {
    /// Proved alike.
    Alike,
    /// Neither of the others.
    Undecided,
    /// A path shows a difference.
    Different,
}

impl Conclusion {
    /// `alike`, `undecided` or `different`.
    pub fn name(self) -> &'static str {
        ["alike", "undecided", "different"][self as usize]
    }
}

impl Outcome {
    /// Its kind.
    pub fn conclusion(&self) -> Conclusion {
        match self {
            Self::Alike(_) => Conclusion::Alike,
            Self::Different(_) => Conclusion::Different,
            Self::Undecided(_) => Conclusion::Undecided,
        }
    }
}

impl Report {
    /// The verdict on the files as wholes.
    pub fn conclusion(&self) -> Conclusion {
        let least = if self.doubts.is_empty() { Conclusion::Alike } else { Conclusion::Undecided };
        self.functions.iter().map(|it| it.outcome.conclusion()).fold(least, Ord::max)
    }

    /// Why the files are not called alike, in a sentence. None if they are.
    pub fn objection(&self) -> Option<String> {
        let worst = self.functions.iter().rev().max_by_key(|it| it.outcome.conclusion());
        match worst.map(|it| (&it.functions[0].name, &it.outcome)) {
            Some((name, Outcome::Different(witness))) => {
                Some(format!("in `{name}`, {}", witness.difference))
            }
            Some((name, Outcome::Undecided(reason))) => Some(format!("in `{name}`, {reason}.")),
            _ => self.doubts.first().map(|doubt| format!("{doubt}.")),
        }
    }
}
