//! Gives the readers any bytes. The content picks the reader, so the seeds decide which is tried.

#![no_main]

#[path = "../tests/library/read/sound.rs"]
mod sound;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| sound::check(bytes));
