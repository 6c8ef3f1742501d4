//! A seeded mutation fuzzer for our own parsers. No input is ever run.
//!
//! For a longer run: `FUZZ_ROUNDS=100000 FUZZ_SEED=7 cargo test --test e2e faults::fuzz -- --nocapture`.

mod mutate;
mod parsers;
mod view;

use std::fs::File;
use std::os::unix::fs::FileExt;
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

fn on_a_hooks_stack(work: impl FnOnce() + Send) {
    thread::scope(|scope| drop(thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work).unwrap()));
}

/// Gives `parse` each input that once broke it, and then mutants of `seeds`. It must not panic.
fn fuzz(name: &str, seeds: &[String], words: &str, parse: impl Fn(&str) + Send) {
    on_a_hooks_stack(|| fuzz_here(name, seeds, words, parse));
}

fn fuzz_here(name: &str, seeds: &[String], words: &str, parse: impl Fn(&str)) {
    let (seed, rounds) = (setting("FUZZ_SEED", 1), setting("FUZZ_ROUNDS", ROUNDS));
    let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz");
    fs::create_dir_all(&kept).unwrap();
    let words: Vec<_> = words.split('¦').collect();
    let mut random = fastrand::Rng::with_seed(seed);
    let mutants = (0..rounds).map(|_| mutate::mutant(&mut random, seeds, &words));
    let found =
        parsers::rows(include_str!("found.jsonl")).filter_map(|row| Some(row[name].as_str()?.to_owned()));
    // A stack overflow or a hang leaves no other trace of its cause. It is written in place: emptying a file each
    // round would have the filesystem flush it.
    let latest = File::create(kept.join(format!("{name}-{seed}-latest"))).unwrap();
    let mut panics = 0;
    for (round, input) in found.chain(mutants).enumerate() {
        latest.write_all_at(input.as_bytes(), 0).and_then(|()| latest.set_len(input.len() as u64)).unwrap();
        let began = Instant::now();
        let panicked = panic::catch_unwind(AssertUnwindSafe(|| parse(&input))).is_err();
        let took = began.elapsed();
        if panicked || took > SLOW {
            let file = kept.join(format!("{name}-{seed}-{round}"));
            fs::write(&file, &input).unwrap();
            println!("{} after {took:.1?}: {}", if panicked { "panicked" } else { "slow" }, file.display());
        }
        panics += usize::from(panicked);
    }
    println!("{name}: {rounds} rounds with seed {seed}");
    assert_eq!(panics, 0, "mend the parser, and add a short input to tests/faults/fuzz/found.jsonl");
}
