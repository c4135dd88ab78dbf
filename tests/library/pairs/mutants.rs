//! Real structurizers' output is alike, and its mutants that run otherwise are not.
//! `MUTANT_ROUNDS=100` tries a hundred times as many.

use super::machine::Machine;
use super::tools::{piped, structurizecfg};
use super::{assert_alike, edited};
use fastrand::Rng;
use structurizer::generate::{Computation, Family};
use structurizer::read::{Source, check_pair};
use structurizer::verify::pair::Conclusion;
use structurizer::write::spirv;
use structurizer::{Function, Graph, Id, Strategy, structurize};

const PROGRAMS: u64 = 4;
const MUTANTS: usize = 12;
const RUNS: u64 = 8;

/// Changes one line: a flag, the order of a branch's targets, or a value that a phi takes.
fn mutant(text: &str, rng: &mut Rng) -> Option<String> {
    let lines = Vec::from_iter(text.split_inclusive('\n'));
    let at = rng.usize(..lines.len());
    let (line, words) =
        (lines[at], Vec::from_iter(lines[at].split([' ', ',', '\n']).filter(|it| !it.is_empty())));
    let swapped = |a: &str, b: &str| {
        let word = |piece: &str| match piece.trim_end_matches([' ', ',', '\n']) {
            word if word == a => edited(piece, a, b),
            word if word == b => edited(piece, b, a),
            _ => piece.into(),
        };
        String::from_iter(line.split_inclusive(' ').map(word))
    };
    let changed = match words[..] {
        ["br", "i1", _, _, yes, _, no] | ["OpBranchConditional", _, yes, no] => swapped(yes, no),
        ["OpStore", _, "%true"] | [_, _, "OpPhi", "%bool", ..] | [_, _, "OpVariable", _, _, _] => {
            swapped("%true", "%false")
        }
        [_, _, "OpPhi", "%uint", value, ..] | ["OpStore", _, value]
            if value.starts_with("%uint_") =>
        {
            swapped(value, "%uint_1")
        }
        [_, _, "phi", "i1", ..] => swapped("true", "false"),
        [_, _, "phi", _, _, value, ..] => {
            edited(line, &format!("[ {value},"), ["[ undef,", "[ %seed,"][rng.usize(..2)])
        }
        _ => return None,
    };
    (changed != line).then(|| [&lines[..at], &[&changed], &lines[at + 1..]].concat().concat())
}

fn try_mutants(pair: impl Fn(&Graph, u64) -> [String; 2]) {
    let rounds = std::env::var("MUTANT_ROUNDS").map_or(1, |it| it.parse().unwrap());
    let (mut differing, mut witnessed) = (0, 0);
    for seed in 0..PROGRAMS * rounds {
        let family = [Family::Shader, Family::Goto][seed as usize % 2];
        let [before, after] =
            pair(&family.generate(12 + 4 * (seed % PROGRAMS) as usize, seed), seed);
        let runs = |text| {
            let machine = Machine::new(text);
            Vec::from_iter((0..RUNS).map(|seed| machine.run(seed)))
        };
        let (expected, mut rng) = (runs(&before), Rng::with_seed(seed));
        assert_eq!(runs(&after), expected, "seed {seed}");
        assert_alike(&before, &after);
        let mutants = Vec::from_iter(
            (0..100 * MUTANTS).filter_map(|_| mutant(&after, &mut rng)).take(MUTANTS),
        );
        for mutant in mutants.iter().filter(|mutant| runs(mutant) != expected) {
            let conclusion =
                check_pair([before.as_bytes(), mutant.as_bytes()]).unwrap().conclusion();
            assert_ne!(conclusion, Conclusion::Alike, "seed {seed}:\n{mutant}");
            differing += 1;
            witnessed += u64::from(conclusion == Conclusion::Different);
        }
    }
    println!("{witnessed} of the {differing} mutants that run otherwise got a witness");
    assert!(differing >= 10 * rounds && 100 * witnessed >= 99 * differing);
}

#[test]
fn of_structurizecfg() {
    try_mutants(|graph, seed| {
        let before = Computation::new(graph, |block| seed << 32 | block.index() as u64).llvm();
        let after = structurizecfg(&before);
        [before, after]
    });
}

#[test]
fn of_spirv_opt() {
    try_mutants(|graph, seed| {
        let program = structurize(graph, Strategy::Lean, &mut ()).program;
        let before = spirv::to_bytes(&Function::numbered("main", graph.clone()), &program).unwrap();
        let passes = ["--merge-return", ["--ssa-rewrite", "--merge-blocks"][seed as usize / 2 % 2]];
        let after = piped("spirv-opt", &[passes[0], passes[1], "-", "-o", "-"], &before).unwrap();
        [before, after].map(|bytes| Source::decode(&bytes).unwrap().text.into_owned())
    });
}
