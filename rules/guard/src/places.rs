//! Where the agent may write and delete.

use std::path::{Path, PathBuf};

use base::effect::{Change, GitOp};
use base::layout::HostPath;
use base::text::among;
use base::{Effect, Stop, paths};

use super::{Situation, credentials, rule};
use shell::{kinds, pattern, table};

/// In the user's home: what runs in every shell, at login or with every git command.
const START_UP: &str = ".bashrc .bash_profile .bash_login .bash_logout .bash_aliases .profile .zshrc .zshenv .zprofile \
    .zlogin .zlogout .kshrc .cshrc .tcshrc .xprofile .xinitrc .gitconfig .config/git .config/fish .config/nushell \
    .config/powershell .config/autostart .config/systemd .config/environment.d Library/LaunchAgents";

/// In the user's home: where any program keeps what it can fetch or make again. A program's row may name more.
const CACHES: &str = ".cache Library/Caches";

/// Words in the name of a file in `.git` that holds a message or scratch work, and none of git's state.
const GIT_NOTES: &str = "msg editmsg message body draft scratch tmp temp md txt patch diff";

/// Other tools keep folders in `.git` too.
const GIT_FOLDERS: &str = "hooks info lfs logs modules objects refs worktrees";

/// The parts of the harness home that bind every session. People keep them in a dotfiles repository, and link to them.
const BINDING: &str = "config.toml policies identity";

/// The parts of the harness home that the agent writes through an MCP tool.
const STORE_TOOLS: &[(&str, &str)] =
    &[("knowledge plans state journal", "memory_write"), ("policies/captures", "rule_capture")];

const TELL_THE_USER: &str = "Tell the user what you would change.";
const LEAVE_IT: &str = "Leave it, or tell the user what you would change.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Touch {
    Write,
    /// Deleting or moving it, with all that is below it.
    Remove,
}

/// Why `path` may not be deleted or moved, whatever it holds.
pub fn off_limits(path: &Path, situation: &Situation) -> Option<Stop> {
    objection(path, Touch::Remove, &[], situation)
}

/// Why `path` may not be touched. `worktrees` are those that the line itself adds.
pub(super) fn objection(
    path: &Path,
    touch: Touch,
    worktrees: &[PathBuf],
    situation: &Situation,
) -> Option<Stop> {
    let place = TouchedPlace { path, touch, situation };
    let role = situation.hosts.role(path);
    let guarded = || place.ours().or_else(|| place.hosts(role?)).or_else(|| place.protected());
    if touch == Touch::Remove && situation.is_temp_root(path) {
        return Some(place.outside());
    }
    if situation.is_temporary(path) {
        return guarded();
    }
    let on_path = || {
        role == Some(HostPath::Workspace)
            || worktrees.iter().any(|root| path.starts_with(root))
            || place.is_on_path()
    };
    // `rm -rf ~` takes harness with it, but that is the least of what it does.
    if touch == Touch::Remove && situation.user.starts_with(path) {
        return Some(place.outside());
    }
    guarded()
        .or_else(|| place.personal())
        .or_else(|| place.git_internals())
        .or_else(|| (!on_path()).then(|| place.outside()))
}

/// Whether `effect` only makes a folder that holds worktrees, by its name or by one that the line adds.
pub(super) fn makes_room_for_worktree(effect: &Effect, line: &[Effect]) -> bool {
    let Effect::Write { path: folder, change: Change::Create, .. } = effect else { return false };
    let adds_one = |effect: &Effect| matches!(effect, Effect::Git { op: GitOp::AddWorktree { path }, .. } if path.starts_with(folder));
    paths::name(folder).ends_with("worktrees") || line.iter().any(adds_one)
}

/// Whether `effect` edits a file in a folder that is not there, such as a work tree since removed. That only fails.
pub(super) fn edits_nothing(effect: &Effect, situation: &Situation) -> bool {
    let Effect::Write { path, change: Change::Edit(edits), .. } = effect else { return false };
    let view = situation.view;
    // To replace nothing is how a file tool makes a file.
    edits.iter().all(|edit| !edit.old.is_empty())
        && path.parent().is_some_and(|folder| view.node(folder).is_none())
        && view.repository(path).is_none()
}

/// Whether nothing at `path` is anyone's work.
pub(super) fn is_throwaway(path: &Path, situation: &Situation) -> bool {
    let root = &situation.project.root;
    let lists = table::rows().map(|row| row.caches).chain([CACHES]);
    let mut caches = lists.flat_map(|names| listed(names, &situation.user));
    let holds_it =
        |cache: PathBuf| path.starts_with(&cache) && !(root.starts_with(&cache) && path.starts_with(root));
    (!root.starts_with(path) && caches.any(holds_it)) || situation.is_temporary(path)
}

/// Whether `path` is less than the home, a folder around the project or a top folder of the system.
pub(super) fn is_narrow(path: &Path, situation: &Situation) -> bool {
    !situation.user.starts_with(path) && !situation.project.root.starts_with(path) && path.iter().count() > 2
}

/// Each of the space-separated `names`, inside `folder`.
pub(super) fn listed<'a>(names: &'a str, folder: &'a Path) -> impl Iterator<Item = PathBuf> + 'a {
    names.split_ascii_whitespace().map(|name| folder.join(name))
}

struct TouchedPlace<'a> {
    path: &'a Path,
    touch: Touch,
    situation: &'a Situation<'a>,
}

impl TouchedPlace<'_> {
    fn reaches(&self, guarded: &Path) -> bool {
        self.path.starts_with(guarded) || (self.touch == Touch::Remove && guarded.starts_with(self.path))
    }

    fn stop(&self, rule: &str, what: &str, fallback: &str) -> Stop {
        let verb = if self.touch == Touch::Write { "change" } else { "remove" };
        let reason = format!("This would {verb} {}, {what}.", self.situation.show(self.path));
        Stop::about(rule, self.path, reason, fallback)
    }

    fn ours(&self) -> Option<Stop> {
        let Situation { harness_home: home, harness_bin: bin, project, .. } = self.situation;
        let tool = || {
            STORE_TOOLS.iter().find(|(parts, _)| listed(parts, home).any(|part| self.path.starts_with(part)))
        };
        let is_linked = || {
            let mut ends = listed(BINDING, home).flat_map(|part| self.situation.view.linked_from(&part));
            ends.any(|end| self.reaches(&end))
        };
        if self.reaches(home) || is_linked() {
            let Some((_, tool)) = tool() else {
                let instead = "Suggest the change with the harness MCP tool `propose`.";
                return Some(self.stop(rule::HARNESS_OFF, "which belongs to harness and the user", instead));
            };
            let what = "in the memory store, where every write is checked and journalled";
            return Some(self.stop(rule::STORE, what, &format!("Use the harness MCP tool `{tool}`.")));
        }
        let in_project =
            listed(".harness .harness-trash", &project.root).any(|own| self.path.starts_with(own));
        let program = bin.is_absolute()
            && self.reaches(bin)
            && listed(base::PROGRAMS, bin).any(|program| self.reaches(&program));
        (in_project || program).then(|| self.stop(rule::HARNESS_OFF, "which harness depends on", LEAVE_IT))
    }

    fn hosts(&self, role: HostPath) -> Option<Stop> {
        let what = "where the user sets the agent's hooks and permissions";
        match role {
            HostPath::UserSettings => Some(self.stop(rule::HARNESS_OFF, what, TELL_THE_USER)),
            HostPath::Credentials => Some(self.credentials()),
            HostPath::ProjectSettings | HostPath::Workspace => None,
        }
    }

    fn credentials(&self) -> Stop {
        self.stop(rule::WRITE_CREDENTIALS, "which is part of the user's keys and credentials", TELL_THE_USER)
    }

    fn protected(&self) -> Option<Stop> {
        let covers = |written: &String| {
            let guarded = self.configured(written);
            let fits = |path: &Path| pattern::matches(&guarded.to_string_lossy(), &path.to_string_lossy());
            self.reaches(&guarded) || self.path.ancestors().any(fits)
        };
        let what = "which the config lists in `protected_paths`";
        let is_protected = self.situation.config.protected_paths.iter().any(covers);
        is_protected.then(|| self.stop(rule::PROTECTED_PATH, what, LEAVE_IT))
    }

    fn personal(&self) -> Option<Stop> {
        let Situation { user, project, view, .. } = self.situation;
        // Nothing listed lies in a project, unless the project is a dot folder or the home itself.
        let top = self.path.strip_prefix(user).ok()?.iter().next()?.to_str()?;
        if !top.starts_with('.') && top != "Library" {
            return None;
        }
        // A token in a cache is meant to go with it.
        let is_cleared = |store: &Path| top == ".cache" && self.path != store;
        if credentials::stores(user).any(|store| self.reaches(&store) && !is_cleared(&store)) {
            return Some(self.credentials());
        }
        listed(START_UP, user).find(|file| self.reaches(file))?;
        // In a repository of dotfiles, they are the work.
        let tracked = || {
            view.git(&project.root, &["ls-files", "--", &self.path.to_string_lossy()])
                .is_ok_and(|files| !files.is_empty())
        };
        let fallback = "Set what you need for your own command only, or give the user the lines to add.";
        (!(project.git_dir().is_some() && self.path.starts_with(&project.root) && tracked()))
            .then(|| self.stop(rule::START_UP, "which takes effect in all of the user's sessions", fallback))
    }

    fn git_internals(&self) -> Option<Stop> {
        let dot_git = self.path.ancestors().find(|folder| folder.ends_with(".git"))?;
        let inside = self.path.strip_prefix(dot_git).ok()?.to_string_lossy();
        let is_foreign_and_gone = || {
            !among(inside.split('/').next().unwrap_or_default(), GIT_FOLDERS)
                && self.situation.view.node(self.path).is_none()
        };
        let is_note = match inside.split('/').collect::<Vec<_>>()[..] {
            [name] | ["worktrees", _, name] => {
                name.to_lowercase().split(['_', '-', '.']).any(|word| among(word, GIT_NOTES))
                    && !self.situation.view.is_folder(self.path)
            }
            _ => false,
        };
        let harmless = match self.touch {
            Touch::Write => is_note || among(&inside, "info info/exclude"),
            // Another repository's whole `.git` is judged by what it holds.
            Touch::Remove if inside.is_empty() => {
                !self.situation.project.worktrees().iter().any(|root| dot_git.parent() == Some(root))
                    || self.situation.project.git_dir().is_none()
            }
            Touch::Remove => {
                inside.ends_with(".lock")
                    || among(&inside, "gc.log gc.pid")
                    || is_note
                    || is_foreign_and_gone()
            }
        };
        let what = if inside.is_empty() {
            "which holds all of the history, branches and stashes"
        } else {
            "one of git's own files"
        };
        (!harmless)
            .then(|| self.stop(rule::GIT_INTERNALS, what, "Do it with a git command, or ask the user."))
    }

    fn is_on_path(&self) -> bool {
        let Situation { project, config, hosts, .. } = self.situation;
        let holds = |folder: &PathBuf| self.path.starts_with(folder);
        if project.root.parent().is_none() {
            return !listed(kinds::SYSTEM, &project.root).any(|folder| self.reaches(&folder));
        }
        holds(&project.root)
            || is_throwaway(self.path, self.situation)
            || config.writable.iter().any(|folder| holds(&self.configured(folder)))
            || project.worktrees().iter().any(holds)
            || hosts.added_folders().iter().any(holds)
    }

    fn outside(&self) -> Stop {
        let Situation { user, project, view, .. } = self.situation;
        let what = match project.root.starts_with(self.path) {
            true => "with the whole project and everything else in it".to_owned(),
            false => format!("which is outside the project ({})", paths::abbreviate(&project.root, user)),
        };
        let stop =
            self.stop(rule::OUTSIDE, &what, "Work inside the project or a temp folder, or ask the user.");
        // "That folder is mine" should settle all of it, but never all of the home or the system.
        let is_narrow = |folder: &PathBuf| is_narrow(folder, self.situation);
        let folder = self.path.parent().filter(|_| !view.is_folder(self.path));
        let repository = view.repository(self.path).map(|other| other.root);
        let around = repository.into_iter().chain(folder.map(Path::to_owned)).find(is_narrow);
        Stop { target: around.map_or(stop.target, |folder| folder.to_string_lossy().into_owned()), ..stop }
    }

    /// A path from the config, as an absolute one.
    fn configured(&self, written: &str) -> PathBuf {
        let Situation { project, user, view, .. } = self.situation;
        let path = paths::normalize(&project.root.join(paths::expand_home(Path::new(written), user)));
        path.iter().fold(PathBuf::new(), |above, name| {
            let path = above.join(name);
            view.stored_as(&path).unwrap_or(path)
        })
    }
}
