//! The calls that are under way in a work tree, and which of them a change is put down to.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::{Time, secrets, text};
use chrono::{TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use crate::name::StoredPath;
use crate::step::Blame;
use crate::version::Version;

/// The longest that a host lets a call run in the foreground. One that is older is a server or a watcher, or is over.
const YOUTH: TimeDelta = TimeDelta::minutes(10);
/// How long a background command is followed, if its end is never reported.
const LONGEST: TimeDelta = TimeDelta::hours(12);
const ID_LENGTH: usize = 8;

/// What the record says of a call.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CallLabel {
    /// What `harness undo` takes.
    pub id: String,
    pub at: Time,
    pub session: String,
    /// The host's ids of the turn and of the call.
    pub turn: String,
    pub call: String,
    /// The command or the tool, redacted.
    pub cause: String,
    pub purpose: Purpose,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    #[default]
    Work,
    /// It puts changes into a stash, which does not lose them.
    Stash,
    /// It takes changes out of a stash, which does not make them its own.
    Unstash,
    Undo,
}

/// A call that is about to run.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct OpenCall {
    pub label: CallLabel,
    /// The work trees that it may touch, the session's first.
    pub roots: Vec<StoredPath>,
    /// The paths that it is foreseen to change, sorted, and those of them whose content it means to do away with.
    pub(crate) named: Vec<StoredPath>,
    pub(crate) doomed: Vec<StoredPath>,
    /// The files that it writes whole, sorted, and those of them whose text is in the call itself.
    #[serde(default)]
    pub rewritten: Vec<StoredPath>,
    #[serde(default)]
    pub spelt_out: Vec<StoredPath>,
    /// The subagent that makes it.
    pub agent: Option<String>,
    /// It changes nothing but what it names.
    pub is_exact: bool,
    /// It leaves a program running behind it.
    pub detaches: bool,
    pub(crate) state: CallState,
    /// The commit that was checked out when it began.
    pub(crate) head: Option<String>,
    /// What it names that no index holds, as last seen.
    pub(crate) loose: Vec<(StoredPath, Option<Version>)>,
    /// Its steps that have yet to be looked through for surprises.
    pub(crate) untold: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum CallState {
    #[default]
    Running,
    /// The host will report its end.
    Background,
    /// It may be over or may be running on, and nothing will say which.
    Unseen,
}

/// What a hook has learnt of a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Ended,
    /// It never started.
    Refused,
    Backgrounded,
    /// Its turn is ending with no word of it.
    Abandoned,
    /// Its turn ended some time ago, and the person may have been at work since.
    Forgotten,
    /// Its session is over.
    Orphaned,
    /// Nothing new.
    Continues,
}

impl CallLabel {
    pub fn new(session: &str, turn: &str, call: &str, cause: &str, purpose: Purpose) -> Self {
        let at = Utc::now();
        let id = text::digest(format!("{session} {call} {at:?}"))[..ID_LENGTH].to_owned();
        let cause = text::one_line(&secrets::redact(&text::clip(cause, 2_000, 0)), 200);
        let [session, turn, call] = [session, turn, call].map(str::to_owned);
        Self { id, at, session, turn, call, cause, purpose }
    }
}

impl OpenCall {
    /// `named` and `doomed` are absolute.
    pub fn new(label: CallLabel, roots: Vec<PathBuf>, named: Vec<PathBuf>, doomed: Vec<PathBuf>) -> Self {
        let sorted = |paths: Vec<PathBuf>| BTreeSet::from_iter(paths).into_iter().map(StoredPath).collect();
        let roots = roots.into_iter().map(StoredPath).collect();
        Self { label, roots, named: sorted(named), doomed: sorted(doomed), ..Self::default() }
    }

    /// The same call, in a repository that has just appeared.
    pub(crate) fn for_a_new_tree(&self) -> Self {
        Self { head: None, loose: Vec::new(), untold: Vec::new(), ..self.clone() }
    }

    /// Whether it names `path`, or a folder around it. A folder that it makes on the way to a file counts too.
    pub(crate) fn names(&self, path: &Path) -> bool {
        let next = self.named.partition_point(|named| **named < *path);
        is_among(path, &self.named) || self.named.get(next).is_some_and(|named| named.starts_with(path))
    }

    pub(crate) fn dooms(&self, path: &Path) -> bool {
        is_among(path, &self.doomed)
    }

    pub(crate) fn rewrites(&self, path: &Path) -> bool {
        is_among(path, &self.rewritten)
    }

    pub(crate) fn spells_out(&self, path: &Path) -> bool {
        is_among(path, &self.spelt_out)
    }

    pub(crate) fn is_young(&self) -> bool {
        Utc::now() - self.label.at < YOUTH
    }

    /// Whether it is running in the foreground, as far as can be told.
    pub(crate) fn is_awaited(&self) -> bool {
        self.state == CallState::Running && self.is_young()
    }

    /// How sure it is that a change is this call's, when no other session could have made it.
    pub(crate) fn blame(&self, fate: Fate, is_named: bool) -> Blame {
        match (self.state, fate) {
            (CallState::Background, _) if is_named => Blame::Sure,
            (CallState::Running | CallState::Background, Fate::Ended) if !self.is_young() => Blame::Likely,
            _ if !self.is_young() => Blame::Doubtful,
            (CallState::Running, fate) if !matches!(fate, Fate::Forgotten | Fate::Orphaned) => Blame::Sure,
            _ => Blame::Likely,
        }
    }

    pub(crate) fn has_expired(&self) -> bool {
        let may_report = self.state != CallState::Unseen && !self.is_exact;
        !self.is_young() && (!may_report || Utc::now() - self.label.at > LONGEST)
    }

    /// Whether a hook that has learnt this of it has cause to look at the disk.
    pub(crate) fn needs_a_look(&self, fate: Fate) -> bool {
        match fate {
            Fate::Continues => self.state != CallState::Running && self.is_young(),
            Fate::Abandoned | Fate::Forgotten => self.state == CallState::Running || self.is_young(),
            _ => true,
        }
    }

    /// Its state from here on, or `None` if it is over.
    pub(crate) fn after(&self, fate: Fate) -> Option<CallState> {
        match (fate, self.state) {
            _ if self.has_expired() => None,
            (Fate::Ended, CallState::Running) if self.detaches => Some(CallState::Unseen),
            (Fate::Ended | Fate::Refused | Fate::Orphaned, _) => None,
            (Fate::Backgrounded, _) => Some(CallState::Background),
            (Fate::Abandoned | Fate::Forgotten, _) if self.is_exact => None,
            (Fate::Abandoned, CallState::Running) => Some(CallState::Unseen),
            (Fate::Forgotten, CallState::Running) => None,
            (_, state) => Some(state),
        }
    }
}

fn is_among(path: &Path, sorted: &[StoredPath]) -> bool {
    path.ancestors().any(|above| sorted.binary_search_by(|name| name.0.as_path().cmp(above)).is_ok())
}

/// Who may have made a change.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Suspects {
    /// Their places among the open calls. With none, it was the person.
    pub calls: Vec<usize>,
    pub blame: Blame,
}

/// Who may have changed `path`, which is absolute, among the open calls and what has just been learnt of each.
pub(crate) fn suspects(path: &Path, open: &[(OpenCall, Fate)]) -> Suspects {
    let mut able: Vec<_> = (0..open.len()).filter(|at| open[*at].1 != Fate::Refused).collect();
    let mut prefer = |test: &dyn Fn(&OpenCall) -> bool| {
        let some: Vec<_> = able.iter().copied().filter(|at| test(&open[*at].0)).collect();
        let found = !some.is_empty();
        if found {
            able = some;
        }
        found
    };
    let is_named = prefer(&|call| call.names(path) && !call.has_expired());
    if !is_named && !prefer(&|call| !call.is_exact) {
        return Suspects { calls: Vec::new(), blame: Blame::Doubtful };
    }
    prefer(&|call| is_named && call.label.purpose == Purpose::Undo);
    prefer(&OpenCall::is_young);

    let session = |at: &usize| &open[*at].0.label.session;
    if able.iter().any(|at| session(at) != session(&able[0])) {
        let blame =
            if able.iter().any(|at| open[*at].0.is_young()) { Blame::Likely } else { Blame::Doubtful };
        return Suspects { calls: able, blame };
    }
    let rank = |at: &usize| {
        let (call, fate) = &open[*at];
        (call.blame(*fate, is_named), *fate != Fate::Ended, Reverse(call.label.at))
    };
    let likeliest = able.into_iter().min_by_key(rank);
    let blame = likeliest.as_ref().map_or(Blame::Doubtful, |at| rank(at).0);
    Suspects { calls: Vec::from_iter(likeliest), blame }
}
