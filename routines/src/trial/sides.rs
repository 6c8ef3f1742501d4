//! The two sides of a trial, one of which really lacks its subject.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use base::{Home, Project, files};
use hosts::{Host, Sign, Variant, Withheld};
use memory::store::Class;
use rulebook::Book;
use tempfile::TempDir;

use super::Trial;
use super::subject::{Cut, Kind, Removal};
use crate::bench::Bench;

pub(super) const NAMES: [&str; 2] = ["without", "with"];

pub(super) struct Sides<'a> {
    pub home: &'a Home,
    pub trial: &'a Trial,
    pub removal: Removal,
    project: Project,
    /// In the order of [`NAMES`].
    variants: [Variant; 2],
    _stores: TempDir,
}

impl<'a> Sides<'a> {
    pub fn new(home: &'a Home, trial: &'a Trial) -> Result<Self> {
        let removal = trial.subject.removal(home, &trial.folder)?;
        let stores = tempfile::Builder::new().prefix("harness-trial-").tempdir()?;
        let variant = |name: &str, cuts| {
            let root = stores.path().join(name);
            copy_store(home, &root, cuts).and_then(|()| Variant::hold(home, &root))
        };
        let variants = [variant(NAMES[0], removal.cuts())?, variant(NAMES[1], &[])?];
        let project = Project::containing(&trial.folder);
        for host in Host::headless() {
            let skills = trial.subject.loaded_by(host, home, &project, &removal);
            let withheld = match removal {
                _ if skills.is_empty() => Withheld::Nothing,
                Removal::Stored(_) => Withheld::Stored(&skills),
                Removal::Hosts(_) => Withheld::Own(&skills),
            };
            variants[0].stand_before(host, withheld)?;
            variants[1].stand_before(host, Withheld::Nothing)?;
        }
        Ok(Self { home, trial, removal, project, variants, _stores: stores })
    }

    /// `bench`, on one side.
    pub fn bench<'b>(&self, side: usize, bench: &Bench<'b>) -> Bench<'b> {
        let mut bench = bench.with("HARNESS_TRIAL", NAMES[side]);
        bench.env.extend(self.variants[side].env());
        bench
    }

    /// Fails if a host ran with the subject on both sides, or on neither. To find no difference then means nothing.
    pub fn ensure_unlike(&self) -> Result<()> {
        let why = Host::headless().find_map(|host| self.likeness(host));
        why.map_or(Ok(()), |why| bail!("the two sides were alike, since {why}"))
    }

    fn likeness(&self, host: Host) -> Option<String> {
        let (home, subject, without) = (self.home, &self.trial.subject, &self.variants[0]);
        let [started, hooked, overridden] =
            [Sign::Started, Sign::Hooked, Sign::Overridden].map(|it| without.has(it, host));
        // A check may wire a host to its side's home by itself.
        let own = Home::at(home.user().to_owned(), without.root.clone());
        if !(started || hooked) || hooks::last_fired(&own, host, "context").is_some() {
            return None;
        }
        Some(match subject.kind {
            Kind::Rule if !hooked => format!("no hook of harness ran in {host}. See `harness doctor`"),
            Kind::Rule => {
                let source = Book::read(home, None).find(&subject.name).ok()?.rule.source.clone()?;
                host.loads_rule(&source, home.user(), &self.project.root).then_some(())?;
                format!("{host} loads the rule from {} by itself", source.display())
            }
            Kind::Skill if subject.loaded_by(host, home, &self.project, &self.removal).is_empty() => {
                format!("{host} does not load {subject}. See `harness doctor`")
            }
            Kind::Skill if !started => {
                format!("the check did not start {host} as `{}`, from the PATH", host.name())
            }
            Kind::Skill if overridden && matches!(self.removal, Removal::Hosts(_)) => {
                "the check's `--settings` take the place of those that switch the skill off".to_owned()
            }
            Kind::Skill | Kind::Routine => return None,
        })
    }
}

/// Links are copied as the files that they lead to, so that nothing done to the copy reaches the original.
fn copy_store(home: &Home, to: &Path, cuts: &[Cut]) -> Result<()> {
    let tops =
        Class::ALL.map(Class::folder).into_iter().chain(["config.toml"]).map(|top| home.root().join(top));
    files::create_private_dir(to)?;
    for new in tops.flat_map(|top| walkdir::WalkDir::new(top).follow_links(true)).flatten() {
        let copy = to.join(new.path().strip_prefix(home.root())?);
        if new.file_type().is_file() && !cuts.iter().any(|(path, _)| to.join(path) == copy) {
            files::create_private_dir(&copy.with_file_name(""))?;
            fs::copy(new.path(), copy).with_context(|| format!("cannot copy {}", new.path().display()))?;
        }
    }
    let mut written = cuts.iter().filter_map(|(path, text)| Some((to.join(path), (*text)?)));
    Ok(written.try_for_each(|(file, text)| files::write_atomic(&file, text))?)
}
