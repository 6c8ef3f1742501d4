//! Two sessions at one file, by the record of changes: a warning to the one that writes, and word to the other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base::effect::GitOp;
use base::{Effect, OrLog, Reply, Session, Time, paths, text};
use checkpoints::hands::{self, Hand, Touched};
use shell::revision;

use super::introductions::name;
use super::member::{HOST, Member, is_news};
use super::strays;
use crate::Hook;
use crate::authorship::work_tree;
use crate::situation::with_situation;

/// The most files that are named in a message.
const MOST_NAMED: usize = 5;

/// A file, a session that has changed it, and when.
type RecentWrite = (PathBuf, String, Time);

/// Warns of the files that a call is about to change, and that another session has just changed.
pub(crate) fn warn(hook: &Hook, effects: &[Effect]) -> Reply {
    let mut paths: BTreeSet<_> = effects.iter().filter_map(revision::changed).map(Path::to_owned).collect();
    let mut reply = strays::tell(hook, paths.iter());
    paths.extend(reverted(hook, effects));
    let root = |folder| work_tree(folder, &hook.project().root, hook.home.user(), hook.home.root());
    let folders: BTreeSet<_> = paths.iter().filter_map(|path| path.parent()).collect();
    let roots: BTreeSet<_> = folders.into_iter().filter_map(root).collect();
    let mut writes: Vec<_> = roots.iter().flat_map(|root| recent_writes(hook, root)).collect();
    writes.retain(|(path, ..)| path.ancestors().any(|above| paths.contains(above)));
    reply += warning(hook, writes, "Your call goes ahead. Read the result again");
    reply
}

/// Tells the sessions whose files have been changed, and this one of what it could not be warned of beforehand.
pub(crate) fn observe(hook: &Hook, touches: &[Touched]) -> Reply {
    let mut by_pair = BTreeMap::<_, Vec<&Path>>::new();
    for Touched { path, session, over } in touches {
        over.iter().for_each(|hand| by_pair.entry((&hand.session, session)).or_default().push(path));
    }
    by_pair.into_iter().for_each(|((owner, writer), paths)| tell_owner(hook, owner, writer, paths));
    if !hook.reaches_model {
        return Reply::default();
    }
    let own = || touches.iter().filter(|touch| touch.session == hook.event.session);
    let over = own().flat_map(|touch| touch.over.iter().map(move |hand| (&touch.path, hand)));
    let writes =
        over.filter(|(_, hand)| hand.is_recent()).map(|(path, it)| (path.clone(), it.session.clone(), it.at));
    let mut reply = strays::tell(hook, own().map(|touch| &touch.path));
    reply += warning(hook, writes.collect(), "Your call has changed it too. Read it again");
    reply
}

fn tell_owner(hook: &Hook, owner: &str, writer: &str, mut paths: Vec<&Path>) {
    let Some(member) = Member::find(hook.home, owner) else { return };
    let session = Session::new(hook.home, owner);
    paths.retain(|path| is_news(&session, writer, path));
    if !paths.is_empty() {
        let files = text::some_of(paths.iter().map(|path| show(hook, &member.root, path)), MOST_NAMED);
        let news = format!(
            "harness: {} has changed {files} after you changed it. Read it again before you rely on it, and keep \
             the other session's changes.",
            name(hook, writer)
        );
        session.tell(&news).or_log();
    }
}

/// What other sessions have lately changed at `root`, or are about to.
fn recent_writes(hook: &Hook, root: &Path) -> Vec<RecentWrite> {
    let seen = hands::last_seen(hook.home, root).into_iter().filter(|(_, hand)| hand.is_recent());
    let mut writes: Vec<_> = seen.map(|(path, Hand { session, at, .. })| (path, session, at)).collect();
    for (session, named) in hands::under_way(hook.home, root) {
        writes.extend(named.into_iter().map(|path| (path, session.clone(), hook.event.at)));
    }
    writes.retain(|(_, session, _)| *session != hook.event.session);
    writes
}

/// The files that git would put back. It is asked only where another session has just written.
fn reverted(hook: &Hook, effects: &[Effect]) -> Vec<PathBuf> {
    let reverts = |effect: &Effect| {
        matches!(effect, Effect::Git { op: GitOp::Stash { .. } | GitOp::Discard { .. }, .. })
    };
    if !effects.iter().any(reverts) {
        return Vec::new();
    }
    let matters = |root: &Path, _: &GitOp| !recent_writes(hook, root).is_empty();
    let files = with_situation(hook, |situation| guard::reverted(effects, situation, matters));
    files.into_iter().map(|file| file.path).collect()
}

fn warning(hook: &Hook, mut writes: Vec<RecentWrite>, advice: &str) -> Reply {
    writes.retain(|(path, other, at)| {
        !carries_on_from(hook, other, *at) && is_news(&hook.session, other, path)
    });
    // A file is named once, with its latest writer.
    writes.sort_by(|a, b| (&a.0, b.2).cmp(&(&b.0, a.2)));
    writes.dedup_by(|earlier, latest| earlier.0 == latest.0);
    let line = |(path, other, at): &RecentWrite| {
        let file = show(hook, &hook.project().root, path);
        format!("{file} was changed {} by {}.", text::ago(*at), name(hook, other))
    };
    let mut lines: Vec<_> = writes.iter().take(MOST_NAMED).map(line).collect();
    let rest = writes.len() - lines.len();
    lines.extend((rest > 0).then(|| format!("The same goes for {}.", text::count(rest, "more file"))));
    let words = || format!("harness: {}\n{advice}, and keep the other session's changes.", lines.join("\n"));
    Reply::context((!lines.is_empty()).then(words))
}

fn show(hook: &Hook, root: &Path, path: &Path) -> String {
    text::one_line(&paths::abbreviate(path.strip_prefix(root).unwrap_or(path), hook.home.user()), 200)
}

/// After `/clear` or a restart, the same agent carries on under a new name.
fn carries_on_from(hook: &Hook, other: &str, wrote: Time) -> bool {
    let other = Session::new(hook.home, other);
    let Some(ended) = other.ended().map(Time::from) else { return false };
    other.marks().get(HOST).is_some_and(|host| host == hook.host.name())
        && Member::find(hook.home, &hook.event.session)
            .is_some_and(|own| wrote <= own.arrived && ended <= own.arrived + hook.host.goodbye_lag())
}
