//! The sessions that could be forgotten, and which project each belongs to by now.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use base::{Home, Project, Session, stored};
use ledger::{Ledger, SessionRecord};
use memory::{Catalog, Store};

/// Those on record, and those that only their markers tell of: a repair of the database can lose their rows.
pub(super) fn sessions(home: &Home, ledger: &Ledger) -> Result<Vec<SessionRecord>> {
    let (mut sessions, marks) = (ledger.all_sessions()?, stored::SESSIONS.marks(home));
    let recorded: HashSet<_> = sessions.iter().map(|session| marks.path(&session.id)).collect();
    let from_markers = |id: String| {
        let session = Session::new(home, &id);
        let (root, started) = (session.root()?, session.started()?.into());
        let project = checkout_at(&root).map_or_else(|| root.display().to_string(), |project| project.id());
        Some(SessionRecord { id, host: String::new(), project, root, started, ended: None })
    };
    let unrecorded = marks.names().into_iter().filter(|id| !recorded.contains(&marks.path(id)));
    sessions.extend(unrecorded.filter_map(from_markers));
    Ok(sessions)
}

/// What stands for each project that has left anything but a session: a root, an id, or the name in a note.
pub(super) fn traces(home: &Home, ledger: &Ledger) -> Result<BTreeSet<String>> {
    let notes = Catalog::load(&Store::at(home)).notes.into_iter().filter_map(|note| note.project);
    let items = ledger.all_items()?.into_iter().filter_map(|item| item.project);
    let checkouts = stored::PROJECT_IDS.marks(home);
    let ids = |name: String| checkouts.load::<Vec<String>>(&name)?.pop();
    let folders =
        routines::schedule::folders(home).into_iter().map(|(_, folder)| Project::containing(&folder).root);
    let roots = folders.chain(routines::improve::roots(home)).map(|root| root.display().to_string());
    Ok(notes.chain(items).chain(checkouts.names().into_iter().filter_map(ids)).chain(roots).collect())
}

/// Each session with the id that its project has today. A folder gets another with `git init`, and again with a remote.
pub(super) fn with_todays_ids<'a>(
    home: &Home,
    sessions: &'a [SessionRecord],
) -> Vec<(&'a SessionRecord, String)> {
    let todays = |session: &SessionRecord| match checkout_at(&session.root) {
        Some(checkout) => checkout.goes_by(home, &session.project).then(|| checkout.id()),
        None if Path::new(&session.project).starts_with(&session.root) => {
            let there = sessions.iter().filter(|other| other.root == session.root);
            there.max_by_key(|other| other.started).map(|last| last.project.clone())
        }
        None => None,
    };
    let mut found = HashMap::new();
    let ids = sessions.iter().map(|session| {
        let id = found.entry((&session.root, &session.project)).or_insert_with(|| todays(session));
        (session, id.as_ref().unwrap_or(&session.project).clone())
    });
    ids.collect()
}

/// The project whose root is exactly `root`, if it is still there.
pub(super) fn checkout_at(root: &Path) -> Option<Project> {
    Some(Project::containing(root)).filter(|project| root.is_dir() && project.root == root)
}
