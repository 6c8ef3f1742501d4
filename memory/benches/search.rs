//! How long a search takes among 10,000 notes: `cargo bench -p harness-memory`.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use base::Home;
use harness_memory::{SearchArgs, Store};

const NOTES: usize = 10_000;
const VOCABULARY: f64 = 20_000.0;
const RUNS: usize = 101;

/// Words as uneven as a language's, less the commonest, which a question drops as filler.
fn words(random: &mut fastrand::Rng, count: usize) -> String {
    let mut word = || format!("w{}", (30.0 * (VOCABULARY / 30.0).powf(random.f64())) as u32);
    (0..count).map(|_| word()).collect::<Vec<_>>().join(" ")
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let store = Store::open(&Home::at(folder.path().into(), folder.path().join("home")))?;
    let random = &mut fastrand::Rng::with_seed(1);
    let add = |number: usize, random: &mut fastrand::Rng| -> Result<()> {
        let text = format!("---\ndescription: {}\n---\n{}\n", words(random, 10), words(random, 50));
        Ok(fs::write(store.file(&format!("knowledge/n{number}.md"))?, text)?)
    };
    let search = |random: &mut fastrand::Rng| -> Result<Duration> {
        let (args, started) = (SearchArgs { query: words(random, 6), limit: None }, Instant::now());
        ensure!(!harness_memory::search(&store, &args)?.0.is_empty(), "nothing was found");
        Ok(started.elapsed())
    };

    (0..NOTES).try_for_each(|number| add(number, random))?;
    report("building the index", vec![search(random)?]);
    report("a search", (0..RUNS).map(|_| search(random)).collect::<Result<_>>()?);
    let after_a_change =
        (NOTES..NOTES + RUNS).map(|number| add(number, random).and_then(|()| search(random)));
    report("a search that first looks at every file", after_a_change.collect::<Result<_>>()?);
    Ok(())
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    println!("{what}: median {:.1?}, fastest {:.1?}", times[times.len() / 2], times[0]);
}
