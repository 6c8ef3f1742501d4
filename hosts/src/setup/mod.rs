//! Our entries in a host's settings: adding them, checking them and taking them out.

mod check;
mod containers;
mod edit;
mod hooks;
mod managed;
mod one_run;
mod original;
mod plugin_file;
mod portable;
mod probe;
mod server;
mod skills;
mod status_line;
mod survey;
mod table;
mod unseen;

use std::path::{self, Path, PathBuf};

use anyhow::Result;
use base::Home;
use serde_json::Value;

pub use self::check::Fault;
pub use self::edit::Edit;
pub(crate) use self::hooks::Definition;
use self::original::Original;
pub use self::probe::{Probe, Wired};
use self::server::permission;
pub use self::skills::SKILLS;
pub(crate) use self::skills::bundle;
pub use self::status_line::StatusLine;
pub use self::survey::Survey;
pub(crate) use self::table::hook_of;
pub use self::table::{LISTEN, START_PARTS, WAKE_STATUS};
use self::table::{ROWS, Row};
use crate::settings::document::Document;
use crate::{Host, settings};

/// One thing that we put into one of a host's files.
struct Part {
    name: &'static str,
    file: fn(&Setup) -> PathBuf,
    /// The file's text with the part in it. An error starts with its line.
    add: fn(&Setup, &str, &mut Original) -> Result<String>,
    remove: fn(&Setup, &str, &Original) -> Result<String>,
    check: fn(&Setup) -> Vec<Fault>,
}

const PARTS: &[Part] = &[
    Part {
        name: "hooks",
        file: Setup::hooks_file,
        add: |setup, text, original| {
            Document::edit(text, |document| {
                hooks::add(setup, document, original)?;
                permission::add(setup, document, original)?;
                status_line::renew(setup, document)
            })
        },
        remove: |_, text, original| {
            Document::edit(text, |document| {
                status_line::remove(document, original)?;
                permission::remove(document, original)?;
                hooks::remove(document, original)
            })
        },
        check: check::hooks,
    },
    Part {
        name: "MCP server",
        file: Setup::server_file,
        add: server::add,
        remove: server::remove,
        check: server::check,
    },
];

/// One host, and the `harness` that is to stand behind it.
#[derive(Debug)]
pub struct Setup {
    pub host: Host,
    /// The host's config folder.
    pub folder: PathBuf,
    pub(crate) home: Home,
    /// The folder of our programs.
    programs: PathBuf,
    /// The host's version takes neither `args` nor the newer events.
    old: bool,
    portable: bool,
}

impl Setup {
    pub fn new(host: Host, home: &Home, programs: &Path) -> Self {
        let folder = host.config_dir(home.user());
        let mut setup = Self {
            host,
            folder: path::absolute(&folder).unwrap_or(folder).components().collect(),
            home: home.clone(),
            programs: programs.to_owned(),
            old: adapter!(host, is_outdated()),
            portable: false,
        };
        if setup.is_wired_portably() {
            setup.go_portable();
        }
        setup
    }

    /// Each host that the user has, and those that `harness` itself runs.
    pub fn all(home: &Home, programs: &Path) -> Vec<Self> {
        let counts = |host: &Host| host.spec().models.is_some() || host.config_dir(home.user()).is_dir();
        Host::all().filter(counts).map(|host| Self::new(host, home, programs)).collect()
    }

    /// Whether the user has this host.
    pub fn is_present(&self) -> bool {
        self.folder.is_dir()
    }

    /// The program of the hook called `hook`.
    pub fn program(&self, hook: &str) -> PathBuf {
        self.programs.join(format!("harness-{hook}"))
    }

    /// The names of the hooks, each once.
    pub fn hooks() -> Vec<&'static str> {
        let mut hooks: Vec<_> = ROWS.iter().map(|row| row.hook).collect();
        hooks.dedup();
        hooks
    }

    fn hooks_file(&self) -> PathBuf {
        self.host.user_settings(&self.folder).swap_remove(0)
    }

    /// The user's settings, and those of the projects at `roots`.
    fn settings_files<'a>(&self, roots: impl IntoIterator<Item = &'a Path>) -> Vec<PathBuf> {
        [self.host.user_settings(&self.folder), self.host.settings_at(roots)].concat()
    }

    /// What the host gets from the file that we wire.
    pub(crate) fn settings(&self) -> Value {
        settings::load(&self.hooks_file()).unwrap_or_default()
    }

    /// Whether the person has enabled the plugin in this host.
    pub fn has_plugin(&self) -> bool {
        settings::sets_plugin(&self.settings(), true)
    }

    fn rows(&self) -> impl Iterator<Item = Row> + use<> {
        self.host.rows(self.old)
    }

    fn takes_args(&self) -> bool {
        self.host.spec().takes_args && !self.old
    }

    fn has_extras(&self) -> bool {
        self.host.spec().has_extras
    }

    fn arguments(&self, row: &Row) -> Vec<String> {
        let home = self.home.root().to_string_lossy();
        let words = ["--host", self.host.name(), "--home", &home];
        words.iter().chain(row.extra).map(|&word| word.into()).collect()
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect_file;

    use super::*;

    #[test]
    fn the_example_is_current() {
        let user = Path::new("/home/you");
        let home = Home::at(user.into(), user.join(".harness"));
        let setup = Setup { old: false, ..Setup::new(Host::Claude, &home, &user.join(".local/bin")) };
        let wired = (PARTS[0].add)(&setup, "", &mut Original::default()).unwrap();
        expect_file![concat!(env!("CARGO_MANIFEST_DIR"), "/../settings.json.example")].assert_eq(&wired);
    }
}
