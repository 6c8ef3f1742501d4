//! Git commands that switch, merge and drop branches.

use base::effect::{GitOp, UNKNOWN, is_known};
use base::text::among;

use super::Git;
use crate::Done;

impl Git<'_, '_> {
    fn switch_to(&mut self, branch: &str) {
        let current = self.branch();
        let next = if among(branch, "- @{-1}") { self.previous_branch() } else { Some(branch.to_owned()) };
        let state = self.state();
        (state.previous, state.branch) = (current, next.or(Some(UNKNOWN.into())));
        self.shell.opaque = true;
    }

    fn previous_branch(&mut self) -> Option<String> {
        if self.state().branch.is_some() {
            return self.state().previous.take();
        }
        let question = ["rev-parse", "--symbolic-full-name", "@{-1}"];
        let name = self.shell.view.git(&self.project.as_ref()?.root, &question).ok()?;
        Some(name.trim_end().strip_prefix("refs/heads/")?.to_owned())
    }

    fn drop_branch(&mut self, name: &str) {
        if is_known(name) { self.emit(GitOp::DropBranch { name: name.to_owned() }) } else { self.unclear() }
    }

    /// Whether the one operand of a `checkout` names files. A branch of the same name would win.
    fn names_files(&self, word: &str) -> bool {
        let exists = || self.shell.node(word, false).is_some();
        word == "." || word.contains('*') || word.starts_with(':') || (exists() && !self.is_branch(word))
    }

    fn is_branch(&self, name: &str) -> bool {
        let question = ["show-ref", "--verify", "--quiet", &format!("refs/heads/{name}")];
        self.project.as_ref().is_some_and(|project| self.shell.view.git(&project.root, &question).is_ok())
    }

    /// Has `branch` follow `upstream`, if that is a remote's branch.
    fn track(&mut self, branch: &str, upstream: &str) {
        let Some((remote, name)) = upstream.split_once('/') else { return };
        if self.config().push_url(remote).is_some() {
            let config = &mut self.state().config;
            config.set(&format!("branch.{branch}.remote"), remote);
            config.set(&format!("branch.{branch}.merge"), name);
        }
    }
}

pub(super) fn checkout(git: &mut Git) -> Option<Done> {
    const CREATES: &str = "-b -B -c -C --create --force-create --orphan";
    let mut args = git.args(&format!("{CREATES} --pathspec-from-file"));
    let listed = git.listed_pathspecs(&args);
    if !listed.is_empty() {
        args.before_dashes = Some(args.operands.len());
        args.operands.extend(listed.lines());
    }
    let (revision, paths) = match (args.before_dashes, &args.operands[..]) {
        (_, operands) if git.verb == "switch" || args.has(CREATES) => (operands.first(), &[][..]),
        (Some(count), operands) => (operands[..count].first(), &operands[count..]),
        (None, operands @ [first, ..]) if args.has("--ours --theirs") || git.names_files(first) => {
            (None, operands)
        }
        (None, operands) => (operands.first(), operands.get(1..).unwrap_or_default()),
    };
    if args.has("-p --patch") {
        git.is_answered().then(|| git.discard(paths, false));
    } else if args.has("--ours --theirs") {
        let paths = git.pathspecs(paths);
        git.emit(GitOp::TakeSide { paths });
    } else if !paths.is_empty() {
        git.discard_for(revision.copied(), paths, revision.is_some());
    } else {
        if args.has("-f --force --discard-changes") {
            git.discard(&[], true);
        }
        let reset = args.value("-B -C --force-create");
        if let Some(reset) = reset.filter(|name| revision.is_some() || git.branch().as_deref() != Some(name))
        {
            git.drop_branch(reset);
        }
        if let (Some(new), Some(start), false) = (args.value(CREATES), revision, args.has("--no-track")) {
            git.track(new, start);
        }
        let tracked = revision.and_then(|it| it.split_once('/')).filter(|_| args.has("-t --track"));
        let new = args.value(CREATES).or(tracked.map(|(_, name)| name));
        if let Some(branch) = new.or(revision.copied()) {
            git.emit(GitOp::Switch {
                to: (*revision.unwrap_or(&"HEAD")).to_owned(),
                new: new.map(str::to_owned),
            });
            git.switch_to(branch);
        }
    }
    None
}

pub(super) fn branch(git: &mut Git) -> Option<Done> {
    let args = git.args("--format --sort --contains -u --set-upstream-to");
    let forced = args.has("-f --force");
    match args.operands[..] {
        [] if args.has("--show-current") => return Some(Done::printing(git.printed_branch()? + "\n")),
        ref named if let Some(upstream) = args.value("-u --set-upstream-to") => {
            let branch = named.first().map(|name| (*name).to_owned()).or_else(|| git.branch())?;
            git.track(&branch, upstream);
        }
        _ if args.has("-r --remotes") && args.has("-d -D --delete") => {}
        ref names if args.has("-D") || (forced && args.has("-d --delete")) => {
            // `git branch | xargs` passes on the marks of branches that are checked out.
            names.iter().filter(|name| !among(name, "* +")).for_each(|name| git.drop_branch(name));
        }
        [.., new] if args.has("-m -M --move") => {
            if (forced || args.has("-M")) && git.branch().as_deref() != Some(new) {
                git.drop_branch(new);
            }
            if args.operands.len() == 1 {
                git.switch_to(new);
            }
        }
        [name, ..] if forced => git.drop_branch(name),
        _ => {
            let listing = "--list -l --merged --no-merged --format --sort -a --all -r --remotes --contains";
            let lists = args.options.iter().all(|(name, _)| among(name, listing))
                && (args.operands.is_empty() || args.has("--list --merged --no-merged"));
            return lists.then(|| git.list())?;
        }
    }
    None
}

pub(super) fn update_ref(git: &mut Git) -> Option<Done> {
    let args = git.args("-m");
    match *args.operands.first().filter(|_| args.has("-d"))? {
        "refs/stash" => git.emit(GitOp::DropStash { which: None }),
        name => git.drop_branch(name.strip_prefix("refs/heads/")?),
    }
    None
}

pub(super) fn symbolic_ref(git: &mut Git) -> Option<Done> {
    let ["HEAD", name] = git.args("-m").operands[..] else { return super::describe(git) };
    let name = name.trim_start_matches("refs/heads/");
    let (to, new) = if git.is_branch(name) { (name, None) } else { ("HEAD", Some(name.to_owned())) };
    git.emit(GitOp::Switch { to: to.to_owned(), new });
    git.switch_to(name);
    None
}

pub(super) fn bisect(git: &mut Git) -> Option<Done> {
    let args = git.args("--term-new --term-bad --term-old --term-good");
    let mark = git.project.as_ref().and_then(|project| Some(project.git_dir()?.join("BISECT_START")));
    let checks_out = match args.operands[..args.before_dashes.unwrap_or(args.operands.len())] {
        ["start", _, _, ..] => !args.has("--no-checkout"),
        ["reset", ..] => mark.is_some_and(|mark| git.shell.view.exists(&mark)),
        [verb, ..] => among(verb, "good bad old new skip next run replay"),
        [] => false,
    };
    if checks_out {
        git.emit(GitOp::Switch { to: UNKNOWN.into(), new: None });
    }
    None
}

pub(super) fn merge(git: &mut Git) -> Option<Done> {
    let args = git.args("-m -F -s --strategy -X --strategy-option --onto -x --exec");
    git.shell.opaque = true;
    if args.has("--no-verify") {
        git.emit(GitOp::SkipHooks);
    }
    if git.verb == "merge" {
        args.operands.iter().for_each(|name| git.emit(GitOp::Merge { name: (*name).to_owned() }));
    } else {
        // A rebase first checks out the branch that it is given after its upstream.
        if let Some(branch) =
            args.operands.get(usize::from(!args.has("--root"))).filter(|_| git.verb == "rebase")
        {
            git.emit(GitOp::Switch { to: (*branch).to_owned(), new: None });
            git.switch_to(branch);
        }
        git.emit(GitOp::Replay);
    }
    None
}

pub(super) fn prune(git: &mut Git) -> Option<Done> {
    let args = git.args("");
    let at_once = |options| args.values(options).any(|when| among(when, "now all 0"));
    let prunes = match git.verb {
        "reflog" => args.operands.first() == Some(&"expire") && at_once("--expire --expire-unreachable"),
        "gc" => {
            let is_set =
                |setting: &str| among(&setting.to_lowercase(), "gc.pruneexpire=now gc.pruneexpire=all");
            at_once("--prune") || git.options.values("-c").any(is_set)
        }
        _ => !args.has("--analyze"),
    };
    if prunes {
        git.emit(GitOp::Prune);
    }
    None
}
