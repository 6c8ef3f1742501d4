//! A rule, apart from the file that it came from.

use std::cmp::Reverse;
use std::fmt;
use std::path::PathBuf;

use base::Time;
use base::config::one_or_many;
use serde::{Deserialize, Serialize};

use super::{command, content};

/// The most entries under one key of `when`, and the most bytes in each.
const MOST_ENTRIES: usize = 200;
const ENTRY_LIMIT: usize = 2_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub name: String,
    pub origin: Origin,
    pub description: String,
    /// What the agent gets after the description.
    pub text: String,
    pub when: When,
    pub enforce: Enforce,
    pub instead: Option<String>,
    pub priority: i64,
    pub added: Time,
    /// The other tool's file that it was imported from.
    pub source: Option<PathBuf>,
}

/// Whose rule it is, from the one that wins a conflict to the one that loses it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    #[default]
    Person,
    Shipped,
    /// It came with a repository, so no priority lifts it over the others.
    Project,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Enforce {
    #[default]
    Advise,
    Block,
}

/// Any of the first four fires a rule. A misspelt key is refused, or it would leave the rule always on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct When {
    #[serde(alias = "commands", deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub command: Vec<String>,
    #[serde(alias = "paths", deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<String>,
    #[serde(alias = "tools", deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub tool: Vec<String>,
    #[serde(alias = "prompts", deserialize_with = "one_or_many", skip_serializing_if = "Vec::is_empty")]
    pub prompt: Vec<String>,
    /// A regex that narrows the match to the text being written or sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    /// Narrows `command` to runs in one folder, given from the top of the project.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
}

impl Rule {
    /// What stops, exceptions and the log call it. No built-in rule has a colon in its id.
    pub fn id(&self) -> String {
        format!("rule:{}", self.name.to_lowercase())
    }

    /// Sorts the rule that wins a conflict first.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.origin, Reverse(self.priority), Reverse(self.added), self.name.clone())
    }

    pub fn blocks(&self) -> bool {
        self.enforce == Enforce::Block
    }

    /// What keeps the rule from being enforced, as the end of a sentence.
    pub fn obstacle_to_blocking(&self) -> Option<&'static str> {
        if !self.when.watches_calls() {
            return Some("needs a `when` with a `command`, `path` or `tool`");
        }
        self.instead.is_none().then_some("needs an `instead`, which tells the agent what it may do")
    }
}

impl When {
    pub fn is_always(&self) -> bool {
        *self == Self::default()
    }

    /// Whether a tool call can fire the rule.
    pub fn watches_calls(&self) -> bool {
        !(self.command.is_empty() && self.tool.is_empty() && self.paths().is_empty())
    }

    /// The globs to watch. `content` on its own watches every file.
    pub(super) fn paths(&self) -> Vec<&str> {
        let unaimed =
            [&self.command, &self.path, &self.tool, &self.prompt].iter().all(|list| list.is_empty());
        match self.content {
            Some(_) if unaimed => vec!["**"],
            _ => self.path.iter().map(String::as_str).collect(),
        }
    }

    /// Each key that has entries, with them.
    pub fn entries(&self) -> impl Iterator<Item = (&'static str, &[String])> {
        let lists = [
            ("command", &self.command[..]),
            ("path", &self.path),
            ("tool", &self.tool),
            ("prompt", &self.prompt),
            ("content", self.content.as_slice()),
            ("folder", self.folder.as_slice()),
        ];
        lists.into_iter().filter(|(_, entries)| !entries.is_empty())
    }

    /// The first key with an entry that cannot be used, and why.
    pub fn fault(&self) -> Option<(&'static str, String)> {
        let check = |key, entry: &str| match key {
            _ if entry.is_empty() || (key != "content" && entry.trim().is_empty()) => {
                Some(format!("`{key}` has an empty entry"))
            }
            _ if entry.len() > ENTRY_LIMIT => {
                Some(format!("`{key}` has an entry of over {ENTRY_LIMIT} bytes"))
            }
            "command" => command::fault(entry),
            "path" => shell::pattern::PathGlob::fault(entry),
            "content" => content::fault(entry),
            "folder" if self.command.is_empty() => Some("`folder` needs a `command`".to_owned()),
            _ => None,
        };
        self.entries().find_map(|(key, entries)| {
            let too_many =
                (entries.len() > MOST_ENTRIES).then(|| format!("`{key}` has over {MOST_ENTRIES} entries"));
            Some((key, too_many.or_else(|| entries.iter().find_map(|entry| check(key, entry)))?))
        })
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let keys: Vec<_> =
            self.entries().map(|(key, entries)| format!("{key} {}", entries.join(", "))).collect();
        f.pad(&if keys.is_empty() { "always".to_owned() } else { keys.join("; ") })
    }
}
