//! Logs whose threads come between each other's prefixes and messages.

use super::{data, functions};
use structurizer::debug::compare::{Outcome, compare};
use structurizer::read::Source;

const SEEDS: u64 = 40;
const LOGS: [&str; 4] = ["bytecode", "search", "swap", "waterfall"];

/// What one thread writes in each call: a prefix, then a message.
fn calls(name: &str, thread: usize) -> Vec<String> {
    let log = String::from_utf8(data(&format!("files/{name}.log"))).unwrap();
    let calls = |line: &str| match line.strip_prefix("vkd3d:").and_then(|line| line.split_once(':'))
    {
        Some((_, rest)) => {
            let (function, message) = rest.split_once(' ').unwrap();
            vec![format!("vkd3d:{thread}:{function} "), format!("{message}\n")]
        }
        None => vec![format!("{line}\n")],
    };
    log.lines().flat_map(calls).collect()
}

/// Four threads, of which another takes over after one call in `quantum`, on average.
fn torn(seed: u64, quantum: u32) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let thread = |id| calls(LOGS[random.usize(..LOGS.len())], id).into_iter();
    let mut threads: Vec<_> = (100..104).map(thread).collect();
    let (mut log, mut running) = (String::new(), 0);
    while !threads.is_empty() {
        if running >= threads.len() || random.u32(..quantum) == 0 {
            running = random.usize(..threads.len());
        }
        match threads[running].next() {
            Some(call) => log += &call,
            None => _ = threads.remove(running),
        }
    }
    log
}

#[test]
fn torn_logs_never_differ_and_mostly_agree_in_full() {
    let graphs = LOGS.map(|name| functions(&data(&format!("files/{name}.log"))).remove(0).graph);
    for (quantum, least_whole) in [(1, 50), (3, 75), (30, 95)] {
        let mut whole = 0;
        for seed in 0..SEEDS {
            let log = torn(seed, quantum);
            let module = Source::of_text(&log).unwrap().parse().unwrap();
            assert_eq!(module.functions.len() + module.problems.len(), 4, "{log}");
            assert!(
                module.problems.iter().all(|it| it.message.starts_with("two threads")),
                "{log}"
            );
            for function in &module.functions {
                let comparison = compare(function).unwrap();
                assert!(
                    graphs.iter().any(|graph| graph.edges().eq(function.graph.edges())),
                    "{log}"
                );
                assert!(comparison.agrees(), "{}\n{log}", comparison.summary());
                whole +=
                    u64::from(comparison.outcomes.iter().all(|it| matches!(it, Outcome::Agrees)));
            }
        }
        assert!(100 * whole >= least_whole * 4 * SEEDS, "{whole} whole at {quantum}");
    }
}

#[test]
fn a_torn_log_still_shows_a_real_difference() {
    let log = torn(1, 3).replace("Block 2 dominates: 2", "Block 2 dominates: 1 2");
    assert!(functions(log.as_bytes()).iter().all(|function| !compare(function).unwrap().agrees()));
}
