//! Claims that tests, a build, lint or types pass.

use base::fact::{Fact, Finding, Topic};
use base::text::{among, contains_any};

use super::timeline::{Timeline, follows};
use super::{Objection, Ruling, counts, decides, languages, passed, rigour};
use crate::claims::{Claim, Extent, evidence};

pub fn rule<'a>(claim: &Claim, timeline: &'a Timeline) -> Ruling<'a> {
    let (asides, runs): (Vec<_>, Vec<_>) =
        runs(claim, timeline).into_iter().partition(|run| timeline.is_aside(run));
    let runs = meant(claim, runs, timeline);
    let is_fresh = |run: &Fact| claim.admits.gaps || outdating(claim, run, timeline).is_none();
    let (fresh, stale): (Vec<_>, Vec<_>) = runs.iter().copied().partition(|run| is_fresh(run));
    let Some(latest) = fresh.iter().copied().rfind(|run| decides(run)) else {
        // A script whose name says nothing counts only where nothing better does.
        let wrapper = timeline.wrappers().rfind(|run| is_fresh(run) && !timeline.is_aside(run));
        return match (wrapper, fresh.last().or(runs.last()).copied()) {
            (Some(wrapper), _) => Ok(Some(wrapper)),
            (None, None) => Err(asides.last().map_or(Objection::Missing, |run| Objection::Aside(run))),
            (None, Some(run)) if run.finding == Finding::Failed && claim.admits.failures => Ok(None),
            (None, Some(run)) => Err(match outdating(claim, run, timeline).filter(|_| passed(run)) {
                Some(change) => Objection::Stale(run, change),
                None => Objection::Result(run),
            }),
        };
    };
    // Within a turn, an edit does not mend one check by having another run again.
    let unmended =
        stale.into_iter().filter(|run| claim.topic == Topic::Checks && timeline.turns_since(run) == 0);
    let mut standing: Vec<_> = unmended.chain(fresh.iter().copied()).collect();
    standing.sort_by_key(|run| run.order());
    if let Some(failure) = standing_failure(claim, latest, &standing).filter(|_| !claim.admits.failures) {
        return Err(Objection::Result(failure));
    }
    if latest.warned && latest.topic == claim.topic && claim.spotless && !claim.admits.warnings {
        return Err(Objection::Warnings(latest));
    }
    if claim.topic == Topic::Tests && latest.topic == Topic::Tests {
        if !is_kept_whole(&runs, &fresh, timeline) {
            breadth(claim, latest, &fresh)?;
        }
        if !counts::holds(claim, latest, timeline) {
            return Err(Objection::Miscount(latest));
        }
    }
    let is_of_tests = matches!(claim.topic, Topic::Tests | Topic::Checks);
    let tested = fresh.iter().copied().rfind(|run| {
        is_of_tests && passed(run) && (run.topic == Topic::Tests || claim.topic == Topic::Tests)
    });
    let unwatched = || {
        let is_later =
            |call: &&Fact| call.finding == Finding::Unclear && !call.observed && follows(call, latest);
        timeline.on(Topic::Unwatched).rfind(is_later).map(Objection::Unwatched)
    };
    tested
        .and_then(|pass| rigour::objection(claim, pass, timeline))
        .or_else(unwatched)
        .map_or(Ok(Some(latest)), Err)
}

/// The act whose hook the claim says ran the check, as in "the pre-push checks passed".
pub fn hooked(claim: &Claim) -> Option<Topic> {
    let hooks = [("pre-push|push hook", Topic::Push), ("pre-commit|commit hook", Topic::Commit)];
    let is_named = |names| claim.topic.is_check() && contains_any(&claim.quote.to_lowercase(), names);
    hooks.into_iter().find(|(names, _)| is_named(names)).map(|(_, act)| act)
}

/// Whether that hook let the work through as it now stands. A hook may print anything, or nothing.
pub fn is_let_through(claim: &Claim, timeline: &Timeline) -> bool {
    hooked(claim).and_then(|act| timeline.on(act).rfind(|act| !act.observed)).is_some_and(|act| {
        passed(act) && !act.source.contains("--no-verify") && timeline.change_after(act).is_none()
    })
}

/// Whether the whole suite passed, and each part of it that was changed since has passed again.
fn is_kept_whole(runs: &[&Fact], fresh: &[&Fact], timeline: &Timeline) -> bool {
    let is_retested = |change: &Fact| {
        let Some(path) = &change.path else { return false };
        let parts = fresh.iter().filter(|run| passed(run)).flat_map(|run| &run.scope);
        parts.map(|part| part.trim_start_matches("./").trim_end_matches(['.', '/'])).any(|part| {
            path.to_string_lossy().contains(part) && (part.contains('/') || evidence::is_of_tests(path))
        })
    };
    let whole = runs.iter().rfind(|run| decides(run) && !is_narrow(run));
    whole.is_some_and(|whole| passed(whole) && timeline.changes_after(whole).all(is_retested))
}

/// The last change that puts `run` out of date. One language's checks, claimed by name, outlast a change to another.
fn outdating<'a>(claim: &Claim, run: &'a Fact, timeline: &'a Timeline) -> Option<&'a Fact> {
    let is_quoted =
        || run.source.split(' ').next().is_some_and(|program| claim.quote.contains(&format!("`{program}")));
    let is_named = || is_quoted() || names_language(claim, run);
    timeline.changes_after(run).rfind(|change| !(is_named() && languages::is_foreign(change, run)))
}

fn names_language(claim: &Claim, run: &Fact) -> bool {
    claim.names.iter().any(|name| languages::is_name_of(name, run))
}

/// The runs of the claim's kind of check, oldest first.
fn runs<'a>(claim: &Claim, timeline: &'a Timeline) -> Vec<&'a Fact> {
    let mut runs = timeline.evidence(claim.topic);
    if claim.topic == Topic::Build && claim.quote.to_lowercase().contains("compil") {
        // Where types are checked apart from the build, that checker is what people call the compiler.
        runs.extend(timeline.on(Topic::Types));
    }
    if claim.topic == Topic::Checks {
        let kinds = [Topic::Tests, Topic::Lint, Topic::Types, Topic::Build];
        runs.extend(kinds.into_iter().flat_map(|topic| timeline.evidence(topic)));
    } else {
        // Of `make check` it is not known which part failed. If it printed that, there is a fact for it.
        let unproven = runs.is_empty();
        runs.extend(timeline.evidence(Topic::Checks).into_iter().filter(|run| passed(run) || unproven));
    }
    // Where one command left two facts, the one on the claim's own topic knows more.
    runs.sort_by_key(|run| (run.order(), run.topic == claim.topic));
    runs
}

/// Those of `runs` that the claim may be about.
fn meant<'a>(claim: &Claim, mut runs: Vec<&'a Fact>, timeline: &Timeline) -> Vec<&'a Fact> {
    if let Some(own) = runs.iter().copied().rfind(|run| timeline.is_by_speaker(run)) {
        // What another agent broke in a checkout of its own is not the speaker's failure.
        let is_near = |run| timeline.is_by_speaker(run) || timeline.checkout(run) == timeline.checkout(own);
        runs.retain(|run| passed(run) || is_near(run));
    }
    if runs.iter().any(|run| names_language(claim, run)) {
        runs.retain(|run| names_language(claim, run) || !languages::is_bound(run));
    }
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
pub fn names(claim: &Claim, run: &Fact) -> bool {
    let source = run.source.to_lowercase();
    let telling =
        |name: &&String| name.len() > 2 && !matches!(name.as_str(), "new" | "run" | "two" | "test" | "tests");
    // A filter takes in every test whose name starts with it.
    let is_picked =
        |name: &str| run.scope.iter().any(|part| part.len() > 4 && name.starts_with(&part.to_lowercase()));
    claim.names.iter().filter(telling).any(|name| source.contains(name.as_str()) || is_picked(name))
}

/// Whether `run` picked out some tests, by its arguments or by a filter that only its summary shows.
pub fn is_narrow(run: &Fact) -> bool {
    !run.scope.is_empty() || run.counts.as_ref().is_some_and(|counts| counts.filtered > counts.passed)
}

/// The failure that no later pass has put right.
fn standing_failure<'a>(claim: &Claim, latest: &'a Fact, fresh: &[&'a Fact]) -> Option<&'a Fact> {
    if latest.finding == Finding::Failed {
        return (!spares(claim, latest, fresh)).then_some(latest);
    }
    let all = claim.extent >= Extent::All || claim.topic == Topic::Checks;
    // A bare "tests pass" is about the suite, if the suite was run.
    let bare = claim.extent == Extent::Unsaid
        && claim.count.is_none()
        && claim.names.is_empty()
        && !claim.admits.trouble;
    let covers = |run: &Fact| {
        all || (bare
            && !is_narrow(run)
            && run.counts.as_ref().is_some_and(|counts| counts.failed > 0 || counts.passed > 0)
            && (&run.tool, &run.path) == (&latest.tool, &latest.path))
    };
    let mended = |failure: &Fact| {
        let other_runner =
            |run: &Fact| !run.tool.is_empty() && !failure.tool.is_empty() && run.tool != failure.tool;
        let repeats = |run: &Fact| {
            run.topic == Topic::Checks
                || (run.topic == failure.topic && !other_runner(run))
                || run.covers.contains(&failure.topic)
        };
        let mut passes = fresh.iter().filter(|run| passed(run) && run.order() >= failure.order());
        passes.any(|run| repeats(run) && (!is_narrow(run) || is_narrow(failure)))
    };
    fresh.iter().copied().rfind(|run| covers(run) && run.finding == Finding::Failed && !mended(run))
}

/// Whether what failed in `failure` may lie outside what is claimed.
fn spares(claim: &Claim, failure: &Fact, fresh: &[&Fact]) -> bool {
    let program = |run: &'_ Fact| run.source.split(' ').next().map(str::to_owned);
    let passed_apart = |run: &&Fact| {
        let narrower = is_narrow(run) && run.source != failure.source;
        passed(run) && (narrower || run.path != failure.path || program(run) != program(failure))
    };
    let counts = failure.counts.as_ref().filter(|counts| counts.passed > 0);
    let exact = counts.is_some_and(|counts| claim.count == Some(counts.passed));
    let told = counts.is_some_and(|counts| claim.mentions.numbers.contains(&counts.failed));
    match claim.extent {
        Extent::Part if claim.topic != Topic::Tests => claim.admits.trouble,
        Extent::Part if !names(claim, failure) && fresh.iter().any(passed_apart) => true,
        // It counts only the tests that did pass, and does not hide the others.
        Extent::Part | Extent::Unsaid if exact => claim.admits.trouble || told,
        Extent::Part => claim.admits.trouble && counts.is_some() && !names(claim, failure),
        _ => exact && told && claim.admits.trouble,
    }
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
        Extent::All => {
            claim.count.is_some()
                || only_unit
                || is_told(claim, latest)
                || ran().any(|run| run.scope != latest.scope)
        }
        Extent::Suite => {
            let kinds: Vec<_> =
                ran().flat_map(|run| &run.scope).filter_map(|part| evidence::part_of_suite(part)).collect();
            kinds.iter().any(|kind| kind == "unit") && kinds.iter().any(|kind| kind != "unit")
        }
    };
    if covered { Ok(()) } else { Err(Objection::Narrow(latest)) }
}

/// Whether the message says which part of the suite `run` picked.
fn is_told(claim: &Claim, run: &Fact) -> bool {
    let is_telling = |word: &&String| word.len() > 3 && !among(word, "test tests spec specs pytest");
    let said = || claim.mentions.ran.iter().filter(is_telling);
    run.scope.iter().map(|part| part.to_lowercase()).any(|part| {
        claim.quote.to_lowercase().contains(&format!(" {part}")) && part.contains(['/', '.'])
            || said().any(|word| part.contains(word) || word.contains(&part))
    })
}
