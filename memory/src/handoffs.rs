//! Each project's running log of handoffs: a Markdown file in the journal, which is only ever added to.

use anyhow::Result;
use base::{Project, Time, secrets, text};
use serde::Serialize;

use crate::{Store, frontmatter};

pub(crate) const FOLDER: &str = "journal/handoffs/";
/// How the heading of an entry starts. The time and the branch follow.
const OPENING: &str = "# Handoff of ";

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Handoff {
    pub at: Time,
    pub branch: Option<String>,
    pub text: String,
}

impl Handoff {
    pub fn heading(&self) -> String {
        let branch = self.branch.as_ref().map(|branch| format!(" on {branch}")).unwrap_or_default();
        format!("{OPENING}{}{branch}", self.at.format("%FT%TZ"))
    }

    /// The entry that starts at this line, if one does.
    fn opened_by(line: &str) -> Option<Self> {
        let rest = line.strip_prefix(OPENING)?.trim_end();
        let (at, branch) = rest.split_once(" on ").map_or((rest, None), |(at, branch)| (at, Some(branch)));
        Some(Self { at: at.parse().ok()?, branch: branch.map(str::to_owned), text: String::new() })
    }
}

/// The log's path in the store. It goes by the project's id, so all clones and work trees share it.
pub fn path(project: &Project) -> String {
    path_of(&project.id())
}

/// The same, for the project with this id.
pub fn path_of(id: &str) -> String {
    let name = id.trim_end_matches("/.git").rsplit('/').next().unwrap_or_default();
    let name: String = name.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).take(40).collect();
    format!("{FOLDER}{name}-{}.md", &text::digest(id)[..8])
}

/// Oldest first, with those under the checkout's earlier ids.
pub fn entries(store: &Store, project: &Project) -> Result<Vec<Handoff>> {
    let mut entries = Vec::new();
    for id in project.all_ids(store.home()) {
        entries.extend(entries_in(&store.read(&path_of(&id))?.unwrap_or_default()));
    }
    Ok(entries)
}

fn entries_in(log: &str) -> Vec<Handoff> {
    let mut entries: Vec<Handoff> = Vec::new();
    for line in log.lines() {
        match (Handoff::opened_by(line), entries.last_mut()) {
            (Some(entry), _) => entries.push(entry),
            (None, Some(entry)) => entry.text.extend([line, "\n"]),
            (None, None) => {}
        }
    }
    entries.iter_mut().for_each(|entry| entry.text = entry.text.trim().to_owned());
    entries
}

/// Adds an entry for the branch that `project` has checked out, with its secrets redacted.
pub fn append(store: &Store, project: &Project, text: &str) -> Result<Handoff> {
    // One entry must not be able to pass for two.
    let demote = |line| [if Handoff::opened_by(line).is_some() { "#" } else { "" }, line, "\n"];
    let text = secrets::redact(text.trim());
    let text = text.lines().flat_map(demote).collect();
    let (store, path) = (store.lock()?, path(project));
    let entry = Handoff { at: chrono::Utc::now(), branch: project.branch(), text };
    let log = store.read(&path)?.unwrap_or_default();
    let gap = if log.is_empty() { "" } else { "\n" };
    let added = frontmatter::ended_like(&log, &format!("{gap}{}\n\n{}", entry.heading(), entry.text));
    store.change(&[(&path, Some(&(log + &added)))], "a handoff")?;
    Ok(entry)
}
