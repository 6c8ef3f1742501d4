//! Our one entry in the system's scheduler.

mod cron;
mod launchd;
mod systemd;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;
use std::{env, io};

use anyhow::{Context, Result, ensure};
use base::child::{Bounded, Finished};
use base::marks::Marks;
use base::{Home, files, paths, stored, text};
use serde::{Deserialize, Serialize};

use crate::bench::ensure_success;

const INSTALLED: &str = "installed";
const TICKED: &str = "ticked";
/// After a longer sleep than this, the first tick closes any finding about it.
const QUIET: Duration = Duration::from_hours(24);
/// A scheduler gives next to no environment. These, and the hosts' folders, are kept from the shell that scheduled, and hold no secret.
const KEPT: &str = "PATH LANG TZ SHELL XDG_CONFIG_HOME";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
#[strum(parse_err_ty = String, parse_err_fn = unknown)]
pub enum Scheduler {
    Systemd,
    Launchd,
    Cron,
}

fn unknown(_: &str) -> String {
    "use systemd, launchd or cron".to_owned()
}

/// What was put where.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Installed {
    pub scheduler: Scheduler,
    /// What the entry is called there. Each harness home has its own.
    name: String,
    program: PathBuf,
    home: PathBuf,
    user: PathBuf,
    pub env: BTreeMap<String, String>,
}

fn marks(home: &Home) -> Marks {
    stored::SCHEDULER.marks(home)
}

pub fn installed(home: &Home) -> Option<Installed> {
    marks(home).load(INSTALLED)
}

pub(super) fn note_tick(home: &Home) -> io::Result<()> {
    marks(home).touch(TICKED)
}

pub(super) fn install(home: &Home, wanted: Option<Scheduler>) -> Result<Installed> {
    let earlier = installed(home);
    let scheduler =
        wanted.or(earlier.as_ref().map(|earlier| earlier.scheduler)).unwrap_or_else(Scheduler::native);
    let suffix = format!("-{}", &text::digest(home.root().as_os_str().as_encoded_bytes())[..8]);
    let kept = KEPT.split(' ').chain(hosts::Host::folder_variables());
    let entry = Installed {
        scheduler,
        name: format!("harness-routines{}", if home.is_default() { "" } else { &suffix }),
        program: base::programs::harness()?,
        home: home.root().to_owned(),
        user: home.user().to_owned(),
        env: kept.filter_map(|name| Some((name.to_owned(), env::var(name).ok()?))).collect(),
    };
    entry.put(home)?;
    note_tick(home)?;
    earlier.filter(|earlier| earlier.scheduler != scheduler).map_or(Ok(()), |earlier| earlier.remove())?;
    Ok(entry)
}

/// Has an entry that calls another copy of `harness` call this one, and says in which scheduler.
pub fn take_over(home: &Home) -> Result<Option<Scheduler>> {
    let program = base::programs::harness()?;
    let Some(entry) = installed(home).filter(|entry| entry.program != program) else { return Ok(None) };
    let entry = Installed { program, ..entry };
    entry.put(home).map(|()| Some(entry.scheduler))
}

pub(super) fn remove(home: &Home) -> Result<Option<Scheduler>> {
    let Some(entry) = installed(home) else { return Ok(None) };
    entry.remove()?;
    marks(home).take(INSTALLED);
    Ok(Some(entry.scheduler))
}

/// Why an entry that was installed is not calling us, as a whole clause.
pub fn problem(home: &Home) -> Option<String> {
    let entry = installed(home)?;
    let altered = match entry.scheduler {
        Scheduler::Systemd => entry.altered(systemd::files(&entry)),
        Scheduler::Launchd => entry.altered([launchd::file(&entry)]),
        Scheduler::Cron => cron::altered(&entry),
    };
    let gone = || (!entry.program.is_file()).then(|| format!("{} is gone", entry.program.display()));
    let ticked = marks(home).time(TICKED).filter(|at| at.elapsed().is_ok_and(|quiet| quiet > QUIET));
    let ticked = ticked.map(|at| chrono::DateTime::<chrono::Local>::from(at).format("%F %R"));
    let quiet = ticked.map(|at| format!("{} has not called since {at}", entry.scheduler));
    altered.or_else(gone).or(quiet)
}

impl Installed {
    /// The command that the scheduler runs.
    fn words(&self) -> [String; 5] {
        let (home, program) =
            (format!("HARNESS_HOME={}", self.home.display()), self.program.display().to_string());
        ["/usr/bin/env".into(), home, program, "routine".into(), "tick".into()]
    }

    fn put(&self, home: &Home) -> Result<()> {
        let is_one_line = !self.words().concat().contains(char::is_control);
        ensure!(is_one_line, "a scheduler cannot take a path with a line break in it");
        match self.scheduler {
            Scheduler::Systemd => systemd::install(self),
            Scheduler::Launchd => launchd::install(self),
            Scheduler::Cron => cron::install(self),
        }
        .with_context(|| {
            format!("cannot schedule with {}; --with names another scheduler", self.scheduler)
        })?;
        Ok(marks(home).save(INSTALLED, self)?)
    }

    fn remove(&self) -> Result<()> {
        match self.scheduler {
            Scheduler::Systemd => systemd::remove(self),
            Scheduler::Launchd => launchd::remove(self),
            Scheduler::Cron => cron::remove(self),
        }
        .with_context(|| format!("cannot remove the entry from {}", self.scheduler))
    }

    fn altered(&self, expected: impl IntoIterator<Item = (PathBuf, String)>) -> Option<String> {
        expected.into_iter().find_map(|(file, text)| {
            let shown = paths::abbreviate(&file, &self.user);
            match files::read_text(&file) {
                Ok(Some(found)) if found == text => None,
                Ok(None) => Some(format!("the schedule in {shown} was removed")),
                _ => Some(format!("the schedule in {shown} was overwritten")),
            }
        })
    }
}

impl Scheduler {
    fn native() -> Self {
        match () {
            () if cfg!(target_os = "macos") => Self::Launchd,
            () if systemd::is_running() => Self::Systemd,
            () => Self::Cron,
        }
    }
}

fn attempt(program: &str, args: &[&str], input: &str) -> Result<Finished> {
    let mut command = Command::new(program);
    command.args(args).env("LC_ALL", "C");
    let bounded = Bounded::new(command, Duration::from_secs(30)).input(input).cap(files::TEXT_LIMIT as usize);
    bounded.run().with_context(|| format!("cannot run `{program}`"))
}

fn call(program: &str, args: &[&str], input: &str) -> Result<()> {
    ensure_success(&format!("{program} {}", args.join(" ")), &attempt(program, args, input)?)
}
