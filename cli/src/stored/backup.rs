//! `harness backup`: a copy of the home that is itself a home, with a list of what it should hold.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base::stored::{Backup, PLACES};
use base::text::{printable, quote};
use base::{Home, OrLog, Time, files, lock, paths};
use disk::keep::size;
use ledger::Ledger;
use memory::Store;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::sizes::bytes_under;
use super::{drill, redaction};
use crate::output;

const PREFIX: &str = "harness-";
/// All that a draft holds.
const COPY: &str = "home";
pub(super) const MANIFEST: &str = ".backup.json";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The folder that holds the backups, or with --drill one backup [default: ~/.harness-backups]
    folder: Option<PathBuf>,
    /// Restore the latest backup to a scratch folder and read all of it. If the default folder has none, one is taken first
    #[arg(long)]
    drill: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct BackupManifest {
    pub taken: Time,
    pub release: String,
    /// Each file's digest, by its path in the backup.
    pub files: BTreeMap<String, String>,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let folder = args.folder.clone().unwrap_or_else(|| home.backups());
    let backup = match latest(&folder).filter(|_| args.drill) {
        Some(backup) => backup,
        // A fresh backup would pass the drill for a folder that is misspelt, or on a disk that is not mounted.
        None if args.drill && args.folder.is_some() => bail!("there is no backup in {}", folder.display()),
        None => {
            let backup = take(home, &folder).context("no backup was taken")?;
            let (shown, bytes) = (backup.to_string_lossy(), size(bytes_under(&backup)));
            say!("Backed up to {} ({bytes}), without checkpoints and trash.", printable(&shown));
            if !args.drill {
                output::line(printable(&format!("To try it: harness backup --drill {}", quote(&shown))));
            }
            backup
        }
    };
    if args.drill {
        let read =
            drill::run(home, &backup).with_context(|| format!("{} failed the drill", backup.display()))?;
        output::line(printable(&format!("Restored {} to a scratch folder, and read:", backup.display())));
        read.iter().for_each(|line| say!("  {}", printable(line)));
        output::line(output::good("The backup is sound."));
    }
    Ok(())
}

/// `folder` if it is a backup, or else the latest one in it.
pub(crate) fn latest(folder: &Path) -> Option<PathBuf> {
    if folder.join(MANIFEST).exists() || Ledger::file(&Home::at(folder.into(), folder.into())).exists() {
        return Some(folder.to_owned());
    }
    let is_dated = |date: &str| date.starts_with(|c: char| c.is_ascii_digit());
    let is_backup = |path: &PathBuf| paths::name(path).strip_prefix(PREFIX).is_some_and(is_dated);
    files::inside(folder).filter(is_backup).max()
}

/// The backup gets its name only once it is whole.
fn take(home: &Home, folder: &Path) -> Result<PathBuf> {
    ensure!(home.root().is_dir(), "there is nothing at {}", home.root().display());
    let folder = paths::normalize(&std::path::absolute(folder)?);
    let existing = folder.ancestors().find_map(|at| at.canonicalize().ok()).unwrap_or_default();
    let is_inside = existing.starts_with(home.root().canonicalize()?);
    ensure!(!is_inside, "give a folder outside {}", home.root().display());
    clear_drafts(&folder);
    let unwritable = || format!("cannot write in {}", folder.display());
    files::create_private_dir(&folder).with_context(unwritable)?;
    // Keeps the draft from being cleared away. Some network disks have no locks.
    let _in_use = lock::await_turn(&folder).or_log();
    let draft = tempfile::Builder::new().prefix(files::DRAFT).tempdir_in(&folder).with_context(unwritable)?;
    let copy = Home::at(home.user().into(), draft.path().join(COPY));

    let ledger = Ledger::open(home)?;
    ledger.verify().context("the database is damaged")?;
    redaction::catch_up(home, &ledger)?;

    // Nothing is written to the Markdown, or approved, between the copy of the files and that of the rows.
    let store = Store::at(home);
    let locked = store.lock()?;
    copy_tree(home.root(), copy.root(), |path| path != home.data() && path != home.root().join(MANIFEST))?;
    for place in PLACES.iter().filter(|place| place.backup == Backup::BackedUp) {
        copy_tree(&place.path(home), &place.path(&copy), |_| true)?;
    }
    ledger.copy_to(&Ledger::file(&copy))?;
    drop(locked);

    let release = env!("CARGO_PKG_VERSION").to_owned();
    let manifest = BackupManifest { taken: chrono::Utc::now(), release, files: digests(copy.root())? };
    for entry in WalkDir::new(copy.root()) {
        File::open(entry?.path())?.sync_all()?;
    }
    files::write_atomic(&copy.root().join(MANIFEST), serde_json::to_vec_pretty(&manifest)?)?;
    let backup = folder.join(format!("{PREFIX}{}", manifest.taken.format("%Y%m%d-%H%M%S-%3f")));
    fs::rename(copy.root(), &backup)?;
    Ok(backup)
}

/// Removes what killed backups left in `folder`, unless one is being taken there now. Says how many.
pub(crate) fn clear_drafts(folder: &Path) -> usize {
    let Some(Ok(Some(_alone))) = folder.is_dir().then(|| lock::if_free(folder)) else { return 0 };
    let is_ours = |path: &PathBuf| files::is_draft(path) && files::inside(path).all(|it| it.ends_with(COPY));
    files::inside(folder).filter(is_ours).filter_map(|draft| fs::remove_dir_all(draft).or_log()).count()
}

/// Links are followed, since a config that links into someone's dotfiles is part of their set-up. What a hook
/// removes meanwhile is passed over.
pub(super) fn copy_tree(from: &Path, to: &Path, wanted: impl Fn(&Path) -> bool) -> Result<()> {
    let is_copied = |path: &Path| wanted(path) && !paths::name(path).starts_with(files::DRAFT);
    for entry in WalkDir::new(from).follow_links(true).into_iter().filter_entry(|it| is_copied(it.path())) {
        let copied = entry.map_err(io::Error::from).and_then(|entry| {
            let target = paths::rebase(entry.path(), from, to);
            match entry.file_type() {
                kind if kind.is_dir() => files::create_private_dir(&target),
                kind if kind.is_file() => fs::copy(entry.path(), target).map(drop),
                _ => Ok(()),
            }
        });
        match copied {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            other => other.with_context(|| format!("cannot copy {}", from.display()))?,
        }
    }
    Ok(())
}

pub(super) fn digests(root: &Path) -> Result<BTreeMap<String, String>> {
    let mut digests = BTreeMap::new();
    for entry in WalkDir::new(root) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(root)?.to_string_lossy().into_owned();
            digests.insert(name, files::digest(entry.path())?);
        }
    }
    Ok(digests)
}
