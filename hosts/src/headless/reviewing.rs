//! Choosing a host to review another's work, and knowing when none could be started from here.

use std::env;
use std::path::Path;

use anyhow::{Context, Result};

use super::Unattended;
use crate::adapter::Models;
use crate::origin::is_set;
use crate::{Host, settings};

impl Host {
    /// Those that `harness` can run with nobody watching.
    pub fn headless() -> impl Iterator<Item = Self> + Clone {
        Self::all().filter(|host| host.spec().models.is_some())
    }

    pub(crate) fn unattended(self) -> Result<&'static dyn Unattended> {
        let able = || Self::either(Self::headless(), Self::name);
        adapter!(self, unattended())
            .with_context(|| format!("harness cannot run {self} with nobody watching: use {}", able()))
    }

    /// The host that runs `model`, going by its name.
    pub fn for_model(model: &str) -> Self {
        let makes =
            |models: Models| models.prefixes.split(' ').any(|start| model.to_lowercase().starts_with(start));
        Self::all().find(|host| host.spec().models.is_some_and(makes)).unwrap_or_default()
    }

    /// One that can review this one's work: the first other on the `PATH`, or else the first other.
    pub fn other(self) -> Self {
        let mut others = Self::headless().filter(move |host| *host != self);
        others.clone().find(|host| host.is_on_path()).or(others.next()).unwrap_or(self)
    }

    pub fn is_on_path(self) -> bool {
        env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .any(|folder| folder.join(self.name()).is_file())
    }

    /// Who makes the models that it usually runs.
    pub fn family(self) -> &'static str {
        self.spec().models.map_or(self.name(), |models| models.maker)
    }

    /// A model that is good enough to read short texts, at the lowest price.
    pub fn cheap_model(self) -> &'static str {
        self.spec().models.map_or("", |models| models.cheap)
    }

    /// The model that the user's own settings name, or else a strong one.
    pub fn usual_model(self, user: &Path) -> String {
        let files = self.settings_for(user, None);
        let named =
            files.iter().find_map(|file| Some(settings::load(file).ok()?["model"].as_str()?.to_owned()));
        named.unwrap_or_else(|| self.spec().models.map_or("", |models| models.strong).to_owned())
    }
}

/// Whether this process is in a host's sandbox, from which another host could reach neither its model nor its files.
pub fn is_sandboxed() -> bool {
    Host::all().flat_map(|host| host.spec().sandbox_signs.split(' ')).any(is_set)
}
