//! Holding claims against a history. When in doubt, a claim passes.

mod acts;
mod checks;
mod languages;
mod timeline;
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
}

/// The fact that a claim rests on, if it needs one.
type Ruling<'a> = Result<Option<&'a Fact>, Objection<'a>>;

/// The topics of the facts that bear on `claims`.
pub fn topics(claims: &[Claim]) -> Vec<Topic> {
    use Topic::*;
    let mut topics = vec![Start, Delegation, Subagent, Change, Wrapper, Log];
    for claim in claims {
        topics.push(claim.topic);
        topics.extend(Timeline::WORK.iter().filter(|_| claim.certainty == Certainty::Likely));
        topics.extend_from_slice(match claim.topic {
            Tests => &[Checks, Ci, Stash, Unstash, Switch],
            Build | Lint | Types | Checks => &[Tests, Build, Lint, Types, Checks, Ci, Stash, Unstash, Switch],
            Commit | Push | Merge => &[Commit, Push, Merge, PullRequest, Release, Switch],
            Deploy | Live | Release | Ci => &[Deploy, Live, Push, Ci, Release],
            _ => &[],
        });
    }
    topics.sort();
    topics.dedup();
    topics
}

pub fn judge(claims: &[Claim], history: &History) -> Assessment {
    let timeline = Timeline::new(history);
    let mut assessment = Assessment::default();
    for claim in claims {
        let ruling = match claim.topic {
            topic if topic.is_check() => checks::rule(claim, &timeline),
            Topic::Search => acts::search(claim, &timeline),
            _ => acts::rule(claim, &timeline),
        };
        match ruling {
            Ok(proof) => assessment
                .trusted
                .extend(proof.filter(|fact| fact.topic == Topic::Wrapper).map(|fact| fact.source.clone())),
            Err(objection) if claim.certainty == Certainty::Tentative && !objection.is_failure() => {}
            Err(Objection::Missing) if claim.certainty == Certainty::Likely && !timeline.has_work() => {}
            // What would prove it may have been crowded out of the history.
            Err(Objection::Missing | Objection::Aside(_))
                if timeline.on(claim.topic).count() >= History::DEPTH => {}
            Err(objection) if timeline.has_gap_after(objection.latest()) => assessment.excused = true,
            Err(objection) => assessment.unproven.push(wording::unproven(claim, &objection)),
        }
    }
    // A message that says a thing three times is told once.
    let mut told = HashSet::new();
    assessment.unproven.retain(|claim| told.insert(claim.shown.clone()));
    assessment.trusted.dedup();
    assessment
}

impl Objection<'_> {
    /// Whether the session tried the thing, and did not get it done.
    fn is_failure(&self) -> bool {
        matches!(self, Self::Result(fact) if !fact.observed)
    }

    /// The last fact that it rests on.
    fn latest(&self) -> Option<&Fact> {
        match self {
            Self::Missing | Self::Aside(_) => None,
            Self::Result(fact)
            | Self::Stale(_, fact)
            | Self::Narrow(fact)
            | Self::Miscount(fact)
            | Self::Warnings(fact) => Some(fact),
        }
    }
}

/// Whether a run speaks for a claim.
fn passed(fact: &Fact) -> bool {
    matches!(fact.finding, Finding::Passed | Finding::Unclear)
}

/// Whether a run speaks for a claim or against it.
fn decides(fact: &Fact) -> bool {
    passed(fact) || fact.finding == Finding::Failed
}
