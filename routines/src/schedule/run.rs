//! One run of a routine, from its lock to its record.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use base::child::{self, Finished};
use base::{Home, secrets, text};
use chrono::Utc;
use memory::{Store, frontmatter, note, policy};

use super::record::{HEARD, HELD, OUTPUT, Record};
use super::routine::Kind;
use super::{Cause, Routine, Run, kinds, pinned, watchdog};
use crate::bench::Bench;
use crate::secret::{Scrubber, Secret};

/// How many bytes of a run's output are kept from its start and from its end.
const OUTPUT_KEPT: (usize, usize) = (32 << 10, 32 << 10);

/// A run under way.
pub(super) struct Running<'a> {
    pub home: &'a Home,
    pub routine: &'a Routine,
    /// The scheduler holds it to read-only work and proposals.
    pub held: bool,
    /// What a plan said about this one-off run.
    pub note: &'a str,
    /// In the routine's folder, with its variables and secrets.
    pub bench: Bench<'a>,
    pub run: Run,
    scrubber: Scrubber,
    began: Instant,
    output: String,
    has_sentinel: bool,
}

/// Runs a routine now, for the person, and brings the inbox up to date. A run that fails is no error.
pub fn run(home: &Home, routine: &Routine) -> Result<Run> {
    pinned::adopt(home, &routine.path)?;
    let run = start(home, routine, Cause::ByHand, false, "")?;
    let run = run.with_context(|| format!("{} is already running", routine.name))?;
    watchdog::watch(home).context("the run is over, but the inbox could not be updated")?;
    Ok(run)
}

/// `None` if the routine is still running from before.
pub(super) fn start(
    home: &Home,
    routine: &Routine,
    cause: Cause,
    held: bool,
    note: &str,
) -> Result<Option<Run>> {
    let record = Record::of(home, &routine.name);
    let Some(_lock) = record.lock().with_context(|| format!("cannot write in {}", home.data().display()))?
    else {
        return Ok(None);
    };
    let run = Run { started: Utc::now(), cause, folder: routine.folder.clone(), ..Run::default() };
    record.0.take(HELD);
    record.0.take(OUTPUT);
    record.note(&run)?;
    let bench = Bench::new(home, routine.place(home));
    let (scrubber, began, output) = (Scrubber::default(), Instant::now(), String::new());
    let mut running =
        Running { home, routine, held, note, bench, run, scrubber, began, output, has_sentinel: false };
    let failure =
        running.work().err().map(|error| text::one_line(&running.clean(&ledger::describe(&error)), 600));
    let run = Run { ended: Some(Utc::now()), failure, ..running.run };
    record.0.put(OUTPUT, &text::clip(&running.output, OUTPUT_KEPT.0, OUTPUT_KEPT.1))?;
    record.note(&run)?;
    if run.failure.is_none() {
        record.0.save(HEARD, &Utc::now())?;
    }
    Ok(Some(run))
}

impl Running<'_> {
    fn work(&mut self) -> Result<()> {
        ensure!(self.bench.folder.is_dir(), "there is no folder {}", self.bench.folder.display());
        self.prepare()?;
        match self.routine.kind {
            Kind::Plain => kinds::plain(self),
            Kind::Plan => kinds::plan::run(self),
            Kind::Sync => kinds::sync::run(self),
            Kind::Tasks => kinds::tasks::run(self),
        }
    }

    fn prepare(&mut self) -> Result<()> {
        let (home, name) = (self.home, &self.routine.name);
        let fetch = |secret: &String| Secret::fetch(home, secret, &format!("routine {name}"));
        let secrets: Vec<_> = self.routine.secrets.iter().map(fetch).collect::<Result<_>>()?;
        self.scrubber = Scrubber::new(&secrets);
        // Our own folder comes last, so that `harness` is found even where the person's PATH lacks it.
        let inherited = env::var_os("PATH").unwrap_or("/usr/bin:/bin".into());
        let path = env::join_paths(env::split_paths(&inherited).chain([base::programs::folder()?]))?;
        let bench = self.bench.with("PATH", path.display()).with("HARNESS_HOME", home.root().display());
        self.bench = bench.with("HARNESS_ROUTINE", name);
        self.bench.env.extend(secrets.iter().map(Secret::variable));
        Ok(())
    }

    /// Does `work`, and then asks for each proof of success that the routine declares.
    pub fn proven<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let result = self.signed(work)?;
        self.check(&self.routine.place(self.home)).map(|()| result)
    }

    /// Does `work`, which must give the routine's sentinels.
    pub fn signed<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let routine = self.routine;
        self.has_sentinel = false;
        let stamp = |file: &Path| fs::metadata(file).and_then(|file| file.modified()).ok();
        let before = routine.sentinel_file.as_deref().and_then(stamp);
        let result = work(self)?;
        if let Some(sentinel) = &routine.sentinel {
            ensure!(self.has_sentinel, "it ended without its sentinel, `{sentinel}`");
        }
        if let Some(file) = &routine.sentinel_file {
            let is_written = stamp(file).is_some_and(|now| Some(now) != before);
            ensure!(is_written, "it did not write its sentinel, {}", file.display());
        }
        Ok(result)
    }

    pub fn check(&mut self, folder: &Path) -> Result<()> {
        let Some(check) = &self.routine.check else { return Ok(()) };
        let done = self.shell(check, folder)?;
        self.say(&format!("{}{}", done.stdout, done.stderr));
        ensure!(done.succeeded(), "its check {}", done.end);
        Ok(())
    }

    /// Runs the routine's own command, and gives its standard output.
    pub fn command(&mut self, line: &str) -> Result<String> {
        let done = self.shell(line, &self.bench.folder)?;
        self.hear(&done.stdout);
        self.hear(&done.stderr);
        ensure!(done.succeeded(), "it {}", done.end);
        Ok(done.stdout)
    }

    /// Everything in a run shares its one time limit.
    pub fn shell(&self, line: &str, folder: &Path) -> Result<Finished> {
        let done = self.bench.at(folder).shell(line, "", self.time_left())?;
        Ok(match done.end {
            child::End::TimedOut(_) => Finished { end: child::End::TimedOut(self.routine.timeout), ..done },
            _ => done,
        })
    }

    pub fn time_left(&self) -> Duration {
        let left = self.routine.timeout.saturating_sub(Duration::from_secs(self.began.elapsed().as_secs()));
        left.max(Duration::from_millis(1))
    }

    /// Keeps what the routine itself printed or answered, where its sentinel may be.
    pub fn hear(&mut self, text: &str) {
        self.look_for_sentinel(text);
        self.say(text);
    }

    pub fn look_for_sentinel(&mut self, text: &str) {
        self.has_sentinel |= self.routine.sentinel.as_ref().is_some_and(|sentinel| text.contains(sentinel));
    }

    /// Adds to the run's output.
    pub fn say(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.output += &format!("{}\n", self.clean(text.trim_end()));
        }
    }

    /// `text` as it may be stored or sent to a model.
    pub fn clean(&self, text: &str) -> String {
        secrets::redact(&self.scrubber.text(text)).into_owned()
    }

    pub fn holds_no_secret(&self, text: &str) -> bool {
        self.scrubber.text(text) == text
    }

    /// Gives a file in the store the body that `edit` makes of its old one, within the file's write policy.
    pub fn save(&mut self, path: &str, edit: impl FnOnce(&str) -> String) -> Result<()> {
        let (name, path) = (&self.routine.name, path.replace("{date}", &note::today().to_string()));
        let store = Store::open(self.home)?;
        let store = store.lock()?;
        let old = store.read(&path)?.unwrap_or_default();
        let body = edit(&frontmatter::Document::parse(path.as_ref(), &old)?.body);
        let new = frontmatter::with_body(path.as_ref(), &old, &body)?;
        policy::check(&path, &old, Some(&new), Some(name))?;
        store.change(&[(&path, Some(&new))], &format!("the routine {name}"))?;
        self.say(&format!("Wrote {path}."));
        Ok(())
    }
}
