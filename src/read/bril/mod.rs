//! Bril, the language of Cornell's compiler course, as text and as JSON.

mod blocks;
pub mod json;
pub mod text;
