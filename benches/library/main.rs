//! The library in one process: `cargo bench --bench library [-- PART [ARGUMENT]...]`.
//!
//! The parts share one binary, so that they link once. Each says what arguments it takes.

mod code;
mod debugging;
mod findings;
mod read;
mod structurize;
#[path = "../support/mod.rs"]
mod support;

/// The program's allocator.
#[global_allocator]
static MEMORY: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Part = fn(&[String]);

const PARTS: [(&str, Part); 5] = [
    ("structurize", structurize::run),
    ("read", read::run),
    ("code", code::run),
    ("findings", |_| findings::run()),
    ("debugging", |_| debugging::run()),
];

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|it| it != "--bench"));
    match arguments.split_first() {
        None => PARTS.iter().for_each(|(_, run)| run(&[])),
        Some((name, rest)) => {
            PARTS.iter().find(|part| part.0 == name).expect("a part has that name").1(rest);
        }
    }
}
