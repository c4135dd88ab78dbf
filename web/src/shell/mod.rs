//! Everything around the views: bars, columns, dialogs and keys.

mod band;
mod dialogs;
mod help;
mod keys;
mod notice;
mod panes;
mod search;
mod stages;
mod status;
mod strategy;
mod top;
mod why;

pub use band::Band;
pub use dialogs::Dialogs;
pub use keys::Keys;
pub use notice::{NoticeBar, UnsavedBar};
pub use panes::Panes;
pub use status::Status;
pub use top::{TopBar, restore_theme};
