//! What the hooks cost, against the limits in docs/performance.md. It fails if one is missed.
//!
//! `cargo bench --bench hooks` measures an ordinary home, `-- scale` a far bigger and busier one, and
//! `-- checkpoints` what a call that may write adds.
#![allow(clippy::unwrap_used, reason = "a failed step of set-up should end the benchmark on the spot")]

mod cases;
mod checkpoints;
mod measure;
mod report;
mod rival;
mod scale;
mod status;
mod world;

use std::env;
use std::process::ExitCode;

use crate::measure::{Job, interleave, peak, wall};
use crate::report::Report;
use crate::world::{Size, World};

const ROUNDS: usize = 300;
const MEMORY_ROUNDS: usize = 5;

fn main() -> ExitCode {
    let args: Vec<_> = env::args().skip(1).collect();
    if let [first, command @ ..] = &args[..]
        && first == measure::WEIGH
    {
        return measure::weigh(command);
    }
    let mut report = Report::default();
    // Cargo adds `--bench`.
    match args.iter().find(|arg| !arg.starts_with('-')).map(String::as_str) {
        None => usual(&mut report),
        Some("scale") => scale::run(&mut report),
        Some("checkpoints") => checkpoints::run(&mut report),
        Some(other) => {
            eprintln!("There is no benchmark called `{other}`. Give `scale`, `checkpoints` or nothing.");
            return ExitCode::FAILURE;
        }
    }
    report.finish()
}

fn usual(report: &mut Report) {
    let world = World::new(Size::USUAL);
    let cases = cases::all(&world);
    let crowded = status::scene();
    let jobs: Vec<Job> = cases.iter().map(|case| case.job(&world)).chain([status::job(&crowded)]).collect();
    let empty = [measure::empty(&world.scene)];
    let all = || empty.iter().chain(&jobs);
    let (times, peaks) = (interleave(all(), wall, ROUNDS), interleave(all(), peak, MEMORY_ROUNDS));
    cases::prove_work(&world, &cases);

    let unit = report.yardstick(&times[0]);
    report.table(&Size::USUAL.to_string(), &["Median", "Ratio", "Limit", "Peak memory", "Limit"]);
    report.row(measure::EMPTY, &[report::ms(unit), report::times(1.0)]);
    let limits = cases.iter().map(|case| (case.name(), case.hook.ratio, case.hook.megabytes));
    let limits = limits.chain([(status::NAME.to_owned(), status::RATIO, status::MEGABYTES)]);
    for (((name, ratio, megabytes), time), peak) in limits.zip(&times[1..]).zip(&peaks[1..]) {
        let [ratio, most] = report.limit(&name, time.median() / unit, ratio, report::times);
        let [peak, room] = report.limit(&name, peak.max(), megabytes, report::mb);
        report.row(&name, &[report::ms(time.median()), ratio, most, peak, room]);
    }
}
