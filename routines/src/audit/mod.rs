//! `harness audit`: a sweep of the set-up for what has gone wrong without a sound.
//!
//! A detector that finds nothing looks just like one that has stopped working. So each is first run on a
//! known-bad home of its own, and its silence counts only if it fired there.

mod canary;
mod closeout;
mod doctor;
mod links;
mod loosened;
mod pointers;
mod roles;
mod secrets;
mod silence;
mod site;

use anyhow::Result;
use base::text::count;
use ledger::Ledger;
use ledger::inbox::{Draft, Kind, State, Tier};
use serde::Serialize;

pub use self::doctor::{Doctor, Examined};
pub use self::secrets::SECRET_SUBJECTS;
pub use self::site::Audited;

/// Where a detector that does not work is reported.
const BLIND: &str = "audit/blind/";
const LOOSE_ENDS: &str = "close-out/";

struct Detector {
    name: &'static str,
    /// The start of each of its findings' subjects. Whoever else raises these findings uses the same.
    subjects: &'static str,
    scan: fn(&Audited) -> Result<Vec<Draft>>,
    /// Puts faults into a made-up site, and gives words that a finding must then have, one set for each fault.
    canary: fn(&mut Audited) -> Result<&'static [&'static str]>,
}

const SWEEP: &[Detector] = &[
    doctor::WIRING,
    doctor::FILES,
    loosened::SETTINGS,
    loosened::EXCEPTIONS,
    secrets::SECRETS,
    pointers::SOURCES,
    pointers::POINTERS,
    silence::RULES,
    roles::ROLES,
    silence::CRASHES,
    silence::ROUTINES,
];

/// What came of one detector.
#[derive(Debug, Serialize)]
pub struct Outcome {
    pub detector: &'static str,
    /// Whether it found every known-bad fixture.
    pub canary_fired: bool,
    /// Why its findings may be incomplete.
    pub error: Option<String>,
    pub findings: Vec<Finding>,
    #[serde(skip)]
    subjects: &'static str,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    /// Its id in the inbox, if it is there.
    pub id: Option<String>,
    pub subject: String,
    pub tier: Tier,
    pub title: String,
    pub body: String,
    /// The person has rejected these very words.
    pub dismissed: bool,
    #[serde(skip)]
    draft: Draft,
}

/// Runs every detector of the sweep.
pub fn sweep(site: &Audited) -> Vec<Outcome> {
    SWEEP.iter().map(|detector| detector.run(site)).collect()
}

/// The scan for the end of a task. It changes nothing.
pub fn close_out(site: &Audited) -> Vec<Outcome> {
    closeout::DETECTORS.iter().map(|detector| detector.run(site)).collect()
}

/// Files the loose ends of the site's projects, and says how many wait. An old question is in the inbox already.
pub fn file_loose_ends(site: &Audited) -> Result<usize> {
    let (ledger, mut waiting) = (Ledger::open(&site.home)?, 0);
    let open = ledger.open_items()?;
    for detector in closeout::DETECTORS.iter().filter(|detector| detector.name != closeout::QUESTIONS) {
        // The sweep may have named that file's dead paths.
        let is_new = |draft: &Draft| {
            let swept = draft.subject.replacen(detector.subjects, pointers::POINTERS.subjects, 1);
            open.iter().all(|item| item.subject != swept)
        };
        let low = |draft: Draft| {
            Draft { subject: format!("{LOOSE_ENDS}{}", draft.subject), ..draft }.tier(Tier::Low)
        };
        let drafts = (detector.scan)(site)?.into_iter().filter(is_new).map(low);
        let prefix = format!("{LOOSE_ENDS}{}", detector.subjects);
        waiting += memory::file_a_few(&ledger, Kind::Finding, &prefix, drafts)?.len();
    }
    Ok(waiting)
}

/// Brings the inbox up to date with a sweep, and gives each finding its id.
pub fn file(site: &Audited, outcomes: &mut [Outcome]) -> Result<()> {
    let ledger = Ledger::open(&site.home)?;
    site.remember()?;
    for outcome in outcomes.iter_mut() {
        let drafts = outcome.findings.iter().map(|finding| finding.draft.clone());
        if outcome.error.is_none() && outcome.subjects != silence::ROUTINES.subjects {
            memory::file_a_few(&ledger, Kind::Finding, outcome.subjects, drafts)?;
        } else {
            // What a broken detector no longer sees may well be there still, so nothing is closed. The watchdog
            // closes its own.
            drafts.into_iter().try_for_each(|draft| ledger.raise(&draft).map(drop))?;
        }
        for finding in &mut outcome.findings {
            let item = ledger.items_about(Kind::Finding, &finding.subject)?.pop();
            finding.dismissed = item.as_ref().is_some_and(|item| item.state == State::Rejected);
            finding.id = item.filter(|item| item.is_open()).map(|item| item.id);
        }
    }
    let blind = outcomes.iter().filter_map(|Outcome { detector, error, .. }| {
        let title = format!("The audit's {detector} detector does not work, so its silence means nothing");
        Some(Draft::finding(format!("{BLIND}{detector}"), title).tier(Tier::High).body(error.clone()?))
    });
    ledger.reconcile(Kind::Finding, BLIND, &blind.collect::<Vec<_>>()).map(drop)
}

impl Detector {
    /// Its finding about one thing.
    fn finding(&self, thing: &str, title: String) -> Draft {
        Draft::finding(format!("{}{thing}", self.subjects), title)
    }
    fn run(&self, site: &Audited) -> Outcome {
        let canary = canary::prove(self, site);
        let canary_fired = canary.is_ok();
        let (mut drafts, error) = match (self.scan)(site) {
            Ok(drafts) => (drafts, canary.err()),
            Err(error) => (Vec::new(), Some(error)),
        };
        drafts.sort_by_key(|draft| (draft.content.tier, draft.subject.clone()));
        drafts.dedup_by(|one, other| one.subject == other.subject);
        Outcome {
            detector: self.name,
            canary_fired,
            error: error.map(|error| ledger::describe(&error)),
            findings: drafts.into_iter().map(Finding::new).collect(),
            subjects: self.subjects,
        }
    }
}

impl Finding {
    fn new(draft: Draft) -> Self {
        let shown = |text: &str| base::secrets::redact(text).into_owned();
        let (subject, title, body) =
            (shown(&draft.subject), shown(&draft.content.title), shown(&draft.content.body));
        Self { id: None, subject, tier: draft.content.tier, title, body, dismissed: false, draft }
    }
}

/// A body that lists `entries`, and then says what to do.
fn listing(entries: &[String], advice: &str) -> String {
    const MOST: usize = 20;
    let mut lines: Vec<_> = entries.iter().take(MOST).map(|entry| format!("- {entry}")).collect();
    lines.extend((entries.len() > MOST).then(|| format!("- and {}", count(entries.len() - MOST, "other"))));
    lines.extend((!advice.is_empty()).then(|| advice.to_owned()));
    lines.join("\n")
}
