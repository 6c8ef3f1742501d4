//! The doctor's look at the user's rules.

use base::{Home, Project};
use hosts::Fault;
use rulebook::Book;

use super::Section;
use crate::rule::Findings;

pub(super) fn examine(home: &Home, project: &Project) -> Section {
    let findings = Findings::of(home, project, &Book::read(home, Some(project)));
    let fault = |problem| Fault::new(problem, "Mend that file, and try it with `harness rule check`.");
    Section {
        passed: vec![format!("{} loaded", findings.summary())],
        faults: findings.faults.into_iter().map(fault).collect(),
        notes: findings.warnings,
        ..Section::new("Rules")
    }
}
