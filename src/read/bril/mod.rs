//! Bril, the language of Cornell's compiler course, as text and as JSON.

mod blocks;
mod form;
pub mod json;
mod meaning;
pub mod text;

pub use form::pair;
pub use meaning::Bril;
