//! Running a host with nobody watching: one prompt, a pinned model, and limits that hold.
//!
//! | Limit | Claude Code | Codex |
//! |---|---|---|
//! | Tools, read-only | the host, and the guard | its sandbox, and the guard |
//! | Subagents | the guard | the guard |
//! | Time, tokens | here | here |
//! | Dollars | the host | here, by the job's [`Price`] |

mod reviewing;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, mem};

use anyhow::{Context, Result, anyhow, bail, ensure};
use base::child::{Bounded, End, Finished};
use base::fence::Fence;
use base::leash::Leash;
use base::{Home, OrLog, Session, git, secrets, text};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

pub use self::reviewing::is_sandboxed;
use crate::usage::Tokens;
use crate::{DELEGATED, Host, Setup, Withheld};

/// A session's mark that says what `harness` started it for.
const PURPOSE: &str = "unattended";

#[derive(Debug, Clone)]
pub struct Job {
    pub host: Host,
    pub model: String,
    pub prompt: String,
    pub folder: PathBuf,
    /// What the run is for, such as `review` or `routine backup`. See [`purpose`].
    pub purpose: String,
    pub leash: Leash,
    pub ceilings: Ceilings,
    /// For a host that gives no cost.
    pub price: Option<Price>,
    /// The session of an earlier run in the same folder, to carry on from.
    pub resume: Option<String>,
    /// A JSON Schema for the answer. Codex takes only the strict form that [`object`] gives.
    pub schema: Option<Value>,
    /// More variables for the host and the commands that it runs.
    pub env: Vec<(String, String)>,
    /// Where it may write, whatever its tools. The host's own state is added.
    pub fence: Option<Fence>,
}

/// Spend is known only after a response, so a run can pass those ceilings by about one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ceilings {
    pub time: Duration,
    pub usd: Option<f64>,
    /// Counts all of [`Tokens`], subagents' included.
    pub tokens: Option<u64>,
}

/// What one token of each kind costs, in dollars.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Price {
    pub input: f64,
    pub cached: f64,
    pub output: f64,
}

/// What came of a run. One that failed has still spent something.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    /// The final message. With a schema, it is the JSON.
    pub text: String,
    pub session: Option<String>,
    pub tokens: Tokens,
    /// Claude Code's own figure, or else an estimate from the job's price.
    pub usd: Option<f64>,
    /// Why the run did not reach its end, as a whole clause.
    pub failure: Option<String>,
    pub commands: Commands,
}

/// How a run's shell commands have fared.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Commands {
    #[default]
    NoneTried,
    /// With what the first one printed.
    AllFailed(String),
    SomeWorked,
}

impl Commands {
    pub(crate) fn note(&mut self, worked: bool, output: &str) {
        if worked {
            *self = Self::SomeWorked;
        } else if *self == Self::NoneTried {
            *self = Self::AllFailed(text::one_line(&secrets::redact(output), 300));
        }
    }
}

/// How one host is run with nobody watching.
pub(crate) trait Unattended {
    /// Makes `command` run `job`, with our hooks inside.
    fn prepare(&self, job: &Job, run: &Headless, command: &mut Command) -> Result<Box<dyn Follower>>;

    /// The fence around the whole host. One that cannot set up its sandbox inside a fence gives that the folders instead.
    fn fence(&self, _job: &Job, _setup: &Setup) -> Option<Fence> {
        None
    }

    /// The options with which a session lacks these skills. The store is at `root`, and `scratch` may be made.
    fn without_skills(&self, withheld: Withheld, root: &Path, scratch: &Path) -> io::Result<Vec<String>>;

    /// Mends the report of a run that has ended.
    fn settle(&self, _session: &Session, _report: &mut Report) {}
}

/// What a headless run has been given.
pub(crate) struct Headless<'a> {
    pub setup: &'a Setup,
    /// The name of its leash.
    pub leash: &'a str,
    pub scratch: &'a Path,
    pub is_fenced: bool,
}

/// Follows one host's run, and keeps its report up to date.
pub(crate) trait Follower {
    fn event(&mut self, event: &Value, report: &mut Report);

    /// Takes in whatever the host tells in some other way than its output.
    fn poll(&mut self, _report: &mut Report, _is_over: bool) {}

    /// Whether the host said that the turn was complete.
    fn completed(&self) -> bool;
}

impl Job {
    /// A job that has no tools, ten minutes and no ceiling on spend.
    pub fn new(host: Host, model: &str, purpose: &str, prompt: impl Into<String>, folder: &Path) -> Self {
        Self {
            host,
            model: model.to_owned(),
            prompt: prompt.into(),
            folder: folder.to_owned(),
            purpose: purpose.to_owned(),
            leash: Leash::default(),
            ceilings: Ceilings { time: Duration::from_secs(600), usd: None, tokens: None },
            price: None,
            resume: None,
            schema: None,
            env: Vec::new(),
            fence: None,
        }
    }

    /// An error means that the host never started. Our hooks run inside, whether or not they are installed.
    pub fn run(&self, home: &Home) -> Result<Report> {
        let is_named = !self.model.trim().is_empty();
        ensure!(is_named, "name the model: a headless run never takes the host's default");
        ensure!(self.folder.is_dir(), "there is no folder {}", self.folder.display());
        let setup = Setup::new(self.host, home, &base::programs::folder()?);
        let (held, scratch) = (self.leash.hold(home)?, tempfile::tempdir()?);
        let mut command = Command::new(self.host.name());
        let (unattended, leash) = (self.host.unattended()?, held.name());
        let fence = unattended.fence(self, &setup);
        let run = Headless { setup: &setup, leash, scratch: scratch.path(), is_fenced: fence.is_some() };
        let mut follower = unattended.prepare(self, &run, &mut command)?;
        // What the session that started us left in the environment, a new one must not take for its own.
        let inherited =
            Host::all().flat_map(|host| host.spec().session_variables.iter().chain([&host.spec().sign]));
        for name in inherited.filter(|it| !it.is_empty()) {
            command.env_remove(name);
        }
        git::clear_redirects(&mut command);
        command.current_dir(&self.folder).envs(self.env.iter().cloned());
        command.env(DELEGATED, held.name()).env("HARNESS_HOME", home.root());

        let mut report = Report::default();
        let finished = self.follow(command, fence, &mut *follower, &mut report)?;
        if let Some(id) = &report.session {
            let session = Session::new(home, id);
            // The answer is paid for, and is not given up for want of a mark.
            session.marks().put(PURPOSE, &self.purpose).or_log();
            unattended.settle(&session, &mut report);
        }
        report.usd = report.usd.or(self.estimate(report.tokens));
        let said = report.failure.take();
        report.failure = self.failure(&finished, said, follower.completed());
        Ok(report)
    }

    fn follow(
        &self,
        command: Command,
        fence: Option<Fence>,
        follower: &mut dyn Follower,
        report: &mut Report,
    ) -> Result<Finished> {
        let mut lines = Lines::default();
        let finished =
            Bounded::new(command, self.ceilings.time).fenced(fence).input(&*self.prompt).watch(|bytes| {
                lines.push(bytes).for_each(|event| follower.event(&event, report));
                follower.poll(report, false);
                self.overspent(report.tokens).filter(|_| !follower.completed())
            });
        lines.push(b"\n").for_each(|event| follower.event(&event, report));
        follower.poll(report, true);
        finished.map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                anyhow!("`{}` is not on the PATH: install {}", self.host.name(), self.host)
            }
            _ => anyhow!("cannot start {}: {error}", self.host),
        })
    }

    fn estimate(&self, tokens: Tokens) -> Option<f64> {
        let price =
            self.price.filter(|_| self.host.spec().models.is_some_and(|models| !models.are_priced))?;
        let fresh = tokens.input.saturating_add(tokens.cache_write);
        let kinds = [(fresh, price.input), (tokens.cache_read, price.cached), (tokens.output, price.output)];
        Some(kinds.iter().map(|(count, price)| *count as f64 * price).sum())
    }

    fn overspent(&self, spent: Tokens) -> Option<String> {
        let Ceilings { usd, tokens, .. } = self.ceilings;
        let usd = usd.filter(|most| self.estimate(spent) > Some(*most)).map(|most| format!("${most}"));
        let tokens = tokens.filter(|most| spent.total() > *most).map(|most| format!("{most} tokens"));
        usd.or(tokens).map(|ceiling| format!("it passed the ceiling of {ceiling}"))
    }

    fn failure(&self, finished: &Finished, said: Option<String>, completed: bool) -> Option<String> {
        let host = self.host;
        let why = match (&finished.end, said) {
            (end @ (End::TimedOut(_) | End::Stopped(_)), _) => format!("{host} {end}"),
            (_, Some(said)) => format!("{host} failed: {said}"),
            (End::Exited(0), None) if completed => return None,
            (End::Exited(0), None) => format!("{host} ended without an answer"),
            (end, None) => match finished.stderr.trim() {
                "" => format!("{host} {end}"),
                said => format!("{host} {end}: {}", text::clip(said, 0, 400)),
            },
        };
        Some(text::one_line(&secrets::redact(&why), 600))
    }
}

impl Report {
    /// The final message of a run that reached its end.
    pub fn answer(&self) -> Result<&str> {
        match &self.failure {
            Some(why) => bail!("{why}"),
            None => Ok(&self.text),
        }
    }

    /// The structured answer. Codex does not check it against the schema, so `T` must.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let text = self.answer()?.trim();
        let fenced = text.strip_prefix("```").and_then(|text| text.strip_suffix("```"));
        serde_json::from_str(fenced.map_or(text, |text| text.trim_start_matches("json"))).with_context(|| {
            format!("the answer is not in the form asked for (`{}`)", text::one_line(text, 100))
        })
    }
}

/// The schema of an object with just these properties, in the strict form that both hosts take.
pub fn object(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// In a hook, the name of the leash that the host was started with, if any.
pub fn leash_name() -> Option<String> {
    env::var(DELEGATED).ok()
}

/// What `harness` started a session for, if it did.
pub fn purpose(home: &Home, session: &str) -> Option<String> {
    Session::new(home, session).marks().get(PURPOSE)
}

/// Lines of JSON that arrive in pieces.
#[derive(Default)]
pub(crate) struct Lines(Vec<u8>);

impl Lines {
    /// No event that matters is near this long.
    const LIMIT: usize = 16 << 20;

    pub fn push(&mut self, bytes: &[u8]) -> impl Iterator<Item = Value> + use<> {
        if self.0.len() > Self::LIMIT {
            self.0.clear();
        }
        let (ending, rest) = bytes.split_at(memchr::memrchr(b'\n', bytes).map_or(0, |at| at + 1));
        let whole = if ending.is_empty() { Vec::new() } else { [&mem::take(&mut self.0), ending].concat() };
        self.0.extend(rest);
        let events = whole.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok());
        events.collect::<Vec<_>>().into_iter()
    }
}
