//! What is on trial, and what would go if it were cut.

use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use base::{Home, Project};
use hosts::{Host, SKILLS};
use memory::Store;
use rulebook::Book;

/// A rule that comes with `harness` has no file to remove. One that retires it takes its place.
const RETIRED: &str = "---\nretired: true\n---\n";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Subject {
    pub(super) kind: Kind,
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Kind {
    Rule,
    Skill,
    Routine,
}

/// A path in the store, and its text once the subject is cut. `None` is no file.
pub(super) type Cut = (String, Option<&'static str>);

#[derive(Debug)]
pub(super) enum Removal {
    Stored(Vec<Cut>),
    /// The folders of a skill that is the hosts' own.
    Hosts(Vec<PathBuf>),
}

impl Removal {
    pub fn cuts(&self) -> &[Cut] {
        if let Self::Stored(cuts) = self { cuts } else { &[] }
    }
}

impl Subject {
    /// What cutting it takes, for a trial in `folder`. It is an error if there is no such thing.
    pub(super) fn removal(&self, home: &Home, folder: &Path) -> Result<Removal> {
        let (store, stem) = (Store::at(home), format!("policies/{}s/{}", self.kind, self.name));
        let file = format!("{stem}.md");
        let mut paths: Vec<_> = store.list(&stem).into_iter().map(|listed| listed.path).collect();
        paths.extend(store.listed(&file).map(|listed| listed.path));
        paths.sort();
        match self.kind {
            _ if !paths.is_empty() => {
                Ok(Removal::Stored(paths.into_iter().map(|path| (path, None)).collect()))
            }
            Kind::Rule if Book::read(home, None).find(&self.name).is_ok_and(|it| it.file.is_none()) => {
                Ok(Removal::Stored(vec![(file, Some(RETIRED))]))
            }
            Kind::Skill => {
                let project = Project::containing(folder);
                let files = Host::headless().flat_map(|host| self.namesakes(host, home, &project));
                let folders: Vec<_> = files.filter_map(|file| Some(file.parent()?.to_owned())).collect();
                let name = &self.name;
                ensure!(
                    !folders.is_empty(),
                    "there is no skill `{name}` in {SKILLS}/, and no host loads one here"
                );
                Ok(Removal::Hosts(folders))
            }
            kind => bail!("there is no {kind} `{}`: it would be {file}", self.name),
        }
    }

    /// If it is a skill, the main files by which `host` loads it in `project`.
    pub(super) fn loaded_by(
        &self,
        host: Host,
        home: &Home,
        project: &Project,
        removal: &Removal,
    ) -> Vec<PathBuf> {
        let stored = home.root().join(SKILLS).join(&self.name).join("SKILL.md").canonicalize().ok();
        let mut files = self.namesakes(host, home, project);
        files.retain(|file| matches!(removal, Removal::Hosts(_)) || file.canonicalize().ok() == stored);
        files
    }

    fn namesakes(&self, host: Host, home: &Home, project: &Project) -> Vec<PathBuf> {
        let mut files = host.preload(home.user(), project).skills;
        files.retain(|file| self.kind == Kind::Skill && file.with_file_name("").ends_with(&self.name));
        files
    }
}

impl FromStr for Subject {
    type Err = anyhow::Error;

    /// Takes `rule/NAME`, `rule:NAME`, and the path in the store.
    fn from_str(written: &str) -> Result<Self> {
        let parse = || {
            let (kind, name) = written.trim_start_matches("policies/").split_once(['/', ':'])?;
            let kind = kind.to_lowercase().trim_end_matches('s').parse().ok()?;
            let name = name.trim().trim_end_matches('/').trim_end_matches(".md");
            let descends = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
            (!name.is_empty() && descends).then(|| Self { kind, name: name.to_owned() })
        };
        parse().context("write it as rule/NAME, skill/NAME or routine/NAME")
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}/{}", self.kind, self.name))
    }
}
