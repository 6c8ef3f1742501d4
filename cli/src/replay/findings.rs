//! What would have been stopped or sent back, with repeats counted once.

use std::collections::HashMap;
use std::path::Path;

use base::{Event, Project, Time, secrets, text};
use serde::Serialize;

/// The most different findings of one kind that are kept. Later ones are only counted.
const MOST_KEPT: usize = 5_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FlagKind {
    Stopped,
    SentBack,
    /// A claim that a transcript alone cannot settle.
    Untold,
}

/// Its text is redacted and clipped. Its time and place are those of its latest occurrence.
#[derive(Debug, Serialize)]
pub(super) struct Flagged {
    pub kind: FlagKind,
    /// The rule, or the kind of claim.
    pub rule: String,
    /// The call or the claim.
    pub subject: String,
    /// Why.
    pub detail: String,
    pub times: usize,
    /// How many of those times an "always" to each earlier stop would not have lifted it.
    interruptions: usize,
    pub at: Time,
    pub project: String,
    session: String,
    agent: Option<String>,
    transcript: Option<String>,
}

impl Flagged {
    /// `about` is its rule, subject and detail.
    pub fn new(event: &Event, project: &Project, kind: FlagKind, about: [&str; 3], interrupts: bool) -> Self {
        let [rule, subject, detail] = about;
        let keep = |words: &str| text::clip(&secrets::redact(words), 800, 200).into_owned();
        let show = |path: &Path| keep(&path.to_string_lossy());
        Self {
            kind,
            rule: rule.to_owned(),
            subject: keep(subject),
            detail: keep(detail),
            times: 1,
            interruptions: interrupts.into(),
            at: event.at,
            project: show(&project.root),
            session: event.session.clone(),
            agent: event.agent.clone(),
            transcript: event.transcript.as_deref().map(show),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct AllFlagged {
    kept: HashMap<FlagKind, HashMap<String, Flagged>>,
    pub omitted: usize,
}

impl AllFlagged {
    pub fn add(&mut self, mut finding: Flagged) {
        let kept = self.kept.entry(finding.kind).or_default();
        let Flagged { rule, project, subject, detail, .. } = &finding;
        let key = text::digest([rule, project, subject, detail].map(String::as_str).join("\0"));
        if let Some(known) = kept.get_mut(&key) {
            finding.times += known.times;
            finding.interruptions += known.interruptions;
            (known.times, known.interruptions) = (finding.times, finding.interruptions);
            if finding.at > known.at {
                *known = finding;
            }
        } else if kept.len() < MOST_KEPT {
            kept.insert(key, finding);
        } else {
            self.omitted += 1;
        }
    }

    /// Newest first.
    pub fn listed(&self) -> Vec<&Flagged> {
        let mut findings: Vec<_> = self.kept.values().flat_map(HashMap::values).collect();
        findings.sort_by(|a, b| (b.at, &a.subject, &a.detail).cmp(&(a.at, &b.subject, &b.detail)));
        findings
    }
}
