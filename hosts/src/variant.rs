//! Another version of the store, for the sessions that a check starts and no others.
//!
//! Such a session keeps the person's login, settings and guard. Its hooks take their rules from the variant, and a
//! script that stands before each host on the `PATH` switches skills off. A repository can set a hook's environment,
//! so the variable holds only the name of a folder in our own data, which counts while its maker lives.

use std::env;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use base::marks::Marks;
use base::text::quote;
use base::{Home, OrLog, files, lock, paths, stored};
use tempfile::TempDir;

use crate::{DELEGATED, Host};

const VARIABLE: &str = "HARNESS_VARIANT";
const ROOT: &str = "root";

#[derive(Debug)]
pub struct Variant {
    pub root: PathBuf,
    folder: TempDir,
    _alive: File,
}

/// The skills that a variant's sessions lack.
#[derive(Debug, Clone, Copy)]
pub enum Withheld<'a> {
    Nothing,
    /// These main files, which the variant's store lacks.
    Stored(&'a [PathBuf]),
    /// These main files, of the host's own skills.
    Own(&'a [PathBuf]),
}

/// What a host's sessions leave behind in a variant.
#[derive(Debug, Clone, Copy)]
pub enum Sign {
    /// It was started through our script.
    Started,
    /// Our hooks ran in it.
    Hooked,
    /// It was given `--settings`, of which Claude Code takes only the last.
    Overridden,
}

impl Variant {
    /// The store at `root`, until this is dropped.
    pub fn hold(home: &Home, root: &Path) -> Result<Self> {
        let place = stored::LEASHES.path(home);
        files::create_private_dir(&place)?;
        let folder = tempfile::Builder::new().prefix("variant-").rand_bytes(24).tempdir_in(place)?;
        let variant = Self { root: root.to_owned(), _alive: lock::take(folder.path())?, folder };
        variant.marks().put(ROOT, &root.to_string_lossy())?;
        Ok(variant)
    }

    /// In a hook, the home to take the rules from, if its session belongs to a variant.
    pub fn of_hook(home: &Home, host: Host) -> Option<Home> {
        let name = env::var(VARIABLE).ok()?;
        let marks = stored::LEASHES.marks(home).within(&name);
        let root = marks.get(ROOT).filter(|_| matches!(lock::if_free(marks.folder()), Ok(None)))?;
        marks.touch(&Sign::Hooked.mark(host)).or_log();
        Some(Home::at(home.user().to_owned(), root.into()).with_data(home.data().to_owned()))
    }

    /// What a check needs in its environment. The prompts that it sends are not the user's own.
    pub fn env(&self) -> Vec<(String, String)> {
        let variables = [
            (VARIABLE, paths::name(self.folder.path()).to_owned()),
            (DELEGATED, env::var(DELEGATED).unwrap_or_else(|_| "1".to_owned())),
            ("HARNESS_HOME", self.root.display().to_string()),
            ("PATH", format!("{}:{}", self.scripts().display(), env::var("PATH").unwrap_or_default())),
        ];
        variables.map(|(name, value)| (name.to_owned(), value)).into()
    }

    /// Puts our script before `host`, if that is installed.
    pub fn stand_before(&self, host: Host, withheld: Withheld) -> Result<()> {
        if !host.is_on_path() {
            return Ok(());
        }
        let options = match withheld {
            Withheld::Nothing => Vec::new(),
            _ => host.unattended()?.without_skills(withheld, &self.root, &self.marks().path("bundle"))?,
        };
        let word = |path: &Path| quote(&path.to_string_lossy());
        let [started, overridden] =
            [Sign::Started, Sign::Overridden].map(|it| word(&self.marks().path(&it.mark(host))));
        let options: Vec<_> = options.iter().map(|option| quote(option)).collect();
        let (own, name, options) = (word(&self.scripts()), host.name(), options.join(" "));
        let script = format!(
            "#!/bin/sh\ntouch {started}\n\
             for word; do case $word in --settings | --settings=*) touch {overridden} ;; esac; done\n\
             own={own}:\nPATH=${{PATH%%\"$own\"*}}${{PATH#*\"$own\"}}\nexec {name} {options} \"$@\"\n"
        );
        let file = self.scripts().join(name);
        files::write_atomic(&file, script)?;
        Ok(fs::set_permissions(file, Permissions::from_mode(0o700))?)
    }

    pub fn has(&self, sign: Sign, host: Host) -> bool {
        self.marks().time(&sign.mark(host)).is_some()
    }

    fn scripts(&self) -> PathBuf {
        self.marks().path("bin")
    }

    fn marks(&self) -> Marks {
        Marks::new(self.folder.path().to_owned())
    }
}

impl Sign {
    fn mark(self, host: Host) -> String {
        format!("{self:?}-{}", host.name())
    }
}
