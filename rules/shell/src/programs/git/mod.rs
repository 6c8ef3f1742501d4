//! `git`, from its arguments to what it does to a repository.

mod branches;
mod push;
mod submodules;
mod words;
mod worktree;

use std::collections::HashMap;
use std::path::PathBuf;

use base::effect::{Change, Doubt, GitOp, Sink, is_known};
use base::text::{among, look_up};
use base::{Effect, Project, paths};

use super::ProgramCall;
use crate::args::Args;
use crate::saves::SaveStep;
use crate::scope::{Machine, Scope};
use crate::tree::Planned;
use crate::view::GitConfig;
use crate::{Done, Shell};

/// What the line has changed about a repository.
#[derive(Debug, Clone, Default)]
pub(crate) struct Repository {
    /// The branch that was checked out last, and the one before it.
    branch: Option<String>,
    previous: Option<String>,
    remotes: HashMap<String, String>,
    config: GitConfig,
}

/// One git command in one repository.
struct Git<'a, 's> {
    shell: &'a mut Shell<'s>,
    call: &'a ProgramCall<'a>,
    verb: &'a str,
    words: &'a [String],
    /// What comes before the verb.
    options: &'a Args<'a>,
    /// The top of the work tree, if it is known.
    root: Option<PathBuf>,
    /// The repository, if it is on disk already.
    project: Option<Project>,
}

type Verb = fn(&mut Git) -> Option<Done>;

const VERBS: &[(&str, Verb)] = &[
    ("add stage", worktree::add),
    ("commit", worktree::commit),
    ("stash", worktree::stash),
    ("reset", worktree::reset),
    ("restore", worktree::restore),
    ("read-tree checkout-index", worktree::plumbing),
    ("apply", worktree::apply),
    ("clean", worktree::clean),
    ("rm", worktree::rm),
    ("mv", worktree::mv),
    ("worktree", worktree::worktree),
    ("submodule", submodules::submodule),
    ("checkout switch", branches::checkout),
    ("branch", branches::branch),
    ("update-ref", branches::update_ref),
    ("symbolic-ref", branches::symbolic_ref),
    ("bisect", branches::bisect),
    ("merge rebase pull am cherry-pick revert", branches::merge),
    ("reflog gc prune filter-branch filter-repo", branches::prune),
    ("push", push::push),
    ("clone init", create),
    ("remote", remote),
    ("config", config),
    ("rev-parse", describe),
    ("ls-files diff", list_files),
];

/// Variables that make the common hook managers stand down.
const HOOK_SWITCHES: &[(&str, &str)] = &[("HUSKY", "0"), ("HUSKY_SKIP_HOOKS", "1"), ("LEFTHOOK", "0")];

pub(super) fn git(shell: &mut Shell, call: &ProgramCall) -> Done {
    let (options, rest) = call.row.leading(call.args, "");
    let Some((verb, words)) = rest.split_first() else { return Done::unknown() };
    let known = look_up(VERBS, verb);
    // An alias may pass `--dry-run` on to only the last of its commands.
    let is_idle = (known.is_some() && call.command.dry_run)
        || words.first().is_some_and(|word| among(word, "--help -h"));
    if is_idle || among(verb, words::OTHER_VERBS) {
        return Done::unknown();
    }
    let act = known.unwrap_or(words::alias);
    let value = |name| Some(shell.scope.variables.get(name)?.values.as_ref()?.concat());
    let hookless = HOOK_SWITCHES.iter().any(|(name, off)| value(*name).as_deref() == Some(off))
        || options.values("-c").any(|it| it.to_lowercase().starts_with("core.hookspath="));
    // These verbs need no work tree, so they act on whichever repository is named.
    let git_dir = options.value("--git-dir").map(str::to_owned).or_else(|| value("GIT_DIR"));
    let named = git_dir.as_deref().filter(|_| among(verb, "push branch update-ref"));
    let named = named.and_then(|folder| folder.trim_end_matches('/').strip_suffix("/.git"));

    shell.within(Scope { traps: Vec::new(), ..shell.scope.clone() }, call.io, |shell| {
        for folder in options.values("-C").chain(named.or(options.value("--work-tree"))) {
            shell.scope.cwd = shell.folder(&shell.tilde(folder.to_owned()));
        }
        let (root, project) = locate(shell);
        let mut git = Git { shell, call, verb, words, options: &options, root, project };
        if hookless && among(verb, "commit push merge") {
            git.emit(GitOp::SkipHooks);
        }
        act(&mut git).unwrap_or_else(Done::unknown)
    })
}

/// The repository around the working directory. Where none can be seen, the directory stands for it.
fn locate(shell: &Shell) -> (Option<PathBuf>, Option<Project>) {
    let Some(cwd) = shell.path(".", true) else { return (None, None) };
    let project = shell.view.repository(&cwd);
    let made = cwd.ancestors().find(|folder| shell.repositories.contains_key(*folder));
    match (made, project) {
        (Some(made), Some(project)) if project.root.starts_with(made) => {
            (Some(project.root.clone()), Some(project))
        }
        (Some(made), _) => (Some(made.to_owned()), None),
        (None, project) => (Some(project.as_ref().map_or(cwd, |project| project.root.clone())), project),
    }
}

impl<'a> Git<'a, '_> {
    fn args(&self, valued: &str) -> Args<'a> {
        Args::styled(self.words, valued, self.call.row.style())
    }

    fn emit(&mut self, op: GitOp) {
        use GitOp::*;
        let destroys = matches!(op, Discard { .. } | Clean { .. } | DropStash { .. } | DropBranch { .. });
        let saves = matches!(op, Commit { .. } | Stash { .. } | Unstash { .. } | Merge { .. } | Push(_));
        match self.root.clone() {
            Some(root) => {
                self.shell.relied_on.extend(saves.then(|| SaveStep::Git(root.clone(), op.clone())));
                self.shell.effects.push(Effect::Git { root, op })
            }
            // A push is wrong for what it does to the remote, wherever it starts.
            None if matches!(op, Push(_)) => {
                self.shell.effects.push(Effect::Git { root: PathBuf::new(), op })
            }
            None if destroys => self.unclear(),
            None => {}
        }
    }

    fn unclear(&mut self) {
        let doubt = if self.shell.scope.site == Machine::Here { Doubt::Target } else { Doubt::Remote };
        self.shell.unclear(self.call.io, doubt, &self.call.line(), Some(&format!("git {}", self.verb)));
    }

    fn state(&mut self) -> &mut Repository {
        self.shell.repositories.entry(self.root.clone().unwrap_or_default()).or_default()
    }

    /// The branch that is checked out by this point of the line.
    fn branch(&mut self) -> Option<String> {
        self.state().branch.clone().or_else(|| self.shell.view.branch(&self.project.as_ref()?.root))
    }

    /// The same for a command that only prints it. Where that takes a process, it waits until something depends on it.
    fn printed_branch(&mut self) -> Option<String> {
        let table = self.project.as_ref().and_then(Project::git_dir).map(|git_dir| git_dir.join("reftable"));
        let is_slow = table.is_some_and(|table| self.shell.view.exists(&table));
        (!is_slow || self.shell.is_thorough()).then(|| self.branch())?
    }

    /// The settings that this command runs with. It asks git.
    fn config(&mut self) -> GitConfig {
        // A repository that the line has yet to make has the settings of the folder around it.
        let on_disk =
            self.root.iter().flat_map(|root| root.ancestors()).find(|it| self.shell.view.exists(it));
        let stored = on_disk.map(|folder| self.shell.view.git_config(folder)).unwrap_or_default();
        let mut config = stored.with(&self.state().config);
        for setting in self.options.values("-c") {
            let (key, value) = setting.split_once('=').unwrap_or((setting, "true"));
            config.set(key, value);
        }
        config
    }

    /// Pathspecs as typed, made relative to the root. An unknown one could be anything.
    fn pathspecs(&mut self, words: &[&str]) -> Vec<String> {
        let relative = |word: &str| {
            if word.starts_with(':') {
                return Some(word.strip_prefix(":/").unwrap_or(word).to_owned());
            }
            let path = paths::normalize(&self.shell.path(word, false)?);
            Some(path.strip_prefix(self.root.as_ref()?).ok()?.to_string_lossy().into_owned())
        };
        let spec =
            |word: &&str| relative(word).filter(|spec| !spec.is_empty()).unwrap_or_else(|| ".".to_owned());
        let specs = words.iter().map(spec).collect();
        self.shell.guessed |= !words.iter().all(|word| is_known(word)) && !among(self.verb, "add commit");
        specs
    }

    /// Really asks git, for a command that only lists.
    fn list(&mut self) -> Option<Done> {
        let wanted = matches!(self.call.io.flow.output, Sink::Pipe | Sink::Captured)
            && self.words.iter().all(|word| is_known(word));
        if !wanted || !self.shell.is_thorough() {
            return None;
        }
        let cwd = self.shell.path(".", true).filter(|_| self.project.is_some())?;
        let mut args = vec!["--no-literal-pathspecs", self.verb];
        args.extend(self.words.iter().map(String::as_str));
        Some(Done::printing(self.shell.view.git(&cwd, &args).ok()?.replace('\0', "\n")))
    }
}

fn list_files(git: &mut Git) -> Option<Done> {
    const LISTING: &str = "--name-only --cached --staged --diff-filter -z";
    let args = git.args("");
    let only_names = args.has("--name-only") && args.options.iter().all(|(name, _)| among(name, LISTING));
    (git.verb == "ls-files" || only_names).then(|| git.list())?
}

fn describe(git: &mut Git) -> Option<Done> {
    let args = git.args("");
    let text = match args.operands[..] {
        [] if args.has("--show-toplevel") => git.root.as_ref()?.to_string_lossy().into_owned(),
        ["HEAD"] if args.has("--abbrev-ref") || (git.verb == "symbolic-ref" && args.has("--short")) => {
            git.printed_branch()?
        }
        _ => return None,
    };
    Some(Done::printing(text + "\n"))
}

fn create(git: &mut Git) -> Option<Done> {
    let args = git.args(
        "-b --branch --initial-branch --depth -o --origin -c --config --reference --filter --template -j",
    );
    let (url, folder) = match (git.verb, &args.operands[..]) {
        ("init", folder) => (None, folder.first().copied().unwrap_or(".")),
        (_, [url]) => {
            (Some(*url), url.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).next()?)
        }
        (_, [url, folder]) => (Some(*url), *folder),
        _ => return None,
    };
    git.shell.make_folder(folder);
    git.shell.opaque = true;
    let root =
        git.shell.path(folder, true).filter(|root| git.shell.tree.node(&root.join(".git")).is_none())?;
    git.shell.tree.replace(&root.join(".git"), Planned::Folder);
    let remotes = url.map(|url| ("origin".to_owned(), push::absolute(git.shell, url))).into_iter().collect();
    let branch = args.value("-b --branch --initial-branch").map(str::to_owned);
    git.shell.repositories.insert(root, Repository { branch, remotes, ..Repository::default() });
    None
}

fn remote(git: &mut Git) -> Option<Done> {
    if let ["add" | "set-url", name, url] = git.args("-t -m").operands[..] {
        let url = push::absolute(git.shell, url);
        git.state().remotes.insert(name.to_owned(), url);
    }
    None
}

fn config(git: &mut Git) -> Option<Done> {
    let args = git.args("-f --file --type");
    let operands = args.operands.strip_prefix(&["set"]).unwrap_or(&args.operands);
    let reads = args.has("--get --get-all --get-regexp -l --list")
        || operands.first().is_some_and(|verb| among(verb, "get list"));
    if reads || (operands.len() < 2 && !args.has("--unset --unset-all --remove-section")) {
        return None;
    }
    if let [key, value] = operands {
        git.state().config.set(key, value);
    }
    if args.has("--global --system") {
        let file = if args.has("--global") { "~/.gitconfig" } else { "/etc/gitconfig" };
        git.shell.write(&git.shell.tilde(file.to_owned()), Change::Edit(Vec::new()));
    } else if matches!(operands, [key, "" | "/dev/null"] if key.eq_ignore_ascii_case("core.hooksPath")) {
        git.emit(GitOp::SkipHooks);
    }
    None
}
