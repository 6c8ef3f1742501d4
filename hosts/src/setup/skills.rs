//! Making the store's skills the host's own.
//!
//! One folder among the host's skills links to them all, so a skill that is added or removed needs no second step.
//! Codex finds skills at any depth. Claude Code looks one deep, but takes a folder with a manifest for a plugin.

use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use base::{OrLog, files, paths};
use serde_json::json;

use super::check::REINSTALL;
use super::{Edit, Fault, Setup};
use crate::PLUGIN_MANIFEST as MANIFEST;

/// In the store.
pub const SKILLS: &str = "policies/skills";
/// The folder, and the plugin.
const BUNDLE: &str = "harness-skills";
const LINK: &str = "skills";

/// Makes `folder` a bundle of the skills of the store at `root`, and says whether that changed anything.
pub(crate) fn bundle(folder: &Path, root: &Path) -> io::Result<bool> {
    let manifest =
        format!("{:#}\n", json!({ "name": BUNDLE, "description": "Your skills in the harness store" }));
    let is_new = files::read_text(&folder.join(MANIFEST))?.is_none_or(|old| old != manifest);
    if is_new {
        files::write_atomic(&folder.join(MANIFEST), manifest)?;
    }
    // A relative link holds on each machine that the settings are synced to.
    let (link, target) =
        (folder.join(LINK), way(&folder.canonicalize()?, &root.canonicalize()?).join(SKILLS));
    match fs::read_link(&link) {
        Ok(old) if old == target => return Ok(is_new),
        Ok(_) => fs::remove_file(&link)?,
        Err(_) => {}
    }
    symlink(target, link).map(|()| true)
}

/// The relative path from one real folder to another.
fn way(from: &Path, to: &Path) -> PathBuf {
    let shared = from.iter().zip(to).take_while(|(one, other)| one == other).count();
    from.iter().skip(shared).map(|_| "..".as_ref()).chain(to.iter().skip(shared)).collect()
}

impl Setup {
    /// Settings that cannot take the link are an error only if there is a skill to link.
    pub(super) fn add_skills(&self) -> Result<Option<Edit>> {
        if !self.host.spec().takes_skills || self.leads_to_skills(&self.folder.join("skills")) {
            return Ok(None);
        }
        let file = self.bundle();
        let made =
            bundle(&file, self.home.root()).with_context(|| format!("cannot write {}", file.display()));
        let changed = if self.stored_skills().is_empty() { made.or_log() } else { Some(made?) };
        Ok(changed.map(|changed| self.skills_edit(changed)))
    }

    /// Takes out the link and never what it leads to, nor anything that the person has put beside it.
    pub(super) fn remove_skills(&self) -> Result<Edit> {
        let (folder, link) = (self.bundle(), self.bundle().join(LINK));
        let changed = link.is_symlink();
        if changed {
            fs::remove_file(&link).with_context(|| format!("cannot remove {}", link.display()))?;
        }
        files::discard_folder(folder.join(MANIFEST).with_file_name(""));
        fs::remove_dir(folder).ok();
        Ok(self.skills_edit(changed))
    }

    /// Why the host would not load one of the store's skills. None of these leaves a session unguarded.
    pub fn skill_faults(&self) -> Vec<Fault> {
        let skills = if self.host.spec().takes_skills { self.stored_skills() } else { Vec::new() };
        let folder = self.bundle();
        let is_linked = self.leads_to_skills(&self.folder.join("skills"))
            || self.leads_to_skills(&folder.join(LINK)) && folder.join(MANIFEST).is_file();
        let unlinked = (!is_linked && !skills.is_empty())
            .then(|| Fault::new(format!("{} does not load the skills in {SKILLS}/.", self.host), REINSTALL));
        let loose = skills.iter().filter(|skill| skill.is_file()).map(|file| {
            let place = self.shown(&file.with_extension("").join("SKILL.md"));
            let problem = format!("{} does not load {}.", self.host, self.shown(file));
            Fault::new(problem, format!("Move it to {place}."))
        });
        unlinked.into_iter().chain(loose).collect()
    }

    /// The folder of each, or the loose file that was meant for one.
    fn stored_skills(&self) -> Vec<PathBuf> {
        let is_loose =
            |name: &str| name.ends_with(".md") && !name.starts_with(['_', '.']) && name != "README.md";
        let paths = files::inside(&self.home.root().join(SKILLS));
        paths.filter(|path| path.join("SKILL.md").is_file() || is_loose(paths::name(path))).collect()
    }

    fn leads_to_skills(&self, link: &Path) -> bool {
        link.canonicalize()
            .is_ok_and(|real| self.home.root().join(SKILLS).canonicalize().is_ok_and(|it| it == real))
    }

    pub(super) fn bundle(&self) -> PathBuf {
        self.folder.join("skills").join(BUNDLE)
    }

    fn skills_edit(&self, changed: bool) -> Edit {
        Edit { part: "skills", file: self.bundle(), changed, distrusted: Vec::new() }
    }
}
