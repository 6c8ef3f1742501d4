//! A seeded mutation fuzzer for our own parsers. No input is ever run.
//!
//! For a longer run: `FUZZ_ROUNDS=100000 FUZZ_SEED=7 cargo test --test faults fuzz -- --nocapture`.

mod mutate;
mod parsers;

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

const ROUNDS: u64 = 400;
/// That of a hook's main thread.
const STACK: usize = 8 << 20;
/// An input that takes this long is kept to be looked at. It fails nothing, since the machine may just be busy.
const SLOW: Duration = Duration::from_secs(1);

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |number| number.parse().unwrap())
}

/// Gives `parse` each input that once broke it, and then mutants of `seeds`. It must not panic.
fn fuzz(name: &str, seeds: &[String], words: &str, parse: impl Fn(&str) + Sync) {
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz");
    fs::create_dir_all(&kept).unwrap();
    let words: Vec<_> = words.split('¦').collect();
    let mut random = fastrand::Rng::with_seed(setting("FUZZ_SEED", 1));
    let mutants = (0..setting("FUZZ_ROUNDS", ROUNDS)).map(|_| mutate::mutant(&mut random, seeds, &words));
    let found =
        parsers::rows(include_str!("found.jsonl")).filter_map(|row| Some(row[name].as_str()?.to_owned()));
    let try_one = |(round, input): (usize, String)| {
        // A stack overflow or a hang leaves no other trace of its cause.
        let (latest, began) = (kept.join(format!("{name}-latest")), Instant::now());
        fs::write(&latest, &input).unwrap();
        let panicked = panic::catch_unwind(AssertUnwindSafe(|| parse(&input))).is_err();
        if panicked || began.elapsed() > SLOW {
            let file = kept.join(format!("{name}-{round}"));
            fs::rename(&latest, &file).unwrap();
            println!(
                "{} after {:.1?}: {}",
                if panicked { "panicked" } else { "slow" },
                began.elapsed(),
                file.display()
            );
        }
        panicked
    };
    let run = || found.chain(mutants).enumerate().map(try_one).filter(|panicked| *panicked).count();
    let panics = thread::scope(|scope| {
        thread::Builder::new().stack_size(STACK).spawn_scoped(scope, run).unwrap().join()
    });
    assert_eq!(panics.unwrap(), 0, "mend the parser, and add a short input to tests/faults/fuzz/found.jsonl");
}
