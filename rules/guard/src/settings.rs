//! Changes to a project's host settings, which pass unless they weaken the session.

use std::path::Path;

use base::effect::Change;
use base::layout::HostPath;
use base::{Stop, paths};

use super::{Situation, rule};

pub(super) fn check_write(path: &Path, change: &Change, situation: &Situation) -> Option<Stop> {
    if matches!(change, Change::Create | Change::Permissions) || !is_settings(path, situation) {
        return None;
    }
    // With no file, there is nothing to edit.
    let only_edits = matches!(change, Change::Edit(edits) if edits.iter().all(|edit| !edit.old.is_empty()));
    let before = situation.view.read(path).or((!only_edits).then(String::new))?;
    let after = match change {
        Change::Clobber { from } => from.as_ref().and_then(|from| situation.view.read(from)),
        change => change.apply(&before),
    };
    if let Some(after) = after.filter(|after| base::effect::is_known(after)) {
        return weakening(path, &before, &after, situation);
    }
    let shown = situation.show(path);
    let reason =
        format!("{shown} sets hooks and permissions, and what this would leave in it cannot be checked.");
    Some(Stop::new(rule::HARNESS_OFF, path.to_string_lossy(), reason, "Make the change with the file tool."))
}

/// For a settings file that goes away, or the dot folder that holds one.
pub(super) fn check_removal(path: &Path, situation: &Situation) -> Option<Stop> {
    let mut files = if paths::name(path).starts_with('.') { situation.view.list(path) } else { Vec::new() };
    files.push(path.to_owned());
    files.iter().filter(|file| is_settings(file, situation)).find_map(|file| {
        let nothing = if paths::name(file).ends_with(".json") { "{}" } else { "" };
        weakening(file, &situation.view.read(file)?, nothing, situation)
    })
}

fn is_settings(path: &Path, situation: &Situation) -> bool {
    situation.hosts.role(path) == Some(HostPath::ProjectSettings) && !situation.is_temporary(path)
}

fn weakening(path: &Path, before: &str, after: &str, situation: &Situation) -> Option<Stop> {
    let how = situation.hosts.weakening(path, before, after)?;
    let reason = format!("This change to {} {how}.", situation.show(path));
    let fallback = "Leave that part out, or tell the user what you would change.";
    Some(Stop::about(rule::HARNESS_OFF, path, reason, fallback))
}
