//! `harness forget`: removes a session or a project from the home, down to the bytes.

use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use base::text::{count, printable};
use base::{Home, paths};
use ledger::Ledger;
use ledger::operations::Operation;
use memory::Store;
use routines::schedule::watchdog::SUBJECTS;

use super::markdown::Edits;
use super::subject::Subject;
use super::{clearing, tally};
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
    let also =
        subject.project.as_ref().map_or("", |_| ", with its notes, handoffs, runs, snapshots and trash");
    if !output::agreed(&printable(&format!("Forget {subject}{also}? This cannot be undone.")))? {
        return Ok(ExitCode::FAILURE);
    }

    // The rows go last: they are how a run that was cut short finds the subject again.
    let store = Store::open(home)?;
    let locked = store.lock()?;
    let edits = Edits::plan(&store, &ledger, &subject)?;
    locked.change(&edits.all(), "forgotten")?;
    let files = clearing::clear_all(home, &subject, &edits)?;
    drop(locked);
    Operation::prune(home);
    // A failed routine's finding quotes what it printed.
    let findings: Vec<_> = subject.routines(home).iter().map(|name| format!("{SUBJECTS}{name}")).collect();
    let rows = ledger.forget(&subject.sessions, subject.project.as_deref(), &findings)?;
    ledger.scrub().context("the rows are deleted, but their bytes remain until this is run again")?;

    let mut lines = vec![
        format!("Forgot {subject}."),
        format!("  rows removed: {}", tally(&rows)),
        format!("  markers, runs, caches and kept copies removed: {files}"),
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
            "  The files of rules, routines, plans and state stay, as do notes that others see too.".into()
        }
        None => "  The notes, handoffs and trash of its project stay, and so does their git history.".into(),
    });
    lines.push("  Backups and the hosts' own transcripts are not touched.".into());
    lines
}
