//! `harness forget`: removes a session or a project from the home, down to the bytes.

use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use base::text::{count, printable};
use base::{Home, paths, stored};
use ledger::Ledger;
use ledger::operations::Operation;
use memory::{Store, handoffs};

use super::markdown::Edits;
use super::subject::{Forgotten, SHORTEST_PREFIX};
use super::{clearing, known, quotes, tally};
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
    let Some(subject) = args.subject(home, &ledger)? else {
        // This also finishes an earlier run that failed at its last step.
        ledger.scrub()?;
        let word = [&args.what, &args.session, &args.project].into_iter().flatten().next();
        let word = word.filter(|word| word.len() >= SHORTEST_PREFIX);
        let holding = word.into_iter().flat_map(|word| clearing::set_aside_with(home, word));
        let holding: Vec<_> = holding.map(|folder| paths::abbreviate(&folder, home.user())).collect();
        ensure!(
            holding.is_empty(),
            "it is no longer on record, but a database that was set aside holds that text. To be rid of it, delete {}",
            holding.join(" and ")
        );
        bail!(
            "no such session or project is on record; `harness log --all --json` gives each call's session"
        );
    };
    let also =
        if subject.is_project() { ", with its notes, handoffs, runs, checkpoints and trash" } else { "" };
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
    // With their marks gone, these sessions would pass for ones that no hook saw.
    hosts::Host::all().try_for_each(|host| host.expect_hooks_from_now(home))?;
    let quoting = quotes::strike(home, &ledger, &subject, &edits)?;
    let rows = ledger.forget(&subject.sessions, &subject.projects, &quoting)?;
    ledger.scrub().context("the rows are deleted, but their bytes remain until this is run again")?;

    let mut lines = vec![
        format!("Forgot {subject}."),
        format!("  rows removed: {}", tally(&rows)),
        format!("  markers, runs, caches and kept copies removed: {files}"),
    ];
    lines.extend(edits.removed.iter().map(|path| format!("  removed {path}")));
    lines.extend(edits.shortened.iter().map(|(path, _)| format!("  removed its lines from {path}")));
    lines.push(what_remains(&store, &subject, &edits));
    output::line(printable(&lines.join("\n")));
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn subject(&self, home: &Home, ledger: &Ledger) -> Result<Option<Forgotten>> {
        let known = known::sessions(home, ledger)?;
        let session = self.session.as_ref().or(self.what.as_ref()).map(|id| Forgotten::session(id, &known));
        match (session.transpose()?.flatten(), self.project.as_ref().or(self.what.as_ref())) {
            (None, Some(project)) => Forgotten::project(home, project, &known, &known::traces(home, ledger)?),
            (session, _) => Ok(session),
        }
    }
}

fn what_remains(store: &Store, subject: &Forgotten, edits: &Edits) -> String {
    let (home, mut lines) = (store.home(), vec!["What remains:".to_owned()]);
    let in_history = |(path, _)| {
        let commits = store.history(Some(path), i32::MAX as usize).unwrap_or_default().len();
        (commits > 0).then(|| format!("  {path} ({})", count(commits, "commit")))
    };
    let retained: Vec<_> = edits.all().into_iter().filter_map(in_history).collect();
    if retained.is_empty() {
        lines.push("git history retains no file that this changed.".into());
    } else {
        let repository = paths::abbreviate(&home.root().join(".git"), home.user());
        lines
            .push("git history retains the earlier text of these, and the messages of their commits:".into());
        lines.extend(retained);
        lines.push(format!("To lose all history, delete {repository}. The next change starts a new one."));
    }
    lines.extend(edits.left.iter().map(|path| format!("{path} names it, and is yours to edit.")));
    for (id, log) in subject.shared.iter().map(|id| (id, handoffs::path_of(id))) {
        lines.extend(
            store.listed(&log).map(|_| format!("{log} stays, since another checkout goes by {id} too.")),
        );
    }
    lines.push(if subject.is_project() {
        "The config and the files of rules, routines, plans and state stay, as do notes that others see too."
            .into()
    } else {
        "The notes, handoffs and trash of its project stay, and so does their git history.".into()
    });
    lines.push("Other sessions' receipts, and inbox items that sum up many sessions, may quote it.".into());
    let aside = stored::CORRUPT.marks(home);
    if !aside.names().is_empty() {
        let folder = paths::abbreviate(aside.folder(), home.user());
        lines.push(format!(
            "What is set aside in {folder} does not name it, but is damaged: delete it to be sure."
        ));
    }
    lines.push("Backups and the hosts' own transcripts are not touched.".into());
    lines.join("\n  ")
}
