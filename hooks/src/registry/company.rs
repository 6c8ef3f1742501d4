//! The other open sessions and their work, as the guard asks of them.

use std::cell::{LazyCell, OnceCell};
use std::collections::BTreeMap;
use std::os::unix::process::parent_id;
use std::path::{Path, PathBuf};

use base::effect::GitOp;
use base::event::Call;
use base::marks::Marks;
use base::{Effect, OrLog, Time, Verdict, paths, receipt};
use checkpoints::Authors;
use checkpoints::hands::{self, Hand};
use guard::Situation;
use guard::others::{self, Changed, Company};

use super::cleared::successor;
use super::introductions::name;
use super::member::Member;
use crate::Hook;

/// The most pathspecs of one call that are noted as staged.
const MOST_NOTED: usize = 50;

struct Others<'a> {
    hook: &'a Hook<'a>,
    call: &'a Call,
    live: OnceCell<Vec<Member>>,
    authors: Authors<'a>,
}

/// Stops what would hurt another session.
pub(crate) fn check(
    hook: &Hook,
    call: &Call,
    effects: &[Effect],
    situation: &Situation,
    verdict: &mut Verdict,
) {
    let company = Others { hook, call, live: OnceCell::new(), authors: Authors::new(hook.checkpoints()) };
    others::check(effects, situation, &company, verdict);
}

/// A mark for each file or folder that the session has staged.
fn staged(hook: &Hook) -> Marks {
    hook.session.marks().within("staged")
}

/// Notes what a call that has passed will stage of others' work, so that the commit is not stopped in its turn.
pub(crate) fn note_staged(hook: &Hook, effects: &[Effect]) {
    for effect in effects {
        let Effect::Git { root, op: GitOp::Stage { paths: specs, .. } } = effect else { continue };
        let mut theirs = hands::last_seen(hook.home, root);
        theirs.retain(|(_, hand)| hand.session != hook.event.session);
        let named = specs.iter().map(|spec| paths::normalize(&root.join(spec)));
        let leaves_out = specs.iter().any(|spec| spec.starts_with(':'));
        let holds_theirs = |path: &PathBuf| !leaves_out && theirs.iter().any(|it| it.0.starts_with(path));
        for path in named.filter(holds_theirs).take(MOST_NOTED) {
            staged(hook).touch(&path.to_string_lossy()).or_log();
        }
    }
}

impl Others<'_> {
    /// A session that started this one has handed its work over, as to a subagent. One that rests in this one's window
    /// is the chat that the user has left.
    fn live(&self) -> &[Member] {
        self.live.get_or_init(|| {
            let home = self.hook.home;
            let (own, mut live): (Vec<_>, Vec<_>) =
                Member::live(home).into_iter().partition(|it| it.id == self.hook.event.session);
            let callers = LazyCell::new(|| disk::processes::sessions_of(parent_id()));
            let is_left = |other: &Member| {
                own.iter().any(|own| own.seat.is_same_window(&other.seat)) && other.rests(home)
            };
            live.retain(|other| !callers.contains(&other.id) && !is_left(other));
            live
        })
    }

    fn is_other(&self, session: &str) -> bool {
        session != self.hook.event.session && self.live().iter().any(|other| other.id == session)
    }

    /// `hands`, with those of cleared sessions put down to the ones that carry on for them.
    fn inherited(&self, mut hands: Vec<(PathBuf, Hand)>) -> Vec<(PathBuf, Hand)> {
        let mut known = BTreeMap::new();
        for (_, Hand { session, .. }) in &mut hands {
            session.clone_from(
                known.entry(session.clone()).or_insert_with_key(|id| successor(self.hook.home, id)),
            );
        }
        hands
    }

    fn has_staged_since(&self, path: &Path, changed: Time) -> bool {
        let time = |above: &Path| staged(self.hook).time(&above.to_string_lossy());
        path.ancestors().filter_map(time).any(|staged| Time::from(staged) >= changed)
    }
}

impl Company for Others<'_> {
    fn roots(&self) -> Vec<PathBuf> {
        self.live().iter().map(|other| other.root.clone()).collect()
    }

    fn in_turn_at(&self, root: &Path) -> Option<String> {
        let home = self.hook.home;
        // Its subagents may work elsewhere, and go on when it rests.
        let calls = LazyCell::new(|| hands::under_way(home, root));
        let is_writing = |other: &Member| {
            calls.iter().any(|(by, named)| *by == other.id && named.iter().any(|it| it.starts_with(root)))
        };
        let is_there = |other: &&Member| (other.root == root && other.is_in_turn(home)) || is_writing(other);
        self.live().iter().find(is_there).map(|other| name(self.hook, &other.id))
    }

    fn changed(&self, root: &Path, wanted: &dyn Fn(&Path) -> bool) -> Vec<Changed> {
        if self.live().is_empty() {
            return Vec::new();
        }
        let home = self.hook.home;
        let is_theirs = |(path, hand): &(PathBuf, Hand)| wanted(path) && self.is_other(&hand.session);
        // A fresh look costs as much as a checkpoint.
        let may_be = self.inherited(hands::last_seen(home, root)).iter().any(is_theirs)
            || hands::under_way(home, root).iter().any(|(session, _)| self.is_other(session));
        let hands = if may_be { self.inherited(self.authors.hands(root)) } else { Vec::new() };
        if !hands.iter().any(is_theirs) {
            return Vec::new();
        }
        let (mut files, mut names) = (BTreeMap::new(), BTreeMap::new());
        for (path, Hand { session, at, .. }) in &hands {
            let new = || Changed { path: path.clone(), other: None, is_own: false };
            if self.is_other(session) {
                let file = files.entry(path).or_insert_with(new);
                file.other = Some(names.entry(session).or_insert_with(|| name(self.hook, session)).clone());
                file.is_own |= self.has_staged_since(path, *at);
            } else if *session == self.hook.event.session {
                files.entry(path).or_insert_with(new).is_own = true;
            }
        }
        files.into_values().collect()
    }

    fn is_spelled(&self, path: &Path) -> bool {
        receipt::subject(&self.call.action).contains(paths::name(path))
    }
}
