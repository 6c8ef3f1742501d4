//! Holding claims against a history.

use base::fact::{Finding, Topic};

use super::{Claim, History};

/// What came of a message's claims.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Audit {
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

/// The topics of the facts that bear on `claims`.
pub fn topics(claims: &[Claim]) -> Vec<Topic> {
    claims.iter().map(|claim| claim.topic).chain([Topic::Start]).collect()
}

pub fn judge(claims: &[Claim], history: &History) -> Audit {
    let latest = |topic| history.facts().iter().rfind(|fact| fact.topic == topic);
    let mut audit = Audit::default();
    for claim in claims {
        let shown = match latest(claim.topic) {
            Some(run) if run.finding == Finding::Passed => continue,
            Some(_) => "The latest test run failed.".to_owned(),
            None if latest(Topic::Start).is_none() => {
                audit.excused = true;
                continue;
            }
            None => format!("No tests were run in {}.", history.root().display()),
        };
        let (kind, remedy) = ("tests".to_owned(), "Run the tests".to_owned());
        audit.unproven.push(Unproven { kind, quote: claim.quote.clone(), shown, remedy });
    }
    audit
}
