//! `harness housekeeping`: the daily chores. The hooks start it, detached, when a session ends or has crashed.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result};
use base::stored::{self, Content, PLACES};
use base::text::count;
use base::{Config, Home, files, lock, text};
use checkpoints::{Checkpoints, Tidied};
use ledger::Ledger;
use ledger::inbox::{Draft, Kind, Tier};
use memory::{Store, rotation, search, watch};
use routines::{audit, harvest, schedule, trial};
use walkdir::{DirEntry, WalkDir};

use crate::output;
use crate::stored::redaction;

/// A chore says what it did. One that fails does not hold up the rest.
type Chore = fn(&Home) -> Result<String>;

const CHORES: &[(&str, Chore)] = &[
    // First, so that the other chores know every project's secrets too.
    ("redaction", |home| redaction::catch_up(home, &Ledger::open(home)?)),
    // Before the rotation that would erase them.
    ("feedback on the plan", |home| Ok(format!("{} filed", schedule::rescue_remarks(home)?))),
    ("rotation", |home| expiring(home, rotate)),
    ("watch", |home| Ok(count(hooks::upkeep::close_out_crashed(home)?, "finding"))),
    ("hooks", look_for_unseen_sessions),
    ("operations", crate::operations::sweep),
    ("sessions", |home| Ok(format!("{} aged out", stored::LIVE.expire(home, |_| false)?))),
    ("retention", |home| expiring(home, expire_rows)),
    ("trash and checkpoints", |home| expiring(home, expire_kept_files)),
    ("markers", |home| expiring(home, clear_markers)),
    ("drafts", clear_drafts),
    ("consolidation", consolidate),
    ("rules", tend_rules),
    ("harvest", |home| Ok(harvest::run(home, &Default::default())?.summary())),
    ("close-out", close_out),
    ("routines", |home| Ok(count(schedule::watchdog::watch(home)?.len(), "finding"))),
    ("trials", |home| Ok(format!("{} waiting", trial::remind(home)?))),
    ("search", |home| search::catch_up(&Store::at(home)).map(|()| "up to date".into())),
    ("history", commit),
    ("secrets in notes", |home| redaction::name_notes(&Store::at(home))),
];

/// No write takes this long.
const ABANDONED: Duration = Duration::from_secs(60);
const FAULTS: &str = "faults";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Do nothing if it has run today, or is running
    #[arg(long)]
    if_due: bool,
    /// Only finish the checkpoint of this work tree, and make room in it
    #[arg(long, value_name = "FOLDER", conflicts_with = "if_due")]
    checkpoint: Vec<PathBuf>,
}

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    if !args.checkpoint.is_empty() {
        let checkpoints = Checkpoints { home, config: &Config::follow(home, None) };
        for root in &args.checkpoint {
            announce(home, checkpoints.do_chores(&root.canonicalize()?)?)?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    let marks = stored::HOUSEKEEPING.marks(home);
    let file = marks.path("lock");
    let turn = if args.if_due { lock::if_free(&file) } else { lock::await_turn(&file).map(Some) };
    let turn = turn.with_context(|| format!("cannot write in {}", home.data().display()))?;
    if turn.is_none() || (args.if_due && !hooks::upkeep::is_due(home)) {
        return Ok(ExitCode::SUCCESS);
    }
    marks.touch("began")?;
    Store::open(home)?;
    let mut faults = Vec::new();
    for (name, chore) in CHORES {
        let outcome = chore(home).unwrap_or_else(|error| {
            let why = text::one_line(&ledger::describe(&error), 300);
            faults.push(format!("{name}: {why}"));
            output::bad(why)
        });
        say!("{name}: {outcome}");
    }
    marks.put(FAULTS, &faults.join("\n"))?;
    let is_done = faults.is_empty() && Config::load(home, None).may_expire();
    Ok(if is_done { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The chores that failed the last time, each with its cause.
pub(crate) fn faults(home: &Home) -> Vec<String> {
    stored::HOUSEKEEPING.marks(home).get(FAULTS).unwrap_or_default().lines().map(str::to_owned).collect()
}

/// Does a chore that removes things for their age, if anything may expire now.
fn expiring(home: &Home, chore: fn(&Home, &Config) -> Result<String>) -> Result<String> {
    let config = Config::follow(home, None);
    if config.may_expire() { chore(home, &config) } else { Ok("on hold until the config is mended".into()) }
}

fn look_for_unseen_sessions(home: &Home) -> Result<String> {
    let (ledger, mut problems) = (Ledger::open(home)?, Vec::new());
    for setup in crate::install::setups(None, home)? {
        let subject = format!("unseen/{}", setup.host.name());
        let Some(fault) =
            (setup.is_wanted() || setup.has_plugin()).then(|| setup.unseen_sessions()).flatten()
        else {
            ledger.resolve(Kind::Finding, &subject)?;
            continue;
        };
        ledger.raise(&Draft::finding(subject, &fault.problem).tier(Tier::High).body(fault.fix))?;
        problems.push(output::bad(text::printable(&fault.problem)));
    }
    Ok(if problems.is_empty() { "no session went unseen".into() } else { problems.join(" ") })
}

fn rotate(home: &Home, _: &Config) -> Result<String> {
    Ok(format!("{} moved or removed", count(rotation::rotate(&Store::at(home).lock()?)?, "file")))
}

fn expire_kept_files(home: &Home, config: &Config) -> Result<String> {
    let steps = announce(home, Checkpoints { home, config }.tidy(&|_| false)?)?;
    Ok(format!("{} expired", disk::keep::expire(home, config) + steps))
}

/// The work tree's next session is told too, but there may never be one. Returns how many steps went.
fn announce(home: &Home, tidied: Tidied) -> Result<usize> {
    for notice in &tidied.notices {
        Ledger::open(home)?.raise(&Draft::finding(format!("evicted {}", text::digest(notice)), notice))?;
    }
    Ok(tidied.steps)
}

fn expire_rows(home: &Home, config: &Config) -> Result<String> {
    let rows = Ledger::open(home)?.expire(&config.retention)?;
    Ok(format!("rows expired: {}", crate::stored::tally(&rows)))
}

fn clear_markers(home: &Home, _: &Config) -> Result<String> {
    let current = watch::current_versions(&Store::at(home));
    let cleared = PLACES.iter().map(|place| place.expire(home, |name| current.contains(name)));
    Ok(format!("{} cleared", cleared.sum::<io::Result<usize>>()?))
}

/// Removes the unfinished files that killed writers left.
fn clear_drafts(home: &Home) -> Result<String> {
    let root = home.root();
    let foreign = PLACES.iter().filter(|place| place.content == Content::Foreign);
    let foreign: Vec<_> = foreign.map(|place| place.path(home)).chain([root.join(".git")]).collect();
    let entries =
        WalkDir::new(root).into_iter().filter_entry(|entry| !foreign.iter().any(|it| it == entry.path()));
    let is_draft = |entry: &DirEntry| files::is_draft(entry.path());
    let is_abandoned = |entry: &DirEntry| {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        age().is_some_and(|age| age > ABANDONED)
    };
    let drafts = entries.flatten().filter(is_draft).filter(is_abandoned);
    let files = drafts.filter(|draft| fs::remove_file(draft.path()).is_ok()).count();
    Ok(format!("{} cleared", files + crate::stored::backup::clear_drafts(&home.backups())))
}

fn consolidate(home: &Home) -> Result<String> {
    Ok(format!("{} in the inbox", count(memory::consolidate(&Store::at(home))?.len(), "item")))
}

fn tend_rules(home: &Home) -> Result<String> {
    rulebook::keep_dates(home)?;
    Ok(format!("{} proposed for enforcement", rulebook::propose_enforcement(home)?))
}

fn close_out(home: &Home) -> Result<String> {
    let (project, programs) = (base::Project::containing(home.root()), base::programs::folder()?);
    let site = audit::Audited::new(home, project, &programs, crate::doctor::FOR_AUDIT);
    Ok(count(audit::file_loose_ends(&site.worked_in(chrono::TimeDelta::days(14))?)?, "loose end"))
}

fn commit(home: &Home) -> Result<String> {
    let store = Store::at(home);
    store.lock()?.commit_hand_edits();
    // The doctor reports a fault of git's by itself.
    let Some(why) = store.git_fault() else { return store.pack().map(|()| "up to date".into()) };
    Ok(format!("not kept: {why}"))
}
