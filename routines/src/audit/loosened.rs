//! Settings that permit more than the defaults do, or than they used to, and stops that were lifted and left so.

use std::collections::BTreeSet;

use anyhow::Result;
use base::config::ClaimMode;
use base::marks::Marks;
use base::text::count;
use base::{Config, OrLog, secrets, stored};
use chrono::TimeDelta;
use hooks::consent::{Lift, Pause};
use hosts::Survey;
use ledger::inbox::{Draft, Tier};

use super::{Audited, Detector, listing};

const IF_MEANT: &str = "If you mean it so, reject this finding. It comes back only if the list changes.";

pub(super) const SETTINGS: Detector = Detector {
    name: "settings",
    subjects: "audit/settings/",
    scan: settings,
    canary: |site| {
        site.plant(".harness/config.toml", "[guard]\nprotected_branches = []\n[claims]\nmode = 'off'\n")?;
        site.plant_host()?;
        for survey in site.setups.iter().flat_map(|setup| setup.survey(&[])) {
            limits_seen(site).put(&site.show(&survey.file), "a dropped limit")?;
        }
        Ok(&["protected_branches", "claims.mode", "Bash(*)", "a dropped limit"])
    },
};

pub(super) const EXCEPTIONS: Detector = Detector {
    name: "exceptions",
    subjects: "audit/exceptions/",
    scan: |site| Ok(exceptions(site).into_iter().chain(pauses(site)).collect()),
    canary: |site| {
        site.plant(".harness/config.toml", "guard.allow = [{ rule = 'push-protected', target = 'main' }]")?;
        Pause { project: None, session: None, until: site.now + TimeDelta::hours(1) }.begin(&site.home)?;
        Ok(&["push-protected", "paused"])
    },
};

fn settings(site: &Audited) -> Result<Vec<Draft>> {
    let own = (site.home.config_file(), Tier::Normal, beyond_defaults(&Config::load(&site.home, None)));
    let surveys = site.setups.iter().flat_map(|setup| setup.survey(&site.roots()));
    let of_hosts = surveys.map(|survey| {
        let dropped = dropped_limits(site, &survey);
        let tier = if dropped.is_empty() { Tier::Low } else { Tier::Normal };
        (survey.file, tier, [dropped, survey.grants].concat())
    });
    let loosened = of_hosts.chain([own]).filter(|(_, _, entries)| !entries.is_empty());
    let drafts = loosened.map(|(file, tier, entries)| {
        let file = site.show(&file);
        let title = format!("{file} is loosened in {}", count(entries.len(), "way"));
        SETTINGS.finding(&file, title).tier(tier).body(listing(&entries, IF_MEANT))
    });
    Ok(drafts.collect())
}

fn beyond_defaults(config: &Config) -> Vec<String> {
    let guard = &config.guard;
    let is_protected =
        |branch: &String| guard.protected_branches.iter().any(|name| shell::pattern::matches(name, branch));
    let usual = Config::default().guard.protected_branches;
    let switches = [
        (
            !usual.iter().any(is_protected),
            format!("guard.protected_branches has neither {}", usual.join(" nor ")),
        ),
        (config.claims.mode() == ClaimMode::Off, "claims.mode is off, so no claim is checked".into()),
        (config.claims.mode() == ClaimMode::Warn, "claims.mode is warn, so no claim is sent back".into()),
        (!config.review.leash, "review.leash is off, so agents may start any number of reviews".into()),
        (config.rules.auto_merge, "rules.auto_merge adopts captured rules without asking".into()),
    ];
    let writable =
        guard.writable.iter().map(|folder| format!("guard.writable lets the agent change {folder}"));
    let rebuildable =
        guard.rebuildable.iter().map(|name| format!("guard.rebuildable lets the agent delete {name}"));
    let switched = switches.into_iter().filter_map(|(is_set, text)| is_set.then_some(text));
    switched.chain(writable).chain(rebuildable).collect()
}

/// What the file forbade at some earlier audit, and does not now.
fn dropped_limits(site: &Audited, survey: &Survey) -> Vec<String> {
    let (marks, name) = (limits_seen(site), site.show(&survey.file));
    let earlier = marks.get(&name).unwrap_or_default();
    let now: Vec<_> = survey.limits.iter().map(|limit| secrets::redact(limit)).collect();
    let (now, earlier): (BTreeSet<&str>, BTreeSet<_>) =
        (now.iter().map(AsRef::as_ref).collect(), earlier.lines().collect());
    if !now.is_subset(&earlier) {
        // A home that cannot be written is a finding of its own.
        marks.put(&name, &now.union(&earlier).copied().collect::<Vec<_>>().join("\n")).or_log();
    }
    earlier.difference(&now).map(|limit| format!("no longer has {limit}")).collect()
}

fn limits_seen(site: &Audited) -> Marks {
    stored::AUDIT.marks(&site.home).within("limits")
}

fn exceptions(site: &Audited) -> Option<Draft> {
    let describe = |line| {
        let Lift { id, rule, target, project, .. } = Lift::written(&site.home, line);
        format!("{id}: {rule} on {target}, in {}", project.as_deref().unwrap_or("every project"))
    };
    let config = Config::load(&site.home, None);
    let entries: Vec<_> = config.guard.allow.iter().map(describe).collect();
    let title = format!("The guard has {} for good", count(entries.len(), "exception"));
    let body = listing(&entries, &format!("Take one back with `harness allow --revoke ID`. {IF_MEANT}"));
    (!entries.is_empty()).then(|| EXCEPTIONS.finding("lasting", title).tier(Tier::Low).body(body))
}

fn pauses(site: &Audited) -> impl Iterator<Item = Draft> {
    Pause::running(&site.home).into_iter().map(|Pause { project, session, until }| {
        let place = session.map(|id| format!("session {id}")).or(project).unwrap_or("every project".into());
        let title = format!("The checks are paused in {place}, until {}", until.format("%Y-%m-%d %H:%M UTC"));
        EXCEPTIONS.finding(&format!("pause/{place}"), title).body("`harness resume` ends it.")
    })
}
