//! What the tools did: failures that recur, scripts that are rewritten, the change that ends each, and whether it did.

mod blame;
mod change;
mod evidence;
mod finding;
mod fixes;
mod instructions;
mod past;
mod reading;
mod remedy;
mod saved;
mod scripts;
pub(super) mod signature;

use std::fmt;

use anyhow::Result;
use base::{Config, Home, text};
use chrono::{TimeDelta, Utc};
use ledger::Ledger;
use ledger::inbox::{Draft, Item, Kind, Payload, State};
use serde::{Deserialize, Serialize};

use self::evidence::{Inquiry, Suspects};
use self::fixes::Fix;
pub use self::past::PastCalls;
use self::reading::{Failure, Gleaned};
use crate::meter::figures;

type Observed = ledger::ReadReceipt<Gleaned>;

const PREFIX: &str = "failures/";
/// How far back a finding looks.
const WINDOW: TimeDelta = TimeDelta::days(30);
/// How many failures make a finding, and in how many sessions.
const DOZEN: usize = 12;
const SESSIONS: usize = 2;
/// The share of its calls that a tool must fail in unlike ways before that is a finding.
const SCATTERED_RATE: f64 = 0.2;
const SAMPLES: usize = 3;

#[derive(Debug, Serialize)]
pub struct Failures {
    /// How many calls were new.
    pub read: usize,
    /// The open findings, new or not.
    pub findings: Vec<Item>,
    /// The fixes that were adopted lately.
    pub fixes: Vec<Fix>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FailureRate {
    pub failures: usize,
    pub calls: usize,
}

/// Calls, and about how many tokens they took.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waste {
    pub calls: i64,
    pub tokens: i64,
}

/// How things stood when a finding was filed, which its fix is measured against.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
struct Toll {
    before: FailureRate,
    cost: Waste,
    /// It was read from transcripts, so the ledger's silence does not close it.
    past: bool,
}

impl Payload for Toll {
    const KIND: Kind = Kind::Finding;
}

/// What a finding is about.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Trouble {
    tool: String,
    /// `None` for errors that are scattered.
    signature: Option<String>,
}

/// Brings the inbox up to date with the ledger's calls, and with those of `past` whatever their age.
pub(super) fn harvest(
    home: &Home,
    ledger: &Ledger,
    config: &Config,
    mut past: Option<PastCalls>,
) -> Result<Failures> {
    let now = Utc::now();
    // A fix that is a window old is compared with the window before it.
    let since = now - WINDOW * 2;
    let read = ledger.read_new_receipts(since, |receipt| reading::read(receipt, config))?;
    let earlier = ledger.items_of(Kind::Finding)?;
    let mut adopted = fixes::adopted(&earlier, &ledger.items_of(Kind::Proposal)?);
    let (is_past, read) = (past.is_some(), read + past.as_ref().map_or(0, |past| past.calls));
    let mut each_call = |visit: &mut dyn FnMut(Observed)| {
        past.iter_mut().try_for_each(|past| past.each(visit))?;
        ledger.each_reading(|call: Observed| {
            if call.at >= now - WINDOW && past.as_ref().is_none_or(|past| !past.has(&call.session)) {
                visit(call);
            }
        })
    };

    // There may be millions of calls, so they are read twice and never held: for what recurs, then for its story.
    let mut suspects = Suspects::default();
    each_call(&mut |call| suspects.count(&call))?;
    let dismissed = |trouble: &Trouble| {
        let subject = trouble.subject();
        earlier.iter().any(|item| item.subject == subject && item.state == State::Rejected)
    };
    let fixed = |trouble: &Trouble| {
        adopted.iter().filter(|fix| fix.about.trouble == *trouble).map(|fix| fix.at).max()
    };
    let mut inquiry = Inquiry::new(suspects, fixed);
    let mut written = scripts::Latest::default();
    each_call(&mut |call| {
        written.add(&call);
        inquiry.follow(call);
    })?;
    adopted.retain(|fix| fix.at > now - WINDOW);
    if !adopted.is_empty() {
        ledger.each_reading(|call| adopted.iter_mut().for_each(|fix| fix.count(&call)))?;
    }

    let proven = inquiry.proven().filter(|it| !dismissed(&it.trouble));
    let drafts = proven.filter_map(|it| finding::draft(home, config, it, &inquiry, is_past)).collect();
    let mut raised = Vec::new();
    for (prefix, drafts) in [(PREFIX, drafts), (scripts::PREFIX, written.drafts(home, &earlier, is_past))] {
        let standing = earlier.iter().filter(|item| item.is_open() && item.subject.starts_with(prefix));
        raised.extend(ledger.reconcile(Kind::Finding, prefix, &with_past(drafts, standing, is_past))?);
    }
    let findings = raised.iter().map(|raised| raised.item().clone()).collect();
    let fixes = adopted.iter().map(|fix| fix.follow_up(ledger, now)).collect::<Result<_>>()?;
    Ok(Failures { read, findings, fixes })
}

/// Whether harvest raised this item.
pub(crate) fn is_finding(item: &Item) -> bool {
    item.kind == Kind::Finding
        && [PREFIX, scripts::PREFIX, fixes::PREFIX].iter().any(|it| item.subject.starts_with(it))
}

/// `drafts`, with the `standing` findings that transcripts gave, which only transcripts bring up to date.
fn with_past<'a>(
    mut drafts: Vec<Draft>,
    standing: impl Iterator<Item = &'a Item>,
    is_past: bool,
) -> Vec<Draft> {
    for item in standing.filter(|item| item.payload().is_some_and(|toll: Toll| toll.past)) {
        drafts.retain(|draft| is_past || draft.subject != item.subject);
        if drafts.iter().all(|draft| draft.subject != item.subject) {
            let (project, content) = (item.project.clone(), item.content.clone());
            drafts.push(Draft { project, content, ..Draft::new(item.kind, &item.subject, "") });
        }
    }
    drafts
}

impl Trouble {
    fn uniform(failure: &Failure) -> Self {
        Self { tool: failure.tool.clone(), signature: Some(failure.signature.clone()) }
    }

    /// A general program such as git fails in many ways for as many reasons, and only its misuse has one cause.
    fn scattered(failure: &Failure) -> Option<Self> {
        (failure.custom || failure.refused.is_some() || signature::MISUSE.is_match(&failure.said))
            .then(|| Self { tool: failure.tool.clone(), signature: None })
    }

    fn subject(&self) -> String {
        let signature = self.signature.as_deref().unwrap_or_default();
        format!("{PREFIX}{}", text::digest(format!("{}\n{signature}", self.tool)))
    }

    fn is_used_by(&self, call: &Observed) -> bool {
        call.reading.tools.contains(&self.tool)
    }
}

impl Waste {
    fn add(&mut self, call: &Observed) {
        self.calls += 1;
        self.tokens += call.reading.tokens as i64;
    }
}

impl fmt::Display for Waste {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plural = if self.calls == 1 { "" } else { "s" };
        let sign = if self.tokens < 0 { "-" } else { "" };
        let tokens = figures::tokens(self.tokens.unsigned_abs());
        write!(f, "{} call{plural} and about {sign}{tokens} tokens", self.calls)
    }
}

impl FailureRate {
    fn share(self) -> f64 {
        self.failures as f64 / self.calls.max(1) as f64
    }
}

impl fmt::Display for FailureRate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} of {} ({:.0}%)", self.failures, text::count(self.calls, "call"), self.share() * 100.0)
    }
}
