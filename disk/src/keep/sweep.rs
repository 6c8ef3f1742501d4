//! Bringing home what was kept in a project, from inside a sandbox. A repository can ship such a folder, so
//! nothing in it is believed.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use base::{Home, OrLog, files, lock};

use super::PROJECT_STORE;
use super::parcel::Parcel;
use super::tree;
use crate::Deadline;

const TIME_LIMIT: Duration = Duration::from_millis(1_500);
/// Marks an entry that is too large for a hook to move, so that every later hook does not try again.
const STAYS: &str = "stays";

/// The entries in a project's own store, less those that name anything outside the project.
pub(super) fn waiting(root: &Path) -> Vec<Parcel> {
    let store = root.join(PROJECT_STORE);
    let mut entries = if tree::is_folder(&store) { Parcel::all_in(&store) } else { Vec::new() };
    entries.retain(|entry| entry.manifest.lies_within(root));
    for Parcel { manifest, .. } in &mut entries {
        manifest.foreign = true;
        manifest.project = root.to_owned();
        manifest.at = manifest.at.min(chrono::Utc::now());
    }
    entries
}

/// Moves a project's entries home. What cannot be moved stays where it is, and can be restored from there.
pub fn sweep(home: &Home, root: &Path) {
    let store = root.join(PROJECT_STORE);
    if !tree::is_folder(&store) {
        return;
    }
    // A command is still at work there. The hook after it will sweep.
    let Some(_project) = lock::if_free(root).or_log().flatten() else { return };
    let deadline = Deadline::after(TIME_LIMIT);
    for mut entry in waiting(root).into_iter().filter(|entry| !tree::exists(&entry.folder.join(STAYS))) {
        if send_home(&mut entry, home, deadline).is_err_and(|error| error.kind() == io::ErrorKind::TimedOut) {
            File::create_new(entry.folder.join(STAYS)).ok();
            break;
        }
    }
    let ignore = store.join(".gitignore");
    if tree::children(&store).is_ok_and(|left| left.iter().all(|child| *child == ignore)) {
        fs::remove_file(ignore).ok();
        fs::remove_dir(store).ok();
    }
}

fn send_home(entry: &mut Parcel, home: &Home, deadline: Deadline) -> io::Result<()> {
    let shelf = entry.manifest.kind.shelf(home);
    files::create_private_dir(&shelf)?;
    rustix::fs::access(&shelf, rustix::fs::Access::WRITE_OK)?;
    let slots: Vec<_> = entry.slots().map(|(slot, _)| slot).collect();
    for (slot, item) in slots.iter().zip(&mut entry.manifest.items) {
        item.bytes = if tree::exists(slot) { tree::measure(slot, deadline)? } else { 0 };
    }
    entry.save()?;
    tree::relocate(&entry.folder, &shelf.join(entry.id()), deadline)
}
