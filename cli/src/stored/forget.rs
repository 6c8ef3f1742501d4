//! `harness forget`: removes a session or a project from the home, down to the bytes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use anyhow::{Context, Result, bail};
use base::marks::Marks;
use base::text::{count, printable};
use base::{Home, Session, files, paths};
use ledger::Ledger;
use ledger::operations::Operation;
use memory::{Store, watch};
use walkdir::WalkDir;

use super::markdown::Edits;
use super::places::{Forget, PLACES, Place};
use super::subject::Subject;
use super::tally;
use crate::output;

#[derive(Debug, clap::Args)]
#[group(required = true, multiple = false)]
pub struct Args {
    /// A session's id, or a project's folder or name
    what: Option<String>,
    /// A session, by its id or the start of it
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// A project, by its folder, name or remote [default: the current one]
    #[arg(long, value_name = "PROJECT", num_args = 0..=1, default_missing_value = ".")]
    project: Option<String>,
}

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    let ledger = Ledger::open(home)?;
    let Some(subject) = args.subject(&ledger)? else {
        // This also finishes an earlier run that failed at its last step.
        ledger.scrub()?;
        bail!(
            "no such session or project is on record; `harness log --all --json` gives each call's session"
        );
    };
    let also = if subject.project.is_some() { ", with its notes, handoffs, snapshots and trash" } else { "" };
    if !output::agreed(&printable(&format!("Forget {subject}{also}? This cannot be undone.")))? {
        return Ok(ExitCode::FAILURE);
    }

    // The rows go last: they are how a run that was cut short finds the subject again.
    let store = Store::open(home)?;
    let locked = store.lock()?;
    let edits = Edits::plan(&store, &ledger, &subject)?;
    locked.change(&edits.all(), "forgotten")?;
    let mut files = 0;
    for place in PLACES {
        let cleared = clear(home, place, &subject, &edits);
        files +=
            cleared.with_context(|| format!("cannot clear {}", home.data().join(place.name).display()))?;
    }
    drop(locked);
    Operation::prune(home);
    let rows = ledger.forget(&subject.sessions, subject.project.as_deref())?;
    ledger.scrub().context("the rows are deleted, but their bytes remain until this is run again")?;

    let mut lines = vec![
        format!("Forgot {subject}."),
        format!("  rows removed: {}", tally(&rows)),
        format!("  markers, caches and kept copies removed: {files}"),
    ];
    lines.extend(edits.removed.iter().map(|path| format!("  removed {path}")));
    lines.extend(edits.shortened.iter().map(|(path, _)| format!("  removed its lines from {path}")));
    lines.extend(what_remains(&store, &subject, &edits));
    output::line(printable(&lines.join("\n")))?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn subject(&self, ledger: &Ledger) -> Result<Option<Subject>> {
        let known = ledger.all_sessions()?;
        let session = self.session.as_ref().or(self.what.as_ref()).map(|id| Subject::session(id, &known));
        match (session.transpose()?.flatten(), self.project.as_ref().or(self.what.as_ref())) {
            (None, Some(project)) => Subject::project(project, &known),
            (session, _) => Ok(session),
        }
    }
}

/// Takes the subject out of one place, and says how many things that removed or changed.
fn clear(home: &Home, place: &Place, subject: &Subject, edits: &Edits) -> io::Result<usize> {
    let marks = home.marks(place.name);
    let doomed = match place.forget {
        Forget::Nothing | Forget::Rows => Vec::new(),
        Forget::All => vec![marks.folder().to_owned()],
        Forget::Files => files_of(&marks, subject),
        Forget::Lines => return drop_lines(&marks, subject),
        Forget::Entries => {
            let taken = |id: &String| Session::new(home, id).snapshots().names();
            let ids: Vec<_> = subject.sessions.iter().flat_map(taken).collect();
            return disk::keep::forget(marks.folder(), &subject.roots, &ids);
        }
        Forget::Folders => {
            let holds = |file: &Path| {
                let bytes = fs::read(file).unwrap_or_default();
                subject.ids().any(|id| memchr::memmem::find(&bytes, id.as_bytes()).is_some())
            };
            let folders = marks.names().into_iter().map(|name| marks.path(&name));
            folders
                .filter(|folder| WalkDir::new(folder).into_iter().flatten().any(|file| holds(file.path())))
                .collect()
        }
        Forget::Copies => edits.all().iter().flat_map(|(path, _)| watch::copies_of(path, &marks)).collect(),
    };
    let mut removed = 0;
    for path in doomed.iter().filter(|path| path.symlink_metadata().is_ok()) {
        if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }?;
        removed += 1;
    }
    Ok(removed)
}

fn files_of(marks: &Marks, subject: &Subject) -> Vec<PathBuf> {
    let names: HashSet<_> =
        subject.ids().filter_map(|id| Some(marks.path(id).file_name()?.to_owned())).collect();
    let is_its = |entry: &walkdir::DirEntry| {
        let text = || files::read_text(entry.path()).ok().flatten();
        names.contains(entry.file_name()) || text().is_some_and(|text| subject.is_named_in(&text))
    };
    let entries = WalkDir::new(marks.folder()).min_depth(1).into_iter().flatten();
    entries.filter(is_its).map(walkdir::DirEntry::into_path).collect()
}

fn drop_lines(marks: &Marks, subject: &Subject) -> io::Result<usize> {
    let mut changed = 0;
    for entry in WalkDir::new(marks.folder()).into_iter().flatten() {
        let Some(text) =
            files::read_text(entry.path()).ok().flatten().filter(|text| subject.is_named_in(text))
        else {
            continue;
        };
        let kept: String = text.split_inclusive('\n').filter(|line| !subject.is_named_in(line)).collect();
        files::write_atomic(entry.path(), kept)?;
        changed += 1;
    }
    Ok(changed)
}

fn what_remains(store: &Store, subject: &Subject, edits: &Edits) -> Vec<String> {
    let mut lines = vec!["What remains:".to_owned()];
    let retained = edits.all().into_iter().filter_map(|(path, _)| {
        let commits =
            store.history(Some(path), i32::MAX as usize).ok().filter(|commits| !commits.is_empty())?;
        Some(format!("    {path} ({})", count(commits.len(), "commit")))
    });
    let retained: Vec<_> = retained.collect();
    let repository = store.home().root().join(".git");
    if retained.is_empty() {
        lines.push("  git history retains no file that this changed.".into());
    } else {
        lines.push(
            "  git history retains the earlier text of these, and the messages of their commits:".into(),
        );
        lines.extend(retained);
        lines.push(format!(
            "  To lose all history, delete {}. The next change starts a new one.",
            paths::abbreviate(&repository, store.home().user())
        ));
    }
    lines.extend(edits.left.iter().map(|path| format!("  {path} names it, and is yours to edit.")));
    lines.push(match subject.project {
        Some(_) => {
            "  Rules, plans, state files and improvement loops stay, as do notes that others see too.".into()
        }
        None => "  The notes, handoffs and trash of its project stay, and so does their git history.".into(),
    });
    lines.push("  Backups, the records of routines and the host's own transcripts are not touched.".into());
    lines
}
