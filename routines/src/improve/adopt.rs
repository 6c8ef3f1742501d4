//! What becomes of a proposal's branch when the person settles it.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base::child::Bounded;
use base::{Home, OrLog};
use ledger::inbox::{Branch, Item};
use memory::Store;
use rulebook::Index;

use crate::{bench, git};

const PATIENCE: Duration = Duration::from_mins(10);

pub(super) fn is_home(home: &Home, repository: &Path) -> bool {
    home.root().canonicalize().is_ok_and(|root| root == repository)
}

pub fn describe(Branch { repository, name, into, remote, .. }: &Branch) -> String {
    match remote {
        Some(remote) => format!("Approving pushes {name} to {remote}, and opens a pull request for {into}."),
        None => format!("Approving merges {name} into {into} in {}.", repository.display()),
    }
}

/// Adopts the commit that was measured, wherever the branch has gone since. Says what was done.
pub fn approve(home: &Home, item: &Item, branch: &Branch) -> Result<String> {
    let (repository, id) = (&branch.repository, &item.id);
    ensure!(repository.is_dir(), "{} is gone: close this with `harness reject {id}`", repository.display());
    let done = match &branch.remote {
        Some(remote) => open_pull_request(item, branch, remote)?,
        None if is_home(home, repository) => merge_into_home(home, item, branch)?,
        None => merge(item, branch)?,
    };
    discard(branch);
    Ok(done)
}

/// Deletes the branch, unless the person has it checked out or has added to it.
pub fn discard(Branch { repository, name, commit, .. }: &Branch) {
    let tip = git::ask(repository, &["rev-parse", "--verify", &format!("refs/heads/{name}")]);
    if tip.is_ok_and(|tip| tip == *commit) {
        git::ask(repository, &["branch", "-D", name]).or_log();
    }
}

fn merge(item: &Item, Branch { repository, name, commit, into, .. }: &Branch) -> Result<String> {
    let (place, id) = (repository.display(), &item.id);
    let is_merging = || git::ask(repository, &["rev-parse", "--verify", "MERGE_HEAD"]).is_ok();
    let is_there = git::branch(repository)? == *into;
    ensure!(is_there, "{id} was measured on {into}: switch {place} to that branch, and approve it again");
    ensure!(!is_merging(), "{place} is in the middle of a merge: finish it, and approve {id} again");
    let message = format!("Merge: {}", item.content.title);
    let options = ["merge", "--ff", "--commit", "--no-squash", "--no-autostash", "--no-overwrite-ignore"];
    let merged = git::ask(repository, &[&options[..], &["-m", &message, commit]].concat());
    if merged.is_err() && is_merging() {
        git::ask(repository, &["merge", "--abort"])?;
        anyhow::bail!(
            "{name} conflicts with what {into} has gained since, so nothing was changed. Merge it by hand and approve \
             {id} again, or close it with `harness reject {id}`."
        );
    }
    merged.with_context(|| format!("{name} could not be merged, and nothing was changed"))?;
    Ok(format!("Merged {name} into {into} in {place}."))
}

fn merge_into_home(home: &Home, item: &Item, branch: &Branch) -> Result<String> {
    let store = Store::open(home)?;
    let store = store.lock()?;
    store.commit_hand_edits();
    let done = merge(item, branch)?;
    store
        .journal(&format!("merge {}: the user approved {}: {}", branch.name, item.id, item.content.title))?;
    store.commit_hand_edits();
    Index::discard_all(home);
    Ok(done)
}

/// This push is the person's own, so unlike the rest of the work it goes through the repository's hooks.
fn open_pull_request(item: &Item, branch: &Branch, remote: &str) -> Result<String> {
    let Branch { repository, name, commit, into, .. } = branch;
    let run = |program: &str, args: &[&str], input: &str| {
        let mut command = Command::new(program);
        command.current_dir(repository).args(args);
        let done = Bounded::new(command, PATIENCE).input(input).run();
        let done =
            done.with_context(|| format!("a pull request needs `{program}`, which could not be started"))?;
        bench::ensure_success(&format!("{program} {}", args[0]), &done).map(|()| done.stdout)
    };
    // Nothing is pushed if no pull request could follow.
    run("gh", &["--version"], "")?;
    run("git", &["push", "--", remote, &format!("{commit}:refs/heads/{name}")], "")?;
    let create =
        ["pr", "create", "--head", name, "--base", into, "--title", &item.content.title, "--body-file", "-"];
    let address = run("gh", &create, &format!("```\n{}\n```\n", item.content.body))?;
    Ok(format!("Opened a pull request: {}", address.trim()))
}
