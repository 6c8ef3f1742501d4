//! `harness status --line` as Claude Code's status line. It has room for one, and the user's own always stays.

use std::path::Path;

use anyhow::Result;
use base::paths;
use serde_json::{Value, json};

use super::Setup;
use super::containers::remove_with_containers;
use super::original::Original;
use crate::settings::document::Document;
use crate::settings::handlers::split;

const KEY: &str = "statusLine";
const HOME: &str = "HARNESS_HOME=";
const ARGUMENTS: [&str; 2] = ["status", "--line"];
/// In seconds. Without it, an idle session would not show that another has become blocked.
const REFRESH: u32 = 5;

/// Whose status line a host shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatusLine {
    Vacant,
    Ours,
    Users,
}

impl StatusLine {
    /// A line with anything more in it is the user's own.
    fn of(setting: Option<&Value>) -> Self {
        let Some(setting) = setting else { return Self::Vacant };
        let words = split(setting["command"].as_str().unwrap_or_default());
        let mut words = words.iter().skip_while(|word| word.starts_with(HOME));
        let is_ours = words.next().is_some_and(|program| paths::name(program.as_ref()) == "harness");
        if is_ours && words.eq(ARGUMENTS) { Self::Ours } else { Self::Users }
    }
}

impl Setup {
    /// `None` for a host that cannot run a command there.
    pub fn status_line(&self) -> Option<StatusLine> {
        self.has_extras().then(|| StatusLine::of(self.settings().get(KEY)))
    }

    pub fn status_command(&self) -> String {
        let spell = |path: &Path| self.shell_line([&path.display().to_string()]);
        let home = (!self.home.is_default()).then(|| format!("{HOME}{} ", spell(self.home.root())));
        let program = spell(&self.programs.join("harness"));
        format!("{}{program} {}", home.unwrap_or_default(), ARGUMENTS.join(" "))
    }
}

pub(super) fn add(setup: &Setup, document: &mut Document) -> Result<()> {
    let setting = json!({ "type": "command", "command": setup.status_command(), "refreshInterval": REFRESH });
    document.append(&[], Some(KEY), &setting)
}

/// One that is there already follows the programs, should they have moved.
pub(super) fn renew(setup: &Setup, document: &mut Document) -> Result<()> {
    if StatusLine::of(document.get(&[KEY]).as_ref()) == StatusLine::Ours {
        document.replace(&[KEY, "command"], &setup.status_command())?;
    }
    Ok(())
}

pub(super) fn remove(document: &mut Document, original: &Original) -> Result<()> {
    if StatusLine::of(document.get(&[KEY]).as_ref()) == StatusLine::Ours {
        remove_with_containers(document, &[KEY], original)?;
    }
    Ok(())
}
