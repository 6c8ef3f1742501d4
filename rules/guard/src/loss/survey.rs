//! Sorting the files that would be destroyed into the restorable, the session's own and the lost.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};

use base::effect::{Change, Contents, Run, Sink, runs};
use base::{Effect, Project, paths, text};

use super::status::{self, FileState, Tracked};
use super::{Cause, LineSoFar, MOST_PATHSPECS, history, relative};
use crate::{Before, Situation, places};
use shell::View;
use shell::kinds::{self, Kind};
use shell::view::{GitError, Node};

/// The most untracked files that are looked at for one call.
const WALK_LIMIT: usize = 20_000;
/// Once this many files are known to be lost, no more are looked for.
const ENOUGH: usize = 100;
/// How far into a folder of build output secrets and databases are looked for.
const OUTPUT_DEPTH: usize = 2;
/// A file that only its name calls generated is copied aside, up to this size, in case the name lies.
const SMALL: u64 = 1 << 20;
const APP_DATABASES: &str = "app data database db dev development local main prod production";

pub(super) struct Loss {
    pub path: PathBuf,
    pub why: Why,
}

pub(super) enum Why {
    Changes,
    Untracked,
    Ignored,
    Unversioned,
    Secrets,
    Data,
    History,
    /// Finding out failed.
    Unknown(String),
}

impl Why {
    pub(super) fn label(&self) -> &str {
        match self {
            Self::Changes => "uncommitted changes",
            Self::Untracked => "untracked",
            Self::Ignored => "ignored, and not build output",
            Self::Unversioned => "in no repository",
            Self::Secrets => "secrets",
            Self::Data => "data",
            Self::History => "commits or stashes that were never pushed",
            Self::Unknown(why) => why,
        }
    }
}

/// Why git does not have a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Absence {
    Untracked,
    Ignored,
    NoRepository,
}

pub(super) struct Survey<'a> {
    pub targets: BTreeSet<PathBuf>,
    pub losses: Vec<Loss>,
    pub snapshots: Vec<PathBuf>,
    /// What was not looked at, since the call is stopped anyway.
    pub cut_short: Vec<PathBuf>,
    contents: &'a Contents,
    cause: Cause,
    line: &'a LineSoFar<'a>,
    situation: &'a Situation<'a>,
    walked: usize,
}

impl<'a> Survey<'a> {
    pub(super) fn of(contents: &'a Contents, cause: Cause, line: &'a LineSoFar) -> Self {
        let situation = line.situation;
        let targets =
            contents.paths.iter().filter(|path| !places::is_throwaway(path, situation)).cloned().collect();
        let mut survey = Self {
            targets,
            losses: Vec::new(),
            snapshots: Vec::new(),
            cut_short: Vec::new(),
            contents,
            cause,
            line,
            situation,
            walked: 0,
        };
        let mut by_repository: BTreeMap<PathBuf, BTreeSet<PathBuf>> = BTreeMap::new();
        for target in survey.targets.clone() {
            if survey.holds_nothing(&target)
                || target.ancestors().skip(1).any(|above| survey.targets.contains(above))
            {
                continue;
            }
            match situation.view.repository(&target) {
                Some(repository) if repository.root == target => survey.repository(&repository),
                Some(repository) if target == repository.root.join(".git") => survey.history(&repository),
                // Whatever else in there got this far is a stale lock.
                Some(repository) if target.starts_with(repository.root.join(".git")) => {}
                Some(repository) => drop(by_repository.entry(repository.root).or_default().insert(target)),
                None => survey.absent(&target, Absence::NoRepository, &anchor(&target, situation)),
            }
        }
        by_repository.iter().for_each(|(root, targets)| survey.ask_git(root, targets));
        survey
    }

    fn lose(&mut self, path: &Path, why: Why) {
        self.losses.push(Loss { path: path.to_owned(), why });
    }

    /// What can be said without git.
    fn holds_nothing(&self, path: &Path) -> bool {
        let in_generated =
            |folder: Option<&Path>| folder.is_some_and(|folder| is_generated(folder, self.situation));
        self.contents.spares(path)
            || match self.situation.view.node(path) {
                Some(Node::File(size)) => size == 0 || in_generated(path.parent()),
                Some(Node::Folder) => in_generated(Some(path)),
                _ => true,
            }
    }

    /// A whole work tree, with its `.git`.
    fn repository(&mut self, repository: &Project) {
        self.history(repository);
        self.ask_git(&repository.root, &BTreeSet::from([repository.root.clone()]));
    }

    fn history(&mut self, repository: &Project) {
        let dot_git = repository.root.join(".git");
        let Some(store) = repository.common_dir().filter(|_| !self.contents.spares(&dot_git)) else { return };
        // That of a linked work tree or a submodule is kept elsewhere, but a linked one takes its `HEAD` along.
        let unpushed = match store.ancestors().any(|above| self.targets.contains(above)) {
            true => history::has_unpushed(self.situation.view, &repository.root)
                .map(|unpushed| unpushed || repository.root == self.situation.project.root),
            false if repository.git_dir() == Some(&store) => Ok(false),
            false => history::is_adrift(self.situation.view, &repository.root),
        };
        match unpushed {
            Ok(false) => {}
            Ok(_) if is_made_by_session(&dot_git, self.situation) => self.snapshots.push(dot_git),
            Ok(_) => self.lose(&dot_git, Why::History),
            Err(error) => self.lose(&dot_git, Why::Unknown(error.to_string())),
        }
    }

    fn ask_git(&mut self, root: &Path, targets: &BTreeSet<PathBuf>) {
        if let Err(error) = self.try_git(root, targets) {
            let why = text::one_line(&error.to_string(), 100);
            targets.iter().for_each(|target| self.lose(target, Why::Unknown(why.clone())));
        }
    }

    fn try_git(&mut self, root: &Path, targets: &BTreeSet<PathBuf>) -> Result<(), GitError> {
        let view = self.situation.view;
        // No argument can spell a name that is not UTF-8.
        let is_whole = targets.len() > MOST_PATHSPECS || targets.iter().any(|it| it.to_str().is_none());
        let specs =
            if is_whole { vec![".".into()] } else { targets.iter().map(|it| relative(it, root)).collect() };
        let changed =
            status::status(view, root, status::CONTENT, &["-unormal", "--ignored=matching"], &specs)?;
        let tracked = status::tracked(view, root, &specs)?;
        let mut unmentioned = targets.clone();
        // An entry counts if it is in a target. A folder that holds targets stands for them.
        let mut within = |entry: &Path| -> Vec<PathBuf> {
            if let Some(target) = entry.ancestors().find(|above| targets.contains(*above)) {
                unmentioned.remove(target);
                return vec![entry.to_owned()];
            }
            let below = targets.range::<Path, _>((Bound::Excluded(entry), Bound::Unbounded));
            let below = below.take_while(|target| target.starts_with(entry));
            below.filter_map(|target| unmentioned.take(target)).collect()
        };
        for (entry, state) in changed {
            within(&entry).iter().for_each(|path| self.sort(path, state, root));
        }
        let mut unwatched = Vec::new();
        for (entry, kind) in tracked {
            match (within(&entry).first(), kind) {
                (Some(path), Tracked::Unwatched(blob)) if !self.holds_nothing(path) => {
                    unwatched.push((relative(path, root), blob))
                }
                (Some(path), Tracked::Submodule) if let Some(inner) = view.repository_at(path) => {
                    self.repository(&inner)
                }
                _ => {}
            }
        }
        for files in unwatched.chunks(MOST_PATHSPECS) {
            let args: Vec<_> =
                ["hash-object", "--"].into_iter().chain(files.iter().map(|(name, _)| &**name)).collect();
            let blobs = view.git(root, &args)?;
            let changed = files.iter().zip(blobs.lines()).filter(|((_, staged), now)| staged != now);
            changed.for_each(|((name, _), _)| self.lose(&root.join(name), Why::Changes));
        }
        // Git says nothing at all of a path inside an ignored folder.
        let ignored = FileState { ignored: true, ..FileState::default() };
        unmentioned.iter().for_each(|path| self.sort(path, ignored, root));
        Ok(())
    }

    fn sort(&mut self, path: &Path, state: FileState, root: &Path) {
        let later = self.line.state(root, path, state);
        if later.is_saved() || (self.cause == Cause::Clean && later.staged) || self.holds_nothing(path) {
        } else if state.untracked || state.ignored {
            self.absent(path, if state.ignored { Absence::Ignored } else { Absence::Untracked }, root);
        } else if state.conflicted
            || is_generated(path, self.situation)
            || has_only_own_changes(path, root, self.situation)
        {
            self.snapshots.push(path.to_owned());
        } else {
            self.lose(path, Why::Changes);
        }
    }

    /// Whether the session made `path` as a copy of a file beside it, which is still the same and is to stay.
    fn is_own_copy(&self, path: &Path, len: u64) -> bool {
        let view = self.situation.view;
        let stays = |other: &PathBuf| !other.ancestors().any(|above| self.targets.contains(above));
        let beside = || view.list(path.parent().unwrap_or(path)).into_iter().filter(stays);
        self.targets.contains(path)
            && is_made_by_session(path, self.situation)
            && has_twin(path, len, beside(), view)
    }

    /// A file or folder that git does not have. Only the names below `root` say what it is.
    fn absent(&mut self, path: &Path, absence: Absence, root: &Path) {
        self.walked += 1;
        if self.walked == WALK_LIMIT {
            let why = Why::Unknown("too many files to look through".to_owned());
            self.lose(path.parent().unwrap_or(path), why);
        }
        let node = self.situation.view.node(path);
        let is_worthless = match &node {
            Some(Node::File(size)) => *size == 0,
            Some(Node::Folder) => is_named_generated(path, root, self.situation),
            _ => true,
        };
        if is_worthless || self.contents.spares(path) {
            return;
        }
        if self.walked >= WALK_LIMIT || self.losses.len() >= ENOUGH {
            return self.cut_short.push(path.to_owned());
        }
        let below_root = path.ancestors().take_while(|above| *above != root);
        let kinds: Vec<_> = below_root.map(|above| kinds::of(paths::name(above))).collect();
        // Only `.gitignore` tells `build/` the output from `build/` the scripts.
        let output_depth = kinds.iter().rposition(|kind| *kind == Some(Kind::Output));
        let output_depth = output_depth.filter(|_| absence != Absence::Untracked);
        let Some(Node::File(size)) = node else {
            return match self.situation.view.repository_at(path) {
                Some(inner) if output_depth.is_none() => self.repository(&inner),
                _ if output_depth.is_some_and(|depth| depth >= OUTPUT_DEPTH) => {}
                _ => {
                    self.situation.view.list(path).iter().for_each(|entry| self.absent(entry, absence, root))
                }
            };
        };
        match (kinds.first().copied().flatten(), absence) {
            (kind, _)
                if (output_depth.is_none() || kind.is_some())
                    && is_copy_of_main(path, size, root, self.situation) => {}
            (Some(Kind::Secret | Kind::Data), _)
                if is_own_database(path, self.situation) || self.is_own_copy(path, size) =>
            {
                self.snapshots.push(path.to_owned())
            }
            (Some(Kind::Secret), _) => self.lose(path, Why::Secrets),
            (Some(Kind::Data), _) => self.lose(path, Why::Data),
            _ if output_depth.is_some() => {}
            (Some(Kind::Generated), _) if absence == Absence::Ignored || size > SMALL => {}
            _ if is_named_generated(path, root, self.situation)
                || is_made_by_session(path, self.situation)
                || self.situation.session.gave_name(&as_log(path)) =>
            {
                self.snapshots.push(path.to_owned())
            }
            (_, Absence::Ignored) if kinds.contains(&Some(Kind::Secret)) => self.lose(path, Why::Secrets),
            (_, Absence::Ignored) if kinds.contains(&Some(Kind::Data)) => self.lose(path, Why::Data),
            (_, Absence::Ignored) if kinds::is_document(paths::name(path)) => self.lose(path, Why::Ignored),
            // Most likely a program or generated code, under a name of the project's own.
            (_, Absence::Ignored) => self.snapshots.push(path.to_owned()),
            (_, Absence::Untracked) => self.lose(path, Why::Untracked),
            (_, Absence::NoRepository) => self.lose(path, Why::Unversioned),
        }
    }
}

/// Whether the file at `path` is in a linked work tree, and the main checkout has the very same in the same place.
fn is_copy_of_main(path: &Path, len: u64, root: &Path, situation: &Situation) -> bool {
    let view = situation.view;
    let Some(tree) = view.repository(root) else { return false };
    let original = paths::rebase(path, &tree.root, &tree.main_root());
    original != path && has_twin(path, len, [original].into_iter(), view)
}

/// Whether one of `others` holds the very same as the file at `path`, which has `len` bytes.
fn has_twin(path: &Path, len: u64, mut others: impl Iterator<Item = PathBuf>, view: &dyn View) -> bool {
    let sum = LazyCell::new(|| view.sha256(path));
    others.any(|other| view.size(&other) == Some(len) && sum.is_some() && view.sha256(&other) == *sum)
}

/// The folder above which names say nothing about `path`.
fn anchor(path: &Path, situation: &Situation) -> PathBuf {
    let shared = |folder: &&Path| situation.project.root.starts_with(folder);
    path.ancestors().find(shared).unwrap_or(path).to_owned()
}

/// Whether `path`, or a folder that it is in, is something that only tools write.
pub(crate) fn is_generated(path: &Path, situation: &Situation) -> bool {
    let anchor = anchor(path, situation);
    let mut below = path.ancestors().take_while(|above| *above != anchor);
    below.any(|above| is_named_generated(above, &anchor, situation))
}

fn is_named_generated(path: &Path, root: &Path, situation: &Situation) -> bool {
    kinds::of(paths::name(path)) == Some(Kind::Generated)
        || kinds::is_listed(&situation.config.rebuildable, Path::new(&relative(path, root)))
        || situation.view.exists(&path.join("CACHEDIR.TAG"))
}

/// Whether the session made the file at `path`, and nobody else has changed it.
pub(crate) fn is_made_by_session(path: &Path, situation: &Situation) -> bool {
    situation.session.found(path) == Some(Before::Nothing)
}

/// The names under which a session remembers the files that a call has emptied for the output of commands which
/// outlive it. These grow between calls, where the record of changes cannot tell whose work that is.
pub fn logs_begun(effects: &[Effect], is_left_running: bool) -> impl Iterator<Item = String> {
    let lasting = move || runs(effects).filter(move |run| is_left_running || run.flow.background);
    effects.iter().filter_map(move |effect| {
        let Effect::Write { path, change: Change::Rewrite(None), .. } = effect else { return None };
        let fills = |run: &Run| {
            run.flow.output == Sink::File(path.clone())
                || (run.is("tee") && run.operands().iter().any(|file| path.ends_with(file)))
        };
        lasting().any(fills).then(|| as_log(path))
    })
}

fn as_log(path: &Path) -> String {
    format!("log {}", path.display())
}

/// Whether the session made the database at `path` to try things in. One that it put aside may be all that is left of
/// another, and the app's own is where the person's data goes.
pub(crate) fn is_own_database(path: &Path, situation: &Situation) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    kinds::is_database(path)
        && !text::among(&stem, APP_DATABASES)
        && stem != situation.project.name().to_lowercase()
        && !kinds::is_aside(path.strip_prefix(&situation.project.root).unwrap_or(path))
        && is_made_by_session(path, situation)
}

/// Whether a tracked file was as git has it until this session changed it, and nobody else has changed it since.
pub(crate) fn has_only_own_changes(path: &Path, root: &Path, situation: &Situation) -> bool {
    situation.session.found(path).is_some_and(|before| match before {
        Before::Nothing | Before::Committed => true,
        Before::Blob(blob) => situation.view.git(root, &["cat-file", "-e", &blob]).is_ok(),
    })
}
