//! Gives every strategy any graph, and the checker their programs.

#![no_main]

#[path = "../tests/library/structure/sound.rs"]
mod sound;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sound::check(bytes));
