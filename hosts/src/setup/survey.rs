//! What an audit looks for in a host's files, and settings that have each of those faults.

use std::io;
use std::path::{Path, PathBuf};

use base::text::{among, one_line};
use base::{Home, files, paths};
use serde_json::{Value, json};

use super::Setup;
use super::table::hook_of;
use crate::Host;
use crate::settings::handlers::{handlers, items};
use crate::settings::schema::lookup;
use crate::settings::{self, weakening};

/// Lists whose entries each hold the agent back.
const LIMITS: &str =
    "permissions.deny permissions.ask sandbox.filesystem.denyWrite sandbox.filesystem.denyRead";
/// What switches the host's prompts off. In the user's own settings, that is how harness is meant to be used.
const PROMPTS_OFF: &str = "permissions.defaultMode approval_policy sandbox_mode default_permissions";
/// Entries of `permissions.allow` that cover every command.
const BLANKET: &str = "* Bash Bash(*) Bash(:*) Bash(*:*)";

/// One settings file, as the audit sees it.
#[derive(Debug)]
pub struct Survey {
    pub file: PathBuf,
    /// What it permits beyond the host's defaults, each as it is written.
    pub grants: Vec<String>,
    /// What it forbids.
    pub limits: Vec<String>,
    /// The programs of other hooks and MCP servers that it names by an absolute path.
    pub programs: Vec<PathBuf>,
}

impl Setup {
    /// The settings of the user and of `projects`. A file that cannot be loaded is a fault of the wiring.
    pub fn survey(&self, projects: &[&Path]) -> Vec<Survey> {
        let own = self.host.user_settings(&self.folder);
        let survey = |file: PathBuf| {
            let settings = settings::load(&file).ok()?;
            let programs = programs(&settings, self.home.user());
            let (grants, limits) = (grants(&settings, own.contains(&file)), limits(&settings));
            Some(Survey { file, grants, limits, programs })
        };
        self.surveyed(projects).into_iter().filter_map(survey).collect()
    }

    /// Each file of settings or instructions, with the part of its text that a person wrote.
    pub fn written_texts(&self, projects: &[&Path]) -> Vec<(PathBuf, String)> {
        let instructions =
            projects.iter().copied().chain([&*self.folder]).flat_map(|folder| self.host.instructions(folder));
        let memories = self.host.own_memories(self.home.user()).into_iter();
        let memories = memories.flat_map(|memory| memory.notes.into_iter().chain([memory.index]));
        let whole = self.surveyed(projects).into_iter().chain(instructions).chain(memories);
        let mut texts: Vec<_> =
            whole.filter_map(|file| Some((file.clone(), files::read_text(&file).ok()??))).collect();
        // The rest of this file is the host's own state, its login among it.
        if !self.host.user_settings(&self.folder).contains(&self.server_file())
            && let Ok(state) = settings::load(&self.server_file())
        {
            texts.push((self.server_file(), state["mcpServers"].to_string()));
        }
        texts
    }

    /// A host in the made-up home `home`, wired with a guard and nothing else. Its settings allow every command,
    /// name a hook that is not there, and hold `secret`.
    pub fn known_bad(home: &Home, programs: &Path, secret: &str) -> io::Result<Self> {
        let host = Host::default();
        let setup = Self { folder: home.user().join(host.spec().folder), ..Self::new(host, home, programs) };
        let hook = |program: PathBuf| json!({ "type": "command", "command": program, "args": [] });
        let hooks = [hook(setup.program("guard")), hook(home.user().join("gone.sh"))];
        let settings = json!({
            "hooks": { "PreToolUse": [{ "hooks": hooks }] },
            "permissions": { "allow": ["Bash(*)"] },
            "env": { "GITHUB_TOKEN": secret },
        });
        files::write_atomic(&setup.hooks_file(), settings.to_string()).map(|()| setup)
    }

    fn surveyed(&self, projects: &[&Path]) -> Vec<PathBuf> {
        let mut files = self.settings_files(projects.iter().copied());
        files.extend(projects.iter().filter(|_| self.has_extras()).map(|root| root.join(".mcp.json")));
        files.sort();
        files.dedup();
        files.retain(|file| file.is_file());
        files
    }
}

fn grants(settings: &Value, is_users: bool) -> Vec<String> {
    let matters = |(key, value): &(&str, &Value)| match *key {
        "permissions.allow" => value.as_str().is_some_and(|entry| among(entry, BLANKET)),
        key => !(is_users && among(key, PROMPTS_OFF)),
    };
    weakening::grants(settings).into_iter().filter(matters).map(|(key, value)| written(key, value)).collect()
}

fn limits(settings: &Value) -> Vec<String> {
    let listed = LIMITS
        .split(' ')
        .flat_map(|key| items(lookup(settings, key)).iter().map(move |entry| written(key, entry)));
    let sandbox = Some(lookup(settings, "sandbox.enabled")).filter(|enabled| **enabled == true);
    listed.chain(sandbox.map(|enabled| written("sandbox.enabled", enabled))).collect()
}

fn written(key: &str, value: &Value) -> String {
    format!("{key}: {}", one_line(&value.to_string(), 120))
}

fn programs(settings: &Value, user: &Path) -> Vec<PathBuf> {
    let others = handlers(settings).into_iter().filter(|handler| hook_of(handler).is_none());
    let servers =
        ["mcpServers", "mcp_servers"].into_iter().filter_map(|key| settings[key].as_object()).flatten();
    let servers = servers
        .filter(|(name, _)| *name != crate::SERVER)
        .filter_map(|(_, server)| server["command"].as_str());
    let named = others.map(|handler| handler.program()).chain(servers.map(PathBuf::from));
    let is_literal = |program: &PathBuf| {
        program.is_absolute() && !program.to_string_lossy().contains(['$', ';', '|', '&', '>'])
    };
    named.map(|program| paths::expand_home(&program, user)).filter(is_literal).collect()
}
