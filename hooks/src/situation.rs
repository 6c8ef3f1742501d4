//! Setting out a hook's surroundings for the rules, which read nothing for themselves.

use std::path::{Path, PathBuf};

use base::Effect;
use base::event::Call;
use base::spelling::{self, Spellings};
use base::text::quote;
use disk::Disk;
use guard::Situation;
use hosts::Layout;
use user_rules::Site;

use crate::Hook;
use crate::authorship::OwnWork;

/// Calls `work` with the situation that the hook's event happens in.
pub fn with_situation<T>(hook: &Hook, work: impl FnOnce(&Situation) -> T) -> T {
    let real = |path| real(path, &hook.project().root);
    let user = real(hook.home.user());
    let harness_bin = base::programs::real_folder().unwrap_or_default();
    let mut harness = quote(&base::programs::command_in(&harness_bin).to_string_lossy());
    if !hook.home.is_default() {
        harness = format!("HARNESS_HOME={} {harness}", quote(&hook.home.root().to_string_lossy()));
    }
    let transcript = hook.event.transcript.as_deref();
    work(&Situation {
        view: &Disk::default(),
        hosts: &Layout::new(&user, hook.project(), hook.host, transcript, disk::terminals::starter),
        session: &OwnWork::of(hook),
        config: &hook.config().guard,
        project: hook.project(),
        cwd: real(&hook.event.cwd),
        user: user.clone(),
        harness_home: real(hook.home.root()),
        harness_bin,
        harness,
    })
}

/// `path` with its symlinks resolved. Whatever leads to the project's `root` has none, which spares most of the work.
fn real(path: &Path, root: &Path) -> PathBuf {
    let is_plain = root.starts_with(path)
        || (path.parent().is_some_and(|above| root.starts_with(above))
            && !path.ends_with("..")
            && !path.is_symlink()
            && Spellings::default().stored(path).is_none());
    if is_plain && path.is_absolute() {
        path.components().collect()
    } else {
        spelling::real(path).unwrap_or_else(|_| path.to_owned())
    }
}

/// What `call` would do.
pub(crate) fn effects(call: &Call, situation: &Situation) -> Vec<Effect> {
    let stood_for = shell::mcp::action(call);
    let action = stood_for.as_ref().unwrap_or(&call.action);
    let mut effects = shell::effects(action, &situation.cwd, situation.view, situation.config);
    effects.extend(shell::mcp::run(call).map(Effect::Run));
    effects
}

/// Where the globs of rules and config are matched.
pub(crate) fn site<'a>(situation: &'a Situation) -> Site<'a> {
    Site { root: &situation.project.root, user: &situation.user, view: situation.view }
}
