//! Git commands that reach into submodules, each of which is a work tree of its own.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::Effect;
use base::effect::GitOp;
use base::text::among;

use super::Git;
use crate::args::Args;
use crate::scope::Scope;
use crate::view::GitConfig;
use crate::{Done, Shell, pattern};

impl Git<'_, '_> {
    /// The roots of the submodules under `pathspecs` that are checked out.
    pub(super) fn submodules(&self, pathspecs: &[String], recursive: bool) -> Vec<PathBuf> {
        let Some(root) = &self.root else { return Vec::new() };
        let is_named = |inner: &PathBuf| {
            let name = inner.strip_prefix(root).unwrap_or(inner);
            let fits =
                |spec: &String| name.starts_with(spec) || pattern::matches(spec, &name.to_string_lossy());
            pathspecs.iter().any(|spec| spec == "." || fits(spec))
        };
        let mut found: Vec<_> = checked_out(self.shell, root).into_iter().filter(is_named).collect();
        let mut next = 0;
        while let Some(inner) = found.get(next).filter(|_| recursive) {
            found.extend(checked_out(self.shell, inner));
            next += 1;
        }
        found
    }

    /// Repeats a discard in the submodules under `pathspecs`, if the command or the config says to.
    pub(super) fn discard_recursively(&mut self, pathspecs: &[String]) {
        let args = self.args("");
        let can_recurse = among(self.verb, "reset checkout switch restore read-tree");
        if !can_recurse || args.has("--no-recurse-submodules") {
            return;
        }
        let inner = self.submodules(pathspecs, true);
        if !inner.is_empty()
            && (args.has("--recurse-submodules") || self.config().switch("submodule.recurse") == Some(true))
        {
            inner.into_iter().for_each(|root| self.discard_in(root));
        }
    }

    fn discard_in(&mut self, root: PathBuf) {
        let spared = self.shell.tree.copied_parts(&root);
        let op = GitOp::Discard { paths: vec![".".to_owned()], staged: true, source: None, spared };
        self.shell.effects.push(Effect::Git { root, op });
    }
}

fn checked_out(shell: &Shell, root: &Path) -> Vec<PathBuf> {
    let listed = shell.view.node(&root.join(".gitmodules")).and_then(|_| {
        shell.view.git_bytes(root, &[&GitConfig::QUESTION[..], &["--file", ".gitmodules"]].concat()).ok()
    });
    let modules = GitConfig::parse(&listed.unwrap_or_default());
    let paths =
        modules.subsections("submodule").filter_map(|name| modules.get(&format!("submodule.{name}.path")));
    let mut roots: BTreeSet<_> = paths.map(|path| shell.tree.resolve(root, Path::new(path), true)).collect();
    roots.retain(|it| it != root && it.starts_with(root) && shell.tree.node(&it.join(".git")).is_some());
    roots.into_iter().collect()
}

pub(super) fn submodule(git: &mut Git) -> Option<Done> {
    let (verb, words) = Args::leading(git.words, "").1.split_first()?;
    let args = Args::styled(words, "--reference --depth -j --jobs --filter", git.call.row.style());
    match verb.as_str() {
        "update" if args.has("-f --force") && !args.has("--merge --rebase") => {
            let paths = git.pathspecs_or_all(&args.operands);
            git.submodules(&paths, args.has("--recursive")).into_iter().for_each(|root| git.discard_in(root));
        }
        "deinit" if args.has("--all") || !args.operands.is_empty() => {
            let paths = git.pathspecs_or_all(&args.operands);
            for root in git.submodules(&paths, false) {
                git.remove_worktree(root, args.has("-f --force"));
            }
        }
        "foreach" => foreach(git, words),
        _ => {}
    }
    None
}

fn foreach(git: &mut Git, words: &[String]) {
    let (options, command) = Args::leading(words, "");
    let Some((script, arguments)) = command.split_first() else { return };
    // A command that only reads is not worth a question to git, so it is first tried in an unknown folder.
    let (first, io) = (git.shell.effects.len(), git.call.io.unvouched());
    let script = if arguments.is_empty() { script.clone() } else { format!(r#"{script} "$@""#) };
    let run_in = |shell: &mut Shell, cwd| {
        let scope = Scope { cwd, positional: arguments.to_vec(), murky: true, ..shell.scope.child() };
        shell.within(scope, &io, |shell| shell.source(&script, &io));
    };
    run_in(git.shell, None);
    if git.shell.effects[first..].iter().all(|effect| matches!(effect, Effect::Run(_))) {
        return;
    }
    git.shell.effects.truncate(first);
    for root in git.submodules(&[".".to_owned()], options.has("--recursive")) {
        run_in(git.shell, Some(root));
    }
}
