//! `harness import`: copies other tools' notes and rules into the store. Their own files stay as they are.

mod instructions;
mod notes;
mod orphans;
mod rules;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use base::{Home, Project, paths, secrets, stored, text};
use memory::Store;
use memory::frontmatter::Fault;
use serde::Serialize;

use self::instructions::Proposal;
use self::orphans::Orphan;
use crate::output;

/// Another tool's file, put into ours.
#[derive(Debug)]
struct Found {
    from: PathBuf,
    /// Its path in the store. If another file has that, a number is added.
    to: String,
    text: String,
    /// What did not carry over.
    lost: Vec<String>,
}

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only show what would be imported
    #[arg(long, short = 'n', visible_alias = "preview")]
    dry_run: bool,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Add,
    Update,
    Unchanged,
    #[default]
    Skip,
    /// The original is gone, and the copy stays.
    Gone,
}

/// What becomes of one file.
#[derive(Debug, Default, Serialize)]
struct Transfer {
    outcome: Outcome,
    from: String,
    to: Option<String>,
    lost: Vec<String>,
    #[serde(skip)]
    text: String,
    /// Of what the original makes, which is `text` unless a copy that was edited here follows a rename.
    #[serde(skip)]
    digest: String,
    /// The original's former name.
    #[serde(skip)]
    was: Option<String>,
}

/// One element of the JSON report.
#[derive(Debug, Serialize)]
#[serde(untagged)]
enum Listed<'a> {
    File(&'a Transfer),
    Line(&'a Proposal),
}

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    let project = Project::here()?;
    let (store, mut taken) = (Store::at(home), HashSet::new());
    // A fault is a file that cannot be carried over.
    let found = notes::find(home).into_iter().chain(rules::find(home, &project));
    // Before a first import there are none, and looking would leave a cache behind.
    let is_repeat = stored::IMPORTED.marks(home).folder().exists();
    let mut orphans = if is_repeat { orphans::find(&store, &project) } else { Vec::new() };
    let mut transfers =
        found.map(|found| plan(&store, found, &mut taken, &mut orphans)).collect::<Result<Vec<_>>>()?;
    transfers.extend(orphans.into_iter().map(gone));
    let due: Vec<_> =
        transfers.iter().filter(|it| matches!(it.outcome, Outcome::Add | Outcome::Update)).collect();
    let mut proposals = instructions::find(home, &project)?;
    if !args.json {
        transfers.iter().filter(|it| it.outcome != Outcome::Unchanged).for_each(show);
        due.iter().find_map(|it| rules::caution(&it.from)).into_iter().for_each(output::line);
        proposals.iter().for_each(Proposal::show);
    }
    let is_idle = due.is_empty() && proposals.is_empty();
    let goes_ahead = !is_idle && !args.dry_run && (args.yes || args.json || output::agreed("Import these?")?);
    if goes_ahead {
        carry_out(&Store::open(home)?, &due)?;
        proposals.iter_mut().try_for_each(|proposal| proposal.file(home, &project))?;
    }
    if args.json {
        output::json(&Vec::from_iter(
            transfers.iter().map(Listed::File).chain(proposals.iter().map(Listed::Line)),
        ));
    } else {
        let [same, skipped] = [Outcome::Unchanged, Outcome::Skip]
            .map(|o| transfers.iter().filter(|it| it.outcome == o).count());
        let verb = if goes_ahead || due.is_empty() { "Imported" } else { "Would import" };
        if !transfers.is_empty() || proposals.is_empty() {
            let files = text::count(due.len(), "file");
            say!("{verb} {files}; {same} imported before, {skipped} skipped.");
        }
        instructions::summary(&proposals).into_iter().for_each(output::line);
    }
    Ok(ExitCode::SUCCESS)
}

fn gone(Orphan { from, to, field, .. }: Orphan) -> Transfer {
    let advice =
        format!("{to} is now given to every host. Delete it, or remove its `{field}:` line to keep it");
    Transfer { outcome: Outcome::Gone, from, to: Some(to), lost: vec![advice], ..Transfer::default() }
}

/// What was edited or deleted here since an earlier import stays so.
fn plan(
    store: &Store,
    found: Result<Found, Fault>,
    taken: &mut HashSet<String>,
    orphans: &mut Vec<Orphan>,
) -> Result<Transfer> {
    let shown = |file: &Path| paths::abbreviate(file, store.home().user());
    let skip = |from: String, why: String| Transfer { from, lost: vec![why], ..Transfer::default() };
    let Found { from, to, text, mut lost } = match found {
        Ok(found) => found,
        Err(fault) => return Ok(skip(shown(&fault.file), format!("line {}: {}", fault.line, fault.why))),
    };
    lost.extend(secrets::find(&text).iter().map(|it| format!("a secret ({}), which is redacted", it.kind)));
    let (from, text) = (shown(&from), secrets::redact(&text).into_owned());
    let (earlier, digest) = (stored::IMPORTED.marks(store.home()).get(&from), text::digest(&text));
    let mut renames = orphans.iter().enumerate().filter_map(|(at, it)| Some((at, it.renamed(store, &text)?)));
    if earlier.is_none()
        && let Some((at, text)) = renames.next()
    {
        let Orphan { from: was, to, .. } = orphans.remove(at);
        return Ok(Transfer {
            outcome: Outcome::Update,
            from,
            to: Some(to),
            lost,
            text,
            digest,
            was: Some(was),
        });
    }
    let (outcome, to) = match earlier.as_deref().and_then(|earlier| earlier.split_once(' ')) {
        Some((then, to)) if then == digest => (Outcome::Unchanged, to.to_owned()),
        Some((then, to)) if store.read(to)?.is_some_and(|now| text::digest(now) == then) => {
            (Outcome::Update, to.to_owned())
        }
        Some((_, to)) => {
            return Ok(skip(from, format!("it has changed, and so has {to}; merge them by hand")));
        }
        None => free_path(store, &to, &text, taken),
    };
    taken.insert(to.clone());
    Ok(Transfer { outcome, from, to: Some(to), lost, text, digest, was: None })
}

fn free_path(store: &Store, wanted: &str, text: &str, taken: &HashSet<String>) -> (Outcome, String) {
    let stem = wanted.trim_end_matches(".md");
    let paths = std::iter::once(wanted.to_owned()).chain((2..).map(|number| format!("{stem}-{number}.md")));
    let mut outcomes =
        paths.filter(|path| !taken.contains(path)).filter_map(|path| match store.listed(&path) {
            None => Some((Outcome::Add, path)),
            Some(_) => (store.read(&path).ok()?? == text).then_some((Outcome::Unchanged, path)),
        });
    outcomes.next().unwrap_or((Outcome::Skip, wanted.to_owned()))
}

fn carry_out(store: &Store, due: &[&Transfer]) -> Result<()> {
    let edits: Vec<_> =
        due.iter().filter_map(|it| Some((it.to.as_deref()?, Some(it.text.as_str())))).collect();
    store.lock()?.change(&edits, "harness import")?;
    for (transfer, (to, _)) in due.iter().zip(edits) {
        stored::IMPORTED.marks(store.home()).put(&transfer.from, &format!("{} {to}", transfer.digest))?;
        if let Some(was) = &transfer.was {
            stored::IMPORTED.marks(store.home()).take(was);
        }
    }
    Ok(())
}

fn show(transfer: &Transfer) {
    let (from, to) = (text::printable(&transfer.from), transfer.to.as_deref().map(text::printable));
    match (to, transfer.outcome) {
        (_, Outcome::Gone) => say!("{} {from}", output::notable("gone  ")),
        (Some(to), Outcome::Add) => say!("{} {to}, from {from}", output::good("add   ")),
        (Some(to), _) => say!("{} {to}, from {from}", output::good("update")),
        (None, _) => say!("{} {from}", output::notable("skip  ")),
    }
    let lead =
        if transfer.to.is_some() && transfer.outcome != Outcome::Gone { "not carried over: " } else { "" };
    transfer.lost.iter().for_each(|lost| say!("       {lead}{}", text::one_line(lost, 300)))
}
