//! A role's method with a project's facts, as a prompt or as a host's subagent file.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use base::{Home, files, secrets};
use hosts::{Host, Subagent};

use super::context::NAME;
use super::{Context, Role, Roles};

/// Tells a subagent file of ours from one that a person wrote.
const STAMP: &str = "Written by `harness role bind`. Change the role or CONTEXT.md, then run it again.";

#[derive(Debug, Clone)]
pub struct Binding {
    pub role: Role,
    root: PathBuf,
    /// The method, then the facts.
    pub prompt: String,
}

/// The role called `name`, bound to the project at `root`.
pub fn bind(home: &Home, name: &str, root: &Path) -> Result<Binding> {
    Binding::new(Roles::read(home).find(name)?, Context::read(root)?.as_ref(), root)
}

/// Why a subagent file of ours no longer says what it should.
#[derive(Debug)]
pub enum Staleness {
    /// Binding the role of this name again would change it.
    Outdated(String),
    /// It could not be bound again, for this reason.
    Unbound(String),
}

/// The subagent files of ours in the project at `root` that are stale.
pub fn stale_bindings(home: &Home, root: &Path) -> Vec<(PathBuf, Staleness)> {
    let any = Subagent { name: "any", description: "", prompt: "", comment: "" };
    let folder = |host: Host| Some(root.join(host.subagent_file(&any)?.0).with_file_name(""));
    let files = Host::all().filter_map(folder).flat_map(|folder| files::inside(&folder));
    let is_ours =
        |file: &PathBuf| files::read_text(file).is_ok_and(|text| text.is_some_and(|it| it.contains(STAMP)));
    let roles = Roles::read(home);
    let stale = |file: PathBuf| {
        let stem = file.file_stem()?.to_string_lossy().into_owned();
        let role = roles.roles.iter().find(|role| subagent_name(&role.name) == stem);
        let name = role.map_or(&stem, |role| &role.name);
        let staleness = match bind(home, name, root) {
            Ok(binding) => {
                binding.outdated().any(|it| it == file).then(|| Staleness::Outdated(name.clone()))?
            }
            Err(why) => Staleness::Unbound(format!("{why:#}")),
        };
        Some((file, staleness))
    };
    files.filter(is_ours).filter_map(stale).collect()
}

fn subagent_name(role: &str) -> String {
    role.replace(|c: char| !c.is_alphanumeric(), "-")
}

impl Binding {
    /// It is an error if the context lacks something that the role needs.
    pub(super) fn new(role: &Role, context: Option<&Context>, root: &Path) -> Result<Self> {
        let lacking =
            role.needs.iter().filter(|heading| !context.is_some_and(|context| context.covers(heading)));
        let lacking: Vec<_> = lacking.map(|heading| format!("`## {heading}`")).collect();
        let file = context.map_or_else(|| root.join(NAME), |context| context.file.clone());
        let (name, lacking) = (&role.name, lacking.join(" and "));
        ensure!(lacking.is_empty(), "the role {name} needs {lacking} filled in, in {}", file.display());
        let facts = context
            .map(|context| format!("\n\n# Facts about this project, from its {NAME}\n\n{}", context.text));
        let prompt = format!("# Your role: {name}\n\n{}{}\n", role.method, facts.unwrap_or_default());
        Ok(Self { role: role.clone(), root: root.to_owned(), prompt: secrets::redact(&prompt).into_owned() })
    }

    /// Writes the host's subagent file in the project, and says where. A file that is not ours is left alone.
    pub fn write(&self, host: Host) -> Result<PathBuf> {
        let (file, text) =
            self.subagent(host).with_context(|| format!("harness cannot write a subagent for {host}"))?;
        let shown = file.display();
        let there = file.ancestors().find(|path| path.symlink_metadata().is_ok());
        let is_inside =
            there.is_some_and(|path| path.canonicalize().is_ok_and(|it| it.starts_with(&self.root)));
        ensure!(is_inside, "{shown} leads out of the project, through a link");
        let old = files::read_text(&file).with_context(|| format!("cannot read {shown}"))?;
        let is_ours = old.is_none_or(|old| old.contains(STAMP));
        ensure!(is_ours, "{shown} was not written by harness: move it away first");
        files::write_atomic(&file, text).with_context(|| format!("cannot write {shown}"))?;
        Ok(file)
    }

    /// The subagent files that were written from an earlier role or context.
    pub(super) fn outdated(&self) -> impl Iterator<Item = PathBuf> {
        Host::all().filter_map(|host| {
            let (file, text) = self.subagent(host)?;
            let written = memory::frontmatter::plain(&files::read_text(&file).ok()??);
            (written.contains(STAMP) && written != text).then_some(file)
        })
    }

    fn subagent(&self, host: Host) -> Option<(PathBuf, String)> {
        let (name, description) = (&subagent_name(&self.role.name), &self.role.description);
        let (file, text) =
            host.subagent_file(&Subagent { name, description, prompt: &self.prompt, comment: STAMP })?;
        Some((self.root.join(file), text))
    }
}
