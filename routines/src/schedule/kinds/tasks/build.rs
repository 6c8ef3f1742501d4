//! Building one task in a worktree of its own, and proposing the commit.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use base::text::one_line;
use base::{Project, lock};
use ledger::Ledger;
use ledger::inbox::{Action, Branch, Kind, Payload};

use super::Task;
use crate::git;
use crate::schedule::Agent;
use crate::schedule::agent::Ask;
use crate::schedule::kinds::without_sentinel;
use crate::schedule::record::Record;
use crate::schedule::run::Running;
use crate::trees::{self, Trees};

/// The mark that names the worktrees' folder, so that the next run can remove what a power cut left there.
const WORKTREE: &str = "worktree";

pub(super) fn build(running: &mut Running, agent: &Agent, ledger: &Ledger, task: &Task) -> Result<()> {
    let (project, marks) =
        (Project::containing(&running.bench.folder), Record::of(running.home, &running.routine.name).0);
    let folder = trees::folder(marks.get(WORKTREE).map(PathBuf::from), "task")?;
    marks.put(WORKTREE, &folder.to_string_lossy())?;
    let trees = Trees::open(&project, &folder, lock::await_turn(&marks.path("trees"))?)?;
    let (repository, base) = (project.root, git::head(&running.bench.folder)?);
    let tree = trees.add("tree", &base, None)?;
    let request = format!(
        "Now carry out this one task. You are in a worktree of your own. Do not commit or push: your changes go to the \
         person for approval. End with a few lines on what you did, and how you checked it.\n\nTask: {}\n{}",
        task.text,
        task.said.join("\n")
    );
    let summary = running.signed(|running| {
        let summary = running.ask(agent, Ask { request, worktree: Some(&tree.path), ..Ask::default() })?.text;
        running.hear(&summary);
        Ok(running.clean(&without_sentinel(running, &summary)))
    })?;
    // Before the check, whose own litter is no part of the change.
    let diff = tree.stage(&base)?;
    if diff.is_empty() {
        return task.ask(running, ledger, &format!("The worker changed nothing, and said: {summary}"));
    }
    ensure!(running.holds_no_secret(&diff), "the change holds one of the routine's secrets");
    let commit = tree.commit(&base, &[], &one_line(&task.text, 72))?;
    running.check(&tree.path)?;

    let (name, into) = (format!("harness/task-{}", &commit[..8]), git::branch(&repository)?);
    git::ask(&repository, &["branch", "--force", &name, &commit])
        .context("cannot keep the work on a branch")?;
    let draft = task.draft(Kind::Proposal, "A task is built", format!("{summary}\n\nIt is on {name}."));
    let mut draft = draft.with(&Built(running.run.started.to_rfc3339()));
    draft.content.diff = diff;
    draft.content.actions.push(Action::Adopt(Branch { repository, name, commit, into, remote: None }));
    running.say(&format!("{} is built: {}", ledger.raise(&draft)?.item().id, task.text));
    Ok(())
}

/// When the attempt began. That makes each its own item, even one that repeats what was rejected.
#[derive(serde::Serialize)]
struct Built(String);

impl Payload for Built {
    const KIND: Kind = Kind::Proposal;
}
