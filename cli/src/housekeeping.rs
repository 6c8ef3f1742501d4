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
use walkdir::{DirEntry, WalkDir};

use crate::output;
use crate::stored::redaction;

/// A chore says what it did. One that fails does not hold up the rest.
type Chore = fn(&Store) -> Result<String>;

const CHORES: &[(&str, Chore)] = &[
    // First, so that the other chores know every project's secrets too.
    ("redaction", |store| redaction::catch_up(store.home(), &ledger::Ledger::open(store.home())?)),
    // Before the rotation that would erase them.
    ("feedback on the plan", |store| {
        Ok(format!("{} filed", routines::schedule::rescue_remarks(store.home())?))
    }),
    ("rotation", |store| expiring(store, rotate)),
    ("watch", |store| Ok(count(hooks::upkeep::close_out_crashed(store.home())?, "finding"))),
    ("hooks", look_for_unseen_sessions),
    ("operations", |store| crate::operations::sweep(store.home())),
    ("sessions", forget_sessions),
    ("retention", |store| expiring(store, expire_rows)),
    ("trash and checkpoints", |store| expiring(store, expire_kept_files)),
    ("markers", |store| expiring(store, clear_markers)),
    ("drafts", clear_drafts),
    ("consolidation", consolidate),
    ("rules", tend_rules),
    ("harvest", harvest),
    ("close-out", close_out),
    ("routines", watch_routines),
    ("trials", remind_of_trials),
    ("search", index),
    ("history", commit),
    ("secrets in notes", redaction::name_notes),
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
    let (store, mut faults) = (Store::open(home)?, Vec::new());
    for (name, chore) in CHORES {
        let outcome = chore(&store).unwrap_or_else(|error| {
            let why = text::one_line(&ledger::describe(&error), 300);
            faults.push(format!("{name}: {why}"));
            output::bad(why)
        });
        output::line(format!("{name}: {outcome}"))?;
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
fn expiring(store: &Store, chore: fn(&Store, &Config) -> Result<String>) -> Result<String> {
    let config = Config::follow(store.home(), None);
    if config.may_expire() { chore(store, &config) } else { Ok("on hold until the config is mended".into()) }
}

fn look_for_unseen_sessions(store: &Store) -> Result<String> {
    let (ledger, mut problems) = (ledger::Ledger::open(store.home())?, Vec::new());
    for setup in crate::install::setups(None, store.home())? {
        let subject = format!("unseen/{}", setup.host.name());
        let Some(fault) =
            (setup.is_wanted() || setup.has_plugin()).then(|| setup.unseen_sessions()).flatten()
        else {
            ledger.resolve(Kind::Finding, &subject)?;
            continue;
        };
        let mut finding = Draft::new(Kind::Finding, subject, &fault.problem);
        (finding.content.tier, finding.content.body) = (Tier::High, fault.fix);
        ledger.raise(&finding)?;
        problems.push(output::bad(text::printable(&fault.problem)));
    }
    Ok(if problems.is_empty() { "no session went unseen".into() } else { problems.join(" ") })
}

fn forget_sessions(store: &Store) -> Result<String> {
    Ok(format!("{} aged out", stored::LIVE.expire(store.home(), |_| false)?))
}

fn rotate(store: &Store, _: &Config) -> Result<String> {
    Ok(format!("{} moved or removed", count(rotation::rotate(&store.lock()?)?, "file")))
}

fn expire_kept_files(store: &Store, config: &Config) -> Result<String> {
    let home = store.home();
    let steps = announce(home, Checkpoints { home, config }.tidy(&|_| false)?)?;
    Ok(format!("{} expired", disk::keep::expire(home, config) + steps))
}

/// The work tree's next session is told too, but there may never be one. Returns how many steps went.
fn announce(home: &Home, tidied: Tidied) -> Result<usize> {
    for notice in &tidied.notices {
        Ledger::open(home)?.raise(&Draft::new(
            Kind::Finding,
            format!("evicted {}", text::digest(notice)),
            notice,
        ))?;
    }
    Ok(tidied.steps)
}

fn expire_rows(store: &Store, config: &Config) -> Result<String> {
    let rows = Ledger::open(store.home())?.expire(&config.retention)?;
    Ok(format!("rows expired: {}", crate::stored::tally(&rows)))
}

fn clear_markers(store: &Store, _: &Config) -> Result<String> {
    let current = watch::current_versions(store);
    let cleared = PLACES.iter().map(|place| place.expire(store.home(), |name| current.contains(name)));
    Ok(format!("{} cleared", cleared.sum::<io::Result<usize>>()?))
}

/// Removes the unfinished files that killed writers left.
fn clear_drafts(store: &Store) -> Result<String> {
    let root = store.home().root();
    let foreign = PLACES.iter().filter(|place| place.content == Content::Foreign);
    let foreign: Vec<_> = foreign.map(|place| place.path(store.home())).chain([root.join(".git")]).collect();
    let entries =
        WalkDir::new(root).into_iter().filter_entry(|entry| !foreign.iter().any(|it| it == entry.path()));
    let is_draft = |entry: &DirEntry| files::is_draft(entry.path());
    let is_abandoned = |entry: &DirEntry| {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        age().is_some_and(|age| age > ABANDONED)
    };
    let drafts = entries.flatten().filter(is_draft).filter(is_abandoned);
    let files = drafts.filter(|draft| fs::remove_file(draft.path()).is_ok()).count();
    Ok(format!("{} cleared", files + crate::stored::backup::clear_drafts(&store.home().backups())))
}

fn consolidate(store: &Store) -> Result<String> {
    Ok(format!("{} in the inbox", count(memory::consolidate(store)?.len(), "item")))
}

fn tend_rules(store: &Store) -> Result<String> {
    rulebook::keep_dates(store.home())?;
    Ok(format!("{} proposed for enforcement", rulebook::propose_enforcement(store.home())?))
}

fn harvest(store: &Store) -> Result<String> {
    Ok(routines::harvest::run(store.home())?.summary())
}

fn close_out(store: &Store) -> Result<String> {
    let (home, programs) = (store.home(), base::programs::folder()?);
    let site = routines::audit::Audited::new(
        home,
        base::Project::containing(home.root()),
        &programs,
        crate::doctor::FOR_AUDIT,
    );
    Ok(count(routines::audit::file_loose_ends(&site.worked_in(chrono::TimeDelta::days(14))?)?, "loose end"))
}

fn watch_routines(store: &Store) -> Result<String> {
    Ok(count(routines::schedule::watchdog::watch(store.home())?.len(), "finding"))
}

fn remind_of_trials(store: &Store) -> Result<String> {
    Ok(format!("{} waiting", routines::trial::remind(store.home())?))
}

fn index(store: &Store) -> Result<String> {
    search::catch_up(store).map(|()| "up to date".into())
}

fn commit(store: &Store) -> Result<String> {
    store.lock()?.commit_hand_edits();
    // The doctor reports a fault of git's by itself.
    store
        .git_fault()
        .map_or_else(|| store.pack().map(|()| "up to date".into()), |why| Ok(format!("not kept: {why}")))
}
