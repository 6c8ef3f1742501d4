//! The doctor's checks, with one finding for each thing that it examines.

use anyhow::Result;
use base::text::one_line;
use hosts::Fault;
use ledger::inbox::{Draft, Tier};

use super::{Audited, Detector, listing};

/// The doctor is a command, and lends its checks to the audit.
#[derive(Clone, Copy)]
pub struct Doctor {
    /// The hosts' settings, and the hooks as they run.
    pub wiring: fn(&Audited) -> Result<Examined>,
    /// The config, the database, the rules and the memory.
    pub files: fn(&Audited) -> Result<Examined>,
}

/// The name of each thing examined, with its faults.
pub type Examined = Vec<(String, Vec<Fault>)>;

pub(super) const WIRING: Detector = Detector {
    name: "wiring",
    subjects: "audit/wiring/",
    scan: |site| Ok(findings(&WIRING, Tier::High, (site.doctor.wiring)(site)?)),
    canary: |site| {
        site.programs = site.home.user().join("moved");
        site.plant_host()?;
        Ok(&["has no harness hook for", "does not work as wired", "got through"])
    },
};

pub(super) const FILES: Detector = Detector {
    name: "files",
    subjects: "audit/files/",
    scan: |site| Ok(findings(&FILES, Tier::Normal, (site.doctor.files)(site)?)),
    canary: |site| {
        site.plant(".harness/config.toml", "[guard]\nmisspelt = true\n")?;
        site.plant(".harness/knowledge/unclosed.md", "---\ndescription: A note\n")?;
        site.plant(
            ".harness/policies/rules/untrue.md",
            "---\ndescription: A rule\nwhen: {command: a}\nexamples: {hit: [b]}\n---\n",
        )?;
        Ok(&["guard.misspelt", "unclosed.md", "untrue.md"])
    },
};

fn findings(detector: &Detector, tier: Tier, mut examined: Examined) -> Vec<Draft> {
    // Each project's faults come with those that all of them share.
    examined.sort_by(|one, other| one.0.cmp(&other.0));
    let of_one_thing = |parts: &[(String, Vec<Fault>)]| {
        let (name, mut faults) =
            (&parts[0].0, parts.iter().flat_map(|(_, faults)| faults).collect::<Vec<_>>());
        faults.sort_by_key(|fault| (fault.pending, &fault.problem));
        faults.dedup();
        let title = format!("{name}: {}", one_line(&faults.first()?.problem, 200));
        let entries: Vec<_> =
            faults.iter().map(|fault| format!("{}\n  {}", fault.problem, fault.fix)).collect();
        Some(detector.finding(name, title).tier(tier).body(listing(&entries, "")))
    };
    examined.chunk_by(|one, other| one.0 == other.0).filter_map(of_one_thing).collect()
}
