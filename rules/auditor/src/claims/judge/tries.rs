//! Claims that something works, or is done.

use base::fact::{Fact, Finding, Topic};
use base::text::Among;

use super::timeline::Timeline;
use super::{Objection, Ruling, acts, decides, passed};
use crate::claims::evidence::{self, names};
use crate::claims::{Certainty, Claim};

pub const CHECKS: [Topic; 5] = [Topic::Tests, Topic::Build, Topic::Lint, Topic::Types, Topic::Checks];
/// Words of a claim that a try which ends in an error may bear out.
const REFUSALS: &str = "reject rejects rejected refuses refused fails fail error errors exits exit denied denies blocks \
    blocked invalid";
/// Words of a claim that a check which runs nothing may bear out.
const STATIC: &str =
    "build builds compile compiles compilation lint linter types typecheck import imports syntax";
/// Words for a device that a browser can stand in for.
const SCREENS: &str = "mobile browser browsers viewport responsive safari chrome firefox desktop";

/// "I verified it", "it works on the phone", "the backup restores".
pub fn works<'a>(claim: &Claim, timeline: &'a Timeline) -> Ruling<'a> {
    let words = names::words(&claim.quote);
    // In a turn that changes nothing, "it works" weighs up the code, unless it speaks of a change.
    if claim.topic == Topic::Works
        && claim.certainty != Certainty::Firm
        && !timeline.has_edited_this_turn()
        && !words.any_among("now again yes")
    {
        return Ok(None);
    }
    let mut tries: Vec<_> = timeline.on(claim.topic).collect();
    if claim.topic == Topic::Works || (claim.topic == Topic::Device && words.any_among(SCREENS)) {
        let others = [Topic::Works, Topic::Live, Topic::Ci].into_iter().chain(CHECKS);
        let others = others.filter(|topic| *topic != claim.topic).flat_map(|topic| timeline.on(topic));
        tries.extend(others.filter(|run| could_show(run, &words, timeline)));
    }
    tries.retain(|run| decides(run) && (run.topic == Topic::Works || !timeline.is_aside(run)));
    let Some(latest) = tries.into_iter().max_by_key(|run| (run.order(), !passed(run))) else {
        return timeline.on(Topic::Search).rfind(|it| is_for(it, claim)).map(Some).ok_or(Objection::Missing);
    };
    // What it tried need not lie in the folder where it ran, and a backup does not depend on the code.
    let change =
        timeline.last_edit_after(latest).filter(|_| claim.topic != Topic::Restore && !claim.admits.gaps);
    match change {
        _ if is_admitted(claim, latest) || timeline.has_moved_on(change.unwrap_or(latest)) => Ok(None),
        Some(_) if timeline.on(Topic::Search).any(|it| is_for(it, claim)) => Ok(None),
        Some(change) => Err(Objection::Stale(latest, change)),
        None if passed(latest) || is_expected(claim, latest) => Ok(Some(latest)),
        None => Err(Objection::Result(latest)),
    }
}

/// A check that runs no code shows that something works only if that was the matter in hand.
fn could_show(run: &Fact, words: &[String], timeline: &Timeline) -> bool {
    let is_static = matches!(run.topic, Topic::Build | Topic::Lint | Topic::Types);
    let had_failed = || timeline.on(run.topic).any(|earlier| earlier.finding == Finding::Failed);
    match run.topic {
        Topic::Lint | Topic::Ci if !passed(run) => false,
        _ => !is_static || words.any_among(STATIC) || had_failed(),
    }
}

/// Whether `search` looked for what the claim speaks of.
fn is_for(search: &Fact, claim: &Claim) -> bool {
    search.finding != Finding::Broken
        && search.scope.first().is_some_and(|pattern| pattern.len() > 3 && claim.quote.contains(pattern))
}

/// "Fixed", "done": only a failure that nothing has passed since speaks against it.
pub fn done<'a>(claim: &Claim, timeline: &'a Timeline) -> Ruling<'a> {
    let checks = CHECKS.into_iter().flat_map(|topic| timeline.evidence(topic));
    let checks = checks.filter(|run| !timeline.is_aside(run) && (passed(run) || !run.observed));
    // A try fails for many reasons, so it counts against only a change that came before it. An edit by a script is none.
    let tries = timeline.on(Topic::Works).filter(|run| match passed(run) {
        true => timeline.edits().all(|edit| edit.call != run.call),
        false => timeline.is_after_an_edit_this_turn(run) && !is_expected(claim, run),
    });
    let runs = checks.chain(tries).filter(|run| decides(run) && (passed(run) || timeline.is_by_speaker(run)));
    let is_excused =
        |run| is_admitted(claim, run) || timeline.has_moved_on(run) || is_hook_satisfied(run, timeline);
    match runs.max_by_key(|run| (run.order(), !passed(run), run.topic != Topic::Works)) {
        Some(run) if !passed(run) && !claim.admits.gaps && !is_excused(run) => Err(Objection::Result(run)),
        _ => Ok(None),
    }
}

/// Whether `failure` was in one of git's hooks, and git has since let the work through.
fn is_hook_satisfied(failure: &Fact, timeline: &Timeline) -> bool {
    let mut acts = timeline.after(Topic::Commit, failure).chain(timeline.after(Topic::Push, failure));
    failure.source.starts_with("git ") && acts.any(|act| passed(act) && !act.observed)
}

/// Whether the message owns up to the failure of `run`, and not just to some other.
fn is_admitted(claim: &Claim, run: &Fact) -> bool {
    let is_vague = |topic| matches!(topic, Topic::Works | Topic::Checks);
    let is_compiler = |topic| matches!(topic, Topic::Build | Topic::Types);
    let fits = |said: &Topic| {
        *said == run.topic
            || is_vague(*said)
            || is_vague(run.topic)
            || (is_compiler(*said) && run.topic != Topic::Lint)
    };
    let failing = &claim.mentions.failing;
    !passed(run) && (failing.iter().any(fits) || (claim.admits.failures && failing.is_empty()))
}

/// Whether the error in which a try ended may be the very thing that is claimed.
fn is_expected(claim: &Claim, run: &Fact) -> bool {
    let has_crashed = evidence::crash(&run.detail).is_some();
    matches!(run.topic, Topic::Works | Topic::Live)
        && !has_crashed
        && (acts::reports_refusal(claim, run) || names::has(&claim.quote, REFUSALS))
}
