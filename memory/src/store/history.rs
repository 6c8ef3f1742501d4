//! Looking back through git, and bringing back what was there.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use base::{OrLog, Time, secrets, stored, text};
use serde::Serialize;

use super::git::StoreGit;
use super::{Class, Store};

#[derive(Debug, Clone, Serialize)]
pub struct Revision {
    pub id: String,
    pub at: Time,
    pub subject: String,
}

impl Store {
    /// The latest `limit` changes to one file or to all, newest first.
    pub fn history(&self, path: Option<&str>, limit: usize) -> Result<Vec<Revision>> {
        let limit = format!("--max-count={limit}");
        let log = self.git(&[&["log", &limit, "--format=%h %ct %s", "--"], path.as_slice()].concat())?;
        let revision = |line: &str| {
            let [id, at, subject] = line.splitn(3, ' ').collect::<Vec<_>>().try_into().ok()?;
            let at = Time::from_timestamp(at.parse().ok()?, 0)?;
            Some(Revision { id: id.into(), at, subject: subject.into() })
        };
        Ok(log.lines().filter_map(revision).collect())
    }

    /// What `revision` changed, in one file or in all.
    pub fn diff(&self, revision: &str, path: Option<&str>) -> Result<String> {
        let show = ["show", "--format=", "--no-ext-diff", "--no-textconv", &self.commit_id(revision)?, "--"];
        self.git(&[&show, path.as_slice()].concat())
    }

    /// The text of a file at `revision`, or `None` if it was not there.
    pub fn read_at(&self, revision: &str, path: &str) -> Result<Option<String>> {
        let commit = self.commit_id(revision)?;
        let is_there = !self.git(&["ls-tree", &commit, "--", path])?.is_empty();
        let read = || {
            let bytes =
                StoreGit(self.home.root()).bytes(&["cat-file", "blob", &format!("{commit}:{path}")])?;
            String::from_utf8(bytes).ok().with_context(|| {
                let (home, path) = (self.home.root().to_string_lossy(), text::quote(path));
                format!(
                    "{path} was not UTF-8 text at {commit:.7}; to have it back, run `git -C {} checkout {commit:.7} -- {path}`",
                    text::quote(&home)
                )
            })
        };
        is_there.then(read).transpose()
    }

    /// Whether a deleted copy or the history knows a file at `path`.
    pub(crate) fn once_held(&self, path: &str) -> bool {
        let in_git = || self.history(Some(path), 1).is_ok_and(|revisions| !revisions.is_empty());
        // To git, a folder has a history too.
        path.to_lowercase().ends_with(".md")
            && (stored::DELETED.marks(&self.home).time(path).is_some() || in_git())
    }

    /// Brings back a deleted file, from the copy that the store kept or else from git.
    pub fn undelete(&self, path: &str) -> Result<()> {
        let store = self.lock()?;
        let is_gone = !self.file(path)?.exists();
        ensure!(is_gone, "{path} is there; `harness memory rollback` takes back a change to it");
        let in_git = || {
            let revisions = self.history(Some(path), 2).ok()?;
            revisions.iter().find_map(|revision| self.read_at(&revision.id, path).transpose())
        };
        let text = stored::DELETED.marks(&self.home).get(path).map(Ok).or_else(in_git).transpose()?;
        let text = text.with_context(|| format!("{path} was never deleted; see `harness memory history`"))?;
        store.change(&[(path, Some(&text))], "undeleted").map(drop)
    }

    /// The files that hold a secret or once did, each with the kind of one.
    pub fn holding_secrets(&self) -> Result<BTreeMap<String, &'static str>> {
        let log = "log --all --patch --unified=0 --format= --no-renames --no-ext-diff --no-textconv";
        let log: Vec<_> = log.split(' ').collect();
        let patches = self.git_fault().map_or_else(|| self.git(&log).or_log(), |_| None).unwrap_or_default();
        let added = patches.split("\n+++ b/").skip(1).filter_map(|patch| {
            let (path, lines) = patch.split_once('\n')?;
            let lines: Vec<_> = lines.lines().filter_map(|line| line.strip_prefix('+')).collect();
            Some((path.trim_end().to_owned(), lines.join("\n")))
        });
        let files = Class::ALL.into_iter().flat_map(|class| self.list(class.folder()));
        let current = files.filter_map(|file| Some((file.path.clone(), self.read(&file.path).ok()??)));
        let texts = added.chain(current).filter(|(path, _)| Class::of(path).is_some());
        Ok(texts.filter_map(|(path, text)| Some((path, secrets::find(&text).first()?.kind))).collect())
    }

    /// Reads every object of the history, and says how many commits it has.
    pub fn verify_history(&self) -> Result<usize> {
        self.git(&["fsck", "--no-dangling"])?;
        Ok(self.git(&["rev-list", "--all", "--count"])?.trim().parse()?)
    }

    /// Packs the history, if git finds that due.
    pub fn pack(&self) -> Result<()> {
        self.git(&["gc", "--auto", "--quiet"]).map(drop)
    }

    fn commit_id(&self, revision: &str) -> Result<String> {
        let id = self.git(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]);
        let unknown =
            || format!("there is no revision {}; see `harness memory history`", text::quote(revision));
        Ok(id.ok().with_context(unknown)?.trim().to_owned())
    }

    fn git(&self, args: &[&str]) -> Result<String> {
        StoreGit(self.home.root()).run(args)
    }
}
