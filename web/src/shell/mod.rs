//! Everything around the views: bars, transport, narration, dialogs and keys.

mod dialogs;
mod help;
mod keys;
mod legend;
mod narration;
mod notice;
mod panes;
mod search;
mod stages;
mod status;
mod top;
mod transport;
mod why;

pub use dialogs::Dialogs;
pub use keys::Keys;
pub use legend::Kind;
pub use narration::{Stepper, mention, phrase, sentence};
pub use notice::{Notice, fault};
pub use panes::{Panes, frame};
pub use stages::StageBar;
pub use status::Status;
pub use top::{TopBar, restore_theme};
pub use transport::{Controls, Move};
