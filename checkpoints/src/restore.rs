//! Carrying out a plan. An undo is a call like any other, with a checkpoint before it and a step after, which is how
//! it can be undone in turn.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail};
use base::OrLog;
use disk::keep;

use crate::call::{CallLabel, Fate, OpenCall, Purpose};
use crate::plan::{self, PlannedMove, Prospect, UndoPlan};
use crate::record::Recorded;
use crate::shelf::Shelf;
use crate::version::{Backing, Version};
use crate::{Checkpoints, Foreseen, database};

impl Checkpoints<'_> {
    /// Carries out `plan` for the project at `root`. With `beside`, an old version that meets later work is put next to
    /// it, with that ending. Returns the id that undoes this, unless the home cannot be written.
    pub fn restore(
        self,
        root: &Path,
        plan: &UndoPlan,
        cause: &str,
        beside: Option<&str>,
    ) -> Result<Option<String>> {
        let _project = base::lock::take(root)?;
        let moves: Vec<_> = plan.moves.iter().filter(|it| it.acts()).collect();
        let conflicts = plan.moves.iter().filter(|it| it.outcome == Prospect::Conflict);
        let aside = conflicts.filter(|it| it.to.as_ref().is_some_and(|to| !to.is_folder()));
        let aside: Vec<_> = aside.filter_map(|it| Some((it, next_to(it, beside?)))).collect();

        let mut roots = vec![root.to_owned()];
        for PlannedMove { shelf, .. } in plan.moves.iter() {
            if !roots.contains(&shelf.root) {
                // One that a call deleted is made again.
                let was_deleted = || shelf.index().is_none_or(|index| index.folders.is_empty());
                keep::ensure_in_place(&shelf.root).or_else(|why| was_deleted().then_some(()).ok_or(why))?;
                roots.push(shelf.root.clone());
            }
        }
        let paths = moves.iter().map(|it| &it.path).chain(aside.iter().map(|(_, path)| path));
        let paths: Vec<_> = paths.cloned().collect();
        // In a sandbox, the hooks around this command keep the record, and have a copy of what they saw.
        let is_kept =
            || moves.iter().all(|it| it.now.as_ref().is_none_or(|now| plan::is_available(now, &it.shelf)));
        self.as_an_undo(roots, &paths, cause, is_kept, || carry_out(&moves, &aside))
    }

    /// Does `work`, which changes `paths`, as a call in `roots`, and returns its id. With no checkpoint, it goes
    /// ahead only if what it replaces `is_kept` already.
    pub fn as_an_undo(
        self,
        roots: Vec<PathBuf>,
        paths: &[PathBuf],
        cause: &str,
        is_kept: impl Fn() -> bool,
        work: impl FnOnce() -> Result<()>,
    ) -> Result<Option<String>> {
        let label = CallLabel::new("", "", &format!("undo {}", std::process::id()), cause, Purpose::Undo);
        let root = roots.first().cloned().unwrap_or_default();
        let mut call = OpenCall::new(label.clone(), roots, paths.to_vec(), Vec::new());
        call.is_exact = true;
        let before = self.before(call, Foreseen { written: paths, ..Foreseen::default() }, None);
        let failure = before.unkept.map(|(_, why)| why).or(before.failure);
        let is_recorded = failure.is_none();
        let refusal = "nothing was restored, because what it would replace cannot be kept";
        let done = failure.filter(|_| !is_kept()).map_or_else(work, |why| Err(why.context(refusal)));
        let after = self
            .follow(&root, "", |call| if call.label.id == label.id { Fate::Ended } else { Fate::Continues });
        for notice in before.notices.iter().chain(&after.notices) {
            self.leave_notice(&root, notice).or_log();
        }
        done.map(|()| is_recorded.then_some(label.id))
    }
}

/// Where an old version goes when later work is in its place. A log follows its database's name.
fn next_to(step: &PlannedMove, ending: &str) -> PathBuf {
    let (whole, log) = database::of_log(&step.path).filter(|_| step.is_log).unwrap_or((&step.path, ""));
    database::with_ending(whole, &format!("{ending}{log}"))
}

fn carry_out(moves: &[&PlannedMove], aside: &[(&PlannedMove, PathBuf)]) -> Result<()> {
    let failed = |path: &Path| format!("cannot restore {}", path.display());
    let is_folder = |version: &Option<Version>| version.as_ref().map(Version::is_folder);
    let is_untouched = |step: &PlannedMove| {
        Version::at(&step.path).map(|it| it.stamp) == step.now.as_ref().map(|it| it.stamp)
    };
    if let Some(step) = moves.iter().find(|step| step.now.is_some() && !is_untouched(step)) {
        let path = step.path.display();
        bail!("nothing was restored, because {path} changed just now: run the command again");
    }
    for step in moves.iter().rev().filter(|step| is_folder(&step.now) != is_folder(&step.to)) {
        match is_folder(&step.now) {
            // A folder that still holds something stays.
            Some(true) => drop(fs::remove_dir(&step.path)),
            Some(false) => fs::remove_file(&step.path).with_context(|| failed(&step.path))?,
            None => {}
        }
    }
    let mut source = ContentReader::default();
    let places = moves.iter().map(|step| (*step, &step.path, is_folder(&step.now) == Some(false)));
    let mut errors = Vec::new();
    // One file that cannot be had must not keep the rest from coming back.
    for (step, path, replaces) in places.chain(aside.iter().map(|(step, path)| (*step, path, false))) {
        let Some(to) = &step.to else { continue };
        errors.extend(source.put(to, step, path, replaces).with_context(|| failed(path)).err());
    }
    // Last, because a read-only folder could not have been filled.
    for step in moves.iter().rev() {
        let Some(to) = step.to.as_ref().filter(|to| to.is_folder()) else { continue };
        let set = fs::set_permissions(&step.path, permissions(to));
        errors.extend(set.with_context(|| failed(&step.path)).err());
    }
    errors.into_iter().next().map_or(Ok(()), Err)
}

fn permissions(version: &Version) -> Permissions {
    Permissions::from_mode(version.mode & 0o7777)
}

/// Where contents come from: our own copies, or one git for each repository.
#[derive(Debug, Default)]
pub struct ContentReader {
    gits: HashMap<PathBuf, (Child, BufReader<ChildStdout>)>,
}

impl Drop for ContentReader {
    fn drop(&mut self) {
        for (git, _) in self.gits.values_mut() {
            git.kill().and_then(|()| git.wait()).or_log();
        }
    }
}

impl ContentReader {
    /// A file's text before and after a call, unless either is not text, is over `limit` bytes or has no copy.
    pub fn texts(&mut self, call: &Recorded, path: &Path, limit: u64) -> Option<[String; 2]> {
        let mut changes = call.changes.iter().filter(|placed| placed.path == path);
        let first = changes.next()?;
        let last = changes.next_back().unwrap_or(first);
        let mut text = |version: &Option<Version>, shelf: &Shelf| {
            let mut bytes = Vec::new();
            if let Some(version) = version {
                (version.is_held() && version.len <= limit).then_some(())?;
                self.copy(version, shelf, &mut bytes).or_log()?;
            }
            String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
        };
        Some([text(&first.change.before, &first.shelf)?, text(&last.change.after, &last.shelf)?])
    }

    /// A file is made whole out of sight, and dated now so that builds notice it.
    fn put(&mut self, version: &Version, step: &PlannedMove, path: &Path, replaces: bool) -> Result<()> {
        keep::make_parent(path)?;
        if version.is_folder() {
            return Ok(fs::create_dir_all(path)?);
        }
        let publish =
            if replaces { |draft: &Path, path: &Path| fs::rename(draft, path) } else { keep::rename_new };
        Ok(keep::draft(path, publish, |draft| {
            if version.is_link() {
                let mut target = Vec::new();
                self.copy(version, &step.shelf, &mut target)?;
                return symlink(OsStr::from_bytes(&target), draft);
            }
            let mut file = File::options().write(true).create_new(true).mode(0o600).open(draft)?;
            if self.copy(version, &step.shelf, &mut file)? != version.len {
                file = File::create(draft)?;
                converted(version, step, &file)?;
            }
            file.set_permissions(permissions(version))
        })?)
    }

    /// Returns the length of what it wrote.
    fn copy(&mut self, version: &Version, shelf: &Shelf, out: &mut impl Write) -> io::Result<u64> {
        let id = match &version.copy {
            Backing::Committed(id) => id,
            Backing::Saved(id) | Backing::Both(id) => {
                return shelf.objects().copy_to(id, version.len, out).map(|()| version.len);
            }
            Backing::None => return Ok(0),
        };
        if !self.gits.contains_key(&shelf.root) {
            let mut git = git(shelf)?;
            let mut child =
                git.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
            let answers = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
            self.gits.insert(shelf.root.clone(), (child, answers));
        }
        let Some((Child { stdin: Some(questions), .. }, answers)) = self.gits.get_mut(&shelf.root) else {
            return Ok(0);
        };
        writeln!(questions, "{id}")?;
        let mut header = String::new();
        answers.read_line(&mut header)?;
        let len = header.trim_end().rsplit(' ').next().and_then(|len| len.parse().ok());
        let copied =
            io::copy(&mut answers.take(len.ok_or_else(|| io::Error::other("git no longer has it"))?), out)?;
        answers.read_line(&mut header)?;
        Ok(copied)
    }
}

/// A blob of another length than its file is one that a checkout converts: by its line endings, or through LFS.
fn converted(version: &Version, step: &PlannedMove, file: &File) -> io::Result<()> {
    let inside = step.path.strip_prefix(&step.shelf.root).unwrap_or(&step.path);
    let mut git = git(&step.shelf)?;
    git.args(["cat-file", "--filters", "--path"]).arg(inside).args(version.id()).stdout(file.try_clone()?);
    if git.status()?.success() { Ok(()) } else { Err(io::Error::other("git could not check it out")) }
}

fn git(shelf: &Shelf) -> io::Result<Command> {
    let mut git = base::git::command(&shelf.root)?;
    git.arg("--git-dir").args(shelf.git_dir()).arg("--work-tree").arg(&shelf.root).stderr(Stdio::null());
    Ok(git)
}
