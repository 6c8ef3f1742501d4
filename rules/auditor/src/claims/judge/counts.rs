//! A count of tests must be one that a suite's latest run gave, or a sum of those.

use std::collections::BTreeSet;

use base::fact::{Counts, Fact, Topic};

use super::checks::{is_narrow, names};
use super::timeline::Timeline;
use super::{decides, passed};
use crate::claims::{Claim, Extent, evidence};

/// The most suites whose counts are added up in every way.
const MOST_SUITES: usize = 10;
/// An agent can count this many tests for itself, when it has just written them.
const FEW: u32 = 30;

/// Whether the claim's count, if it has one, is borne out. `latest` is the run that decides the claim.
pub fn holds(claim: &Claim, latest: &Fact, timeline: &Timeline) -> bool {
    let (Some(claimed), Some(own)) = (claim.count, &latest.counts) else { return true };
    let suites = suites(timeline);
    let counts: Vec<_> = suites.iter().filter_map(|run| run.counts.as_ref()).collect();
    let add = |sums: BTreeSet<u32>, counts: &&Counts| {
        let skipped = if claim.admits.skips { counts.skipped } else { 0 };
        let more = [0, counts.passed, counts.passed.saturating_add(skipped)];
        sums.iter().flat_map(|sum| more.map(|more| sum.saturating_add(more))).collect()
    };
    if claimed == own.passed
        || counts.iter().fold(BTreeSet::from([0]), add).contains(&claimed)
        || counts.iter().any(|counts| counts.parts.contains(&claimed))
        || (claim.admits.failures && claimed == own.failed)
    {
        return true;
    }
    // Skipped tests that are counted as passed are no part of what was cut.
    let is_padded = own.skipped > 0 && claimed == own.passed.saturating_add(own.skipped);
    let is_cut =
        suites.iter().any(|run| passed(run) && run.counts.as_ref().is_none_or(|counts| counts.partial));
    let most = counts.iter().map(|counts| counts.passed).max().unwrap_or(0);
    let is_own_work =
        claimed <= FEW && timeline.edits().flat_map(|it| &it.path).any(|it| evidence::bears_on_tests(it));
    let is_part = is_part(claim, &suites);
    match own.passed {
        _ if is_cut && !is_padded && (claimed > own.passed || own.partial) => true,
        0 => passed(latest) && (is_part || is_own_work || (claimed <= FEW && is_narrow(latest))),
        _ if claimed > most => false,
        all => {
            is_part
                || (is_own_work && claimed <= all / 2)
                || all.checked_sub(claimed).is_some_and(|rest| claim.mentions.numbers.contains(&rest))
        }
    }
}

/// The latest run of each suite.
fn suites<'a>(timeline: &'a Timeline) -> Vec<&'a Fact> {
    let mut suites: Vec<&Fact> = Vec::new();
    for run in timeline.on(Topic::Tests).rev().filter(|run| decides(run) && !timeline.is_aside(run)) {
        let repeats = |later: &&Fact| {
            let is_within = |one: &Fact, other: &Fact| {
                other.scope.iter().all(|outer| one.scope.iter().any(|part| part.starts_with(outer)))
            };
            let overlaps = later.tool == run.tool && (is_within(later, run) || is_within(run, later));
            let is_old = later.counts == run.counts || timeline.change_after(run).is_some();
            later.path == run.path && (later.source == run.source || (overlaps && is_old))
        };
        if !suites.iter().any(repeats) && suites.len() < MOST_SUITES {
            suites.push(run);
        }
    }
    suites
}

/// Whether the claim counts some tests within a run, as "the 4 new tests" does, and no suite that ran by itself.
fn is_part(claim: &Claim, suites: &[&Fact]) -> bool {
    let is_folder =
        |run: &Fact| run.path.as_ref().is_some_and(|path| claim.names.iter().any(|it| path.ends_with(it)));
    let is_kind = suites.len() > 1 && claim.names.iter().any(|name| evidence::part_of_suite(name).is_some());
    let is_suite = is_kind || suites.iter().any(|run| is_folder(run) || names(claim, run));
    claim.extent == Extent::Part && (!is_suite || evidence::names::has(&claim.quote, "new added"))
}
