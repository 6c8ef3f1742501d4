//! Noticing that a scheduled routine was overwritten or removed. Each is compared with a copy of how the person
//! last left it: when they scheduled it, ran it by hand, or settled an item about it.

use anyhow::Result;
use base::marks::Marks;
use base::{Home, Time, secrets, stored, text};
use chrono::Utc;
use ledger::Ledger;
use ledger::inbox::{Action, Draft, Item, Kind, Payload, State, Tier, amended};
use memory::{Store, frontmatter};
use serde::{Deserialize, Serialize};

use super::{Declared, Routine, entry, name_of};

#[derive(Serialize, Deserialize)]
struct Pin {
    path: String,
    /// Without its secrets, so it may not match the digest.
    text: String,
    digest: String,
    at: Time,
}

fn pins(home: &Home) -> Marks {
    stored::ROUTINE_PINS.marks(home)
}

fn pin(home: &Home, mark: &str) -> Option<Pin> {
    pins(home).load(mark)
}

/// An editor that only changes the line endings has changed nothing.
fn digest(text: &str) -> String {
    text::digest(frontmatter::plain(text).trim())
}

/// Takes the file at `path` to be as the person wants it. Only a routine that the scheduler runs is watched.
pub(super) fn adopt(home: &Home, path: &str) -> Result<()> {
    let is_scheduled = |text: &String| Routine::parse(home, path, text).is_ok_and(|routine| routine.recurs());
    match Store::at(home).read(path)?.filter(|text| is_scheduled(text) && entry::installed(home).is_some()) {
        Some(text) => {
            let (digest, text) = (digest(&text), secrets::redact(&text).into_owned());
            pins(home).save(path, &Pin { path: path.to_owned(), text, digest, at: Utc::now() })?;
        }
        None => drop(pins(home).take(path)),
    }
    Ok(())
}

/// Whether `text` is as the person left it, or is not watched.
pub(super) fn is_adopted(home: &Home, path: &str, text: &str) -> bool {
    pin(home, path).is_none_or(|pin| pin.digest == digest(text))
}

pub(super) fn forget_all(home: &Home) {
    pins(home).take_all();
}

/// A finding for each routine that differs from its copy. A new routine is adopted as it is.
pub(super) fn findings(home: &Home, ledger: &Ledger, all: &[Declared], prefix: &str) -> Result<Vec<Draft>> {
    for declared in all.iter().filter(|it| it.routine.is_ok() && pin(home, &it.path).is_none()) {
        adopt(home, &declared.path)?;
    }
    let mut findings = Vec::new();
    for pin in pins(home).names().iter().filter_map(|name| pin(home, name)) {
        // One that cannot be read has a finding of its own.
        let Ok(now) = Store::at(home).read(&pin.path) else { continue };
        if now.as_deref().is_some_and(|now| digest(now) == pin.digest) {
            continue;
        }
        let finding = finding(&pin, now.as_deref(), prefix);
        if is_accepted(ledger, &pin, now.as_deref(), &finding)? {
            adopt(home, &pin.path)?;
        } else {
            findings.push(finding);
        }
    }
    Ok(findings)
}

/// The digest of the text that a finding is about. Empty if the file is gone.
#[derive(PartialEq, Serialize, Deserialize)]
struct OnDisk(String);

impl OnDisk {
    fn of(text: Option<&str>) -> Self {
        Self(text.map(digest).unwrap_or_default())
    }
}

impl Payload for OnDisk {
    const KIND: Kind = Kind::Finding;
}

fn finding(pin: &Pin, now: Option<&str>, prefix: &str) -> Draft {
    let name = name_of(&pin.path).unwrap_or_default();
    let (what, since) = match now {
        Some(_) => ("overwritten", "The scheduler now goes by the new text."),
        None => ("removed", "It no longer runs."),
    };
    let title = format!("The scheduled routine {name} was {what} on disk");
    let mut finding = Draft::of(&OnDisk::of(now), format!("{prefix}{name}/file"), title);
    let content = &mut finding.content;
    content.tier = if now.is_some() { Tier::Normal } else { Tier::High };
    content.body = format!("{since} If you meant that, reject this or run `harness routine schedule`.");
    content.change_file(&pin.path, now, Some(&pin.text));
    if digest(&pin.text) != pin.digest {
        content.actions.clear();
    }
    finding
}

/// Whether the person approved a proposal that made the file what it is, or turned down putting it back.
fn is_accepted(ledger: &Ledger, pin: &Pin, now: Option<&str>, finding: &Draft) -> Result<bool> {
    let settled = |item: &Item, state| item.state == state && item.settled.is_some_and(|at| at > pin.at);
    let makes_it = |action: &Action| match action {
        Action::Replace { path, text, .. } => *path == pin.path && Some(digest(text)) == now.map(digest),
        Action::Remove { path, .. } => *path == pin.path && now.is_none(),
        _ => false,
    };
    let is_proposed =
        |item: &Item| settled(item, State::Approved) && item.content.actions.iter().any(makes_it);
    let is_kept = |item: &Item| {
        let changed_nothing = settled(item, State::Rejected)
            || settled(item, State::Approved) && item.content.actions.is_empty();
        changed_nothing && item.payload() == Some(OnDisk::of(now))
    };
    let mut proposals = ledger.items_of(Kind::Proposal)?;
    proposals.sort_by_key(|item| item.settled);
    let approved = proposals.iter().filter(|item| settled(item, State::Approved));
    let amend = |text: String, action: &Action| match action {
        Action::Amend { path, old, new } if *path == pin.path => amended(&text, old, new).unwrap_or(text),
        _ => text,
    };
    let as_amended = approved.flat_map(|item| &item.content.actions).fold(pin.text.clone(), amend);
    Ok(ledger.items_about(Kind::Finding, &finding.subject)?.last().is_some_and(is_kept)
        || proposals.iter().any(is_proposed)
        || now.map(digest) == Some(digest(&as_amended)))
}
