//! Readable code.

mod examples;
mod machine;
mod programs;

use crate::read::{file, read, try_read};
use programs::Program;
use structurizer::generate::Family;
use structurizer::read::Source;
use structurizer::strategy::{Irreducible, Names, Options, Strategy, Structure};
use structurizer::view::listing::Code;

/// The code of a file's first function, one line per row and without its heading.
fn code_with(
    bytes: impl AsRef<[u8]>,
    options: impl Into<Options>,
    is_lowered: bool,
    columns: usize,
) -> String {
    let function = &read(bytes)[0];
    let structure = &Structure::of(function, options);
    let code = Code::new(Names { function, structure }, is_lowered).unwrap();
    let laid_out = code.rows(columns);
    let lines = laid_out.rows.iter().zip(&laid_out.pieces).map(|(row, piece)| {
        let words: String = code.tokens(piece).iter().map(|token| code.text(token)).collect();
        format!("{}{}\n", "  ".repeat(row.depth as usize), words.trim_end())
    });
    lines.collect()
}

fn seeds() -> u64 {
    std::env::var("SEEDS").map_or(100, |count| count.parse().unwrap())
}

/// Runs seeded programs, and the code that they become under each strategy in turn.
fn assert_code_runs_as_its_instructions(is_plain: bool, write: fn(&Program) -> String) {
    const BLOCKS_RUN: usize = 60;
    let seeds = seeds();
    let (mut events, mut returns) = (0, 0);
    for seed in 0..seeds {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let shape = rng.choice(Family::ALL).unwrap().generate(rng.usize(3..14), seed);
        let (program, strategy) =
            (Program::new(&shape, is_plain, rng), rng.choice(Strategy::ALL).unwrap());
        let (text, (expected, has_returned)) = (write(&program), program.run(BLOCKS_RUN));
        let options =
            Options { irreducible: rng.choice(Irreducible::ALL).unwrap(), ..strategy.into() };
        let code = code_with(&text, options, rng.bool(), rng.usize(30..200));
        let mut found = machine::run(&format!("{{{code}}}"), 8 * BLOCKS_RUN);
        found.truncate(if has_returned { usize::MAX } else { expected.len() });
        assert_eq!(found, expected, "seed {seed}, {strategy:?}\n{text}\n{code}");
        (events, returns) = (events + expected.len() as u64, returns + u64::from(has_returned));
    }
    assert!(events > 3 * seeds && returns > seeds / 4, "the programs do too little");
}

#[test]
fn code_runs_as_its_llvm_does() {
    assert_code_runs_as_its_instructions(false, Program::llvm);
}

#[test]
fn code_runs_as_its_spirv_does() {
    assert_code_runs_as_its_instructions(false, Program::spirv);
}

#[test]
fn code_runs_as_its_bril_does() {
    assert_code_runs_as_its_instructions(true, Program::bril);
}

#[test]
fn garbled_instructions_still_give_code() {
    let (mut rng, mut written) = (fastrand::Rng::with_seed(1), 0);
    for name in ["loop.spvasm", "swap.dxil", "count.bril", "swap.log"] {
        let bytes = file(name);
        let text = Source::decode(&bytes).unwrap().text;
        let words: Vec<_> = text.split_inclusive([' ', '(', ',']).collect();
        for _ in 0..seeds() {
            let mut garbled = words.clone();
            for _ in 0..3 {
                let [from, to] = [(); 2].map(|()| rng.usize(..words.len()));
                garbled[to] = if rng.bool() { words[from] } else { "" };
            }
            for function in try_read(garbled.concat()).iter().flat_map(|module| &module.functions) {
                let structure = &Structure::of(function, Strategy::Lean);
                let code = Code::new(Names { function, structure }, true);
                written += u64::from(code.is_some_and(|code| !code.rows(40).rows.is_empty()));
            }
        }
    }
    assert!(written > seeds());
}
