//! Changes to a project's host settings, which pass unless they weaken the session.

use std::path::Path;

use base::effect::Change;
use base::layout::HostPath;
use base::{Stop, paths};

use super::{Scene, rule};

pub(super) fn check_write(path: &Path, change: &Change, scene: &Scene) -> Option<Stop> {
    if matches!(change, Change::Create | Change::Permissions) || !is_settings(path, scene) {
        return None;
    }
    let Some(before) = scene.view.read(path).or_else(|| {
        (!matches!(change, Change::Edit(edits) if edits.iter().all(|edit| !edit.old.is_empty())))
            .then(String::new)
    }) else {
        // There is nothing to edit.
        return None;
    };
    let after = match change {
        Change::Clobber { from } => from.as_ref().and_then(|from| scene.view.read(from)),
        change => change.apply(&before),
    };
    match after.filter(|after| base::effect::is_known(after)) {
        Some(after) => Some(weakens(path, &scene.hosts.weakening(path, &before, &after)?, scene)),
        None => Some(Stop::new(
            rule::HARNESS_OFF,
            path.to_string_lossy(),
            format!(
                "{} sets hooks and permissions, and what this would leave in it cannot be checked.",
                scene.show(path)
            ),
            "Make the change with the file tool.",
        )),
    }
}

/// For a settings file that goes away, or the dot folder that holds one.
pub(super) fn check_removal(path: &Path, scene: &Scene) -> Option<Stop> {
    let mut files = if paths::name(path).starts_with('.') { scene.view.list(path) } else { Vec::new() };
    files.push(path.to_owned());
    files.iter().filter(|file| is_settings(file, scene)).find_map(|file| {
        let nothing = if paths::name(file).ends_with(".json") { "{}" } else { "" };
        Some(weakens(file, &scene.hosts.weakening(file, &scene.view.read(file)?, nothing)?, scene))
    })
}

fn is_settings(path: &Path, scene: &Scene) -> bool {
    scene.hosts.role(path) == Some(HostPath::ProjectSettings) && !scene.is_temporary(path)
}

fn weakens(path: &Path, how: &str, scene: &Scene) -> Stop {
    let reason = format!("This change to {} {how}.", scene.show(path));
    let fallback = "Leave that part out, or tell the user what you would change.";
    Stop {
        at_risk: vec![path.to_owned()],
        ..Stop::new(rule::HARNESS_OFF, path.to_string_lossy(), reason, fallback)
    }
}
