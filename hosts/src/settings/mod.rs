//! The hosts' settings files, in JSON or TOML.

pub(crate) mod added;
pub(crate) mod document;
pub(crate) mod handlers;
pub(crate) mod managed;
pub(crate) mod schema;
pub(crate) mod weakening;

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use base::{files, paths};
use serde_json::{Value, json};

use crate::adapter::Spec;
use crate::{Host, SERVER};

/// A kind of settings file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Claude,
    CodexHooks,
    CodexConfig,
    /// These three have no faults of which we know that they make a host drop the file.
    Json,
    Commented,
    Toml,
}

impl Format {
    pub fn of(file: &Path) -> Self {
        let is_it = |host: Host| {
            let Spec { settings, project_settings, folder, .. } = host.spec();
            let moved = || host.config_dir(Path::new("/"));
            let own = settings.iter().find(|(name, _)| {
                file.ends_with(name)
                    && (file.ends_with(Path::new(folder).join(name)) || file == moved().join(name))
            });
            own.or(project_settings.iter().find(|(name, _)| file.ends_with(name))).map(|(_, format)| *format)
        };
        Host::all().find_map(is_it).unwrap_or(match paths::name(file) {
            "hooks.json" => Self::CodexHooks,
            name if name.ends_with(".toml") => Self::CodexConfig,
            _ => Self::Claude,
        })
    }

    pub fn is_toml(self) -> bool {
        matches!(self, Self::CodexConfig | Self::Toml)
    }

    /// Either syntax as JSON values. A blank file sets nothing, and an error starts with its line.
    pub fn parse(self, text: &str) -> Result<Value> {
        let text = text.trim_start_matches('\u{feff}');
        let settings = match self {
            _ if text.trim().is_empty() => json!({}),
            _ if self.is_toml() => toml::from_str(text).map_err(|error| {
                let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
                anyhow!("line {}: {}", before.split('\n').count(), error.message())
            })?,
            Self::Commented => document::parse(&document::without_comments(text))?,
            _ => document::parse(text)?,
        };
        ensure!(settings.is_object(), "line 1: the settings must be an object");
        Ok(settings)
    }

    /// Like [`Format::parse`], but anything for which the host would drop the file is an error.
    pub fn load(self, text: &str) -> Result<Value> {
        let settings = self.parse(text)?;
        schema::check(self, &settings).map(|()| settings)
    }
}

/// What the host gets from `file`, which may be missing.
pub(crate) fn load(file: &Path) -> Result<Value> {
    Format::of(file).load(&files::read_text(file)?.unwrap_or_default())
}

/// What `file` says, whether or not the host would take all of it.
pub(crate) fn read(file: &Path) -> Result<Value> {
    Format::of(file).parse(&files::read_text(file)?.unwrap_or_default())
}

/// Each name under which `settings` list our plugin, from whichever marketplace it came, and how it is set.
pub(crate) fn our_plugins(settings: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
    plugins.filter(|(name, _)| name.split('@').next() == Some(SERVER))
}

/// Whether `settings` switch our plugin on, or else off.
pub(crate) fn sets_plugin(settings: &Value, on: bool) -> bool {
    our_plugins(settings).any(|(_, set)| *set == on)
}

impl Host {
    /// The settings in the host's config `folder`. We wire the first.
    pub(crate) fn user_settings(self, folder: &Path) -> Vec<PathBuf> {
        self.spec().settings.iter().map(|(name, _)| folder.join(name)).collect()
    }

    /// The settings of the user whose home is `user`, and then those of the projects at `roots`. A later one wins.
    pub(crate) fn settings_for<'a>(
        self,
        user: &Path,
        roots: impl IntoIterator<Item = &'a Path>,
    ) -> Vec<PathBuf> {
        [self.user_settings(&self.config_dir(user)), self.settings_at(roots)].concat()
    }

    pub(crate) fn settings_at<'a>(self, roots: impl IntoIterator<Item = &'a Path>) -> Vec<PathBuf> {
        roots.into_iter().flat_map(|root| self.project_settings().map(|name| root.join(name))).collect()
    }

    /// From a project's root.
    pub(crate) fn project_settings(self) -> impl Iterator<Item = &'static str> {
        self.spec().project_settings.iter().map(|(name, _)| *name)
    }
}
