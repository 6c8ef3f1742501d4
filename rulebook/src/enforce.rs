//! Turning advice into a block, and proposing that for a rule that keeps being broken.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use base::{Home, files, text};
use chrono::{TimeDelta, Utc};
use ledger::Ledger;
use ledger::inbox::{Action, Draft, Kind, State};
use memory::{Store, frontmatter};
use serde_json::json;
use user_rules::{Origin, Rule};

use crate::capture::likeness;
use crate::firings::{self, Firing};
use crate::{Book, Index, RULES, RuleFile};

/// A rule keeps being broken if this many calls went against it within [`WINDOW`].
const BREACHES: usize = 3;
const WINDOW: TimeDelta = TimeDelta::days(14);
const SUBJECT: &str = "enforce/";
/// What follows a program's name, in a rule that harvest made because it is not installed.
pub const NOT_INSTALLED: &str = ": command not found";

/// Sets `enforce: block` in a rule's file, and the `when` and `instead` of `new`. It holds from the next call.
pub fn enforce(home: &Home, read: &RuleFile, new: &Rule) -> Result<()> {
    let file = read.file.as_deref().context("a shipped rule cannot be enforced")?;
    if read.rule.origin == Origin::Person {
        crate::keep_dates(home)?;
        let store = Store::open(home)?;
        let store = store.lock()?;
        let path = file.strip_prefix(home.root())?.to_string_lossy();
        store.change(&[(&path, Some(&blocking(file, &read.rule, new)?))], "harness rule enforce")?;
        Ledger::open(home)?.resolve(Kind::Proposal, &format!("{SUBJECT}{}", read.rule.name))?;
    } else {
        let modified = fs::metadata(file)?.modified()?;
        files::write_atomic(file, blocking(file, &read.rule, new)?)?;
        // The file's date is the rule's rank.
        File::open(file)?.set_modified(modified)?;
    }
    Index::discard_all(home);
    Ok(())
}

fn blocking(file: &Path, old: &Rule, new: &Rule) -> Result<String> {
    let mut text = files::read_text(file)?.with_context(|| format!("{} is gone", file.display()))?;
    let when = (new.when != old.when).then(|| ("when", json!(new.when)));
    let instead = (new.instead != old.instead).then(|| ("instead", json!(new.instead)));
    for (key, value) in when.into_iter().chain([("enforce", json!("block"))]).chain(instead) {
        text = frontmatter::with_field(file, &text, key, &value)?;
    }
    Ok(text)
}

/// Files a proposal for each of the person's advisory rules that keeps being broken, unless they have said no.
/// Returns how many there are.
pub fn propose_enforcement(home: &Home) -> Result<usize> {
    let (ledger, mut proposed) = (Ledger::open(home)?, 0);
    for read in Book::read(home, None).files {
        let subject = format!("{SUBJECT}{}", read.rule.name);
        let earlier = ledger.items_about(Kind::Proposal, &subject)?;
        let breaches = breaches(home, &read);
        if earlier.iter().any(|item| item.state == State::Rejected) {
            continue;
        } else if breaches.len() >= BREACHES {
            ledger.raise(&proposal(&read, subject, &breaches)?)?;
            proposed += 1;
        } else if earlier.last().is_some_and(|item| item.is_open()) {
            ledger.resolve(Kind::Proposal, &subject)?;
        }
    }
    Ok(proposed)
}

/// The calls that went ahead against a rule. One that says how to do a thing is not broken by doing it.
fn breaches(home: &Home, read: &RuleFile) -> Vec<Firing> {
    let rule = &read.rule;
    // A call to a program that is missing from the path may have found it elsewhere.
    let may_have_worked = rule.description.contains(NOT_INSTALLED);
    if may_have_worked || !likeness::forbids_its_trigger(rule) || rule.blocks() || read.retired {
        return Vec::new();
    }
    let since = rule.added.max(Utc::now() - WINDOW);
    let counts = |firing: &Firing| firing.call.is_some() && !firing.stopped && firing.at >= since;
    firings::of(home, rule).into_iter().filter(counts).collect()
}

fn proposal(read: &RuleFile, subject: String, breaches: &[Firing]) -> Result<Draft> {
    let (name, file) = (&read.rule.name, read.file.as_deref().context("a shipped rule is never broken")?);
    let sessions: HashSet<_> = breaches.iter().map(|firing| &firing.session).collect();
    let (times, sessions) = (text::count(breaches.len(), "time"), text::count(sessions.len(), "session"));
    let title = format!("Enforce the rule `{name}`: it was broken {times} in {sessions}");
    let mut draft = Draft::new(Kind::Proposal, subject, title);

    let command = format!("harness rule enforce {}", text::quote(name));
    let mut lines = vec![format!("The rule says: {}", read.rule.description)];
    lines.extend(
        breaches.iter().rev().take(BREACHES).map(|it| format!("{} {}", it.at.format("%Y-%m-%d"), it.act)),
    );
    if read.rule.instead.is_some() {
        lines.push(format!(
            "Approving sets `enforce: block`. `{command} --dry-run` shows all that it would have stopped."
        ));
        let unchanged = files::read_text(file)?.map(text::digest);
        let path = format!("{RULES}/{name}.{}", file.extension().unwrap_or_default().display());
        let text = blocking(file, &read.rule, &read.rule)?;
        draft.content.actions.push(Action::Replace { path, text, unchanged });
    } else {
        lines.push(format!("To block, it must name a legal move: run `{command} --instead 'WHAT TO DO'`."));
    }
    Ok(draft.body(lines.join("\n")))
}
