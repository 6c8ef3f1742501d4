//! What fails without a sound: rules that never fire, hooks that crash and let the session go on, and routines.

use std::fs::File;
use std::time::SystemTime;

use anyhow::Result;
use base::text::{one_line, quote};
use chrono::TimeDelta;
use ledger::inbox::{Draft, Tier};
use ledger::{Entry, Incident, IncidentKind, Ledger};
use rulebook::{Book, RuleFile, firings};

use super::{Audited, Detector};
use crate::schedule::watchdog;

/// How long a rule has to fire for the first time.
const RULE_GRACE: TimeDelta = TimeDelta::days(30);

pub(super) const RULES: Detector = Detector {
    name: "rules",
    subjects: "audit/rules/",
    scan: |site| Ok(idle_rules(site)),
    canary: |site| {
        site.plant(".harness/policies/rules/idle.md", "---\ndescription: A rule\nwhen: {command: a}\n---\n")?;
        site.now += RULE_GRACE * 2;
        Ok(&["idle"])
    },
};

pub(super) const CRASHES: Detector = Detector {
    name: "crashes",
    subjects: "audit/crashes/",
    scan: crashes,
    canary: |site| {
        let crash = Incident::new("", IncidentKind::Crashed, "harness-guard", "", "a logged crash");
        ledger::append(&site.home, &Entry::Incident(crash))?;
        hooks::crashes::note(&site.home, "stop", "a fresh crash");
        Ok(&["a logged crash", "a fresh crash"])
    },
};

/// The findings are the watchdog's own.
pub(super) const ROUTINES: Detector = Detector {
    name: "routines",
    subjects: watchdog::SUBJECTS,
    scan: |site| watchdog::watch(&site.home),
    canary: |site| {
        let late = "---\nschedule: '@daily'\nrun: 'true'\nstale_after: 30h\n---\n";
        File::open(site.plant(".harness/policies/routines/silent.md", late)?)?
            .set_modified(SystemTime::UNIX_EPOCH)?;
        site.plant(".harness/policies/routines/torn.md", "---\nschedule: often\n---\n")?;
        Ok(&["silent is late", "torn cannot be read"])
    },
};

/// The person's own rules only: a repository's are not theirs to prune.
fn idle_rules(site: &Audited) -> Vec<Draft> {
    let idle = |RuleFile { rule, file, retired, .. }: &RuleFile| {
        let had_its_chance = !retired && !rule.when.is_always() && site.now - rule.added > RULE_GRACE;
        let file = file.as_ref().filter(|_| had_its_chance && firings::of(&site.home, rule).is_empty())?;
        let title = format!("The rule {} has never fired since {}", rule.name, rule.added.date_naive());
        let body = format!(
            "It waits for: {}\nIf that is not how the agent does it, correct `when:` in {} and try it with \
             `harness rule check {}`. If it is no longer needed, add `retired: true`.",
            rule.when,
            site.show(file),
            quote(&rule.name)
        );
        Some(RULES.finding(&rule.name, title).tier(Tier::Low).body(body))
    };
    Book::read(&site.home, None).files.iter().filter_map(idle).collect()
}

fn crashes(site: &Audited) -> Result<Vec<Draft>> {
    let crashes = hooks::crashes::lately(&site.home, Some(&Ledger::open(&site.home)?), site.now)?;
    let of_one_hook = |(title, Incident { rule: hook, at, detail, .. })| {
        CRASHES.finding(&hook, title).tier(Tier::High).body(format!(
            "Each time, the session went on without it. The latest, at {}: {}\nRun `harness doctor`.",
            at.format("%Y-%m-%d %H:%M UTC"),
            one_line(&detail, 300)
        ))
    };
    Ok(crashes.into_iter().map(of_one_hook).collect())
}
