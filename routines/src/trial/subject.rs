//! What is on trial, and what the store would be without it.

use std::fmt;
use std::path::{Component, Path};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use base::{Home, text};
use memory::Store;
use rulebook::Book;

const KINDS: &str = "rule skill routine";
/// A rule that comes with `harness` has no file to remove. One that retires it takes its place.
const RETIRED: &str = "---\nretired: true\n---\n";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Subject {
    kind: String,
    pub name: String,
}

/// A path in the store, and its text once the subject is cut. `None` is no file.
pub(super) type Cut = (String, Option<&'static str>);

impl Subject {
    /// What cutting it does to each of its files. It is an error if there is no such thing.
    pub(super) fn files(&self, home: &Home) -> Result<Vec<Cut>> {
        let (store, stem) = (Store::at(home), format!("policies/{}s/{}", self.kind, self.name));
        let file = format!("{stem}.md");
        let mut paths: Vec<_> = store.list(&stem).into_iter().map(|listed| listed.path).collect();
        paths.extend(store.listed(&file).map(|listed| listed.path));
        paths.sort();
        if paths.is_empty() {
            let is_shipped = self.kind == "rule"
                && Book::read(home, None).find(&self.name).is_ok_and(|it| it.file.is_none());
            ensure!(is_shipped, "there is no {} `{}`: it would be {file}", self.kind, self.name);
            return Ok(vec![(file, Some(RETIRED))]);
        }
        Ok(paths.into_iter().map(|path| (path, None)).collect())
    }
}

impl FromStr for Subject {
    type Err = anyhow::Error;

    /// Takes `rule/NAME`, `rule:NAME`, and the path in the store.
    fn from_str(written: &str) -> Result<Self> {
        let parts = written.trim_start_matches("policies/").split_once(['/', ':']);
        let subject = parts.map(|(kind, name)| Self {
            kind: kind.to_lowercase().trim_end_matches('s').to_owned(),
            name: name.trim().trim_end_matches('/').trim_end_matches(".md").to_owned(),
        });
        let is_valid = |Self { kind, name }: &Self| {
            let descends = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            text::among(kind, KINDS) && !name.is_empty() && descends
        };
        subject.filter(is_valid).context("write it as rule/NAME, skill/NAME or routine/NAME")
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}/{}", self.kind, self.name))
    }
}
