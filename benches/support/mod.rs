//! What the benchmarks share.

use std::hint::black_box;
use std::time::{Duration, Instant};

/// The best time of `job` in milliseconds, over at least three runs and about `budget`.
pub fn best_time<T>(budget: Duration, mut job: impl FnMut() -> T) -> f64 {
    let (start, mut best, mut runs) = (Instant::now(), Duration::MAX, 0);
    while runs < 3 || start.elapsed() < budget {
        let began = Instant::now();
        drop(black_box(job()));
        (best, runs) = (best.min(began.elapsed()), runs + 1);
    }
    best.as_secs_f64() * 1e3
}

/// `SEED` picks other graphs than those of the published figures.
pub fn first_seed() -> u64 {
    std::env::var("SEED").map_or(2027, |seed| seed.parse().expect("SEED is a number"))
}
