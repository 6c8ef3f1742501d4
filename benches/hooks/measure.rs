//! Launching programs in turn, and what they took.

use std::env;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::sync::LazyLock;
use std::time::Instant;

use support::{Output, Scene, binary};
use wait4::Wait4;

/// The argument that makes this program a launcher that reports peak memory.
pub const WEIGH: &str = "--weigh";
/// What tables call [`empty`].
pub const EMPTY: &str = "an empty static binary";
/// Rounds that fill the caches and are not counted.
const WARM_UP: usize = 2;

/// Runs a command on some input, and gives a figure and the command's output.
pub type Meter = fn(Command, &str) -> (f64, String);
/// Has one launch metered, checks what it printed, and gives the figure.
pub type Job<'a> = Box<dyn Fn(Meter) -> f64 + Sync + 'a>;

/// The figures of one job, sorted.
pub struct Samples(Vec<f64>);

impl Samples {
    pub fn new(mut figures: Vec<f64>) -> Self {
        figures.sort_by(f64::total_cmp);
        Self(figures)
    }

    pub fn pooled<'a>(all: impl Iterator<Item = &'a Self>) -> Self {
        Self::new(all.flat_map(|samples| samples.0.iter().copied()).collect())
    }

    pub fn percentile(&self, percent: usize) -> f64 {
        self.0[(self.0.len() * percent).div_ceil(100) - 1]
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    pub fn max(&self) -> f64 {
        self.percentile(100)
    }
}

/// Runs every job once a round, in a shuffled order, so that a busy moment weighs on all of them alike.
pub fn interleave<'a>(
    jobs: impl IntoIterator<Item = &'a Job<'a>>,
    meter: Meter,
    rounds: usize,
) -> Vec<Samples> {
    let mut jobs: Vec<_> = jobs.into_iter().map(|job| (job, Vec::new())).collect();
    let mut order: Vec<_> = jobs.iter_mut().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..WARM_UP + rounds {
        random.shuffle(&mut order);
        for (job, figures) in &mut order {
            figures.push(job(meter));
        }
    }
    jobs.into_iter().map(|(_, mut figures)| Samples::new(figures.split_off(WARM_UP))).collect()
}

/// Milliseconds from launch to exit. The input is in its pipe beforehand, so that only the program is timed.
pub fn wall(mut command: Command, input: &str) -> (f64, String) {
    let ((stdin, mut feed), (mut replies, stdout)) = (io::pipe().unwrap(), io::pipe().unwrap());
    feed.write_all(input.as_bytes()).unwrap();
    drop(feed);
    command.stdin(stdin).stdout(stdout);
    let mut reply = String::new();

    let start = Instant::now();
    let mut child = command.spawn().unwrap();
    drop(command);
    replies.read_to_string(&mut reply).unwrap();
    let status = child.wait().unwrap();
    let elapsed = start.elapsed();

    assert!(status.success(), "{status} for {input}");
    (elapsed.as_secs_f64() * 1e3, reply)
}

/// Peak resident megabytes. A child's peak starts from its parent's, so a fresh, small process launches it.
pub fn peak(command: Command, input: &str) -> (f64, String) {
    let mut launcher = Command::new(env::current_exe().unwrap());
    let output = Output::of(under(launcher.arg(WEIGH), &command), input);
    (output.stderr.trim().parse::<f64>().unwrap() / 1e6, output.success())
}

/// Has `launcher` start `command`, in that command's folder and environment.
pub fn under<'a>(launcher: &'a mut Command, command: &Command) -> &'a mut Command {
    launcher.arg(command.get_program()).args(command.get_args());
    launcher.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    launcher.current_dir(command.get_current_dir().unwrap())
}

/// The launcher's side of [`peak`].
pub fn weigh(command: &[String]) -> ExitCode {
    let used = Command::new(&command[0]).args(&command[1..]).spawn().unwrap().wait4().unwrap();
    eprintln!("{}", used.rusage.maxrss);
    if used.status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The yardstick: `fn main() {}`, optimised and, where the system allows it, static.
pub fn empty(scene: &Scene) -> Job<'_> {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
        let mut rustc = Command::new("rustc");
        rustc.args(["-", "-O", "-Cstrip=symbols", "-o"]).arg(binary("empty"));
        rustc.args(cfg!(target_os = "linux").then_some("-Ctarget-feature=+crt-static"));
        Output::of(&mut rustc, "fn main() {}").success();
        binary("empty")
    });
    Box::new(|meter| meter(scene.command(&*PROGRAM), "").0)
}
