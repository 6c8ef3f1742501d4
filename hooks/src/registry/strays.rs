//! A session in a linked work tree that writes to the main checkout, as one does that kept a path from before.

use std::path::PathBuf;

use base::{Project, Reply, paths, text};

use super::member::{is_news, work_tree};
use crate::Hook;

/// Tells the agent which of the `written` files are the main checkout's.
pub(super) fn tell<'a>(hook: &Hook, written: impl Iterator<Item = &'a PathBuf>) -> Reply {
    let mut written = written.peekable();
    let trees = written.peek().map(|_| [work_tree(hook), hook.project().clone()]);
    let Some(own) = trees.into_iter().flatten().find(|tree| tree.main_root() != tree.root) else {
        return Reply::default();
    };
    let (main, agent) = (own.main_root(), hook.event.agent.as_deref().unwrap_or_default());
    let is_stray = |path: &&PathBuf| {
        !path.starts_with(main.join(".git"))
            && path.ancestors().find_map(Project::repository_at).is_some_and(|tree| tree.root == main)
            && is_news(&hook.session, agent, path)
    };
    let strays: Vec<_> = written.filter(is_stray).collect();
    let show = |path: &PathBuf| text::one_line(&paths::abbreviate(path, hook.home.user()), 200);
    Reply::context(strays.first().map(|first| {
        format!(
            "harness: this call writes to the main checkout ({}), but you are in the worktree {}. If you meant your \
             own copy, that is {}: make the change there, and take this one back.",
            text::some_of(strays.iter().map(|path| show(path)), 3),
            show(&own.root),
            show(&paths::rebase(first, &main, &own.root)),
        )
    }))
}
