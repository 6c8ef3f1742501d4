//! What the person has a rule for, has written down or has been asked about already.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use base::{Home, Project};
use ledger::Ledger;
use ledger::inbox::{Item, Kind, State};
use rulebook::Book;
use rulebook::capture::{self, Capture};
use user_rules::{Rule, phrase};

use super::Candidate;
use crate::harvest::instructions;

pub(super) enum Known {
    /// This capture is open, and the remark was made since it was filed.
    Waiting(Box<Item>),
    Settled,
}

pub(super) struct Knowledge<'a> {
    home: &'a Home,
    pub captures: Vec<Item>,
    places: HashMap<PathBuf, InForce>,
}

/// What holds in one project.
struct InForce {
    ids: Vec<String>,
    rules: Vec<Rule>,
    /// The lines that the hosts give the agent by themselves.
    written: Vec<String>,
}

impl<'a> Knowledge<'a> {
    pub fn new(home: &'a Home, ledger: Option<&Ledger>) -> Result<Self> {
        let captures = ledger.map(|ledger| ledger.items_of(Kind::Capture)).transpose()?;
        Ok(Self { home, captures: captures.unwrap_or_default(), places: HashMap::new() })
    }

    pub fn of(&mut self, Candidate { remark, folder, at, .. }: &Candidate) -> Option<Known> {
        let place = self.places.entry(folder.clone()).or_insert_with(|| InForce::of(self.home, folder));
        let quote = phrase::fold(&remark.quote);
        for item in self.captures.iter().rev() {
            let Some(earlier) = item.payload::<Capture>() else { continue };
            let theirs = phrase::fold(earlier.quote.as_deref().unwrap_or_default());
            let same = (!theirs.is_empty() && (quote.contains(&theirs) || theirs.contains(&quote)))
                || capture::repeats(&remark.rule, &item.content.title);
            let (here, said_since) = (!earlier.is_for_another_project_than(&place.ids), *at > item.created);
            if same && here && item.is_open() && said_since {
                return Some(Known::Waiting(item.clone().into()));
            } else if same && (item.state == State::Rejected || (here && !said_since)) {
                return Some(Known::Settled);
            }
        }
        let new = remark.as_rule();
        let is_outdated = place.rules.iter().any(|rule| rule.added > *at && rulebook::overrules(rule, &new));
        let mut said = place.rules.iter().map(|rule| &rule.description).chain(&place.written);
        (is_outdated || said.any(|old| capture::repeats(&remark.rule, old))).then_some(Known::Settled)
    }
}

impl InForce {
    fn of(home: &Home, folder: &Path) -> Self {
        let project = &Project::containing(folder);
        Self {
            ids: project.all_ids(home),
            rules: Book::read(home, Some(project)).in_force(home, project).cloned().collect(),
            written: instructions::lines(home, project).into_iter().map(|line| line.text).collect(),
        }
    }
}
