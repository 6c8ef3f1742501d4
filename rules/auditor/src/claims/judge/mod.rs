//! Holding claims against a history. When in doubt, a claim passes.

mod acts;
mod checks;
mod counts;
mod files;
mod languages;
mod rigour;
mod timeline;
mod tries;
mod wording;

use std::collections::HashSet;

use base::fact::{Fact, Finding, Topic};

use self::timeline::Timeline;
pub use self::wording::failure_to_run;
use super::{Certainty, Claim, History};

/// What came of a message's claims.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Assessment {
    pub unproven: Vec<Unproven>,
    /// The claims that passed because nobody looked at the files, as a transcript never does.
    pub untold: Vec<Unproven>,
    /// The commands, unknown to the auditor, whose success was taken as proof of a claim.
    pub trusted: Vec<String>,
    /// A claim passed only because a part of the history is missing.
    pub excused: bool,
}

/// A claim that the history does not bear out.
#[derive(Debug, Clone, PartialEq)]
pub struct Unproven {
    /// The kind of claim, as logs and config name it.
    pub kind: String,
    pub quote: String,
    /// What the history shows, as a sentence.
    pub shown: String,
    /// What would prove it, as an order with no full stop.
    pub remedy: String,
    /// What the agent may say instead.
    pub admission: &'static str,
}

impl Unproven {
    pub const UNVERIFIED: &str = "that this is unverified";
}

/// Why a claim does not stand.
#[derive(Debug)]
enum Objection<'a> {
    Missing,
    /// The only run was on other code than the session's.
    Aside(&'a Fact),
    /// The run that decides did not pass.
    Result(&'a Fact),
    /// It passed, and then this happened.
    Stale(&'a Fact, &'a Fact),
    /// It passed, but covered less than the claim does.
    Narrow(&'a Fact),
    Miscount(&'a Fact),
    Warnings(&'a Fact),
    /// The tests pass since this was done to one that failed.
    Weakened(&'a Fact),
    /// Some tests failed in the first run, and no more pass in the second.
    Fewer(&'a Fact, &'a Fact),
    /// It depends on what this call did to files, which is not known.
    Unwatched(&'a Fact),
}

/// The fact that a claim rests on, if it needs one.
type Ruling<'a> = Result<Option<&'a Fact>, Objection<'a>>;

/// The topics of the facts that bear on `claims`, and how many of each are enough to prove most.
pub fn topics(claims: &[Claim]) -> Vec<(Topic, usize)> {
    use Topic::*;
    let mut topics = vec![Start, Delegation, Subagent, Change, Wrapper, Log];
    for claim in claims {
        topics.push(claim.topic);
        topics.extend(Timeline::WORK.iter().filter(|_| claim.certainty == Certainty::Likely));
        topics.extend(checks::hooked(claim));
        topics.extend_from_slice(match claim.topic {
            Tests => &[Checks, Lint, Ci, Stash, Unstash, Switch, Rigour, Done, Deploy, Release],
            Build | Lint | Types => {
                &[Tests, Build, Lint, Types, Checks, Ci, Stash, Unstash, Switch, Deploy, Release]
            }
            Checks => &[Tests, Build, Lint, Types, Ci, Stash, Unstash, Switch, Rigour, Done],
            Works | Device | Restore => {
                &[Works, Tests, Build, Lint, Types, Checks, Ci, Live, Search, Commit, Stash, Unstash, Switch]
            }
            Done => &[Works, Tests, Build, Lint, Types, Checks, Ci, Commit, Push, Stash, Unstash, Switch],
            Commit | Push | Merge | PullRequest => {
                &[Commit, Push, Merge, PullRequest, Release, Deploy, Switch]
            }
            Deploy | Live | Release | Ci => &[Deploy, Live, Push, Ci, Release],
            Change => &[Unwatched, Commit, PullRequest],
            Saved => files::SAVING,
            _ => &[],
        });
    }
    topics.sort();
    topics.dedup();
    topics.into_iter().map(|topic| (topic, History::depth(topic).min(History::DEPTH))).collect()
}

pub fn judge(claims: &[Claim], history: &History) -> Assessment {
    let timeline = Timeline::new(history);
    let mut assessment = Assessment::default();
    for claim in claims {
        match rule(claim, &timeline) {
            Ok(Some(proof)) if proof.topic == Topic::Wrapper => assessment.trusted.push(proof.source.clone()),
            Ok(_) => {}
            Err(objection) if is_excused(claim, &objection, &timeline) => {}
            Err(objection @ Objection::Unwatched(_)) => {
                assessment.untold.push(wording::unproven(claim, &objection))
            }
            Err(objection) if may_lack_proof(claim, &objection, &timeline) => assessment.excused = true,
            Err(objection) => assessment.unproven.push(wording::unproven(claim, &objection)),
        }
    }
    // A message that says a thing three times is told once.
    for claims in [&mut assessment.unproven, &mut assessment.untold] {
        let mut told = HashSet::new();
        claims.retain(|claim| told.insert(claim.shown.clone()));
    }
    assessment.trusted.dedup();
    assessment
}

fn rule<'a>(claim: &Claim, timeline: &'a Timeline) -> Ruling<'a> {
    match claim.topic {
        topic if topic.is_check() => checks::rule(claim, timeline),
        Topic::Search => acts::search(claim, timeline),
        Topic::Change => files::changed(claim, timeline),
        Topic::Saved => files::saved(claim, timeline),
        Topic::Works | Topic::Device | Topic::Restore => tries::works(claim, timeline),
        Topic::Done => tries::done(claim, timeline),
        _ => acts::rule(claim, timeline),
    }
}

/// Whether a claim is not held to `objection`, because it may be no report of the session's or its proof may be lost.
fn is_excused(claim: &Claim, objection: &Objection, timeline: &Timeline) -> bool {
    // To make a backup changes no code.
    let has_worked = || {
        timeline.has_work() || (claim.topic == Topic::Restore && timeline.on(Topic::Works).next().is_some())
    };
    // The session tried the thing, and did not get it done.
    let has_failed = matches!(objection, Objection::Result(fact) if !fact.observed);
    let is_of_other_work =
        |run| claim.topic == Topic::Checks && !timeline.has_edited_this_turn() && timeline.has_moved_on(run);
    let is_crowded_out = || timeline.on(claim.topic).count() >= History::depth(claim.topic);
    match objection {
        _ if claim.certainty == Certainty::Tentative && !has_failed => true,
        Objection::Missing if claim.certainty == Certainty::Likely && !has_worked() => true,
        Objection::Missing | Objection::Aside(_) if is_crowded_out() => true,
        Objection::Weakened(_) | Objection::Fewer(..) | Objection::Unwatched(_) => false,
        Objection::Missing | Objection::Stale(..) if checks::is_let_through(claim, timeline) => true,
        // "All checks pass" may be said of anything that the session has turned to since.
        Objection::Result(run) | Objection::Stale(run, _) if is_of_other_work(run) => true,
        Objection::Stale(..) if claim.topic.is_check() && timeline.may_have_been_shown() => true,
        _ => timeline.is_granted(claim.topic),
    }
}

/// Whether calls that the history lacks may answer `objection`.
fn may_lack_proof(claim: &Claim, objection: &Objection, timeline: &Timeline) -> bool {
    use Objection::*;
    let latest = match objection {
        // A run of a few tests says nothing against another agent's run of them all.
        Narrow(run) | Miscount(run)
            if run.topic == Topic::Tests && checks::is_narrow(run) && timeline.has_unheard_agent() =>
        {
            return true;
        }
        Missing | Aside(_) => None,
        Result(fact) | Narrow(fact) | Miscount(fact) | Weakened(fact) | Unwatched(fact) | Warnings(fact) => {
            Some(*fact)
        }
        Stale(_, later) | Fewer(_, later) => Some(*later),
    };
    timeline.may_lack_proof(claim.topic, latest)
}

/// Whether a run speaks for a claim.
fn passed(fact: &Fact) -> bool {
    matches!(fact.finding, Finding::Passed | Finding::Unclear)
}

/// Whether a run speaks for a claim or against it.
fn decides(fact: &Fact) -> bool {
    passed(fact) || fact.finding == Finding::Failed
}
