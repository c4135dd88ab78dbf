//! Keeping the user's place and text: in links, in the browser's history and in its storage.

mod address;
mod entry;
mod history;
mod kept;
mod link;
mod list;
mod restore;
mod served;
mod share;
pub mod storage;

pub use address::url_of;
pub use history::HistorySync;
pub use link::{Link, pack, unpack};
pub use list::KeptList;
pub use share::{Share, save_text};
