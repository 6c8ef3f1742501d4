//! Where the hosts keep their files. All are always covered: an agent can reach the others' too.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use base::Project;
use base::layout::{HostLayout, HostPath, HostProgram, Starter};
use base::text::among;

use crate::Host;
use crate::settings::{Format, added, weakening};

/// Entries of a host's config folder that the agent is meant to write.
const WORKSPACES: &str = "plans skills commands agents prompts memories agent-memory todos tasks teams worktrees tmp \
    workflows generated_images session-state";
/// Words in the name of a file in which a plugin keeps a choice or a count of its own.
const PLUGIN_STATE: &str =
    "preference preferences prefs telemetry flag marker stamp counter enabled disabled active log";
/// Entries of a config folder that people keep in a dotfiles repository, and link to.
const OFTEN_LINKED: &str = "settings.json hooks.json config.toml skills commands agents prompts";

#[derive(Debug)]
pub struct Layout<'a> {
    user: &'a Path,
    project: &'a Project,
    host: Host,
    transcript: Option<&'a Path>,
    starter: fn() -> Option<Starter>,
    /// Pairs of a real path and the name by which a host knows it.
    links: OnceCell<Vec<(PathBuf, PathBuf)>>,
    added: OnceCell<Vec<PathBuf>>,
    config_dirs: OnceCell<Vec<PathBuf>>,
}

impl<'a> Layout<'a> {
    /// For a session of the user whose home is `user`. Its `starter` and its `transcript` show the folders that they added.
    pub fn new(
        user: &'a Path,
        project: &'a Project,
        host: Host,
        transcript: Option<&'a Path>,
        starter: fn() -> Option<Starter>,
    ) -> Self {
        let (links, added, config_dirs) = Default::default();
        Self { user, project, host, transcript, starter, links, added, config_dirs }
    }

    /// The usual folders count even when the environment names others, since a repository can set that.
    fn config_dirs(&self) -> &[PathBuf] {
        self.config_dirs.get_or_init(|| {
            let both = |host: Host| [host.config_dir(self.user), self.user.join(host.spec().folder)];
            let mut dirs: Vec<_> = Host::all().flat_map(both).collect();
            dirs.dedup();
            dirs
        })
    }

    /// The settings that a host keeps beside its folder.
    fn settings_in_home(&self) -> impl Iterator<Item = PathBuf> {
        Host::all()
            .filter(|host| host.spec().servers_in_home)
            .map(|host| self.user.join(host.spec().servers.0))
    }

    fn links(&self) -> &[(PathBuf, PathBuf)] {
        self.links.get_or_init(|| {
            let real =
                |named: PathBuf| Some((fs::canonicalize(&named).ok().filter(|real| *real != named)?, named));
            let dirs: Vec<_> = self.config_dirs().iter().filter(|dir| dir.is_dir()).cloned().collect();
            let mut files: Vec<_> = self.settings_in_home().collect();
            files.extend(dirs.iter().flat_map(|dir| OFTEN_LINKED.split(' ').map(|name| dir.join(name))));
            files.extend(project_settings().map(|file| self.project.root.join(file)));
            let may_be_link = |path: &PathBuf| path.parent() != Some(self.user) || path.is_symlink();
            let files = files.into_iter().filter(|file| file.is_symlink());
            files.chain(dirs.into_iter().filter(may_be_link)).filter_map(real).collect()
        })
    }

    /// `path` as a host would name it, if it is where one of the host's links leads.
    fn named(&self, path: &Path) -> PathBuf {
        let through = |(real, named): &(PathBuf, PathBuf)| {
            Some(named.iter().chain(path.strip_prefix(real).ok()?).collect())
        };
        self.links().iter().find_map(through).unwrap_or_else(|| path.to_owned())
    }
}

fn project_settings() -> impl Iterator<Item = &'static str> {
    Host::all().flat_map(Host::project_settings)
}

/// A script of such a name may be a hook.
fn is_plugin_state(name: &str) -> bool {
    let is_data =
        Path::new(name).extension().is_none_or(|it| among(&it.to_string_lossy(), "json txt log flag"));
    is_data && name.split(['-', '_', '.']).any(|word| among(word, PLUGIN_STATE))
}

impl HostLayout for Layout<'_> {
    fn role(&self, path: &Path) -> Option<HostPath> {
        let path = self.named(path);
        let of_project =
            project_settings().any(|file| path.ends_with(file)).then_some(HostPath::ProjectSettings);
        let Some(inside) = self.config_dirs().iter().find_map(|dir| path.strip_prefix(dir).ok()) else {
            if self.settings_in_home().any(|file| file == path) {
                return Some(HostPath::UserSettings);
            }
            return of_project
                .or(path.starts_with(self.user.join(".agents/skills")).then_some(HostPath::Workspace));
        };
        let names: Vec<_> = inside.iter().filter_map(|name| name.to_str()).collect();
        Some(match names[..] {
            [name] if Host::all().any(|host| among(name, host.spec().credentials)) => HostPath::Credentials,
            // A worktree there has a project's settings like any other.
            [name, ..] if among(name, WORKSPACES) => of_project.unwrap_or(HostPath::Workspace),
            ["projects", _, "memory", ..]
            | ["projects", _, _, "workflows", ..]
            | ["jobs", _, "tmp", ..]
            | ["plugins", "data", _, ..] => HostPath::Workspace,
            [name] if is_plugin_state(name) && !path.is_dir() => HostPath::Workspace,
            // Another plugin's prompts and scripts switch nothing of ours off. Its JSON files wire hooks.
            ["plugins", "cache", _, plugin, _, .., file]
                if plugin != "harness" && !file.ends_with(".json") =>
            {
                return None;
            }
            // Instructions and transcripts are the user's, but they switch nothing off.
            ["projects" | "sessions" | "archived_sessions", ..] | ["history.jsonl"] => return None,
            [name] if Host::all().any(|host| among(name, host.spec().instructions)) => return None,
            _ => HostPath::UserSettings,
        })
    }

    fn added_folders(&self) -> Vec<PathBuf> {
        let find = || {
            let named = (self.starter)().map(|it| added::by_options(self.host, &it)).unwrap_or_default();
            added::folders(self.user, self.project, self.transcript, named)
        };
        self.added.get_or_init(find).clone()
    }

    fn weakening(&self, path: &Path, before: &str, after: &str) -> Option<String> {
        weakening::weakening(Format::of(&self.named(path)), before, after)
    }

    fn programs(&self) -> &'static [HostProgram] {
        &crate::PROGRAMS
    }

    fn grants_tools(&self, program: &str) -> bool {
        let files = |host: Host| host.settings_for(self.user, [&self.project.root, self.user]);
        let grants = |file: PathBuf| {
            base::files::read_text(&file).ok().flatten().is_some_and(|text| text.contains("\"permissions\""))
        };
        Host::all().filter(|host| among(program, host.spec().program.names)).flat_map(files).any(grants)
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use base::files::write_atomic;

    use super::*;

    #[test]
    fn a_link_into_dotfiles_keeps_its_role() {
        let dir = tempfile::tempdir().unwrap();
        let user = dir.path().canonicalize().unwrap();
        for file in ["dots/claude.json", "dots/skills/a.md", "dots/codex/config.toml", ".claude/CLAUDE.md"] {
            write_atomic(&user.join(file), "").unwrap();
        }
        symlink("../dots/claude.json", user.join(".claude/settings.json")).unwrap();
        symlink("../dots/skills", user.join(".claude/skills")).unwrap();
        symlink("dots/codex", user.join(".codex")).unwrap();

        let project = Project::containing(&user.join("app"));
        let role = |path| Layout::new(&user, &project, Host::Claude, None, || None).role(&user.join(path));
        assert_eq!(role("dots/claude.json"), Some(HostPath::UserSettings));
        assert_eq!(role("dots/codex/hooks.json"), Some(HostPath::UserSettings));
        assert_eq!(role("dots/codex/auth.json"), Some(HostPath::Credentials));
        assert_eq!(role("dots/skills/new/SKILL.md"), Some(HostPath::Workspace));
        assert_eq!(role(".codex/worktrees/a/.codex/config.toml"), Some(HostPath::ProjectSettings));
        assert_eq!(role("dots/zshrc"), None);
    }

    #[test]
    fn settings_that_came_with_a_clone_add_no_folder() {
        let dir = tempfile::tempdir().unwrap();
        let user = dir.path().canonicalize().unwrap();
        let root = user.join("app");
        let adding = |folder| format!(r#"{{"permissions":{{"additionalDirectories":["{folder}"]}}}}"#);
        write_atomic(&root.join(".claude/settings.json"), adding("../shared")).unwrap();
        write_atomic(&root.join(".claude/settings.local.json"), adding("../local")).unwrap();
        let git = |args: &[&str]| {
            let status = Command::new("git").current_dir(&root).env_clear().args(args).status();
            assert!(status.unwrap().success());
        };
        let adds = |name| {
            let project = Project::containing(&root);
            Layout::new(&user, &project, Host::Claude, None, || None)
                .added_folders()
                .contains(&user.join(name))
        };
        git(&["init", "-q"]);
        git(&["add", ".claude/settings.json"]);
        assert_eq!((adds("shared"), adds("local")), (false, true));
        git(&["add", "."]);
        assert!(!adds("local"));
        git(&["update-index", "--index-version", "4"]);
        assert!(!adds("local"));
    }
}
