//! What a commit would record and what a push would send. Where git refuses a question, it would refuse the command too.

use std::collections::HashSet;
use std::path::Path;

use base::Effect;
use base::effect::{Change, GitOp, Push, Run, is_known};
use base::text::Among;

use super::{Piece, Route, Step, TEXT_LIMIT, package, read_files};
use crate::patch;
use shell::args::Args;
use shell::view::GitError;

pub(super) const COMMIT: Route = Route {
    verb: "commit",
    fallback: "Take it out and stage the file again, or leave the file unstaged and add it to .gitignore.",
};
pub(super) const PUSH: Route = Route {
    verb: "push",
    fallback: "Amend or redo the unpushed commit without it: a later commit that removes it would still send it.",
};
pub(super) const BRANCH: Route = Route { verb: "push", fallback: "Rename the branch with `git branch -m`." };
pub(super) const TAG: Route = Route { verb: "tag", fallback: "Write the message without it." };

/// What the line does to the index ahead of the commit, as pathspecs.
#[derive(Default)]
struct Staging {
    /// Tracked files here are taken as they are on disk.
    tracked: Vec<String>,
    /// So are new files here, and under `forced` the ignored ones too.
    new: Vec<String>,
    forced: Vec<String>,
    /// Taken out of the index, before and after anything was added.
    reset: Vec<String>,
    withdrawn: Vec<String>,
}

struct Checkout<'a> {
    step: &'a Step<'a>,
    root: &'a Path,
}

pub(super) fn pieces(step: &Step, root: &Path, paths: &[String], all_tracked: bool) -> Vec<Piece> {
    let args = step.args();
    let mut pieces = message(step, &args, "the commit message");

    let repository = Checkout { step, root };
    let mut staging = repository.staging();
    staging.tracked.extend(all_tracked.then(|| ".".to_owned()));
    if paths.is_empty() || args.has("-i --include") {
        pieces.extend(repository.staged(&staging));
        staging.tracked.extend_from_slice(paths);
    } else {
        // Naming paths commits those alone.
        staging.tracked = pathspecs(paths);
        for added in [&mut staging.new, &mut staging.forced].into_iter().filter(|added| !added.is_empty()) {
            *added = pathspecs(paths);
        }
    }
    pieces.extend(repository.on_disk(&staging));
    pieces
}

pub(super) fn tag_message(step: &Step) -> Vec<Piece> {
    let args = step.args();
    if args.operands.first() == Some(&"tag") { message(step, &args, "the tag's message") } else { Vec::new() }
}

fn message(step: &Step, args: &Args, what: &str) -> Vec<Piece> {
    let files = args.values("-F --file").filter_map(|file| step.read_argument(file));
    let texts = args.values("-m --message --trailer").map(str::to_owned).chain(files);
    texts.map(|text| Piece::prose(what, &text)).collect()
}

/// The messages and added lines of the commits that no remote has yet, or why not all of them can be read.
///
/// The user's own are read too if only another remote has them, since that one may be private. The rest of its history
/// is left alone: in a fork, that is all of a public project.
pub(super) fn unpushed(step: &Step, root: &Path, push: &Push) -> Result<Vec<Piece>, String> {
    let source = match (&push.source, &push.branch) {
        (Some(source), _) if source == "refs/tags/*" => "--tags",
        (Some(source), _) if is_known(source) && !source.starts_with('-') => source,
        (None, None) => "--branches",
        _ => "HEAD",
    };
    let log = |choice: &[&str]| {
        let ask = |source| {
            let start = ["--format=%x00%h%x00%B%x00", "-M", "--ignore-submodules", source];
            step.view.git(root, &[&["log"], patch::OPTIONS, &start, choice, &["--"]].concat())
        };
        // A branch that the line itself creates starts from the current commit.
        match ask(source).or_else(|_| ask("HEAD")) {
            Err(GitError::Unavailable(why)) => Err(why),
            log => Ok(log.unwrap_or_default()),
        }
    };
    let config = step.view.git_config(root);
    let has_others = config.subsections("remote").any(|remote| remote != push.remote);
    let log = match config.get("user.email").filter(|_| has_others && is_known(&push.remote)) {
        Some(email) => {
            let own =
                ["-F", &format!("--author=<{email}>"), "--not", &format!("--remotes={}/*", push.remote)];
            log(&["--not", "--remotes"])? + &log(&own)?
        }
        None => log(&["--not", "--remotes"])?,
    };
    let fields: Vec<_> = log.split('\0').skip(1).collect();
    let amends = |run: &Run| run.program == "git" && run.args.any_among("--amend");
    let rewritten = usize::from(!fields.is_empty() && step.earlier_runs().any(amends));
    let commits = fields.as_chunks().0.iter().skip(rewritten).flat_map(|[id, message, changes]| {
        added(changes).into_iter().chain([Piece::prose(&format!("the message of commit {id}"), message)])
    });
    let pieces: Vec<_> = commits.collect();
    match pieces.iter().map(|piece| piece.text.len()).sum::<usize>() {
        ..=TEXT_LIMIT => Ok(pieces),
        _ => Err(format!("they add over {} MB of text", TEXT_LIMIT >> 20)),
    }
}

/// The lines that a patch adds, as one piece for each hunk, so that a key of several lines stays whole.
fn added(patch: &str) -> Vec<Piece> {
    let hunks = patch::hunks(patch).into_iter().filter(|hunk| !hunk.added.is_empty());
    hunks.filter_map(|hunk| Some(Piece::file(hunk.file, hunk.line?, hunk.added.join("\n") + "\n"))).collect()
}

/// No path at all means the whole tree.
fn pathspecs(paths: &[String]) -> Vec<String> {
    let whole = paths.is_empty() || paths.iter().any(|path| path.is_empty() || !is_known(path));
    if whole { vec![".".to_owned()] } else { paths.to_vec() }
}

fn covers(pathspecs: &[String], name: &str) -> bool {
    pathspecs.iter().any(|path| path == "." || Path::new(name).starts_with(path))
}

impl Checkout<'_> {
    fn staging(&self) -> Staging {
        let mut staging = Staging::default();
        let mut forced = false;
        for effect in self.step.earlier {
            match effect {
                Effect::Run(run) if run.program == "git" => {
                    let args = run.command.args();
                    forced = args.has("-f --force");
                    let unstaged = self.unstaged(&args, run.cwd.as_deref().unwrap_or(self.root));
                    if staging.tracked.is_empty() { &mut staging.reset } else { &mut staging.withdrawn }
                        .extend(unstaged);
                }
                Effect::Git { root, op: GitOp::Stage { paths, untracked } } if root == self.root => {
                    let paths = pathspecs(paths);
                    staging.reset.extend(staging.withdrawn.extract_if(.., |gone| covers(&paths, gone)));
                    staging.tracked.extend_from_slice(&paths);
                    if *untracked {
                        if forced { &mut staging.forced } else { &mut staging.new }.extend(paths);
                    }
                }
                _ => {}
            }
        }
        staging
    }

    /// The paths that a git command takes out of the index.
    fn unstaged(&self, args: &Args, cwd: &Path) -> Vec<String> {
        let named = match &args.operands[..] {
            ["reset"] | ["reset", "HEAD"] if !args.has("--soft") => return vec![".".to_owned()],
            ["reset" | "rm", named @ ..] if !args.has("--soft") => named,
            ["restore", named @ ..] if args.has("-S --staged") => named,
            _ => return Vec::new(),
        };
        let paths =
            named.iter().filter(|name| is_known(name)).map(|name| base::paths::normalize(&cwd.join(name)));
        paths
            .filter(|path| path.starts_with(self.root))
            .map(|path| crate::loss::relative(&path, self.root))
            .collect()
    }

    /// What is in the index now and will still be there.
    fn staged(&self, staging: &Staging) -> Vec<Piece> {
        let replaced = [&staging.tracked[..], &staging.reset, &staging.withdrawn].concat();
        if replaced.iter().any(|path| path == ".") {
            return Vec::new();
        }
        self.changes(&["--cached"], &[".".to_owned()], &replaced)
    }

    /// What the commit takes from the work tree, as the line will have left it.
    fn on_disk(&self, staging: &Staging) -> Vec<Piece> {
        if staging.tracked.is_empty() {
            return Vec::new();
        }
        let mut pieces = self.changes(&[], &staging.tracked, &staging.withdrawn);
        let is_rewrite = |change: &Change| matches!(change, Change::Rewrite(_));
        pieces.retain(|piece| !self.step.changes(&self.root.join(&piece.source)).any(is_rewrite));

        let gitignore = self.root.join(".gitignore");
        let newly_ignored = self.step.changes(&gitignore).flat_map(Change::added).flat_map(str::lines);
        let ignoring: Vec<_> = newly_ignored.map(|pattern| format!("--exclude={pattern}")).collect();
        let ignoring: Vec<_> = ignoring.iter().map(String::as_str).chain(["--exclude-standard"]).collect();
        let left_out = self.untracked_again(staging, &ignoring);
        pieces.retain(|piece| !left_out.contains(&piece.source));
        for (paths, options) in [(&staging.new, &ignoring[..]), (&staging.forced, &[])] {
            let listed =
                self.git(&[&["ls-files", "-z", "--others"], options].concat(), paths, &staging.withdrawn);
            pieces.extend(read_files(
                self.step,
                self.root,
                listed.unwrap_or_default().split_terminator('\0'),
            ));
        }
        if !self.exists() {
            let files = package::unignored(self.step, self.root).into_iter();
            let is_staged = |name: &str| covers(&staging.new, name) && !covers(&staging.withdrawn, name);
            pieces.extend(files.filter(|file| is_staged(&file.source)));
        }
        pieces.extend(self.written(staging));
        pieces.retain(|piece| !self.is_deleted(&self.root.join(&piece.source)));
        pieces
    }

    /// Git can say nothing of a repository that the line has yet to make.
    fn exists(&self) -> bool {
        self.step.view.repository_at(self.root).is_some()
    }

    fn is_deleted(&self, file: &Path) -> bool {
        let deletes =
            |effect: &Effect| matches!(effect, Effect::Delete { path, .. } if file.starts_with(path));
        self.step.earlier.iter().any(deletes) && self.step.changes(file).next().is_none()
    }

    /// New files that are in the index now, which the line takes out and does not add again.
    fn untracked_again(&self, staging: &Staging, ignoring: &[&str]) -> HashSet<String> {
        let list = |command: &[&str]| -> HashSet<_> {
            let listed = self.git(command, &staging.reset, &[]).unwrap_or_default();
            listed.split_terminator('\0').map(str::to_owned).collect()
        };
        let mut new = list(&["diff-index", "--cached", "--diff-filter=A", "--name-only", "-z", "HEAD"]);
        let ignored = list(&[&["ls-files", "-z", "--cached", "--ignored"], ignoring].concat());
        new.retain(|name| {
            !covers(&staging.forced, name) && (ignored.contains(name) || !covers(&staging.new, name))
        });
        new
    }

    /// Text that the line itself writes into files and then stages.
    fn written(&self, staging: &Staging) -> Vec<Piece> {
        let pieces = self.step.writes().filter_map(|(path, change)| {
            let name = path.strip_prefix(self.root).ok()?.to_str();
            let name = name.filter(|it| covers(&staging.tracked, it) && !covers(&staging.withdrawn, it))?;
            let text = match change {
                Change::Clobber { .. } => self.step.read(path)?,
                change => change.added().join("\n"),
            };
            let ask = |args: &[&str]| self.git(args, &[name.to_owned()], &[]).is_some();
            let is_new = || covers(&staging.new, name) && !ask(&["check-ignore", "-q"]);
            let staged =
                || covers(&staging.forced, name) || is_new() || ask(&["ls-files", "--error-unmatch"]);
            (!text.is_empty() && staged()).then(|| Piece::file(name, 1, text))
        });
        pieces.collect()
    }

    fn changes(&self, options: &[&str], paths: &[String], except: &[String]) -> Vec<Piece> {
        let against = |tree: &str| {
            self.git(
                &[&["diff-index", "-M", "--ignore-submodules"], patch::OPTIONS, options, &[tree]].concat(),
                paths,
                except,
            )
        };
        let empty_tree = || self.step.view.git(self.root, &["hash-object", "-t", "tree", "/dev/null"]).ok();
        let patch = against("HEAD").or_else(|| against(empty_tree()?.trim()));
        let mut pieces = added(&patch.unwrap_or_default());
        // What a merge brings in is already recorded on its other side.
        let repository = self.step.view.repository(self.root);
        let merge_head = repository.and_then(|it| self.step.view.node(&it.git_dir()?.join("MERGE_HEAD")));
        if let Some(other) = merge_head.and_then(|_| against("MERGE_HEAD")) {
            let other = added(&other);
            let new_there: HashSet<_> = other.iter().flat_map(|piece| piece.text.lines()).collect();
            for piece in &mut pieces {
                let lines = piece.text.lines().map(|line| if new_there.contains(line) { line } else { "" });
                piece.text = lines.flat_map(|line| [line, "\n"]).collect();
            }
        }
        pieces
    }

    fn git(&self, command: &[&str], paths: &[String], except: &[String]) -> Option<String> {
        paths.first().filter(|_| self.exists())?;
        let except: Vec<_> = except.iter().map(|path| format!(":(exclude){path}")).collect();
        let pathspecs: Vec<_> = paths.iter().chain(&except).map(String::as_str).collect();
        let args = [&["--no-literal-pathspecs"], command, &["--"], &pathspecs].concat();
        self.step.view.git(self.root, &args).ok()
    }
}
