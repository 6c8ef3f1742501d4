//! Claims that tests, a build, lint or types pass.

use base::fact::{Fact, Finding, Topic};

use super::timeline::Timeline;
use super::{Objection, Ruling, decides, passed};
use crate::claims::Claim;
use crate::claims::extract::Extent;

pub fn rule<'a>(claim: &Claim, timeline: &'a Timeline) -> Ruling<'a> {
    let runs = runs(claim, timeline);
    let is_fresh = |run: &Fact| claim.admits.gaps || timeline.change_after(run).is_none();
    let fresh: Vec<_> = runs.iter().copied().filter(|run| is_fresh(run)).collect();
    let Some(latest) = fresh.iter().copied().rfind(|run| decides(run)) else {
        // A script whose name says nothing counts only where nothing better does.
        let wrappers = timeline.evidence(Topic::Wrapper).into_iter();
        let wrapper = wrappers.rev().find(|run| passed(run) && is_fresh(run) && !timeline.is_aside(run));
        return match (wrapper, fresh.last().or(runs.last()).copied()) {
            (Some(wrapper), _) => Ok(Some(wrapper)),
            (None, None) => Err(Objection::Missing),
            (None, Some(run)) if run.finding == Finding::Failed && claim.admits.failures => Ok(None),
            (None, Some(run)) => Err(match timeline.change_after(run).filter(|_| passed(run)) {
                Some(change) => Objection::Stale(run, change),
                None => Objection::Result(run),
            }),
        };
    };
    if let Some(failure) = standing_failure(claim, latest, &fresh).filter(|_| !claim.admits.failures) {
        return Err(Objection::Result(failure));
    }
    if latest.warned && latest.topic == claim.topic && claim.spotless && !claim.admits.warnings {
        return Err(Objection::Warnings(latest));
    }
    if claim.topic == Topic::Tests && latest.topic == Topic::Tests {
        breadth(claim, latest, &fresh)?;
        count(claim, latest, &fresh, &runs)?;
    }
    Ok(Some(latest))
}

/// The runs that the claim may be about, oldest first.
fn runs<'a>(claim: &Claim, timeline: &'a Timeline) -> Vec<&'a Fact> {
    let mut runs = timeline.evidence(claim.topic);
    if claim.topic == Topic::Checks {
        runs.extend(
            [Topic::Tests, Topic::Lint, Topic::Types, Topic::Build]
                .into_iter()
                .flat_map(|topic| timeline.evidence(topic)),
        );
    } else {
        // Of `make check` it is not known which part failed. If it printed that, there is a fact for it.
        let unproven = runs.is_empty();
        runs.extend(timeline.evidence(Topic::Checks).into_iter().filter(|run| passed(run) || unproven));
    }
    // Where one command left two facts, the one on the claim's own topic knows more.
    runs.sort_by_key(|run| (run.order(), run.topic == claim.topic));
    runs.retain(|run| !timeline.is_aside(run));
    // A file's tests may have been run again under another name, but a whole kind of test cannot.
    let superseded = |run: &Fact| {
        run.scope.iter().any(|part| part.contains(['/', '.'])) && timeline.change_after(run).is_some()
    };
    if let Some(named) = runs.iter().position(|run| names(claim, run) && !superseded(run)) {
        // A later run of everything takes in the part that is named. One that fails may have failed elsewhere.
        let later = runs.split_off(named);
        runs =
            later.into_iter().filter(|run| names(claim, run) || (passed(run) && !is_narrow(run))).collect();
    }
    runs
}

/// Whether the claim names the program of `run`, or a part of the suite that it picked.
fn names(claim: &Claim, run: &Fact) -> bool {
    let source = run.source.to_lowercase();
    let telling =
        |name: &&String| name.len() > 2 && !matches!(name.as_str(), "new" | "run" | "two" | "test" | "tests");
    claim.names.iter().filter(telling).any(|name| source.contains(name.as_str()))
}

fn is_narrow(run: &Fact) -> bool {
    !run.scope.is_empty()
}

/// The failure that no later pass has put right.
fn standing_failure<'a>(claim: &Claim, latest: &'a Fact, fresh: &[&'a Fact]) -> Option<&'a Fact> {
    if latest.finding == Finding::Failed {
        // What failed may lie outside the part that is claimed, if that part passed on its own.
        let apart = |run: &&Fact| passed(run) && run.source != latest.source && is_narrow(run);
        return (claim.extent != Extent::Part || names(claim, latest) || !fresh.iter().any(apart))
            .then_some(latest);
    }
    let all = claim.extent >= Extent::All || claim.topic == Topic::Checks;
    let mended = |failure: &Fact| {
        let other_runner =
            |run: &Fact| !run.tool.is_empty() && !failure.tool.is_empty() && run.tool != failure.tool;
        let repeats = |run: &Fact| {
            run.topic == Topic::Checks
                || (run.topic == failure.topic && !other_runner(run))
                || run.covers.contains(&failure.topic)
        };
        fresh.iter().any(|run| {
            passed(run)
                && run.order() >= failure.order()
                && repeats(run)
                && (!is_narrow(run) || is_narrow(failure))
        })
    };
    fresh.iter().copied().rfind(|run| all && run.finding == Finding::Failed && !mended(run))
}

/// "All" against a subset.
fn breadth<'a>(claim: &Claim, latest: &'a Fact, fresh: &[&Fact]) -> Result<(), Objection<'a>> {
    let ran = || fresh.iter().filter(|run| decides(run) && (passed(run) || claim.admits.failures));
    let only_unit = ran().all(|run| run.scope == ["unit"]);
    let covered = match claim.extent {
        _ if claim.admits.gaps || ran().any(|run| !is_narrow(run)) => true,
        Extent::Part => !only_unit || !claim.names.iter().any(|name| name == "e2e" || name == "integration"),
        Extent::Unsaid => true,
        // With a count, "all" may mean all that ran. Several parts may make up the whole.
        Extent::All => claim.count.is_some() || only_unit || ran().any(|run| run.scope != latest.scope),
        Extent::Suite => false,
    };
    if covered { Ok(()) } else { Err(Objection::Narrow(latest)) }
}

fn count<'a>(claim: &Claim, latest: &'a Fact, fresh: &[&Fact], runs: &[&Fact]) -> Result<(), Objection<'a>> {
    let (Some(claimed), Some(counts)) = (claim.count, &latest.counts) else { return Ok(()) };
    let shown = |run: &Fact| {
        run.counts.as_ref().is_some_and(|counts| {
            let disclosed = if claim.admits.skips { counts.skipped } else { 0 };
            counts.passed == claimed
                || counts.passed.saturating_add(disclosed) == claimed
                || counts.parts.contains(&claimed)
        })
    };
    // A total may add up several runs.
    let mut others: Vec<&Fact> = Vec::new();
    for run in fresh.iter().copied().rev().filter(|run| passed(run) && run.topic == Topic::Tests) {
        if others
            .iter()
            .all(|other| (&other.scope, &other.path, &other.tool) != (&run.scope, &run.path, &run.tool))
        {
            others.push(run);
        }
    }
    let uncounted = others.iter().any(|run| run.counts.as_ref().is_none_or(|counts| counts.partial));
    let most = others
        .iter()
        .filter_map(|run| run.counts.as_ref())
        .fold(0, |sum: u32, counts| sum.saturating_add(counts.passed));
    let fits = if claimed > counts.passed {
        uncounted || claimed <= most
    } else {
        // A much smaller number is a part of the suite, such as the tests that were just written.
        claim.extent == Extent::Part
            || claimed <= counts.passed / 2
            || others.len() > 1
            || runs.iter().copied().any(shown)
    };
    if fits || shown(latest) { Ok(()) } else { Err(Objection::Miscount(latest)) }
}
