//! `config.toml`, as written. Everything has a default, so the file may be missing.

mod claims;
mod debug;
mod fault;
mod guard;
mod harvest;
mod inbox;
mod keeping;
mod memory;
mod meter;
mod operations;
mod programs;
mod reading;
#[cfg(test)]
mod reference;
mod review;
mod rules;
mod secrets;
mod sessions;
#[cfg(test)]
mod tests;

use std::fmt;
use std::path::{Path, PathBuf};

use serde::de::value::SeqAccessDeserializer;
use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

pub use self::claims::*;
pub use self::debug::*;
pub use self::fault::*;
pub use self::guard::*;
pub use self::harvest::*;
pub use self::inbox::*;
pub use self::keeping::*;
pub use self::memory::*;
pub use self::meter::*;
pub use self::operations::*;
pub use self::programs::*;
use self::reading::Source;
pub use self::review::*;
pub use self::rules::*;
pub use self::secrets::*;
pub use self::sessions::*;
use crate::debug::OrLog;
use crate::{Home, files, stored, text};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Config {
    pub guard: Guard,
    pub claims: Claims,
    pub inbox: Inbox,
    pub review: Review,
    pub rules: Rules,
    pub memory: Memory,
    pub harvest: Harvest,
    pub challenge: Challenge,
    pub secrets: Secrets,
    pub sessions: Sessions,
    pub operations: Vec<Declared>,
    /// Once read, these are the guard's: see [`Guard::programs`].
    programs: Vec<Taught>,
    pub meter: Meter,
    pub retention: Retention,
    pub trash: Trash,
    pub snapshots: Snapshots,
    pub debug: Debugging,
    /// What is wrong with the files, the user's first.
    #[serde(skip)]
    pub faults: Vec<ConfigFault>,
}

impl Config {
    /// The user's config, tightened by the project's. It never fails: see [`Cost`] for what a fault costs.
    pub fn load(home: &Home, project_root: Option<&Path>) -> Self {
        Self::of_files(home, project_root, false)
    }

    /// Like [`Config::load`], and keeps each file that can be parsed against the day that it cannot.
    pub fn follow(home: &Home, project_root: Option<&Path>) -> Self {
        Self::of_files(home, project_root, true)
    }

    /// The user's config, for work that must not go by a default where they meant to set `section`.
    pub fn sound(home: &Home, section: &str) -> Result<Self, ConfigFault> {
        let config = Self::load(home, None);
        let fault = config.faults.iter().find(|it| it.bears_on(section) && it.cost != Cost::LatestEdit);
        fault.cloned().map_or(Ok(config), Err)
    }

    /// Whether anything may be removed for its age, or to make room. Any fault in the user's file may be
    /// where they asked to keep it.
    pub fn may_expire(&self) -> bool {
        self.faults.iter().all(|fault| fault.is_projects)
    }

    /// The first fault and what it costs, for the person.
    pub fn warning(&self) -> Option<String> {
        let (fault, others) = self.faults.split_first()?;
        let more = if others.is_empty() { "" } else { " `harness doctor` lists the other faults." };
        let (what, meanwhile) = (text::one_line(&fault.to_string(), 300), fault.meanwhile());
        Some(format!("The config has a fault: {what}. {}{more}", text::one_line(&meanwhile, 200)))
    }

    pub fn project_file(root: &Path) -> PathBuf {
        root.join(".harness/config.toml")
    }

    /// The first fault that `file` would have if it held `text`.
    pub fn check(file: &Path, text: &str) -> Result<(), ConfigFault> {
        Source { file, text }.read()?.faults.into_iter().next().map_or(Ok(()), Err)
    }

    fn of_files(home: &Home, project_root: Option<&Path>, keep: bool) -> Self {
        let own = home.config_file();
        let mut config = Self::of_file(home, &own, keep);
        // In the user's home folder, both are one file.
        if let Some((root, file)) =
            project_root.map(|root| (root, Self::project_file(root))).filter(|(_, file)| *file != own)
        {
            let mut project = if file.exists() && files::leads_out(&file, root) {
                let fault = ConfigFault::new(&file, "it is a link out of the project".to_owned(), Cost::File);
                Self { faults: vec![fault], ..Self::default() }
            } else {
                Self::of_file(home, &file, keep)
            };
            let faults = project.faults.drain(..).map(|fault| ConfigFault { is_projects: true, ..fault });
            config.faults.extend(faults);
            config.tighten(project);
        }
        config
    }

    fn of_file(home: &Home, file: &Path, keep: bool) -> Self {
        let (copies, name) = (stored::LAST_CONFIG.marks(home), file.to_string_lossy());
        let last_good = || copies.get(&name).unwrap_or_default();
        let (text, read) = match files::read_text(file).map(Option::unwrap_or_default) {
            Ok(text) => {
                let read = Source { file, text: &text }.read();
                (text, read)
            }
            Err(error) => (
                files::read_lossy(file).unwrap_or_default(),
                Err(ConfigFault::new(file, error.to_string(), Cost::File)),
            ),
        };
        if keep && read.is_ok() && last_good() != text {
            copies.put(&name, &text).or_log();
        }
        read.unwrap_or_else(|fault| {
            let earlier = Some(last_good()).filter(|text| !text.is_empty());
            match earlier.and_then(|text| Source { file, text: &text }.read().ok()) {
                Some(config) => {
                    Self { faults: vec![ConfigFault { cost: Cost::LatestEdit, ..fault }], ..config }
                }
                None => Self { faults: vec![fault], ..Source { file, text: &text }.salvage() },
            }
        })
    }

    /// Takes from `other` only what makes a check stricter.
    fn tighten(&mut self, other: Self) {
        self.guard.tighten(other.guard);
        self.claims.tighten(other.claims);
        self.sessions.tighten(other.sessions);
        self.operations.extend(other.operations.into_iter().map(Declared::of_project));
    }
}

/// Reads a list of strings, or one string as a list of one. An error is at the item, and not at the list.
pub fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    struct Strings;

    impl<'de> Visitor<'de> for Strings {
        type Value = Vec<String>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a string or a list of strings")
        }

        fn visit_str<E>(self, one: &str) -> Result<Self::Value, E> {
            Ok(vec![one.to_owned()])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, many: A) -> Result<Self::Value, A::Error> {
            Vec::deserialize(SeqAccessDeserializer::new(many))
        }
    }

    deserializer.deserialize_any(Strings)
}
