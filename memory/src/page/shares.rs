//! How the projects share the page.

use std::collections::BTreeMap;

use base::{Home, Project, Time};
use chrono::TimeDelta;
use ledger::Activity;

use crate::note::{is_one_of, project_names};

pub(super) const WINDOW: TimeDelta = TimeDelta::days(14);
const HALF_LIFE_DAYS: f64 = 7.0;

/// The least that the current project gets of the projects' space, and what notes for everywhere get beside it.
const HALF: f64 = 0.5;

/// The notes that go under one heading.
#[derive(Debug)]
pub(super) struct PageGroup {
    pub heading: String,
    /// What a note's `project:` may say. The shelf for everywhere has none.
    names: Vec<String>,
    pub share: f64,
}

impl PageGroup {
    pub fn holds(&self, project: Option<&str>) -> bool {
        project.map_or(self.names.is_empty(), |project| is_one_of(project, &self.names))
    }
}

/// In the page's order: the current project, everywhere, then the other projects, the busiest first.
pub(super) fn groups(home: &Home, current: &Project, activity: &[Activity], now: Time) -> Vec<PageGroup> {
    let mut by_root = BTreeMap::new();
    for Activity { root, at, count } in activity {
        let days = (now - *at).as_seconds_f64() / 86_400.0;
        *by_root.entry(root).or_insert(0.0) += f64::from(*count) * 0.5_f64.powf(days / HALF_LIFE_DAYS);
    }
    let total: f64 = by_root.values().sum();
    let group = |project: &Project, title: &str| {
        let names = project_names(home, project);
        PageGroup { heading: format!("{title}: {}", base::text::one_line(&names[0], 80)), names, share: 0.0 }
    };
    let mut groups = vec![group(current, "This project")];
    for (root, amount) in by_root {
        let new = group(&Project::containing(root), "Another project");
        // Clones and work trees have the last of their names, the id, in common.
        match groups.iter_mut().find(|group| group.names.last() == new.names.last()) {
            Some(known) => {
                known.share += amount / total;
                known.names.insert(0, new.names[0].clone());
            }
            None => groups.push(PageGroup { share: amount / total, ..new }),
        }
    }
    let others = 1.0 - groups[0].share;
    groups[0].share = groups[0].share.max(others).max(HALF);
    groups[1..].sort_by(|one, other| other.share.total_cmp(&one.share));
    groups.insert(1, PageGroup { heading: "Everywhere".into(), names: Vec::new(), share: HALF });
    groups
}
