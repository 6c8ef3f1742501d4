//! Where a `git push` goes, and how hard.

use base::effect::{GitOp, Push, PushMode, is_known};
use base::text::among;

use super::Git;
use crate::programs::owned;
use crate::view::GitConfig;
use crate::{Done, Shell};

pub(super) fn push(git: &mut Git) -> Option<Done> {
    let args = git.args("-o --push-option --repo --receive-pack --exec");
    if args.has("--no-verify") {
        git.emit(GitOp::SkipHooks);
    }
    git.shell.guessed |= !args.operands.iter().all(|word| is_known(word));
    let (config, current) = (git.config(), git.branch().unwrap_or_else(|| "HEAD".to_owned()));
    let defaults =
        [&format!("branch.{current}.pushremote"), "remote.pushdefault", &format!("branch.{current}.remote")];
    let named = args.operands.first().copied().or(args.value("--repo"));
    let name = named.or_else(|| defaults.iter().find_map(|key| config.get(key))).unwrap_or("origin");
    let remote = git.state().remotes.get(name).cloned().unwrap_or_else(|| absolute(git.shell, name));
    let mirrors = args.has("--mirror") || config.switch(&format!("remote.{name}.mirror")) == Some(true);
    let mode = match () {
        () if args.has("-d --delete --prune") => PushMode::Delete,
        () if args.has("-f --force") || mirrors => PushMode::Force,
        () if args.has("--force-with-lease") => PushMode::Lease,
        () => PushMode::Plain,
    };
    let route = PushRoute { config: &config, refspecs: config.all(&format!("remote.{name}.push")) };
    let refspecs = match args.operands.get(1..).unwrap_or_default() {
        [] if args.has("--all --branches --prune") || mirrors => vec![EVERY_BRANCH.to_owned()],
        [] if args.has("--tags") => vec!["refs/tags/*".to_owned()],
        [] => route.by_default(&current),
        names if mode == PushMode::Delete => owned(names),
        refspecs => refspecs.iter().map(|refspec| route.complete(refspec)).collect(),
    };
    for refspec in &refspecs {
        let (mode, refspec) =
            refspec.strip_prefix('+').map_or((mode, &**refspec), |rest| (PushMode::Force, rest));
        let (source, target) = refspec.split_once(':').unwrap_or((refspec, refspec));
        let [source, branch] = [source, target].map(|name| {
            let name = if among(name, "HEAD @") { &current } else { short(name) };
            (!name.is_empty() && name != "*").then(|| name.to_owned())
        });
        let mode = if refspec.starts_with(':') && branch.is_some() { PushMode::Delete } else { mode };
        git.emit(GitOp::Push(Push { remote: remote.clone(), source, branch, mode }));
    }
    None
}

const EVERY_BRANCH: &str = "refs/heads/*";

/// What the config says of a push to one remote.
struct PushRoute<'a> {
    config: &'a GitConfig,
    /// The remote's own.
    refspecs: Vec<&'a str>,
}

impl PushRoute<'_> {
    /// The refspecs of a push that names none.
    fn by_default(&self, current: &str) -> Vec<String> {
        match self.config.get("push.default") {
            _ if !self.refspecs.is_empty() => owned(&self.refspecs),
            Some("nothing") => Vec::new(),
            Some("matching") => vec![EVERY_BRANCH.to_owned()],
            _ => vec![self.complete(current)],
        }
    }

    /// `refspec` with the target that the config gives it, if it names none.
    fn complete(&self, refspec: &str) -> String {
        let source = short(refspec.trim_start_matches('+'));
        let maps = |refspec: &str| Some(short(refspec.trim_start_matches('+').split_once(':')?.0) == source);
        let mapped = self.refspecs.iter().find(|it| source != "HEAD" && maps(it) == Some(true));
        let follows = self.config.get("push.default").is_some_and(|mode| among(mode, "upstream tracking"));
        let upstream = self.config.get(&format!("branch.{source}.merge")).filter(|_| follows);
        match (mapped, upstream) {
            (Some(mapped), _) if refspec.starts_with('+') => format!("+{}", mapped.trim_start_matches('+')),
            (Some(mapped), _) => (*mapped).to_owned(),
            (None, Some(upstream)) => format!("{refspec}:{upstream}"),
            (None, None) => refspec.to_owned(),
        }
    }
}

fn short(name: &str) -> &str {
    name.trim_start_matches("refs/heads/").trim_start_matches("heads/")
}

/// A remote as it was given, or as an absolute path if it is a folder.
pub(super) fn absolute(shell: &Shell, remote: &str) -> String {
    let folder = remote.trim_start_matches("file://");
    let is_folder = folder.starts_with(['/', '.']) || (folder.ends_with(".git") && !folder.contains(':'));
    let path = shell.path(folder, true).filter(|_| is_folder);
    path.map_or_else(|| remote.to_owned(), |path| path.to_string_lossy().into_owned())
}
