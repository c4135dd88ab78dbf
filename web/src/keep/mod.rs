//! Keeping the user's place and text: in links, in the browser's history and in its storage.

mod address;
mod history;
mod link;
mod share;
pub mod storage;

pub use address::url_of;
pub use history::HistorySync;
pub use link::{Link, pack, unpack};
pub use share::Share;
